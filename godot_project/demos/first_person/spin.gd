extends Node3D
## Turns slowly, to catch the eye.

const TURN_SPEED: float = 1.5


func _process(delta: float) -> void:
	rotate_y(TURN_SPEED * delta)
