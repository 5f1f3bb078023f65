extends "shaper.gd"
## The GridMap items. Trim stands proud of the cell, so the blocks themselves join without gaps.

const FeatureTiles := preload("feature_tiles.gd")

const ITEMS: Array[String] = [
	"floor",
	"wall",
	"wall_straight",
	"wall_inner_corner",
	"wall_outer_corner",
	"wall_end",
	"wall_pillar",
	"wall_thin",
	"door_frame",
	"ceiling",
	"stairs_down",
	"stairs_up",
	"corridor_floor",
	"water",
	"shallows",
	"lava",
	"chasm",
	"grass",
	"bridge",
	"flight",
	"lintel",
]
## Quarter turns from +Z towards +X: the faces with trim, then the corners (0 is +X+Z) with a post.
const WALLS: Dictionary[String, Array] = {
	"wall": [[], []],
	"wall_straight": [[0], []],
	"wall_inner_corner": [[], [0]],
	"wall_outer_corner": [[0, 1], [0]],
	"wall_end": [[0, 1, 3], [0, 3]],
	"wall_pillar": [[0, 1, 2, 3], [0, 1, 2, 3]],
	"wall_thin": [[0, 2], []],
}
const BOTTOM: Vector3 = Vector3(0, -1, 0)
const SLAB: Vector3 = Vector3(2, 0.1, 2)

var _shapes: Array = []


static func library() -> MeshLibrary:
	var result: MeshLibrary = MeshLibrary.new()
	for id: int in ITEMS.size():
		new().add_to(result, id)
	return result


func add_to(target: MeshLibrary, id: int) -> void:
	var item: String = ITEMS[id]
	if item in WALLS:
		_wall(WALLS[item][0], WALLS[item][1])
	elif item == "flight":
		_flight()
	elif item == "lintel":
		use("brick")
		box(BOTTOM, Vector3(2, 2, 0.5), "cap")
		_collide(BOTTOM, Vector3(2, 2, 0.5))
	elif item in FeatureTiles.NAMES:
		_feature(item)
	else:
		_collide(BOTTOM, SLAB)
		_open_cell(item)
	target.create_item(id)
	target.set_item_name(id, item)
	target.set_item_mesh(id, commit())
	target.set_item_shapes(id, _shapes)


func _wall(faces: Array, posts: Array) -> void:
	use("brick")
	box(BOTTOM, Vector3(2, 2, 2), "cap")
	_collide(BOTTOM, Vector3(2, 2, 2))
	for quarters: int in faces:
		turn(quarters)
		use("trim", Color(0.7, 0.68, 0.72))
		box(Vector3(0, -1, 1.05), Vector3(2, 0.375, 0.1))
		use("trim", Color(0.85, 0.83, 0.83))
		box(Vector3(0, -0.625, 1.025), Vector3(0.3, 1.425, 0.05))
		use("trim")
		box(Vector3(0, 0.8, 0.79), Vector3(2, 0.24, 0.58))
	for quarters: int in posts:
		turn(quarters)
		use("trim")
		box(Vector3(0.79, -1, 0.79), Vector3(0.66, 2.1, 0.66))


func _open_cell(item: String) -> void:
	if item == "stairs_down":
		_stairwell()
		return
	use({"ceiling": "cap", "corridor_floor": "cobbles"}.get(item, "floor"))
	box(BOTTOM, SLAB)
	use("trim")
	if item == "door_frame":
		for x: float in [-0.89, 0.89]:
			box(Vector3(x, FLOOR_Y, 0), Vector3(0.22, 1.78, 0.6))
			_collide(Vector3(x, FLOOR_Y, 0), Vector3(0.22, 1.78, 0.6))
		box(Vector3(0, 0.88, 0), Vector3(2, 0.26, 0.7))
		box(Vector3(0, 0.86, 0), Vector3(0.36, 0.36, 0.8))
		_collide(Vector3(0, 0.88, 0), Vector3(2, 0.12, 0.6))
	elif item == "stairs_up":
		steps(Vector3(0, FLOOR_Y, 0.9), Vector3(1.6, 0.22, 0.36), 0.22)


## What blocks lies just below the floor, and collides as high as a wall.
func _feature(item: String) -> void:
	_collide(BOTTOM, Vector3(2, 2, 2) if item in FeatureTiles.BLOCKING else SLAB)
	if item == "bridge":
		_bridge()
		return
	use(item, FeatureTiles.COLORS[item] if item == "chasm" else Color.WHITE)
	var height: float = {"grass": SLAB.y, "shallows": 0.06}.get(item, 0.02)
	box(BOTTOM, Vector3(2, height, 2))
	if item == "grass":
		use("plain", Color("6f9440"))
		for tuft: Vector2 in [
			Vector2(-0.6, -0.4), Vector2(0.3, -0.7), Vector2(0.6, 0.5), Vector2(-0.2, 0.3)
		]:
			prism(Vector3(tuft.x, FLOOR_Y, tuft.y), 0.25, 0.07, 0.0, 3)


## Its beams are low and do not collide, so that decks can lie side by side.
func _bridge() -> void:
	turn(1)
	use("wood")
	box(BOTTOM, SLAB)
	use("wood", Color(0.6, 0.55, 0.55))
	for z: float in [-0.92, 0.92]:
		box(Vector3(0, FLOOR_Y, z), Vector3(2, 0.1, 0.16))
		box(Vector3(0, FLOOR_Y, z), Vector3(0.2, 0.3, 0.2))


## It rises by a cell from the top of one floor slab to the next, and collides as a ramp.
func _flight() -> void:
	for step: int in 8:
		use("cap")
		var height: float = SLAB.y + 0.25 * (step + 0.5)
		box(BOTTOM + Vector3.BACK * (0.875 - 0.25 * step), Vector3(2, height, 0.25), "trim")
	var corners: PackedVector3Array = []
	for x: float in [-1, 1]:
		corners.append_array([Vector3(x, -1, 1), Vector3(x, FLOOR_Y, 1)])
		corners.append_array([Vector3(x, -1, -1), Vector3(x, FLOOR_Y + 2, -1)])
	var ramp: ConvexPolygonShape3D = ConvexPolygonShape3D.new()
	ramp.points = corners
	_shapes.append_array([ramp, Transform3D.IDENTITY])


func _stairwell() -> void:
	steps(Vector3(0, -2, 0.8), Vector3(1.6, 1.0, 0.32), -0.14)
	for quarters: int in 4:
		turn(quarters)
		use("cap")
		box(Vector3(0.1, -2, 0.9), Vector3(1.8, 1.1, 0.2), "trim")


func _collide(base: Vector3, size: Vector3) -> void:
	var shape: BoxShape3D = BoxShape3D.new()
	shape.size = size
	_shapes.append_array([shape, Transform3D(Basis.IDENTITY, base + Vector3.UP * size.y / 2.0)])
