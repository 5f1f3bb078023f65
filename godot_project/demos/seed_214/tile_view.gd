extends "level_view.gd"
## The level on a TileMapLayer, with the walk to the boss dotted in.

const CRATE: PackedScene = preload("res://addons/dungeon_generator/starter/2d/crate.tscn")
const PATH_COLOR: Color = Color("ffd98a")

@onready var _layer: TileMapLayer = $TileMapLayer


func _project(point: Vector2) -> Vector2:
	return _layer.transform * (point * Vector2(_layer.tile_set.tile_size))


func _fit() -> void:
	var pixels: Vector2 = Vector2i(dungeon.width, dungeon.height) * _layer.tile_set.tile_size
	var zoom: float = minf(size.x / pixels.x, size.y / pixels.y)
	# At a zoom of halves, every tile is stretched in the same way.
	zoom = floorf(zoom * 2.0) / 2.0 if zoom > 1.0 else zoom
	_layer.scale = Vector2.ONE * zoom
	_layer.position = ((size - pixels * zoom) / 2.0).floor()


# A prop rule has one scene, and the two views need different ones.
func _decorate() -> void:
	for cell: Vector2i in dungeon.solid_cells:
		var crate: Node2D = CRATE.instantiate()
		crate.position = _layer.map_to_local(cell)
		_add_decor(crate, _layer)


func _draw_marks() -> void:
	if dungeon:
		for cell: Vector2i in dungeon.main_path.slice(1, -1):
			var center: Vector2 = _project(Vector2(cell) + CELL_CENTER)
			_marks.draw_circle(center, _layer.scale.x * 1.5, PATH_COLOR, true, -1.0, true)
	super()
