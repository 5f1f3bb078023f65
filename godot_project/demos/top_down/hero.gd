extends CharacterBody2D
## Walks in eight directions.

const SPEED: float = 100.0


func _physics_process(_delta: float) -> void:
	velocity = Input.get_vector(&"move_left", &"move_right", &"move_up", &"move_down") * SPEED
	move_and_slide()
