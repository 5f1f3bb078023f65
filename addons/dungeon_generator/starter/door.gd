extends Node
## A door in 2D or 3D that follows its builder's [DungeonPlaythrough], and is barred for a fight.

## The side of a cell of the starter art, in pixels and in metres.
const CELL_2D: float = 16.0
const CELL_3D: float = 2.0

## Stands on each cell of the door while it is barred.
@export var bars: PackedScene

var _is_barred: bool = false
var _bars: Array[Node] = []


func _dungeon_door_changed(state: int) -> void:
	_is_barred = state == DungeonPlaythrough.DOOR_BARRED
	# Bodies may not be added or removed during a physics callback.
	_update_bars.call_deferred()
	_set_gate_shut(state == DungeonPlaythrough.DOOR_SHUT)


## For the scripts of doors that have a gate of their own.
func _set_gate_shut(_is_shut: bool) -> void:
	pass


func _update_bars() -> void:
	if not _is_barred:
		for piece: Node in _bars:
			piece.queue_free()
		_bars.clear()
	elif _bars.is_empty() and bars:
		var width: int = get_meta(&"door_width", 1)
		for index: int in width:
			_add_bars(index - (width - 1) / 2.0)


## [param offset] is in cells from the middle of the door.
func _add_bars(offset: float) -> void:
	var piece: Node = bars.instantiate()
	# They must hold even while a tracker has paused this door.
	piece.set(&"disable_mode", CollisionObject3D.DISABLE_MODE_KEEP_ACTIVE)
	# The spawner may have left this door unturned, so its own x need not lie across the passage.
	var facing: Vector2i = get_meta(&"dungeon_facing", Vector2i.UP)
	var across: Vector2 = Vector2(facing).orthogonal() * offset
	if piece is Node2D:
		var turn: float = get(&"rotation")
		(piece as Node2D).position += across.rotated(-turn) * CELL_2D
	elif piece is Node3D:
		var turn: Quaternion = get(&"quaternion")
		(piece as Node3D).position += turn.inverse() * Vector3(across.x, 0.0, across.y) * CELL_3D
	add_child(piece)
	_bars.append(piece)
