extends RefCounted
## Patterns of the features' tiles. Each is opaque, and draws the ground that it borders.

const Blob := preload("blob.gd")
const Paint := preload("paint.gd")
const TopTiles := preload("top_tiles.gd")

## Painters find these by name.
const NAMES: Array[String] = ["water", "shallows", "lava", "chasm", "grass", "bridge"]
const BLOCKING: Array[String] = ["water", "lava", "chasm"]
const COLORS: Dictionary[String, Color] = {
	"water": Color("24508c"),
	"shallows": Color("4a86a8"),
	"lava": Color("e8581c"),
	"chasm": Color("07050b"),
	"grass": Paint.MOSS,
	"bridge": Paint.PINE,
}


static func tile(p: Vector2i, feature: String, mask: int, variant: int) -> Color:
	var depth: float = _inside(p, mask)
	var ground: Color = TopTiles.ground(p, Blob.FULL, 0)
	var color: Color = surface(p, feature, variant)
	match feature:
		"water":
			color = color.lerp(surface(p, "shallows"), clampf(1.0 - floorf(depth) * 0.3, 0.0, 1.0))
		"shallows":
			if depth < 1.0:
				color = Paint.lit(ground, -0.25) if depth < 0.0 else color.lerp(Paint.BONE, 0.35)
		"lava":
			var crust: Array[Color] = [ground.lerp(Paint.FIRE, 0.15), Paint.INK, Paint.WINE, color]
			color = crust[clampi(floori(depth * 0.8) + 1, 0, 3)]
		"chasm":
			color = _ledge(p, mask, ground, color)
		"grass":
			color = color if depth + 1.0 > Paint.noise(p, 9) * 5.0 else ground
		"bridge":
			color = _deck(p, mask)
	return color


## Away from any edge. It repeats every 16 pixels.
static func surface(p: Vector2i, feature: String, variant: int = 0) -> Color:
	var at: Vector2i = p % 16
	var color: Color = COLORS[feature]
	match feature:
		"water":
			var crest: Vector2i = Vector2i((at.x + at.y * 3) % 16 >> 2, at.y)
			color = color.lerp(Paint.MAGIC, 0.3 if Paint.noise(crest, variant) > 0.94 else 0.0)
		"shallows":
			color = color.lerp(TopTiles.ground(at, Blob.FULL, 0), 0.3)
			var ripple: Vector2i = Vector2i(at.x >> 1, at.y)
			color = color.lerp(Paint.BONE, 0.2 if Paint.noise(ripple, variant) > 0.97 else 0.0)
		"lava":
			var plate: Color = Paint.cobbles(at, 2, 16, color, 0.5)
			color = Paint.GOLD.lerp(color, 0.35) if plate.r < 0.62 else plate
			color = Paint.GOLD if Paint.noise(at, variant) > 0.985 else color
		"grass":
			var blade: float = Paint.noise(Vector2i(at.x, (at.y + at.x % 2) >> 1), variant)
			color = Paint.LEAF if blade > 0.86 else Paint.lit(color, -0.25 if blade < 0.25 else 0.0)
	return color


## Pixels within the shore, which wavers, and is round at outer corners.
static func _inside(p: Vector2i, mask: int) -> float:
	var depth: float = Blob.depth(p, mask)
	for corner: int in range(1, 8, 2):
		if not mask & (1 << (corner - 1)) and not mask & (1 << (corner + 1) % 8):
			var reach: Vector2 = (Vector2(p) - Vector2(7.5, 7.5)) * Vector2(Blob.STEPS[corner])
			depth = minf(depth, 8.5 - reach.maxf(0.0).length())
	var waver: Array[float] = [0.0, 0.4, 0.8, 0.9, 0.7, 0.3, 0.0, 0.0]
	return depth - 1.4 - waver[(p.x + p.y) % 8]


## The far side shows its face, as a wall does.
static func _ledge(p: Vector2i, mask: int, ground: Color, dark: Color) -> Color:
	var depth: float = _inside(p, mask)
	if depth < 1.0:
		return ground if depth < 0.0 else Paint.lit(Paint.CAP, -0.25)
	for drop: int in range(1, mini(p.y, 10) + 1):
		if _inside(p + Vector2i.UP * drop, mask) < 1.0:
			var rock: Color = Paint.lit(Paint.STONE, -0.2 - Paint.noise(Vector2i(p.x, 0)) * 0.35)
			return rock.lerp(dark, drop / 10.0)
	return dark


## The planks lie across the way, and a rail runs along each open side.
static func _deck(p: Vector2i, mask: int) -> Color:
	var depth: float = Blob.depth(p, mask, 0, true)
	var is_along_row: bool = (
		mask & Blob.E and mask & Blob.W and not (mask & Blob.N and mask & Blob.S)
	)
	var at: Vector2i = Vector2i(p.y, p.x) if is_along_row else p
	if depth < 4.0:
		var rail: Color = Paint.PINE if at.y % 8 in [3, 4] else Paint.BARK
		return [Paint.INK, Paint.lit(rail, 0.15), rail][int(depth) - 1]
	var light: float = Paint.noise(Vector2i(0, at.y >> 2), 4) * 0.3 + Paint.speckle(at)
	return Paint.lit(Paint.WOOD, -0.55 if at.y % 4 == 3 else light)
