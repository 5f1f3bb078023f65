extends "models.gd"
## The meshes of keys and doors whose colour the game chooses. What is white here gets that colour.
## An emblem faces +Z.


func _bars() -> void:
	_cage(false)


func _portcullis() -> void:
	_cage(false)
	use("plain", Paint.SLATE)
	for quarters: int in 4:
		turn(quarters)
		for y: float in [-0.35, 0.0, 0.38]:
			box(Vector3(0, y, 0.85), Vector3(1.5, 0.09, 0.13))


func _planks() -> void:
	use("wood")
	box(GROUND, Vector3(1.78, 1.78, 1.78))
	for quarters: int in 4:
		turn(quarters)
		use("plain", Paint.SLATE)
		box(Vector3(0.85, FLOOR_Y, 0.85), Vector3(0.2, 1.88, 0.2))
		for y: float in [-0.62, 0.58]:
			box(Vector3(0, y, 0.87), Vector3(1.5, 0.14, 0.1))


func _padlock() -> void:
	use("plain")
	box(Vector3(0, -0.32, 0), Vector3(0.56, 0.5, 0.14))
	for x: float in [-0.17, 0.17]:
		box(Vector3(x, 0.18, 0), Vector3(0.08, 0.16, 0.12))
	box(Vector3(0, 0.34, 0), Vector3(0.42, 0.08, 0.12))
	_hole(Vector3(0, -0.07, 0))


func _keyhole() -> void:
	use("plain")
	place = Transform3D(UPRIGHT)
	prism(Vector3(0, -0.07, 0), 0.14, 0.28, 0.28, 8)
	_hole(Vector3.ZERO)


func _cog() -> void:
	use("plain")
	for tooth: int in 4:
		place = Transform3D(Basis(Vector3.BACK, tooth * PI / 4.0))
		box(Vector3(0, -0.33, 0), Vector3(0.12, 0.66, 0.1))
	place = Transform3D(UPRIGHT)
	prism(Vector3(0, -0.07, 0), 0.14, 0.24, 0.24, 8)
	use("plain", Paint.INK)
	ring(Vector3(0, 0.075, 0), 0.0, 0.1, 8)


func _hole(at: Vector3) -> void:
	use("plain", Paint.INK)
	place = Transform3D(UPRIGHT, at)
	ring(Vector3(0, 0.075, -0.05), 0.0, 0.09, 6)
	face([Vector3(0, 0.075, -0.09), Vector3(0.07, 0.075, 0.16), Vector3(-0.07, 0.075, 0.16)])


## It fills the cracks of the wall.
func _crack() -> void:
	use("plain")
	place = Transform3D(UPRIGHT)
	_crack_lines(0.045)


func _key() -> void:
	use("plain")
	_key_shape()


## Stubby, with a solid head and one tooth.
func _small_key() -> void:
	use("plain")
	place = Transform3D(Basis(Vector3.RIGHT, PI / 4.0), Vector3(0, -0.3, 0))
	prism(Vector3(-0.2, 0, 0), 0.12, 0.19, 0.19, 4)
	box(Vector3(0.14, 0.01, 0), Vector3(0.46, 0.1, 0.1))
	box(Vector3(0.31, 0.01, 0.13), Vector3(0.12, 0.1, 0.16))


func _lever_foot() -> void:
	use("trim")
	box(GROUND, Vector3(1.0, 0.16, 0.6))
	use("plain", Paint.SLATE)
	box(GROUND, Vector3(0.7, 0.34, 0.34))


func _lever() -> void:
	place = Transform3D(Basis(Vector3.BACK, 0.6), GROUND + Vector3.UP * 0.2)
	use("plain", Color(0.6, 0.6, 0.6))
	prism(Vector3.ZERO, 0.9, 0.05, 0.05, 4)
	use("plain")
	prism(Vector3(0, 0.8, 0), 0.16, 0.1, 0.19)
	prism(Vector3(0, 0.96, 0), 0.16, 0.19, 0.1)
