extends Node3D
## A light that shows the way, over the mesh that [DungeonNavigation] made.

const SPEED: float = 8.0

@onready var _agent: NavigationAgent3D = $Agent


func _ready() -> void:
	rest()


func _physics_process(delta: float) -> void:
	global_position = global_position.move_toward(_agent.get_next_path_position(), SPEED * delta)


func fly(from: Vector3, to: Vector3) -> void:
	global_position = from
	_agent.target_position = to
	show()
	set_physics_process(true)


func rest() -> void:
	hide()
	set_physics_process(false)
