extends RefCounted
## Patterns of the top-down tiles.

const Blob := preload("blob.gd")
const Paint := preload("paint.gd")

const FACE_HEIGHT: int = 8
## Half a tile, so that the caps of a one-cell wall meet with no rock between them.
const CAP_WIDTH: int = 8
## Pixels as 0xXY.
const CRACKS: Array[Array] = [
	[0x22, 0x32, 0x43, 0x44, 0x55, 0x65, 0x36, 0x35, 0x76, 0x88, 0x99, 0x9a, 0xab, 0xbb],
	[0xd1, 0xc2, 0xc3, 0xb4, 0xa4, 0x95, 0xd4, 0x39, 0x4a, 0x4b, 0x5c],
]


static func plain(p: Vector2i, column: int) -> Color:
	match column:
		0:
			return ground(p, Blob.FULL, 0)
		1:
			return Paint.masonry(p, Vector2i(8, 4), 16, Paint.CAP.lerp(Paint.BRICK, 0.35), 0.5)
		2:
			return Paint.cobbles(p, 4, 16, Paint.PATH, 0.26)
		3:
			var ring: int = mini(mini(p.x, p.y), mini(15 - p.x, 15 - p.y))
			var sill: Color = Paint.FLOOR.lerp(Paint.CAP, 0.25)
			return Paint.lit(
				sill, [-0.45, 0.1, 0, -0.25, 0, 0, -0.25, 0.2][ring] + Paint.speckle(p)
			)
	return Paint.INK


static func ground(p: Vector2i, mask: int, variant: int) -> Color:
	var color: Color = _weathered(p, variant)
	var shadow: float = maxf(0.0, 0.5 - floorf(Blob.depth(p, mask)) * 0.125)
	if not mask & Blob.N:
		shadow = maxf(shadow, 0.6 - p.y * 0.12)
	return Paint.lit(color, -shadow)


static func wall(p: Vector2i, mask: int, _variant: int) -> Color:
	var depth: int = _wall_depth(p, mask)
	if depth == 0:
		return _face(p, mask)
	if depth == 1:
		var over_face: bool = _wall_depth(p + Vector2i.DOWN, mask) == 0
		return Paint.lit(Paint.CAP, 0.5 if over_face else -0.8)
	if depth > CAP_WIDTH:
		return Paint.INK
	var color: Color = Paint.masonry(p, Vector2i(8, 8), 16, Paint.CAP, 0.3)
	for step: Vector2i in Blob.STEPS:
		if _wall_depth(p + step, mask) > CAP_WIDTH:
			return Paint.lit(color, -0.7)
		if _wall_depth(p + step * 2, mask) > CAP_WIDTH:
			color = Paint.lit(Paint.CAP, -0.3)
	return Paint.lit(color, 0.2 if depth == 2 else -0.08)


static func _wall_depth(p: Vector2i, mask: int) -> int:
	return int(Blob.depth(p, mask, FACE_HEIGHT, true))


static func _face(p: Vector2i, mask: int) -> Color:
	if (p.x == 0 and not mask & Blob.W) or (p.x == 15 and not mask & Blob.E):
		return Paint.lit(Paint.BRICK, -0.8)
	var color: Color = Paint.masonry(p, Vector2i(8, 4), 16, Paint.BRICK, 0.5)
	return Paint.lit(color, [-0.5, 0, 0, 0, -0.05, -0.1, -0.2, -0.5][p.y - 16 + FACE_HEIGHT])


static func _weathered(p: Vector2i, variant: int) -> Color:
	var color: Color = Paint.masonry(p, Vector2i(16, 8), 16, Paint.FLOOR, 0.28)
	match variant:
		1, 2:
			if p.x * 16 + p.y in CRACKS[variant - 1]:
				return Paint.lit(color, -0.35)
		3, 4:
			var centre: Vector2 = Vector2(7, 7) if variant == 3 else Vector2(7, 12)
			var reach: float = centre.distance_to(p) * 0.5 + absf(p.y - 7) * 0.9
			if reach + Paint.noise(p, variant) * 3.0 < 5.2:
				return color.lerp(Paint.MOSS if p.y >= 7 else Paint.LEAF, 0.7 if p.y >= 7 else 0.35)
		5:
			for pebble: Vector2i in [Vector2i(3, 3), Vector2i(10, 10), Vector2i(6, 11)]:
				if Rect2i(pebble, Vector2i(2, 3)).has_point(p):
					return Paint.lit(Paint.STONE, [0.25, 0.0, -0.6][p.y - pebble.y])
		6:
			return Paint.masonry(p, Vector2i(8, 8), 16, Paint.lit(Paint.FLOOR, -0.05), 0.24)
	return color
