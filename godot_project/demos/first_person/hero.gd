extends CharacterBody3D
## Walks and looks about. A click captures the mouse, and the leave action frees it.

const SPEED: float = 6.0
const TURN_SPEED: float = 2.8
const RADIANS_PER_PIXEL: float = 0.0025
const STEEPEST_LOOK: float = 1.3

@onready var _camera: Camera3D = $Camera


func _exit_tree() -> void:
	Input.mouse_mode = Input.MOUSE_MODE_VISIBLE


func _physics_process(delta: float) -> void:
	rotate_y(Input.get_axis(&"turn_right", &"turn_left") * TURN_SPEED * delta)
	var wish: Vector2 = Input.get_vector(&"strafe_left", &"strafe_right", &"move_up", &"move_down")
	var fall: float = 0.0 if is_on_floor() else velocity.y + get_gravity().y * delta
	velocity = basis * Vector3(wish.x * SPEED, fall, wish.y * SPEED)
	move_and_slide()


func _input(event: InputEvent) -> void:
	if Input.mouse_mode != Input.MOUSE_MODE_CAPTURED:
		return
	if event is InputEventMouseMotion:
		var turn: Vector2 = (event as InputEventMouseMotion).screen_relative * RADIANS_PER_PIXEL
		rotate_y(-turn.x)
		_camera.rotation.x = clampf(_camera.rotation.x - turn.y, -STEEPEST_LOOK, STEEPEST_LOOK)
	elif event.is_action_pressed(&"leave"):
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
		get_viewport().set_input_as_handled()


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseButton and event.is_pressed():
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED


func start(at: Vector3, facing: Vector3) -> void:
	look_at_from_position(at, facing)
	_camera.rotation.x = 0.0
	velocity = Vector3.ZERO
	set_physics_process(true)


func stop() -> void:
	set_physics_process(false)
	Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
