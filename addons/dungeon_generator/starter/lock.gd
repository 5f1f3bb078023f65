extends Node
## Bars in 2D or 3D that are gone while their door is open in the builder's [DungeonPlaythrough].
##
## The node stays, so that a fight can shut the door again.

const WideDoor: GDScript = preload("wide_door.gd")

var is_open: bool = false

var _hidden_parts: Array[Node] = []
var _is_widened: bool = false


func _ready() -> void:
	_widen()


func _dungeon_door_changed(state: int) -> void:
	if is_open == (state == DungeonPlaythrough.DOOR_OPEN):
		return
	is_open = not is_open
	_widen()
	# The root's own `visible` is left to the game, and to a tracker that hides far rooms.
	for part: Node in get_children():
		if part.is_class("CollisionShape2D") or part.is_class("CollisionShape3D"):
			part.set_deferred(&"disabled", is_open)
		elif is_open and part.get(&"visible"):
			part.set(&"visible", false)
			_hidden_parts.append(part)
		elif part in _hidden_parts:
			part.set(&"visible", true)
	if not is_open:
		_hidden_parts.clear()


func _widen() -> void:
	if not _is_widened:
		_is_widened = true
		WideDoor.repeat_parts(self)
