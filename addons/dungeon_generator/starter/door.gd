extends Node
## A door in 2D or 3D that follows its builder's [DungeonPlaythrough], and is barred for a fight.

const WideDoor: GDScript = preload("wide_door.gd")

## Stands on each cell of the door while it is barred.
@export var bars: PackedScene

var _is_barred: bool = false
var _bars: Array[Node] = []
var _is_widened: bool = false


func _dungeon_door_changed(state: int) -> void:
	_is_barred = state == DungeonPlaythrough.DOOR_BARRED
	# Bodies may not be added or removed during a physics callback.
	_update_bars.call_deferred()
	_set_gate_shut(state in [DungeonPlaythrough.DOOR_SHUT, DungeonPlaythrough.DOOR_ONE_WAY])


## For the scripts of doors that have a gate of their own.
func _set_gate_shut(_is_shut: bool) -> void:
	pass


func _update_bars() -> void:
	if not _is_barred:
		for piece: Node in _bars:
			piece.queue_free()
		_bars.clear()
	elif _bars.is_empty() and bars:
		for offset: Variant in WideDoor.offsets(self):
			var piece: Node = bars.instantiate()
			# They must hold even while a tracker has paused this door.
			piece.set(&"disable_mode", CollisionObject3D.DISABLE_MODE_KEEP_ACTIVE)
			piece.set(&"position", piece.get(&"position") + offset)
			add_child(piece)
			_bars.append(piece)


## A gate must block every cell of its door, so its scripts call this when they are ready.
func _widen() -> void:
	if not _is_widened:
		_is_widened = true
		WideDoor.repeat_parts(self)


## The child of this name, and its copies on the other cells of a wide door.
func _parts(part_name: String) -> Array[Node]:
	_widen()
	return find_children(part_name + "*", "", false, false)
