extends RefCounted
## The algorithm of [method GeneratedDungeon.get_visible_cells] in typed GDScript, for a level with
## no secret door.

const FACINGS: Array[Vector2i] = [Vector2i.RIGHT, Vector2i.DOWN, Vector2i.LEFT, Vector2i.UP]

var _grid: PackedInt32Array
var _width: int
## For each cell, the number of the last call that saw it.
var _seen: PackedInt32Array
var _call: int = 0
var _cells: Array[Vector2i]
var _radius: int
var _from: int
var _out: int
var _across: int


func _init(dungeon: GeneratedDungeon) -> void:
	_grid = dungeon.grid
	_width = dungeon.width
	_seen.resize(_grid.size())


## [param from] must be floor, so that walls end the scan within the map.
func get_visible_cells(from: Vector2i, radius: int) -> Array[Vector2i]:
	_call += 1
	_cells = [from]
	_radius = radius
	_from = from.y * _width + from.x
	for facing: Vector2i in FACINGS:
		_out = facing.y * _width + facing.x
		_across = facing.x * _width - facing.y
		_scan(1, -1, 1, 1, 1)
	return _cells


@warning_ignore("integer_division")
func _scan(depth: int, start: int, start_out: int, end: int, end_out: int) -> void:
	if depth > _radius:
		return
	# The added depth keeps each dividend positive, so that it rounds down.
	var first: int = (2 * depth * (start + start_out) + start_out) / (2 * start_out) - depth
	var last: int = depth - (2 * depth * (end_out - end) + end_out) / (2 * end_out)
	var reach: int = _radius * _radius - depth * depth
	var was_opaque: bool = true
	for column: int in range(first, last + 1):
		var index: int = _from + _out * depth + _across * column
		var is_opaque: bool = _grid[index] != DungeonGenerator.FLOOR
		if column * column <= reach and _seen[index] != _call:
			if (
				is_opaque
				or (column * start_out >= depth * start and column * end_out <= depth * end)
			):
				_seen[index] = _call
				_cells.append(Vector2i(index % _width, index / _width))
		if is_opaque and not was_opaque:
			_scan(depth + 1, start, start_out, 2 * column - 1, 2 * depth)
		elif was_opaque and not is_opaque and column > first:
			start = 2 * column - 1
			start_out = 2 * depth
		was_opaque = is_opaque
	if not was_opaque:
		_scan(depth + 1, start, start_out, end, end_out)
