extends RefCounted
## The palette and the repeating patterns. A pattern maps a pixel to its colour.

const INK: Color = Color("17121c")
const SLATE: Color = Color("3a3342")
const STONE: Color = Color("756a72")
const CAP: Color = Color("b5a28c")
const BONE: Color = Color("eadbbd")
const BRICK: Color = Color("8f5b43")
const FLOOR: Color = Color("65524a")
const PATH: Color = Color("4f464b")
const BARK: Color = Color("5a3424")
const WOOD: Color = Color("96592f")
const PINE: Color = Color("c98d48")
const GOLD: Color = Color("ffcf4f")
const FIRE: Color = Color("f0702a")
const WINE: Color = Color("7d2033")
const RED: Color = Color("cf3f3f")
const NAVY: Color = Color("2f6496")
const MAGIC: Color = Color("6fd6e8")
const MOSS: Color = Color("4f6e38")
const LEAF: Color = Color("86a846")
const SKIN: Color = Color("f5bf91")
## The colours of keys and their locks, beside the plain gold.
const KEY_COLORS: Dictionary[String, Color] = {
	"red": Color("f0484f"), "green": Color("5fd45a"), "blue": Color("4f9cff")
}


static func fill(image: Image, area: Rect2i, pattern: Callable) -> void:
	for y: int in area.size.y:
		for x: int in area.size.x:
			image.set_pixelv(area.position + Vector2i(x, y), pattern.call(Vector2i(x, y)))


## In 0..1. Not the engine's generator, whose output may change between versions.
static func noise(p: Vector2i, salt: int = 0) -> float:
	var n: int = (p.x * 374761393 + p.y * 668265263 + salt * 1442695041 + 97) & 0x7fffffff
	n = ((n ^ (n >> 13)) * 1274126177) & 0x7fffffff
	return ((n ^ (n >> 16)) & 0xffff) / 65535.0


## Light is warm and shadow is cool, as under a torch.
static func lit(color: Color, light: float) -> Color:
	return color.lerp(Color("ffe2a8"), light * 0.6) if light > 0.0 else color.lerp(INK, -light)


static func speckle(p: Vector2i, salt: int = 0) -> float:
	var n: float = noise(p, salt)
	return -0.07 if n < 0.12 else (0.04 if n > 0.92 else 0.0)


## Bevelled blocks in running bond, repeating every [param period] pixels.
static func masonry(p: Vector2i, size: Vector2i, period: int, base: Color, relief: float) -> Color:
	var row: int = floori(float(p.y) / size.y)
	var x: int = (p.x + (row % 2) * (size.x >> 1)) % period
	var inside: Vector2i = Vector2i(x, p.y) % size
	if inside.x == size.x - 1 or inside.y == size.y - 1:
		return lit(base, -relief)
	var light: float = (noise(Vector2i(x - inside.x, row), 3) - 0.6) * relief * 0.5 + speckle(p)
	if inside.y == 0 or (inside.x == 0 and size.y > 4):
		light += relief * 0.3
	return lit(base, light)


## Rounded stones on a jittered grid, repeating every [param period] pixels.
static func cobbles(p: Vector2i, count: int, period: int, base: Color, relief: float) -> Color:
	var stone: Vector2i = _stone(p, count, period)
	for step: Vector2i in [Vector2i.DOWN, Vector2i.RIGHT]:
		if _stone(p + step, count, period) != stone:
			return lit(base, -relief)
	var light: float = (noise(stone, 5) - 0.6) * relief * 0.5
	if _stone(p + Vector2i.UP, count, period) != stone:
		light += relief * 0.3
	return lit(base, light)


static func _stone(p: Vector2i, count: int, period: int) -> Vector2i:
	var at: Vector2 = Vector2(p) * count / period
	var best: float = INF
	var nearest: Vector2i = Vector2i.ZERO
	for dy: int in range(-1, 2):
		for dx: int in range(-1, 2):
			var cell: Vector2 = at.floor() + Vector2(dx, dy)
			var id: Vector2i = Vector2i(cell.posmod(count))
			var jitter: Vector2 = Vector2(noise(id, 1) * 0.4 + id.y % 2 * 0.5, noise(id, 2) * 0.6)
			var distance: float = at.distance_squared_to(cell + jitter)
			if distance < best:
				best = distance
				nearest = id
	return nearest
