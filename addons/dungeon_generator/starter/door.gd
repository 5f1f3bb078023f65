extends Node
## A door in 2D or 3D that follows its builder's [DungeonPlaythrough], and is barred for a fight.

## Stands in the door while it is barred.
@export var bars: PackedScene

var _is_barred: bool = false
var _bars: Node


func _dungeon_door_changed(state: int) -> void:
	_is_barred = state == DungeonPlaythrough.DOOR_BARRED
	# Bodies may not be added or removed during a physics callback.
	_update_bars.call_deferred()
	_set_gate_shut(state == DungeonPlaythrough.DOOR_SHUT)


## For the scripts of doors that have a gate of their own.
func _set_gate_shut(_is_shut: bool) -> void:
	pass


func _update_bars() -> void:
	if _is_barred and _bars == null and bars:
		_bars = bars.instantiate()
		# They must hold even while a tracker has paused this door.
		_bars.set(&"disable_mode", CollisionObject3D.DISABLE_MODE_KEEP_ACTIVE)
		add_child(_bars)
	elif not _is_barred and _bars:
		_bars.queue_free()
		_bars = null
