extends Node
## A lever in 2D or 3D that follows its builder's [DungeonPlaythrough].

var is_on: bool = false


func _dungeon_switch_changed(turned_on: bool) -> void:
	is_on = turned_on
	var handle: Node = $Handle
	if handle is Node2D:
		(handle as Node2D).scale.x = -1.0 if is_on else 1.0
	else:
		(handle as Node3D).rotation.y = PI if is_on else 0.0
