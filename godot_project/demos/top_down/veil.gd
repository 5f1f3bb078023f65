extends Node2D
## Hides what lies behind secret doors, which a camera above would give away.

@export var tiles: TileMapLayer
@export var spawner: DungeonSpawner

var _dungeon: GeneratedDungeon
var _shut: Array[Vector2i] = []
## A byte for each cell, 1 where it may be seen.
var _shown: PackedByteArray


func _draw() -> void:
	var color: Color = RenderingServer.get_default_clear_color()
	var size: Vector2 = tiles.tile_set.tile_size
	for cell: Vector2i in tiles.get_used_cells():
		if hides(cell):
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
	return not _shown.is_empty() and _shown[_index_of(cell)] == 0


func _refresh() -> void:
	_shown.clear()
	if not _shut.is_empty():
		_flood_from_entrance()
	# Hidden, not only covered, so that no torch shines through the wall.
	for node: Node2D in spawner.get_spawned():
		node.visible = not hides(node.get_meta(&"dungeon_cell"))
	queue_redraw()


## Shows the floor up to the secret doors, and the walls round it.
func _flood_from_entrance() -> void:
	_shown.resize(_dungeon.width * _dungeon.height)
	var ahead: Array[Vector2i] = [_dungeon.entrance_cell]
	while not ahead.is_empty():
		var cell: Vector2i = ahead.pop_back()
		for y: int in range(cell.y - 1, cell.y + 2):
			for x: int in range(cell.x - 1, cell.x + 2):
				var next: Vector2i = Vector2i(x, y)
				if hides(next):
					_shown[_index_of(next)] = 1
					if _dungeon.get_cell(next) == DungeonGenerator.FLOOR and next not in _shut:
						ahead.append(next)


func _index_of(cell: Vector2i) -> int:
	return cell.y * _dungeon.width + cell.x
