extends "../shaper.gd"
## The shapes and colours that the 3D furniture is made of. Lengths are metres, the ground is at
## y = 0, and a cell reaches from -1 to 1. A shape's x, y and z are the middle of its underside.

const Paint := preload("../paint.gd")

const BOTH: Array[float] = [-1.0, 1.0]
const IRON: Color = Color("4c4d5e")
const STEEL: Color = Color("aab0c0")
const MARBLE: Color = Color("cfc6b8")
const OAK: Color = Color("a87040")
const CLAY: Color = Color("b8603a")
const PLUM: Color = Color("6f4590")
const BRASS: Color = Color("e0ac3e")
const CRIMSON: Color = Color("a82c3a")
## The kit's walls and posts reach this far into a cell, so what must show lies south of it.
const WALL_Z: float = -0.74
## Nobody sees an underside that is lower than this.
const LOWEST_EYE: float = 1.0


func build(id: String) -> ArrayMesh:
	call("_" + id)
	return commit()


func paint(color: Color) -> void:
	use("plain", color)


## Moves and turns the parts added from now on.
func pose(x: float, y: float, z: float, degrees: Vector3 = Vector3.ZERO) -> void:
	place = Transform3D(Basis.from_euler(degrees * PI / 180.0), Vector3(x, y, z))


## A box, whose top is [param taper] times the size of its underside.
func block(x: float, y: float, z: float, w: float, h: float, d: float, taper: float = 1.0) -> void:
	var low: Array[Vector3] = []
	var high: Array[Vector3] = []
	for corner: Vector3 in [
		Vector3(w, 0, d), Vector3(-w, 0, d), Vector3(-w, 0, -d), Vector3(w, 0, -d)
	]:
		low.append(Vector3(x, y, z) + corner / 2.0)
		high.append(Vector3(x, y + h, z) + corner / 2.0 * taper)
	_loft(low, high, "")


## A turned shape. [param profile] lists a radius and a height for each ring, from the bottom up.
func lathe(x: float, y: float, z: float, profile: Array[float], sides: int = 8) -> void:
	var low: Array[Vector3] = []
	for index: int in range(0, profile.size(), 2):
		var high: Array[Vector3] = []
		for side: int in sides:
			high.append(
				Vector3(x, y + profile[index + 1], z) + _spoke(side, sides) * profile[index]
			)
		if low.is_empty():
			_underside(high)
		for side: int in low.size():
			face([low[side - 1], low[side], high[side], high[side - 1]])
		low = high
	face(low)


## Unlike the other shapes, it is placed by its centre.
func ball(x: float, y: float, z: float, radius: float, sides: int = 6) -> void:
	var r: float = radius
	lathe(x, y, z, [r * 0.45, -r * 0.9, r, -r * 0.35, r, r * 0.35, r * 0.45, r * 0.9], sides)


func rod(from: Vector3, to: Vector3, radius: float, taper: float = 1.0, sides: int = 4) -> void:
	var before: Transform3D = place
	place *= Transform3D(Basis(Quaternion(Vector3.UP, from.direction_to(to))), from)
	lathe(0, 0, 0, [radius, 0, radius * taper, from.distance_to(to)], sides)
	place = before


## A rectangle that faces south.
func decal(x: float, y: float, z: float, w: float, h: float) -> void:
	plate([x + w / 2, y, x - w / 2, y, x - w / 2, y + h, x + w / 2, y + h], z)


## A convex shape that faces south. [param outline] lists each corner's x and y, clockwise.
func plate(outline: Array[float], z: float, thickness: float = 0.0) -> void:
	var front: Array[Vector3] = []
	var back: Array[Vector3] = []
	for index: int in range(0, outline.size(), 2):
		front.append(Vector3(outline[index], outline[index + 1], z))
		back.append(front[-1] + Vector3.FORWARD * thickness)
	if thickness > 0.0:
		_loft(back, front, "")
	else:
		face(front)


## A rectangle that faces up.
func patch(x: float, y: float, z: float, w: float, d: float) -> void:
	var at: Vector3 = Vector3(x, y, z)
	var across: Vector3 = Vector3.RIGHT * w / 2.0
	var deep: Vector3 = Vector3.BACK * d / 2.0
	face([at + across + deep, at - across + deep, at - across - deep, at + across - deep])


func flame(x: float, y: float, z: float, height: float) -> void:
	use("flame", Paint.GOLD)
	lathe(x, y, z, [height * 0.14, 0, height * 0.27, height * 0.28, 0, height], 5)


## Gold coals with red tongues round them.
func fire(x: float, y: float, z: float, height: float) -> void:
	flame(x, y, z, height)
	use("flame", Paint.WINE)
	for tongue: int in 4:
		var at: Vector3 = Vector3(x, y, z) + _spoke(tongue, 4) * height * 0.24
		lathe(at.x, at.y, at.z, [height * 0.2, 0, 0, height * (0.5 + tongue * 0.07)], 4)


## A skull that looks south, placed by its centre.
func skull(x: float, y: float, z: float, eyes: Color = Paint.INK) -> void:
	paint(Paint.BONE)
	ball(x, y, z, 0.17, 8)
	block(x, y - 0.2, z + 0.06, 0.18, 0.12, 0.17)
	paint(eyes)
	for side: float in BOTH:
		block(x + side * 0.065, y - 0.04, z + 0.13, 0.075, 0.075, 0.07)
	paint(Paint.INK)
	decal(x, y - 0.16, z + 0.15, 0.13, 0.02)


## Bakes a little shade into the colours, so that shapes stay apart in a room's flat ambient light.
func face(corners: Array[Vector3], material: String = "") -> void:
	var distinct: Array[Vector3] = []
	for corner: Vector3 in corners:
		if corner not in distinct:
			distinct.append(corner)
	if distinct.size() < 3:
		return
	var normal: Vector3 = place.basis * Plane(distinct[0], distinct[1], distinct[2]).normal
	var tint: Color = _tint
	_tint = tint.darkened(0.1 - normal.y * 0.1 + absf(normal.x) * 0.09)
	super(distinct, material)
	_tint = tint


## Leaves out the texture coordinates that no material reads, which are a quarter of a file.
func commit() -> ArrayMesh:
	var mesh: ArrayMesh = ArrayMesh.new()
	for key: String in _surfaces:
		var material: StandardMaterial3D = Files.read("materials/%s.tres" % key)
		_surfaces[key].index()
		var arrays: Array = _surfaces[key].commit_to_arrays()
		if not material.albedo_texture:
			arrays[Mesh.ARRAY_TEX_UV] = null
		mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
		mesh.surface_set_material(mesh.get_surface_count() - 1, material)
	return mesh


func _loft(low: Array[Vector3], high: Array[Vector3], top_material: String) -> void:
	for side: int in low.size():
		face([low[side - 1], low[side], high[side], high[side - 1]])
	face(high, top_material)
	_underside(low)


func _underside(corners: Array[Vector3]) -> void:
	var reversed: Array[Vector3] = corners.duplicate()
	reversed.reverse()
	var normal: Vector3 = place.basis * Plane(reversed[0], reversed[1], reversed[2]).normal
	if normal.y > -0.9 or (place * corners[0]).y > LOWEST_EYE:
		face(reversed)
