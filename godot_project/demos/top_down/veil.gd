extends Node2D
## Hides what lies behind secret doors, which a camera above would give away.

## The cells round a floor cell on which its walls stand.
const WALLS: Rect2i = Rect2i(-1, -2, 3, 4)

@export var tiles: TileMapLayer
@export var spawner: DungeonSpawner

var _dungeon: GeneratedDungeon
var _shut: Array[Vector2i] = []
## The cells that hidden floor and its walls are drawn on.
var _covered: Dictionary[Vector2i, bool] = {}


func _draw() -> void:
	var color: Color = RenderingServer.get_default_clear_color()
	var size: Vector2 = tiles.tile_set.tile_size
	for cell: Vector2i in _covered:
		draw_rect(Rect2(tiles.map_to_local(cell) - size / 2.0, size), color)


func cover(dungeon: GeneratedDungeon) -> void:
	_dungeon = dungeon
	_shut.clear()
	for door: GeneratedDoor in dungeon.doors:
		if door.kind == GeneratedDoor.KIND_SECRET:
			_shut.append_array(door.cells)
	_refresh()


func lift(door_cell: Vector2i) -> void:
	_shut.erase(door_cell)
	_refresh()


func hides(cell: Vector2i) -> bool:
	return cell in _covered


func _refresh() -> void:
	_covered.clear()
	if not _shut.is_empty():
		_cover_all_but(_reached_floor())
	# Hidden, not only covered, so that no torch shines through the wall.
	for node: Node2D in spawner.get_spawned():
		node.visible = not hides(node.get_meta(&"dungeon_cell"))
	queue_redraw()


## The floor up to the secret doors.
func _reached_floor() -> Dictionary[Vector2i, bool]:
	var reached: Dictionary[Vector2i, bool] = {_dungeon.entrance_cell: true}
	var ahead: Array[Vector2i] = [_dungeon.entrance_cell]
	while not ahead.is_empty():
		var cell: Vector2i = ahead.pop_back()
		for step: Vector2i in [Vector2i.RIGHT, Vector2i.DOWN, Vector2i.LEFT, Vector2i.UP]:
			var next: Vector2i = cell + step
			if _is_floor(next) and next not in reached and next not in _shut:
				reached[next] = true
				ahead.append(next)
	return reached


func _cover_all_but(reached: Dictionary[Vector2i, bool]) -> void:
	for cell: Vector2i in tiles.get_used_cells():
		if cell not in reached:
			for near: Vector2i in _with_walls(cell):
				_covered[near] = true
	for cell: Vector2i in reached:
		for near: Vector2i in _with_walls(cell):
			if near in reached or near in _shut or not _is_floor(near):
				_covered.erase(near)


func _with_walls(cell: Vector2i) -> Array[Vector2i]:
	var cells: Array[Vector2i] = []
	for y: int in range(WALLS.position.y, WALLS.end.y):
		for x: int in range(WALLS.position.x, WALLS.end.x):
			cells.append(cell + Vector2i(x, y))
	return cells


func _is_floor(cell: Vector2i) -> bool:
	return _dungeon.get_cell(cell) == DungeonGenerator.FLOOR
