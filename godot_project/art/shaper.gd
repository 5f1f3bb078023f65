extends RefCounted
## Builds a flat-shaded mesh from boxes and prisms, one surface a material.

const Files := preload("files.gd")

const FLOOR_Y: float = -0.9

## Applies to the parts added from now on.
var place: Transform3D = Transform3D.IDENTITY
var _surfaces: Dictionary[String, SurfaceTool] = {}
var _material: String
var _tint: Color


func use(material: String, tint: Color = Color.WHITE) -> void:
	_material = material
	_tint = tint


func turn(quarters: float) -> void:
	place = Transform3D(Basis(Vector3.UP, quarters * PI / 2.0))


## [param base] is the middle of the underside.
func box(base: Vector3, size: Vector3, top_material: String = "") -> void:
	var low: Array[Vector3] = []
	var high: Array[Vector3] = []
	for corner: Vector2 in [Vector2(1, 1), Vector2(-1, 1), Vector2(-1, -1), Vector2(1, -1)]:
		low.append(base + Vector3(corner.x, 0, corner.y) * size / 2.0)
		high.append(low[-1] + Vector3.UP * size.y)
	_loft(low, high, top_material)


func prism(base: Vector3, height: float, radius: float, top_radius: float, sides: int = 6) -> void:
	var low: Array[Vector3] = []
	var high: Array[Vector3] = []
	for side: int in sides:
		low.append(base + _spoke(side, sides) * radius)
		high.append(base + _spoke(side, sides) * top_radius + Vector3.UP * height)
	_loft(low, high, "")


## Five steps that start at [param front] and climb by [param rise] towards -Z.
func steps(front: Vector3, first: Vector3, rise: float) -> void:
	for step: int in 5:
		var base: Vector3 = front + Vector3.FORWARD * first.z * (step + 0.5)
		var height: float = first.y + rise * step
		var shade: float = 0.3 - step * 0.075 if rise > 0.0 else step * 0.19
		# Dark risers keep the treads apart under flat light.
		use("cap", Color.WHITE.darkened(shade))
		box(base, Vector3(first.x, height, first.z), "trim")


## A flat ring facing up.
func ring(centre: Vector3, inner: float, outer: float, sides: int) -> void:
	for side: int in sides:
		var a: Vector3 = _spoke(side, sides)
		var b: Vector3 = _spoke(side + 1, sides)
		face([centre + a * inner, centre + a * outer, centre + b * outer, centre + b * inner])


## [param corners] run clockwise, seen from outside.
func face(corners: Array[Vector3], material: String = "") -> void:
	var key: String = material if material else _material
	if key not in _surfaces:
		_surfaces[key] = SurfaceTool.new()
		_surfaces[key].begin(Mesh.PRIMITIVE_TRIANGLES)
	var surface: SurfaceTool = _surfaces[key]
	var normal: Vector3 = Plane(corners[0], corners[1], corners[2]).normal
	surface.set_color(_tint)
	surface.set_normal(place.basis * normal)
	for fan: int in range(1, corners.size() - 1):
		for corner: Vector3 in [corners[0], corners[fan], corners[fan + 1]]:
			surface.set_uv(_uv(corner, normal))
			surface.add_vertex((place * corner).snappedf(1.0 / 4096.0))


func commit() -> ArrayMesh:
	var mesh: ArrayMesh = ArrayMesh.new()
	for key: String in _surfaces:
		_surfaces[key].index()
		_surfaces[key].set_material(Files.read("materials/%s.tres" % key))
		_surfaces[key].commit(mesh)
	return mesh


func _loft(low: Array[Vector3], high: Array[Vector3], top_material: String) -> void:
	for side: int in low.size():
		face([low[side - 1], low[side], high[side], high[side - 1]])
	if high[0] != high[1]:
		face(high, top_material)
	# The floor hides the underside of whatever stands on it.
	if not is_equal_approx((place * low[0]).y, FLOOR_Y):
		low.reverse()
		face(low)


func _spoke(side: int, sides: int) -> Vector3:
	return Vector3.RIGHT.rotated(Vector3.DOWN, (side + 0.5) * TAU / sides)


func _uv(at: Vector3, normal: Vector3) -> Vector2:
	var flat: Array[Vector2] = [Vector2(at.z, -at.y), Vector2(at.x, at.z), Vector2(at.x, -at.y)]
	return (flat[normal.abs().max_axis_index()] + Vector2.ONE) / 2.0
