extends Node3D
## Keeps its front, which is +Z, towards the camera.


func _process(_delta: float) -> void:
	var gap: Vector3 = get_viewport().get_camera_3d().global_position - global_position
	global_rotation.y = atan2(gap.x, gap.z)
