extends RefCounted
## Patterns of the side-view tiles.

const Blob := preload("blob.gd")
const Paint := preload("paint.gd")

const BACK: Color = Color("2c2735")
const EARTH: Color = Color("96694b")


static func plain(p: Vector2i, column: int) -> Color:
	if column == 1:
		return Paint.cobbles(p, 2, 16, EARTH, 0.5)
	var color: Color = background(p, Blob.FULL, 0)
	if column in [2, 4]:
		color = _ladder(p, color)
	if column in [3, 4]:
		color = _platform(p, color)
	return color


static func background(p: Vector2i, mask: int, variant: int) -> Color:
	var color: Color = Paint.cobbles(p, 2, 16, BACK, 0.2)
	var spot: Vector2i = (p - Vector2i(3 + variant, 11 - variant)).abs()
	if variant in [1, 4] and spot.x + spot.y < 2:
		color = color.lerp(Paint.MAGIC, 0.3 if spot == Vector2i.ZERO else 0.1)
	elif variant in [2, 5] and p.x == 3 + variant + (p.y >> 2) % 2 and spot.y < 6:
		color = Paint.lit(BACK, -0.5)
	elif variant in [3, 6] and spot.x < 5 and spot.y < 4:
		color = Paint.masonry(p, Vector2i(8, 4), 16, Paint.lit(BACK, 0.04), 0.3)
	return Paint.lit(color, -maxf(0.0, 0.5 - floorf(Blob.depth(p, mask)) * 0.1))


static func ground(p: Vector2i, mask: int, _variant: int) -> Color:
	var across: int = mini(99 if mask & Blob.W else p.x, 99 if mask & Blob.E else 15 - p.x)
	var down: int = mini(99 if mask & Blob.N else p.y, 99 if mask & Blob.S else 15 - p.y)
	if across + down < 2:
		return Paint.INK
	var moss: int = 3 + int(Paint.noise(Vector2i(p.x >> 1, 0), 4) * 3.0)
	if not mask & Blob.N and p.y <= moss:
		if p.y == moss:
			return Paint.lit(EARTH, -0.65)
		return Paint.lit(Paint.LEAF, 0.3 - p.y * 0.3) if p.y < moss - 1 else Paint.MOSS
	var depth: float = Blob.depth(p, mask)
	if depth < 1.5:
		return Paint.lit(EARTH, -0.5)
	var fade: float = clampf(floorf((depth + Paint.noise(p) * 1.5) / 3.0 - 1.0) * 0.2, 0.0, 0.8)
	return Paint.lit(Paint.cobbles(p, 2, 16, EARTH, 0.5), -fade)


static func _ladder(p: Vector2i, behind: Color) -> Color:
	if p.x in [3, 4, 11, 12]:
		return Paint.WOOD if p.x % 2 == 1 else Paint.BARK
	if p.x > 4 and p.x < 11 and p.y % 4 in [1, 2]:
		return Paint.PINE if p.y % 4 == 1 else Paint.BARK
	return Paint.lit(behind, -0.5) if p.x in [5, 13] else behind


static func _platform(p: Vector2i, behind: Color) -> Color:
	if p.y > 3:
		return Paint.lit(behind, -0.6) if p.y == 4 else behind
	if p.y == 3 or (p.y > 0 and p.x == 15) or (p.y == 1 and p.x in [1, 13]):
		return Paint.BARK
	return Paint.PINE if p.y == 0 else Paint.lit(Paint.WOOD, Paint.speckle(p) * 2.0)
