extends RefCounted
## The layout that both tile sheets share, and the TileSets over it.
## Row 0 holds the plain tiles; the open terrain follows, then the solid one.
## The features have a sheet of their own, with one terrain below another.

const Blob := preload("blob.gd")
const FeatureTiles := preload("feature_tiles.gd")
const Files := preload("files.gd")
const Paint := preload("paint.gd")

const SIZE: Vector2i = Vector2i(16, 16)
const PLAIN_TILES: int = 5
const VARIANTS: int = 6
const COLUMNS: int = 12
const TERRAIN_ROWS: int = 5
const PEERS: Array[TileSet.CellNeighbor] = [
	TileSet.CELL_NEIGHBOR_TOP_SIDE,
	TileSet.CELL_NEIGHBOR_TOP_RIGHT_CORNER,
	TileSet.CELL_NEIGHBOR_RIGHT_SIDE,
	TileSet.CELL_NEIGHBOR_BOTTOM_RIGHT_CORNER,
	TileSet.CELL_NEIGHBOR_BOTTOM_SIDE,
	TileSet.CELL_NEIGHBOR_BOTTOM_LEFT_CORNER,
	TileSet.CELL_NEIGHBOR_LEFT_SIDE,
	TileSet.CELL_NEIGHBOR_TOP_LEFT_CORNER,
]


class Shape:
	var coords: Vector2i
	var terrain: int
	var mask: int
	var variant: int


static func sheet(plain: Callable, terrains: Array[Callable]) -> Image:
	var image: Image = Image.create_empty(COLUMNS * SIZE.x, 10 * SIZE.y, false, Image.FORMAT_RGBA8)
	for column: int in PLAIN_TILES:
		Paint.fill(image, Rect2i(Vector2i(column, 0) * SIZE, SIZE), plain.bind(column))
	for shape: Shape in _shapes():
		var pattern: Callable = terrains[shape.terrain].bind(shape.mask, shape.variant)
		Paint.fill(image, Rect2i(shape.coords * SIZE, SIZE), pattern)
	return image


static func feature_sheet() -> Image:
	var size: Vector2i = Vector2i(COLUMNS, TERRAIN_ROWS * FeatureTiles.NAMES.size()) * SIZE
	var image: Image = Image.create_empty(size.x, size.y, false, Image.FORMAT_RGBA8)
	for feature: String in FeatureTiles.NAMES:
		for shape: Shape in _feature_shapes(feature):
			var pattern: Callable = FeatureTiles.tile.bind(feature, shape.mask, shape.variant)
			Paint.fill(image, Rect2i(shape.coords * SIZE, SIZE), pattern)
	return image


static func top_down() -> TileSet:
	var tile_set: TileSet = _build("tiles.png", ["Floor", "Wall"], [1, 4], [])
	var atlas: TileSetAtlasSource = TileSetAtlasSource.new()
	atlas.texture = Files.read("feature_tiles.png")
	tile_set.add_source(atlas, 1)
	for feature: String in FeatureTiles.NAMES:
		var terrain: int = tile_set.get_terrains_count(0)
		tile_set.add_terrain(0)
		tile_set.set_terrain_name(0, terrain, feature.capitalize())
		tile_set.set_terrain_color(0, terrain, FeatureTiles.COLORS[feature])
		for shape: Shape in _feature_shapes(feature):
			var tile: TileData = _add_tile(atlas, shape.coords)
			shape.terrain = terrain
			_set_terrain(tile, shape)
			tile.probability = 1.0
			if feature in FeatureTiles.BLOCKING:
				_add_collision(tile, 8)
	return tile_set


static func side_view() -> TileSet:
	return _build("side_tiles.png", ["Background", "Ground"], [1], [3, 4])


static func _build(
	file: String, terrains: Array[String], solid: Array[int], one_way: Array[int]
) -> TileSet:
	var tile_set: TileSet = TileSet.new()
	tile_set.add_physics_layer()
	tile_set.add_terrain_set()
	tile_set.set_terrain_set_mode(0, TileSet.TERRAIN_MODE_MATCH_CORNERS_AND_SIDES)
	for terrain: int in terrains.size():
		tile_set.add_terrain(0)
		tile_set.set_terrain_name(0, terrain, terrains[terrain])
		tile_set.set_terrain_color(0, terrain, [Paint.MAGIC, Paint.FIRE][terrain])
	var atlas: TileSetAtlasSource = TileSetAtlasSource.new()
	atlas.texture = Files.read(file)
	tile_set.add_source(atlas, 0)
	for column: int in PLAIN_TILES:
		var tile: TileData = _add_tile(atlas, Vector2i(column, 0))
		if column in solid:
			_add_collision(tile, 8)
		elif column in one_way:
			_add_collision(tile, -4)
			tile.set_collision_polygon_one_way(0, 0, true)
	for shape: Shape in _shapes():
		_set_terrain(_add_tile(atlas, shape.coords), shape)
	return tile_set


static func _shapes() -> Array[Shape]:
	var shapes: Array[Shape] = []
	var masks: Array[int] = Blob.masks()
	for terrain: int in 2:
		for index: int in masks.size() + (VARIANTS if terrain == 0 else 0):
			var shape: Shape = Shape.new()
			var row: int = 1 + terrain * TERRAIN_ROWS + floori(float(index) / COLUMNS)
			shape.coords = Vector2i(index % COLUMNS, row)
			shape.terrain = terrain
			shape.mask = masks[index] if index < masks.size() else Blob.FULL
			shape.variant = maxi(0, index + 1 - masks.size())
			shapes.append(shape)
	return shapes


## Laid out like the open terrain.
static func _feature_shapes(feature: String) -> Array[Shape]:
	var shapes: Array[Shape] = []
	for shape: Shape in _shapes():
		var is_varied: bool = feature not in ["chasm", "bridge"]
		if shape.terrain == 0 and (shape.variant == 0 or (is_varied and shape.variant < 4)):
			shape.coords.y += FeatureTiles.NAMES.find(feature) * TERRAIN_ROWS - 1
			shapes.append(shape)
	return shapes


static func _add_tile(atlas: TileSetAtlasSource, coords: Vector2i) -> TileData:
	atlas.create_tile(coords)
	return atlas.get_tile_data(coords, 0)


static func _set_terrain(tile: TileData, shape: Shape) -> void:
	tile.terrain_set = 0
	tile.terrain = shape.terrain
	for bit: int in PEERS.size():
		if shape.mask & (1 << bit):
			tile.set_terrain_peering_bit(PEERS[bit], shape.terrain)
	if shape.variant > 0:
		tile.probability = 0.0625
	if shape.terrain == 1:
		_add_collision(tile, 8)


static func _add_collision(tile: TileData, bottom: int) -> void:
	tile.add_collision_polygon(0)
	tile.set_collision_polygon_points(
		0, 0, [Vector2(-8, -8), Vector2(8, -8), Vector2(8, bottom), Vector2(-8, bottom)]
	)
