extends "door.gd"
## A wall in 2D or 3D that is rubble while its door is open in the builder's [DungeonPlaythrough].

## Each cell of a wide door emits it. Without a builder, connect it to
## [method DungeonNavigation.open_door].
signal opened(cell: Vector2i)

var is_open: bool = false


func _ready() -> void:
	_widen()


func _set_gate_shut(is_shut: bool) -> void:
	if is_open != is_shut:
		return
	is_open = not is_shut
	for wall: Node in _parts("Shut"):
		wall.set(&"visible", is_shut)
	for rubble: Node in _parts("Open"):
		rubble.set(&"visible", is_open)
	for shape: Node in _parts("Shape"):
		shape.set_deferred(&"disabled", is_open)
	if is_open:
		opened.emit(_cell_of(self))


static func _cell_of(door: Node) -> Vector2i:
	return door.get_meta(&"dungeon_cell", Vector2i(-1, -1))
