extends "carver.gd"
## The meshes of what stands or hangs in halls, shrines and crypts, one method an id.

const GRANITE: Color = Color("8e8e9e")


func _coffin() -> void:
	# Drawn upright, then laid on its back with the head to the north.
	var outline: Array[float] = [
		0.42, -1.5, -0.42, -1.5, -0.72, 0.7, -0.42, 1.5, 0.42, 1.5, 0.72, 0.7
	]
	for layer: Vector3 in [
		Vector3(1.1, 0.14, 0.14), Vector3(0.96, 0.68, 0.54), Vector3(1.07, 0.82, 0.14)
	]:
		pose(0, 0, 0, Vector3(-90, 0, 0))
		place = place.scaled_local(Vector3(layer.x, (layer.x + 1.0) / 2.0, 1))
		paint(GRANITE.darkened(0.25 if layer.x < 1.0 else 0.05))
		plate(outline, layer.y, layer.z)
	place = place.scaled_local(Vector3(0.78, 0.88, 1))
	paint(GRANITE.lightened(0.15))
	plate(outline, 0.87, 0.05)
	pose(0, 0, 0)
	paint(BRASS)
	block(0, 0.87, -0.2, 0.13, 0.015, 1.7)
	block(0, 0.87, -0.6, 0.7, 0.016, 0.13)


func _altar() -> void:
	use("trim")
	block(0, 0, 0, 3.5, 0.16, 1.6)
	use("trim", Color(0.75, 0.73, 0.78))
	block(0, 0.16, 0, 2.8, 0.7, 1.0)
	paint(MARBLE)
	block(0, 0.86, 0, 3.3, 0.16, 1.4)
	for x: float in BOTH:
		for z: float in BOTH:
			lathe(x * 1.42, 0.16, z * 0.52, [0.16, 0, 0.11, 0.1, 0.11, 0.6, 0.16, 0.7], 6)
	paint(BRASS)
	block(0, 0.34, 0, 1.3, 0.686, 1.42)
	paint(CRIMSON)
	block(0, 0.41, 0, 1.14, 0.622, 1.44)
	paint(BRASS)
	decal(0, 0.5, 0.725, 0.09, 0.44)
	decal(0, 0.74, 0.725, 0.34, 0.09)


func _fountain() -> void:
	paint(MARBLE.darkened(0.2))
	lathe(0, 0, 0, [1.95, 0, 1.95, 0.12, 1.78, 0.12, 1.78, 0.3], 12)
	paint(MARBLE)
	lathe(0, 0.3, 0, [1.78, 0, 1.78, 0.18, 1.9, 0.2, 1.9, 0.32, 1.55, 0.32, 1.55, 0.05], 12)
	lathe(0, 0.4, 0, [0.45, 0, 0.22, 0.3, 0.2, 0.8, 0.8, 1.05, 0.8, 1.15, 0.68, 1.15, 0.68, 1.08])
	lathe(0, 1.5, 0, [0.16, 0, 0.09, 0.35, 0.22, 0.5], 6)
	use("rune", Paint.NAVY.darkened(0.4))
	lathe(0, 1.52, 0, [0.68, 0])
	lathe(0, 2.0, 0, [0.05, 0, 0.13, 0.28, 0, 0.4], 5)
	for jet: int in 4:
		turn(jet)
		rod(Vector3(0, 1.56, 0.7), Vector3(0, 1.42, 0.98), 0.05)
		rod(Vector3(0, 1.44, 0.97), Vector3(0, 0.48, 1.15), 0.05, 0.7)
		ring(Vector3(0, 0.49, 1.15), 0.14, 0.2, 6)
	paint(Paint.NAVY.lerp(Paint.MAGIC, 0.25))
	lathe(0, 0.48, 0, [1.56, 0], 12)


func _throne() -> void:
	use("trim")
	block(0, 0, -0.05, 1.9, 0.14, 1.9)
	block(0, 0.14, -0.22, 1.6, 0.14, 1.5)
	paint(BRASS)
	block(0, 0.28, -0.2, 1.0, 0.38, 0.85)
	plate([0.52, 0.28, -0.52, 0.28, -0.52, 2.0, 0, 2.45, 0.52, 2.0], -0.56, 0.14)
	for x: float in BOTH:
		lathe(x * 0.58, 0.28, -0.6, [0.11, 0, 0.1, 1.75, 0.16, 1.85, 0, 2.15], 4)
		block(x * 0.56, 0.28, 0.18, 0.16, 0.66, 0.16)
		block(x * 0.56, 0.94, -0.17, 0.18, 0.1, 0.8)
		ball(x * 0.56, 1.04, 0.22, 0.13)
	paint(CRIMSON)
	block(0, 0.66, -0.15, 0.92, 0.13, 0.8, 0.9)
	plate([0.38, 0.8, -0.38, 0.8, -0.38, 1.85, 0, 2.08, 0.38, 1.85], -0.5, 0.06)
	decal(0, 0.36, 0.23, 0.8, 0.22)
	use("rune", Paint.NAVY)
	plate([0, 2.12, -0.08, 2.22, 0, 2.33, 0.08, 2.22], -0.52, 0.04)


func _statue() -> void:
	use("trim")
	block(0, 0, 0, 1.3, 0.16, 1.3)
	block(0, 0.16, 0, 1.0, 0.45, 1.0)
	block(0, 0.61, 0, 1.2, 0.1, 1.2)
	paint(BRASS)
	decal(0, 0.3, 0.505, 0.5, 0.18)
	paint(MARBLE)
	lathe(0, 0.71, 0, [0.42, 0, 0.3, 0.5, 0.21, 0.95, 0.31, 1.28, 0.08, 1.42])
	ball(0, 2.26, 0.02, 0.17, 8)
	for x: float in BOTH:
		rod(Vector3(x * 0.3, 1.98, 0), Vector3(x * 0.33, 1.66, 0.18), 0.1)
		rod(Vector3(x * 0.34, 1.66, 0.16), Vector3(0, 1.72, 0.42), 0.09, 0.8)
	paint(MARBLE.darkened(0.12))
	plate([0.08, 1.6, 0.08, 1.95, 0.5, 2.5, 0.74, 2.62, 0.72, 1.9, 0.45, 1.15], -0.2, 0.07)
	plate([-0.45, 1.15, -0.72, 1.9, -0.74, 2.62, -0.5, 2.5, -0.08, 1.95, -0.08, 1.6], -0.2, 0.07)
	paint(GRANITE)
	plate([0, 0.71, -0.07, 0.85, -0.07, 1.55, 0.07, 1.55, 0.07, 0.85], 0.46, 0.04)
	block(0, 1.55, 0.44, 0.38, 0.06, 0.08)
	block(0, 1.61, 0.44, 0.06, 0.26, 0.06)


func _column() -> void:
	use("trim")
	block(0, 0, 0, 1.2, 0.24, 1.2)
	block(0, 2.62, 0, 1.15, 0.33, 1.15)
	paint(Paint.CAP)
	lathe(
		0,
		0.24,
		0,
		[0.56, 0, 0.56, 0.1, 0.44, 0.2, 0.38, 2.05, 0.45, 2.08, 0.4, 2.16, 0.56, 2.38],
		10
	)


func _armor() -> void:
	paint(Paint.BARK)
	lathe(0, 0, 0, [0.58, 0, 0.54, 0.14])
	rod(Vector3(0.52, 0.14, 0.2), Vector3(0.52, 2.1, 0.2), 0.03)
	paint(STEEL)
	lathe(0.52, 2.05, 0.2, [0.03, 0, 0.09, 0.1, 0, 0.4], 4)
	lathe(0, 0.85, 0, [0.32, 0, 0.21, 0.25, 0.32, 0.55, 0.26, 0.72, 0.08, 0.78])
	lathe(0, 1.63, 0, [0.18, 0, 0.19, 0.24, 0.08, 0.38])
	for x: float in BOTH:
		paint(STEEL)
		ball(x * 0.36, 1.5, 0, 0.17)
		block(x * 0.15, 0.14, 0.06, 0.18, 0.12, 0.34, 0.8)
		ball(x * 0.15, 0.58, 0.04, 0.12, 5)
		paint(STEEL.darkened(0.3))
		lathe(x * 0.15, 0.24, 0, [0.08, 0, 0.13, 0.65], 6)
		rod(Vector3(x * 0.38, 1.45, 0), Vector3(x * 0.48, 0.95, 0.16), 0.1, 0.8, 5)
	paint(Paint.INK)
	block(0, 1.78, 0.13, 0.24, 0.05, 0.11)
	paint(BRASS)
	lathe(0, 1.06, 0, [0.245, 0, 0.245, 0.08])
	paint(Paint.RED)
	rod(Vector3(0, 1.98, 0.02), Vector3(0, 2.2, -0.15), 0.03, 3.5)
	rod(Vector3(0, 2.2, -0.1), Vector3(0, 1.9, -0.38), 0.1, 0.2)


func _cage() -> void:
	paint(IRON.lerp(STEEL, 0.25))
	block(0, 0, 0, 1.6, 0.12, 1.6)
	block(0, 2.0, 0, 1.6, 0.08, 1.6)
	block(0, 2.08, 0, 1.5, 0.2, 1.5, 0.2)
	for quarters: int in 4:
		turn(quarters)
		block(0.74, 0.12, 0.74, 0.1, 1.88, 0.1)
		block(0, 1.0, 0.74, 1.4, 0.07, 0.07)
		for bar: int in 4:
			lathe(bar * 0.3 - 0.45, 0.12, 0.74, [0.035, 0, 0.035, 1.88], 3)
	turn(0)
	paint(BRASS)
	block(0.3, 0.9, 0.78, 0.18, 0.22, 0.08)
	paint(Paint.PINE)
	lathe(0, 0.12, 0, [0.66, 0, 0.4, 0.07], 7)
	skull(-0.15, 0.38, 0.1)


func _plant() -> void:
	use("trim")
	block(0, 0, 0, 0.95, 0.5, 0.95, 1.2)
	block(0, 0.5, 0, 1.26, 0.12, 1.26)
	paint(Paint.BARK)
	patch(0, 0.625, 0, 1.05, 1.05)
	paint(Paint.MOSS.lerp(Paint.LEAF, 0.7))
	ball(0, 1.42, 0, 0.42, 7)
	for tuft: int in 5:
		turn(tuft * 0.8)
		paint(Paint.MOSS.lerp(Paint.LEAF, tuft % 3 * 0.2))
		ball(0.38, 0.95 + tuft % 2 * 0.14, 0, 0.37)
		paint(Paint.BONE if tuft % 2 else Paint.RED)
		lathe(0.58, 1.14 + tuft % 2 * 0.14, 0.08, [0, 0, 0.08, 0.08, 0, 0.13], 4)


func _brazier() -> void:
	paint(IRON)
	lathe(0, 0.7, 0, [0.14, 0, 0.46, 0.2, 0.54, 0.36, 0.46, 0.36, 0.44, 0.28])
	for leg: int in 3:
		turn(leg * 4.0 / 3.0)
		rod(Vector3(0, 0.024, 0.45), Vector3(0, 0.45, 0.14), 0.055)
		rod(Vector3(0, 0.42, 0.14), Vector3(0, 0.88, 0.38), 0.055)
	paint(BRASS)
	lathe(0, 0.38, 0, [0.2, 0, 0.2, 0.1], 6)
	use("flame", Paint.WINE)
	lathe(0, 1.0, 0, [0.44, 0])
	fire(0, 1.0, 0, 0.8)


func _torch() -> void:
	paint(IRON)
	block(0, 1.3, -0.9, 0.16, 0.34, 0.2)
	block(0, 1.45, -0.72, 0.06, 0.06, 0.2)
	lathe(0, 1.66, -0.56, [0.06, 0, 0.12, 0.13], 6)
	paint(Paint.WOOD)
	rod(Vector3(0, 1.2, -0.7), Vector3(0, 1.7, -0.56), 0.035, 1.6)
	fire(0, 1.79, -0.56, 0.36)


func _banner() -> void:
	paint(Paint.BARK)
	block(0, 2.32, WALL_Z, 1.25, 0.07, 0.07)
	for x: float in BOTH:
		block(x * 0.55, 2.32, -0.88, 0.05, 0.05, 0.24)
	paint(BRASS)
	for x: float in BOTH:
		ball(x * 0.66, 2.355, WALL_Z, 0.07, 4)
	plate([0, 0.7, -0.48, 1.05, -0.48, 2.32, 0.48, 2.32, 0.48, 1.05], WALL_Z, 0.02)
	paint(CRIMSON)
	plate([0, 0.79, -0.41, 1.09, -0.41, 2.32, 0.41, 2.32, 0.41, 1.09], WALL_Z + 0.008)
	paint(BRASS)
	decal(0, 1.5, WALL_Z + 0.016, 0.52, 0.14)
	for x: float in [-0.26, 0.0, 0.26]:
		plate([x * 0.65 + 0.09, 1.64, x * 0.65 - 0.09, 1.64, x, 1.92], WALL_Z + 0.016)


func _chains() -> void:
	for x: float in BOTH:
		pose(0, 0, 0)
		paint(IRON)
		block(x * 0.4, 1.75, -0.87, 0.18, 0.18, 0.26)
		paint(STEEL)
		var links: int = 5 + int(x)
		for link: int in links:
			pose(x * 0.4, 1.78 - link * 0.15, -0.71, Vector3(0, link % 2 * 90, 0))
			block(0, -0.09, 0, 0.1, 0.18, 0.03)
		pose(x * 0.4, 1.72 - links * 0.15, -0.73, Vector3(90, 0, 0))
		for side: int in 6:
			rod(_spoke(side, 6) * 0.14, _spoke(side + 1, 6) * 0.14, 0.045, 1.0, 3)
