extends RefCounted
## The furniture that is computed and not drawn. A pattern maps a pixel, counted from the
## middle of the footprint, to its colour.

const Paint := preload("../paint.gd")

const IDS: Array[String] = ["rug", "carpet", "fountain"]
const CLEAR: Color = Color(Paint.INK, 0.0)
const THREAD: Color = Color("d9a24c")
const JET: Array[String] = [
	"...L..L...",
	".ML.LL.LM.",
	"M...ML...M",
	"M.ccMMcc.M",
	".cNMMMMNs.",
	"McLLLLccsM",
	"M.csssdd.M",
	"L..Lcsd..L",
	"M..Lcsd..M",
	"M..Lcsd..M",
	"L.LLccsd.L",
	"ML.cssd.LM",
]
const JET_COLORS: Dictionary[String, Color] = {
	"L": Paint.BONE,
	"M": Paint.MAGIC,
	"N": Paint.NAVY,
	"c": Paint.CAP,
	"s": Paint.STONE,
	"d": Paint.SLATE
}


static func color(id: String, p: Vector2i) -> Color:
	match id:
		"rug":
			return rug(p)
		"carpet":
			return carpet(p)
	return _fountain(p)


static func rug(p: Vector2i) -> Color:
	var at: Vector2i = _folded(p)
	var depth: int = mini(20 - at.x, 13 - at.y)
	if depth < 0:
		var is_fringe: bool = at.x < 23 and at.y < 14 and at.y % 2 == 1
		return Paint.CAP if is_fringe else CLEAR
	var field: Color = Paint.lit(Paint.NAVY, -0.3)
	if depth < 6:
		var along: int = at.y if 20 - at.x < 13 - at.y else at.x
		var band: Color = THREAD if (along + depth) % 4 == 0 else Paint.WINE
		return [Paint.lit(Paint.WINE, -0.3), THREAD, Paint.WINE, band, Paint.WINE, THREAD][depth]
	var diamond: int = (at.x + at.y * 2) >> 1
	if diamond < 7:
		return [Paint.BONE, THREAD, Paint.WINE, Paint.RED, Paint.WINE, THREAD, Paint.NAVY][diamond]
	return Paint.NAVY if diamond % 3 == 0 else field


## Repeats every 16 pixels from north to south.
static func carpet(p: Vector2i) -> Color:
	var at: Vector2i = _folded(p)
	var pile: Color = Paint.WINE.lerp(Paint.RED, 0.35)
	if at.x > 4:
		return [Paint.WINE, THREAD, Paint.lit(Paint.WINE, -0.3)][at.x - 5]
	if at.x + at.y == 2:
		return pile.lerp(THREAD, 0.55)
	return Paint.WINE if at.x + at.y in [0, 7] else pile


static func _fountain(p: Vector2i) -> Color:
	var in_jet: Vector2i = p + Vector2i(5, 11)
	if Rect2i(0, 0, JET[0].length(), JET.size()).has_point(in_jet):
		var letter: String = JET[in_jet.y][in_jet.x]
		if letter in JET_COLORS:
			return JET_COLORS[letter]
	var radius: float = _radius(p)
	if radius > 15.0:
		# The basin's outer wall shows below its rim.
		if _radius(p + Vector2i.UP * 4) > 15.0:
			return CLEAR
		return Paint.lit(Paint.STONE, -0.45 if posmod(p.x, 6) == 3 else -p.x * 0.015)
	if radius > 11.8:
		var is_joint: bool = absf(sin((Vector2(p) + Vector2(0.5, 2.5)).angle() * 5.0)) < 0.2
		return Paint.lit(Paint.CAP, -0.25 if is_joint else (0.45 if radius > 13.8 else 0.1))
	if _radius(p + Vector2i.UP * 2) > 11.8:
		return Paint.lit(Paint.STONE, -0.3)
	var ripple: float = _radius(p + Vector2i.UP * 2)
	var is_crest: bool = absf(ripple - 8.0) < 0.6 and Paint.noise(p) > 0.3
	return Paint.NAVY.lerp(Paint.MAGIC, 0.7 if is_crest else maxf(0.0, 0.42 - ripple * 0.04))


## The distance from the basin's middle, which is seen from the south and so looks flattened.
static func _radius(p: Vector2i) -> float:
	return Vector2(p.x + 0.5, (p.y + 2.5) * 1.17).length()


## The same for a pixel and its mirror images.
static func _folded(p: Vector2i) -> Vector2i:
	return Vector2i(maxi(p.x, -1 - p.x), maxi(p.y, -1 - p.y))
