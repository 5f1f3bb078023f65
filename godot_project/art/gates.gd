extends "props.gd"
## The scenes of the switch, and of the doors that are passed along +Y in 2D and +Z in 3D.

const Blob := preload("blob.gd")
const Models := preload("models.gd")
const Paint := preload("paint.gd")
const TopTiles := preload("top_tiles.gd")

## Larger than a cell, to cover the ends that the walls on each side are drawn with.
const FRAME: Vector2i = Vector2i(20, 36)
const ACROSS: Rect2i = Rect2i(-2, 0, 20, 16)
const DOWN: Rect2i = Rect2i(0, -10, 16, 28)
const CRACK: String = """
	................
	.........k......
	........k.......
	....k...k.......
	.....k.k........
	......kk...k....
	.......k..k.....
	.......kkk......
	......k..k......
	.....kk...k.....
	....k.k...k.....
	...k...k...kk...
	.......k........
	......k.........
	......k.........
	................
	"""


## A frame for a wall that runs across the screen, and one for a wall that runs down it.
static func cracked_walls() -> Image:
	var image: Image = Image.create_empty(FRAME.x * 2, FRAME.y, false, Image.FORMAT_RGBA8)
	var first: Rect2i = Rect2i(Vector2i.ZERO, FRAME)
	var second: Rect2i = Rect2i(Vector2i(FRAME.x, 0), FRAME)
	Paint.fill(image, first, _cracked_wall.bind(ACROSS, Blob.E | Blob.W))
	Paint.fill(image, second, _cracked_wall.bind(DOWN, Blob.N | Blob.S))
	return image


static func secret_door_2d() -> PackedScene:
	var root: Node2D = _wall_2d("secret_door")
	_attach_area(root, Area2D.new(), "Touch", _box_2d(Vector2(4, 18)))
	# For a door that the spawner has left unturned.
	_attach_shape(root.get_node("Touch"), _box_2d(Vector2(18, 4)))
	return _pack(root)


static func secret_door_3d() -> PackedScene:
	var root: Node3D = _wall_3d("secret_door")
	_attach_area(root, Area3D.new(), "Touch", _box_3d(Vector3(1.2, 1.6, 2.2)))
	_attach_shape(root.get_node("Touch"), _box_3d(Vector3(2.2, 1.6, 1.2)))
	return _pack(root)


static func cracked_wall_2d() -> PackedScene:
	var root: Node2D = _wall_2d("cracked_wall")
	var cracks: Sprite2D = _art("crack", false)
	Emblems.add_to(cracks, "cracked_wall")
	# By this name it goes with the wall.
	_attach_as(root, cracks, "ShutCracks")
	return _pack(root)


static func cracked_wall_3d() -> PackedScene:
	var root: Node3D = _wall_3d("cracked_wall")
	var wall: Node = root.get_node("Shut")
	Emblems.add_to(wall, "cracked_wall")
	wall.set(&"replaces_art", false)
	wall.set(&"faces", Emblems.faces([0, 2], 1.02, 0.0, 1.03))
	return _pack(root)


static func switch(dimension: String) -> PackedScene:
	var root: Node = _root("switch", dimension)
	root.set(&"texture_filter", CanvasItem.TEXTURE_FILTER_NEAREST)
	root.set_script(Files.read("switch.gd"))
	var handle: Node = _art("lever", root is Node3D)
	Emblems.add_to(handle, "switch")
	_attach_as(root, handle, "Handle")
	_attach_as(root, _art("lever_foot", root is Node3D), "Foot")
	return _pack(root)


## What shuts a door for a fight.
static func bars(dimension: String) -> PackedScene:
	var root: Node = ClassDB.instantiate("StaticBody" + dimension)
	root.name = "Bars"
	root.set(&"texture_filter", CanvasItem.TEXTURE_FILTER_NEAREST)
	_attach(root, _art("bars", root is Node3D))
	if root is Node3D:
		_attach(root, _box_3d(Vector3(2, 2, 2)))
	else:
		_attach(root, _box_2d(Vector2(16, 16)))
	return _pack(root)


static func one_way_door_2d() -> PackedScene:
	var root: Node2D = _gate("one_way_door", "2D", "2d/one_way_door.gd")
	_attach(root, _sprite("one_way_door"))
	var bar: CollisionShape2D = _box_2d(Vector2(16, 2))
	bar.one_way_collision = true
	# Unturned, a one-way shape stops what moves along +Y.
	bar.rotation = PI
	_attach_as(root, bar, "Shape")
	return _pack(root)


static func one_way_door_3d() -> PackedScene:
	var root: Node3D = _gate("one_way_door", "3D", "3d/one_way_door.gd")
	_attach(root, _model("one_way_sill"))
	_attach_as(root, _model("one_way_leaf"), "Leaf").set(&"position", Vector3(-0.76, 0, 0))
	_attach_as(root, _box_3d(Vector3(2, 2, 0.1)), "Shape")
	var behind: CollisionShape3D = _box_3d(Vector3(2, 1.6, 1.5))
	behind.position.z = -0.8
	_attach_area(root, Area3D.new(), "Behind", behind)
	return _pack(root)


static func _wall_2d(gate: String) -> Node2D:
	var root: Node2D = _gate(gate, "2D", gate + ".gd")
	var wall: Sprite2D = Sprite2D.new()
	wall.texture = Files.read("2d/cracked_walls.png")
	wall.hframes = 2
	wall.set_script(Files.read("2d/upright_wall.gd"))
	_attach_as(root, wall, "Shut")
	_attach_as(root, _sprite("rubble"), "Open").set(&"visible", false)
	_attach_as(root, _box_2d(Vector2(16, 16)), "Shape")
	return root


static func _wall_3d(gate: String) -> Node3D:
	var root: Node3D = _gate(gate, "3D", gate + ".gd")
	_attach_as(root, _model("cracked_wall"), "Shut")
	_attach_as(root, _model("rubble"), "Open").set(&"visible", false)
	_attach_as(root, _box_3d(Vector3(2, 2, 2)), "Shape")
	return root


static func _art(drawing: String, is_3d: bool) -> Node:
	var node: Node = ClassDB.instantiate("MeshInstance3D" if is_3d else "Sprite2D")
	var art: Resource = Emblems.one(drawing, is_3d)
	# An emblem in the same scene may be of the same drawing.
	art.resource_scene_unique_id = "own_" + drawing
	node.set(&"mesh" if is_3d else &"texture", art)
	return node


static func _cracked_wall(pixel: Vector2i, area: Rect2i, mask: int) -> Color:
	var p: Vector2i = pixel - (FRAME - Vector2i(16, 16)) / 2
	if not area.has_point(p):
		return Color(Paint.INK, 0.0)
	var color: Color = TopTiles.wall(Vector2i(posmod(p.x, 16), posmod(p.y, 16)), mask, 0)
	if _is_crack(p):
		return Paint.lit(color, -0.85)
	return Paint.lit(color, 0.25) if _is_crack(p + Vector2i.LEFT) else color


static func _is_crack(p: Vector2i) -> bool:
	var rows: PackedStringArray = CRACK.replace("\t", "").split("\n", false)
	return Rect2i(0, 0, 16, 16).has_point(p) and rows[p.y][p.x] == "k"


static func _gate(gate: String, dimension: String, script: String) -> Node:
	var root: Node = ClassDB.instantiate("StaticBody" + dimension)
	root.name = gate.to_pascal_case()
	if root is Node2D:
		root.set(&"texture_filter", CanvasItem.TEXTURE_FILTER_NEAREST)
	_make_door(root, dimension, script)
	return root


static func _model(model: String) -> MeshInstance3D:
	var instance: MeshInstance3D = MeshInstance3D.new()
	instance.mesh = Models.new().build(model)
	return instance


static func _attach_as(root: Node, child: Node, child_name: String) -> Node:
	child.name = child_name
	_attach(root, child)
	return child


## The area senses bodies on every layer, and lies on none.
static func _attach_area(root: Node, area: Node, area_name: String, shape: Node) -> void:
	area.set(&"collision_layer", 0)
	area.set(&"collision_mask", 0xffffffff)
	_attach_shape(_attach_as(root, area, area_name), shape)


static func _attach_shape(area: Node, shape: Node) -> void:
	area.add_child(shape, true)
	shape.owner = area.owner
