extends RefCounted
## The three-quarter tiles: their patterns, their sheet, and the TileSet over it.
## A tile is a row, which says what it is, and a column, whose bits say how it ends.

enum Row { FLOOR, PATH, DETAIL, FACE, TOP, LIP, FEATURE }
## The columns of floor, by where walls stand; of the others, by where they end.
enum { EAST = 1, WEST = 2, NORTH = 4, UPPER = 4 }

const Blob := preload("blob.gd")
const Files := preload("files.gd")
const Paint := preload("paint.gd")
const TopTiles := preload("top_tiles.gd")

const FOLDER: String = "three_quarter/"
const SIZE: Vector2i = Vector2i(16, 16)
## The thickness of a wall's cap.
const RIM: int = 6
const CLEAR: Color = Color(Paint.INK, 0.0)
## In the row of details: worn floor, then a mosaic of two by two.
const WORN_COUNT: int = 6
const MOSAIC: int = 6
## In the row of faces, after the plain ones: a mossy foot, a crack, and a banner's two halves.
const MOSSY: int = 8
const CRACKED: int = 9
const BANNER: int = 10
## Each has two columns: open, and under its northern bank.
const FEATURES: Array[String] = ["water", "lava", "chasm", "shallows", "grass", "bridge"]
const BLOCKING_COUNT: int = 3
const COLUMNS: Array[int] = [8, 8, 10, 12, 4, 4, 12]


static func sheet() -> Image:
	var size: Vector2i = Vector2i(COLUMNS.max(), COLUMNS.size()) * SIZE
	var image: Image = Image.create_empty(size.x, size.y, false, Image.FORMAT_RGBA8)
	var patterns: Array[Callable] = [_floor, _path, _detail, _face, _top, _lip, _feature]
	for tile: Vector2i in _tiles():
		Paint.fill(image, Rect2i(tile * SIZE, SIZE), patterns[tile.y].bind(tile.x))
	return image


static func tile_set() -> TileSet:
	var tiles: TileSet = TileSet.new()
	tiles.add_physics_layer()
	var atlas: TileSetAtlasSource = TileSetAtlasSource.new()
	atlas.texture = Files.read(FOLDER + "tiles.png")
	tiles.add_source(atlas, 0)
	for tile: Vector2i in _tiles():
		atlas.create_tile(tile)
		if tile.y in [Row.FACE, Row.TOP] or (tile.y == Row.FEATURE and tile.x < BLOCKING_COUNT * 2):
			var data: TileData = atlas.get_tile_data(tile, 0)
			data.add_collision_polygon(0)
			data.set_collision_polygon_points(
				0, 0, [Vector2(-8, -8), Vector2(8, -8), Vector2(8, 8), Vector2(-8, 8)]
			)
	return tiles


static func _tiles() -> Array[Vector2i]:
	var tiles: Array[Vector2i] = []
	for row: int in COLUMNS.size():
		for column: int in COLUMNS[row]:
			tiles.append(Vector2i(column, row))
	return tiles


static func _floor(p: Vector2i, column: int) -> Color:
	return _shaded(TopTiles.ground(p, Blob.FULL, 0), p, column)


static func _path(p: Vector2i, column: int) -> Color:
	return _shaded(TopTiles.plain(p, 2), p, column)


static func _shaded(color: Color, p: Vector2i, walls: int) -> Color:
	var shadow: float = 0.0
	if walls & NORTH:
		shadow = maxf(shadow, 0.6 - p.y * 0.085)
	if walls & WEST:
		shadow = maxf(shadow, 0.45 - p.x * 0.11)
	if walls & EAST:
		shadow = maxf(shadow, 0.35 - (15 - p.x) * 0.14)
	return Paint.lit(color, -shadow)


static func _detail(p: Vector2i, column: int) -> Color:
	if column < WORN_COUNT:
		return TopTiles.ground(p, Blob.FULL, column + 1)
	var quarter: Vector2i = Vector2i((column - MOSAIC) & 1, (column - MOSAIC) >> 1)
	var from_centre: Vector2 = Vector2(p + quarter * SIZE) - Vector2(15.5, 15.5)
	var radius: float = from_centre.length()
	if radius > 14.0:
		return _floor(p, 0)
	var is_star: bool = sqrt(absf(from_centre.x)) + sqrt(absf(from_centre.y)) < 3.9
	var color: Color = Paint.FLOOR.lerp(Paint.CAP, 0.4) if is_star or radius > 11.0 else Paint.PATH
	return Paint.lit(color, -0.45 if radius > 13.0 else Paint.speckle(p))


static func _face(p: Vector2i, column: int) -> Color:
	var is_upper: bool = column in [CRACKED, BANNER] or (column < MOSSY and column & UPPER != 0)
	var color: Color = Paint.masonry(p, Vector2i(8, 4), 16, Paint.BRICK, 0.5)
	var height: int = (p.y if is_upper else p.y + 16) - RIM
	if height < 0:
		color = Paint.lit(_cap(p), 0.4 if height == -1 else (-0.45 if p.y == 0 else 0.0))
	elif column == MOSSY and p.y + Paint.noise(p, 8) * 5.0 - absf(p.x - 7.5) * 0.7 > 10.0:
		color = color.lerp(Paint.MOSS, 0.75)
	elif column == CRACKED and p.x * 16 + height in TopTiles.CRACKS[0]:
		color = Paint.lit(color, -0.6)
	elif column >= BANNER:
		color = _banner(Vector2i(p.x, height), color)
	if column < MOSSY and ((p.x == 0 and column & WEST) or (p.x == 15 and column & EAST)):
		return Paint.lit(color, -0.7)
	if height < 0:
		return color
	var under_cap: float = maxf(0.0, 0.5 - height * 0.17)
	return Paint.lit(color, -maxf(under_cap, 0.55 if height == 31 - RIM else height * 0.008))


static func _banner(p: Vector2i, wall: Color) -> Color:
	var across: float = absf(p.x - 7.5)
	if p.y == 2 and across < 6.0:
		return Paint.PINE
	if p.y < 3 or across > 4.0 or p.y > 17 + across:
		return wall
	if across + absf(p.y - 10) < 3.0 or across > 3.0:
		return Paint.lit(Paint.GOLD, -0.25)
	return Paint.lit(Paint.WINE, 0.08 if p.x % 3 == 0 else 0.0)


## A wall that runs down the screen shows only its cap.
static func _top(p: Vector2i, column: int) -> Color:
	var depth: int = mini(16 - p.x if column & EAST else 99, p.x + 1 if column & WEST else 99)
	if depth > RIM:
		return CLEAR
	return Paint.lit(_cap(p), -0.7 if depth == 1 else (-0.45 if depth == RIM else 0.0))


static func _lip(p: Vector2i, column: int) -> Color:
	if p.y < 16 - RIM:
		return CLEAR
	if p.y == 16 - RIM or (p.x == 0 and column & WEST) or (p.x == 15 and column & EAST):
		return Paint.lit(Paint.CAP, -0.7)
	return _cap(p)


static func _cap(p: Vector2i) -> Color:
	return Paint.lit(Paint.masonry(p, Vector2i(8, 8), 16, Paint.CAP, 0.3), -0.05)


static func _feature(p: Vector2i, column: int) -> Color:
	var has_bank: bool = column & 1 == 1
	var feature: String = FEATURES[column >> 1]
	if has_bank and column < BLOCKING_COUNT * 2 and p.y < (12 if feature == "chasm" else 4):
		var bank: Color = Paint.masonry(p, Vector2i(8, 4), 16, Paint.FLOOR, 0.4)
		return Paint.lit(bank, -0.3 - p.y * 0.055)
	var is_ripple: bool = Paint.noise(Vector2i((p.x + p.y * 3) % 16 >> 2, p.y), 11) > 0.9
	var color: Color = Paint.INK
	match feature:
		"water":
			color = Paint.NAVY.lerp(Paint.MAGIC if is_ripple else Paint.INK, 0.25)
		"lava":
			color = Paint.cobbles(p, 3, 16, Paint.FIRE, -0.7).lerp(Paint.RED, 0.3)
		"shallows":
			color = _floor(p, 0).lerp(Paint.MAGIC if is_ripple else Paint.NAVY, 0.5)
		"grass":
			var blade: float = Paint.noise(Vector2i(p.x, (p.y + p.x) >> 1), 12)
			color = _floor(p, 0).lerp(Paint.LEAF if blade > 0.8 else Paint.MOSS, 0.4 + blade * 0.5)
		"bridge":
			color = Paint.masonry(p, Vector2i(16, 4), 16, Paint.WOOD, 0.45)
	return Paint.lit(color, -0.25) if has_bank and p.y == 0 else color
