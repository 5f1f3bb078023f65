extends RefCounted
## The sample of the three-quarter tiles, drawn by rule on a guide from [DungeonSamplePainter].

const Files := preload("files.gd")
const Paint := preload("paint.gd")
const Tall := preload("tall_tiles.gd")

const NONE: Vector2i = Vector2i(-1, -1)
const FACE_HEIGHT: int = 2
## The hall in which things vary, and the first of the rooms with a feature.
const HALL: Rect2i = Rect2i(0, -22, 30, 11)
const POOL_ROOM: Rect2i = Rect2i(0, -8, 5, 4)

var _floor: Dictionary[Vector2i, bool] = {}
var _marks: Dictionary[Vector2i, String] = {}


## The floor must be all that [method tiles_at] is to know of a level.
func _init(floor_cells: Array[Vector2i] = []) -> void:
	for cell: Vector2i in floor_cells:
		_floor[cell] = true


func scene() -> PackedScene:
	var root: Node2D = _blank()
	var guide: TileMapLayer = root.get_node("Guide")
	_plan(guide)
	var layers: Array[TileMapLayer] = []
	for layer_name: String in ["Floor", "Walls", "Lips"]:
		layers.append(_add_layer(root, root, layer_name, Files.read(Tall.FOLDER + "tile_set.tres")))
	# Characters walk behind the top of the wall in front of them.
	layers[2].z_index = 1
	root.move_child(guide, -1)
	guide.visible = false
	for cell: Vector2i in _cells_of(guide.get_used_rect().grow(FACE_HEIGHT)):
		var tiles: Array[Vector2i] = tiles_at(cell)
		for index: int in layers.size():
			if tiles[index] != NONE:
				layers[index].set_cell(cell, 0, tiles[index])
	_decorate(layers[0], layers[1])
	var packed: PackedScene = PackedScene.new()
	packed.pack(root)
	root.free()
	return packed


## On the three layers, before anything varies.
func tiles_at(cell: Vector2i) -> Array[Vector2i]:
	if cell not in _floor:
		return [NONE, _wall_at(cell), NONE]
	var below: Vector2i = cell + Vector2i.DOWN
	return [
		_ground_at(cell), NONE, NONE if below in _floor else Vector2i(_ends(below), Tall.Row.LIP)
	]


## A made sample with nothing but its guide.
func _blank() -> Node2D:
	var painter: DungeonSamplePainter = DungeonSamplePainter.new()
	var settings: DungeonSettings = DungeonSettings.new()
	var root: Node2D = painter.make_sample(settings, 1).instantiate()
	painter.free()
	for path: String in ["Floor", "Walls", "Guide/door"]:
		root.get_node(path).free()
	root.texture_filter = CanvasItem.TEXTURE_FILTER_NEAREST
	return root


func _plan(guide: TileMapLayer) -> void:
	var made: Rect2i = guide.get_used_rect()
	var cells: Array[Vector2i] = _cells_of(HALL) + _tops(Vector2i(made.end.x + 3, 0))
	for cell: Vector2i in guide.get_used_cells():
		if cell.y >= made.end.y - 8:
			_marks[cell] = "corridor"
	for index: int in Tall.FEATURES.size():
		var room: Rect2i = POOL_ROOM
		room.position.x += index * (room.size.x + 3)
		cells += _cells_of(room)
		for cell: Vector2i in _cells_of(room).filter(_is_in_pool.bind(room)):
			_marks[cell] = Tall.FEATURES[index]
	for cell: Vector2i in cells + guide.get_used_cells():
		_floor[cell] = true
		guide.set_cell(cell, 0, Vector2i.ZERO)
	for cell: Vector2i in _marks:
		var layer: TileMapLayer = guide.get_node_or_null(_marks[cell])
		if layer == null:
			layer = _add_layer(guide, guide.owner, _marks[cell], guide.tile_set)
			layer.self_modulate = Color.from_hsv(guide.get_child_count() / 8.0, 0.9, 1.0, 0.6)
		layer.set_cell(cell, 0, Vector2i.ZERO)


## The made guide has every shape of a low wall. A top also depends on the rows below, down to the
## floor that a face stands on, so here one stands between each two columns of three cells.
func _tops(corner: Vector2i) -> Array[Vector2i]:
	var cells: Array[Vector2i] = []
	for band: int in 8:
		for x: int in 17:
			var own: Vector2i = corner + Vector2i(x, band * 5)
			# Every pair of the eight columns comes both ways round.
			var rows: int = 0 if x % 2 == 1 else (band if x % 4 == 0 else (band + (x >> 2) + 1) % 8)
			for y: int in 4:
				if Paint.noise(own) < 0.5 if y == 0 else rows >> (y - 1) & 1 == 1:
					cells.append(own + Vector2i(0, y))
	return cells


## It lies against walls and against open floor, so that its bank is seen to need neither.
func _is_in_pool(cell: Vector2i, room: Rect2i) -> bool:
	var own: Vector2i = cell - room.position
	return ["##..#", "###.#", ".####", "#.##."][own.y][own.x] == "#"


func _ground_at(cell: Vector2i) -> Vector2i:
	var mark: String = _marks.get(cell, "")
	if mark in Tall.FEATURES:
		var has_bank: bool = _marks.get(cell + Vector2i.UP, "") != mark
		return Vector2i(Tall.FEATURES.find(mark) * 2 + int(has_bank), Tall.Row.FEATURE)
	var walls: int = (Tall.EAST | Tall.WEST) & ~_ends(cell)
	walls |= 0 if cell + Vector2i.UP in _floor else Tall.NORTH
	return Vector2i(walls, Tall.Row.PATH if mark else Tall.Row.FLOOR)


func _wall_at(cell: Vector2i) -> Vector2i:
	if not _is_top(cell):
		var level: int = 0 if cell + Vector2i.DOWN in _floor else Tall.UPPER
		return Vector2i(level | _ends(cell), Tall.Row.FACE)
	var rims: int = 0 if _is_top(cell + Vector2i.RIGHT) else Tall.EAST
	rims |= 0 if _is_top(cell + Vector2i.LEFT) else Tall.WEST
	# Under a lip there is only darkness, but it must be solid.
	return Vector2i(rims, Tall.Row.TOP) if rims or cell + Vector2i.UP in _floor else NONE


func _is_top(cell: Vector2i) -> bool:
	for drop: int in FACE_HEIGHT + 1:
		if cell + Vector2i.DOWN * drop in _floor:
			return false
	return true


## The sides that have floor.
func _ends(cell: Vector2i) -> int:
	var east: int = Tall.EAST if cell + Vector2i.RIGHT in _floor else 0
	return east | (Tall.WEST if cell + Vector2i.LEFT in _floor else 0)


func _decorate(ground: TileMapLayer, walls: TileMapLayer) -> void:
	var inner: Rect2i = HALL.grow(-1)
	for y: int in range(0, inner.size.y, 2):
		for x: int in range(y % 4, inner.size.x - 6, 4):
			var worn: Vector2i = Vector2i((x + y * 7 >> 1) % Tall.WORN_COUNT, Tall.Row.DETAIL)
			ground.set_cell(inner.position + Vector2i(x, y), 0, worn)
	for corner: Vector2i in [inner.end - Vector2i(4, 4), inner.end - Vector2i(4, 8)]:
		for quarter: int in 4:
			var cell: Vector2i = corner + Vector2i(quarter & 1, quarter >> 1)
			ground.set_cell(cell, 0, Vector2i(Tall.MOSAIC + quarter, Tall.Row.DETAIL))
	for x: int in range(1, HALL.size.x - 1, 2):
		var foot: Vector2i = HALL.position + Vector2i(x, -1)
		if x % 6 == 3:
			walls.set_cell(foot + Vector2i.UP, 0, Vector2i(Tall.BANNER, Tall.Row.FACE))
			walls.set_cell(foot, 0, Vector2i(Tall.BANNER + 1, Tall.Row.FACE))
		elif x % 6 == 1:
			walls.set_cell(foot, 0, Vector2i(Tall.MOSSY, Tall.Row.FACE))
		else:
			walls.set_cell(foot + Vector2i.UP, 0, Vector2i(Tall.CRACKED, Tall.Row.FACE))


func _add_layer(parent: Node, root: Node, layer_name: String, tiles: TileSet) -> TileMapLayer:
	var layer: TileMapLayer = TileMapLayer.new()
	layer.name = layer_name
	layer.tile_set = tiles
	parent.add_child(layer)
	layer.owner = root
	return layer


func _cells_of(rect: Rect2i) -> Array[Vector2i]:
	var cells: Array[Vector2i] = []
	for y: int in range(rect.position.y, rect.end.y):
		for x: int in range(rect.position.x, rect.end.x):
			cells.append(Vector2i(x, y))
	return cells
