extends RefCounted
## The 47 shapes of a corners-and-sides terrain, as masks of neighbours clockwise from north.

enum { N = 1, NE = 2, E = 4, SE = 8, S = 16, SW = 32, W = 64, NW = 128, FULL = 255 }

const STEPS: Array[Vector2i] = [
	Vector2i(0, -1),
	Vector2i(1, -1),
	Vector2i(1, 0),
	Vector2i(1, 1),
	Vector2i(0, 1),
	Vector2i(-1, 1),
	Vector2i(-1, 0),
	Vector2i(-1, -1),
]


## A corner counts only when both sides next to it do.
static func masks() -> Array[int]:
	var found: Array[int] = []
	for mask: int in 256:
		var corners: int = mask & (NE | SE | SW | NW)
		if corners & (mask << 1) & (mask >> 1 | mask << 7) == corners:
			found.append(mask)
	return found


## Pixels from [param p] to the nearest missing neighbour, 1 on the border itself.
## The southern neighbours count as [param lift] pixels closer.
static func depth(p: Vector2i, mask: int, lift: int = 0, square: bool = false) -> float:
	var nearest: float = 99.0
	for bit: int in 8:
		if not mask & (1 << bit):
			var corner: Vector2i = STEPS[bit] * 16 - Vector2i(0, lift if STEPS[bit].y > 0 else 0)
			var gap: Vector2i = (p - p.clamp(corner, corner + Vector2i(15, 15))).abs()
			nearest = minf(nearest, maxf(gap.x, gap.y) if square else gap.length())
	return nearest
