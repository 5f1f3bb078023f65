extends RefCounted
## The tiles and scenes on a TileMapLayer or a GridMap as plain lists, and the least that a script
## must do to make them again. It generates nothing, and gives the nodes no names or metadata.

var _cells_2d: Array[Vector2i] = []
var _tiles: Array[Vector2i] = []
var _cells_3d: Array[Vector3i] = []
var _items: PackedInt32Array = []
var _scenes: Array[PackedScene] = []
var _poses_2d: Array[Transform2D] = []
var _poses_3d: Array[Transform3D] = []


func _init(target: Node) -> void:
	if target is TileMapLayer:
		_read_layer(target as TileMapLayer)
	else:
		_read_grid_map(target as GridMap)
	for child: Node in target.get_children():
		_scenes.append(load(child.scene_file_path))


func equals(other: RefCounted) -> bool:
	for list: StringName in [
		&"_cells_2d", &"_tiles", &"_cells_3d", &"_items", &"_scenes", &"_poses_2d", &"_poses_3d"
	]:
		if get(list) != other.get(list):
			return false
	return true


## Like a builder, it takes the old nodes out at once and leaves them to be freed with the frame.
func build(target: Node) -> void:
	var old: Array[Node] = target.get_children()
	# The last child is the cheapest to remove.
	old.reverse()
	for node: Node in old:
		target.remove_child(node)
		node.queue_free()
	if target is TileMapLayer:
		_build_on_layer(target as TileMapLayer)
	else:
		_build_on_grid_map(target as GridMap)


func _read_layer(layer: TileMapLayer) -> void:
	_cells_2d = layer.get_used_cells()
	_cells_2d.sort()
	for cell: Vector2i in _cells_2d:
		_tiles.append(layer.get_cell_atlas_coords(cell))
	for child: Node2D in layer.get_children():
		_poses_2d.append(child.transform)


func _read_grid_map(grid_map: GridMap) -> void:
	_cells_3d = grid_map.get_used_cells()
	_cells_3d.sort()
	for cell: Vector3i in _cells_3d:
		_items.append(grid_map.get_cell_item(cell))
	for child: Node3D in grid_map.get_children():
		_poses_3d.append(child.transform)


func _build_on_layer(layer: TileMapLayer) -> void:
	layer.clear()
	for index: int in _cells_2d.size():
		layer.set_cell(_cells_2d[index], 0, _tiles[index])
	for index: int in _scenes.size():
		var node: Node2D = _scenes[index].instantiate()
		node.transform = _poses_2d[index]
		layer.add_child(node)


func _build_on_grid_map(grid_map: GridMap) -> void:
	grid_map.clear()
	for index: int in _cells_3d.size():
		grid_map.set_cell_item(_cells_3d[index], _items[index])
	for index: int in _scenes.size():
		var node: Node3D = _scenes[index].instantiate()
		node.transform = _poses_3d[index]
		grid_map.add_child(node)
