extends "shaper.gd"
## The meshes of the 3D props, one method a prop.

const Paint := preload("paint.gd")

const GROUND: Vector3 = Vector3(0, FLOOR_Y, 0)
const UPRIGHT: Basis = Basis(Vector3.RIGHT, PI / 2.0)
const CRACKS: Array[Array] = [
	[Vector2(0.2, -0.75), Vector2(-0.05, -0.35), Vector2(0.1, -0.05), Vector2(-0.2, 0.6)],
	[Vector2(-0.05, -0.35), Vector2(-0.4, -0.45), Vector2(-0.6, -0.25)],
	[Vector2(0.1, -0.05), Vector2(0.45, 0.1), Vector2(0.55, 0.45)],
]

var _color: String


## [param color] is one of the palette's KEY_COLORS, for a key or a lock.
func build(prop: String, color: String = "") -> ArrayMesh:
	_color = color
	call("_" + prop)
	return commit()


func _crate() -> void:
	use("wood")
	box(GROUND, Vector3(1.46, 1.44, 1.46))
	for quarters: int in 4:
		turn(quarters)
		use("plain", Paint.PINE.lerp(Paint.WOOD, 0.4))
		box(Vector3(0.7, FLOOR_Y, 0.7), Vector3(0.2, 1.5, 0.2))
		box(Vector3(0, FLOOR_Y, 0.7), Vector3(1.2, 0.2, 0.16))
		box(Vector3(0, 0.38, 0.7), Vector3(1.2, 0.2, 0.16))
		place *= Transform3D(Basis(Vector3.BACK, PI / 4.0), Vector3(0, -0.16, 0.73))
		box(Vector3(0, -0.85, 0), Vector3(0.18, 1.7, 0.06))


func _torch() -> void:
	use("plain", Paint.SLATE)
	prism(GROUND, 0.18, 0.36, 0.14)
	prism(GROUND, 0.8, 0.1, 0.08)
	prism(Vector3(0, -0.15, 0), 0.28, 0.14, 0.44)
	use("flame", Paint.GOLD)
	prism(Vector3(0, 0.13, 0), 0.2, 0.16, 0.25, 5)
	prism(Vector3(0, 0.33, 0), 0.55, 0.25, 0.0, 5)
	use("flame", Paint.WINE)
	for tongue: int in 3:
		turn(tongue * 4.0 / 3.0)
		prism(Vector3(0.2, 0.13, 0), 0.36 + tongue * 0.07, 0.18, 0.0, 4)


func _chest() -> void:
	use("wood")
	box(GROUND, Vector3(1.2, 0.5, 0.76))
	use("plain", Paint.GOLD)
	box(Vector3(0, -0.6, 0.4), Vector3(0.22, 0.28, 0.08))
	for x: float in [-0.42, 0.42]:
		box(Vector3(x, FLOOR_Y, 0), Vector3(0.12, 0.5, 0.82))
	place = Transform3D(Basis(Vector3.BACK, PI / 2.0), Vector3(0, -0.36, 0))
	for x: float in [-0.48, 0.36]:
		prism(Vector3(0, x, 0), 0.12, 0.46, 0.46, 8)
	use("wood")
	prism(Vector3(0, -0.62, 0), 1.24, 0.43, 0.43, 8)


func _door() -> void:
	for x: float in [-1.0, 1.0]:
		use("wood", Color(0.7, 0.7, 0.7))
		box(Vector3(x * 0.87, FLOOR_Y, 0), Vector3(0.24, 1.75, 0.3))
		use("wood")
		box(Vector3(x * 0.82, -0.85, -0.53), Vector3(0.1, 1.6, 0.76))
		use("plain", Paint.SLATE)
		for y: float in [-0.55, 0.35]:
			box(Vector3(x * 0.82, y, -0.5), Vector3(0.13, 0.12, 0.7))
	use("wood", Color(0.7, 0.7, 0.7))
	box(Vector3(0, 0.85, 0), Vector3(1.98, 0.14, 0.36))


func _lock() -> void:
	_cage(true)


func _cage(has_plates: bool) -> void:
	for quarters: int in 4:
		turn(quarters)
		use("plain", Paint.SLATE)
		box(Vector3(0.85, FLOOR_Y, 0.85), Vector3(0.2, 1.88, 0.2))
		for y: float in [-0.7, 0.76]:
			box(Vector3(0, y, 0.85), Vector3(1.5, 0.14, 0.14))
		use("plain", Paint.STONE.lerp(Paint.KEY_COLORS.get(_color, Paint.STONE), 0.4))
		for x: float in [-0.42, 0.0, 0.42]:
			prism(Vector3(x, FLOOR_Y, 0.85), 1.86, 0.06, 0.06, 3)
		place *= Transform3D(UPRIGHT, Vector3(0, 0.05, 0.85))
		if has_plates:
			_lock_plate()
	turn(0)
	use("plain", Paint.STONE)
	for x: float in [-0.42, 0.0, 0.42]:
		box(Vector3(x, 0.8, 0), Vector3(0.08, 0.08, 1.6))
	place = Transform3D(Basis.IDENTITY, Vector3(0, 0.87, 0))
	if has_plates:
		_lock_plate()


func _lock_plate() -> void:
	use("plain", Paint.KEY_COLORS.get(_color, Paint.GOLD))
	box(Vector3(0, -0.04, 0), Vector3(0.62, 0.14, 0.7))
	use("plain", Paint.INK)
	ring(Vector3(0, 0.11, -0.09), 0.0, 0.14, 6)
	face([Vector3(0, 0.11, -0.15), Vector3(0.11, 0.11, 0.24), Vector3(-0.11, 0.11, 0.24)])


func _key() -> void:
	if _color:
		use(_color + "_glow", Paint.lit(Paint.KEY_COLORS[_color], -0.4))
	else:
		use("flame", Paint.LEAF)
	_key_shape()


func _key_shape() -> void:
	# Tilted, so that it reads from overhead and at eye level.
	var tilt: Transform3D = Transform3D(Basis(Vector3.RIGHT, PI / 4.0), Vector3(0, -0.2, 0))
	place = tilt
	box(Vector3(0.25, 0, 0), Vector3(0.8, 0.12, 0.12))
	for x: float in [0.36, 0.59]:
		box(Vector3(x, 0, 0.17), Vector3(0.12, 0.12, 0.22))
	for side: int in 6:
		place = tilt * Transform3D(Basis(Vector3.UP, side * TAU / 6.0), Vector3(-0.38, 0, 0))
		box(Vector3(0.22, 0, 0), Vector3(0.12, 0.12, 0.32))


## Like the mesh library's thin wall, so that only the cracks give it away.
func _cracked_wall() -> void:
	use("brick")
	box(Vector3(0, -1, 0), Vector3(2, 2, 2), "cap")
	for quarters: int in [0, 2]:
		turn(quarters)
		use("trim", Color(0.7, 0.68, 0.72))
		box(Vector3(0, -1, 1.05), Vector3(2, 0.375, 0.1))
		use("trim")
		box(Vector3(0, 0.8, 0.79), Vector3(2, 0.24, 0.58))
		place *= Transform3D(UPRIGHT, Vector3(0, 0, 1.01))
		_cracks()
	place = Transform3D(Basis.IDENTITY, Vector3(0, 1.01, 0))
	_cracks()


func _cracks() -> void:
	use("plain", Paint.INK)
	_crack_lines(0.03)


func _crack_lines(half_width: float) -> void:
	for crack: PackedVector2Array in CRACKS:
		for index: int in range(1, crack.size()):
			var from: Vector3 = Vector3(crack[index - 1].x, 0, crack[index - 1].y)
			var to: Vector3 = Vector3(crack[index].x, 0, crack[index].y)
			var side: Vector3 = from.direction_to(to).cross(Vector3.UP) * half_width
			face([from - side, to - side, to + side, from + side])


func _rubble() -> void:
	for stone: int in 8:
		var along: float = Paint.noise(Vector2i(stone, 0)) * 1.6 - 0.8
		var side: float = 0.16 + Paint.noise(Vector2i(stone, 1)) * 0.18
		var at: Vector3 = Vector3(0.72 if stone % 2 else -0.72, 0, along)
		place = Transform3D(Basis(Vector3.UP, stone), at)
		use("brick" if stone % 3 else "trim")
		box(GROUND, Vector3(side * 1.5, side, side))


## Posts, and arrows on the floor that point the way.
func _one_way_sill() -> void:
	use("plain", Paint.SLATE)
	for x: float in [-0.88, 0.88]:
		box(Vector3(x, FLOOR_Y, 0), Vector3(0.2, 1.76, 0.2))
	use("rune", Paint.NAVY)
	for z: float in [-0.5, 0.7]:
		for x: float in [-1.0, 1.0]:
			place = Transform3D(Basis(Vector3.UP, -x * PI / 4.0), Vector3(0, 0, z))
			box(Vector3(0, FLOOR_Y, -0.22), Vector3(0.1, 0.02, 0.54))


## It hinges on its origin. The handle is on the back, and the front has spikes.
func _one_way_leaf() -> void:
	use("plain", Paint.STONE)
	for bar: int in 5:
		prism(Vector3(0.08 + bar * 0.34, -0.86, 0), 1.66, 0.05, 0.05, 4)
	use("plain", Paint.SLATE)
	for y: float in [-0.65, 0.5]:
		box(Vector3(0.76, y, 0), Vector3(1.52, 0.12, 0.12))
	use("rune", Paint.NAVY)
	box(Vector3(0.76, -0.1, -0.08), Vector3(0.8, 0.12, 0.08))
	use("plain", Paint.BONE)
	for y: float in [-0.59, 0.56]:
		for spike: int in 4:
			place = Transform3D(UPRIGHT, Vector3(0.25 + spike * 0.34, y, 0.06))
			prism(Vector3.ZERO, 0.2, 0.06, 0.0, 4)


func _boss() -> void:
	use("plain", Paint.RED)
	prism(Vector3(0, -0.42, 0), 0.66, 0.4, 0.6)
	box(Vector3(0, 0.12, 0.22), Vector3(0.66, 0.52, 0.6))
	use("plain", Paint.INK)
	prism(Vector3(0, -0.56, 0), 0.18, 0.46, 0.46)
	box(Vector3(0, 0.18, 0.52), Vector3(0.44, 0.12, 0.02))
	for x: float in [-1.0, 1.0]:
		turn(0)
		use("plain", Paint.WINE)
		box(Vector3(x * 0.24, FLOOR_Y, 0.04), Vector3(0.3, 0.4, 0.4))
		box(Vector3(x * 0.68, -0.5, 0.08), Vector3(0.3, 0.8, 0.36))
		use("flame", Paint.GOLD)
		box(Vector3(x * 0.16, 0.4, 0.52), Vector3(0.16, 0.1, 0.04))
		use("plain", Paint.BONE)
		prism(Vector3(x * 0.14, 0.17, 0.54), 0.18, 0.06, 0.0, 3)
		place = Transform3D(Basis(Vector3.FORWARD, x * 0.6), Vector3(x * 0.26, 0.55, 0.25))
		prism(Vector3.ZERO, 0.52, 0.14, 0.0, 4)


func _entrance() -> void:
	var centre: Vector3 = GROUND + Vector3.UP * 0.02
	use("rune", Paint.NAVY)
	ring(centre, 0.76, 0.85, 16)
	ring(centre, 0.0, 0.16, 4)
	for quarters: float in [0.0, 0.5]:
		turn(quarters)
		ring(centre, 0.62, 0.72, 4)


func _stairs_up() -> void:
	steps(Vector3(0, FLOOR_Y, 0.8), Vector3(1.4, 0.22, 0.32), 0.22)


## A prop cannot cut a hole in the floor beneath it, so shading stands in for depth.
func _stairs_down() -> void:
	use("plain", Paint.INK)
	box(GROUND, Vector3(1.4, 0.02, 1.6))
	for step: int in 4:
		use("plain", Paint.lit(Paint.CAP, -0.15 - step * 0.22))
		var size: Vector3 = Vector3(1.4 - step * 0.18, 0.1 - step * 0.02, 0.22)
		box(Vector3(0, FLOOR_Y, 0.69 - step * 0.34), size)
	use("trim")
	box(Vector3(0, FLOOR_Y, -0.8), Vector3(1.4, 0.3, 0.2))
	for x: float in [-0.8, 0.8]:
		box(Vector3(x, FLOOR_Y, 0), Vector3(0.2, 0.3, 1.8))
