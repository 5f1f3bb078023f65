extends "tower_case.gd"
## The base of tests of rooms that are built from boxes, with no tiles. Cells are 2 m.

const HEIGHT = 3.0
const THICKNESS = 0.2
const DOOR = Vector2(1.7, 2.2)
const TOLD = """
extends Node3D
var told: Dictionary
func _ready() -> void:
	told = get_meta(&"dungeon_doors")
"""


## The walls of one storey, within its outline. `doors` are points of that outline.
func walls(size, doors, ground = 0.0):
	var boxes = []
	for axis in [0, 1]:
		for line in [0.0, size[1 - axis]]:
			var part = func(from, to, bottom):
				var corner = Vector3(from, ground + bottom, minf(line, size[1 - axis] - THICKNESS))
				var box = AABB(corner, Vector3(to - from, HEIGHT - bottom, THICKNESS))
				return box if axis == 0 else AABB(_swapped(box.position), _swapped(box.size))
			var start = 0.0
			for door in doors.filter(func(it): return it[1 - axis] == line):
				boxes.append(part.call(start, door[axis] - DOOR.x / 2, 0.0))
				start = door[axis] + DOOR.x / 2
				boxes.append(part.call(start - DOOR.x, start, DOOR.y))
			boxes.append(part.call(start, size[axis], 0.0))
	return boxes


func slab(area, top):
	var corner = Vector3(area.position.x, top - THICKNESS, area.position.y)
	return AABB(corner, Vector3(area.size.x, THICKNESS, area.size.y))


func shell(size, doors):
	var area = Rect2(Vector2.ZERO, size)
	return walls(size, doors) + [slab(area, 0.0), slab(area, HEIGHT)]


## Each box is a shape, a mesh or some CSG. `markers` has a place for each name.
func scene_of(boxes, markers, made_of = "shapes", pivot = Vector3.ZERO):
	var top = StaticBody3D.new()
	for box in boxes:
		var part
		match made_of:
			"shapes":
				part = with(CollisionShape3D.new(), {shape = BoxShape3D.new()})
				part.shape.size = box.size
			"meshes":
				part = with(MeshInstance3D.new(), {mesh = with(BoxMesh.new(), {size = box.size})})
			"csg":
				part = with(CSGBox3D.new(), {size = box.size})
		add(part, {position = box.get_center() - pivot}, top).owner = top
	for id in markers:
		add(Marker3D.new(), {name = id, position = markers[id] - pivot}, top).owner = top
	return packed_and_freed(top)


func door_markers(doors, ground = 0.0, prefix = "Door"):
	var markers = {}
	for door in doors:
		markers[prefix + str(markers.size())] = Vector3(door.x, ground + 1.0, door.y)
	return markers


func template_of(scene, properties = {}):
	var defaults = {scene = scene, scene_cell_size = 2.0, rotations = 7}
	return with(DungeonRoomTemplate.new(), defaults.merged(properties, true))


func read(scene, properties = {}):
	var template = template_of(scene, properties)
	check(template.read_scene())
	return template


## With a door in the middle of each side, and its pivot far from it.
func hall(size, properties = {}, doors = []):
	if doors.is_empty():
		doors = [Vector2(0.5, 0), Vector2(0.5, 1), Vector2(0, 0.5), Vector2(1, 0.5)]
		doors = doors.map(func(door): return door * size)
	var scene = scene_of(shell(size, doors), door_markers(doors), "shapes", Vector3(-3.3, 7, 21))
	return read(scene, properties)


## Its flight runs east from `head`, the middle of the top landing, and is two cells long.
func stair_hall(size, doors, head, properties = {}):
	var well = Rect2(head + Vector2(1, -1), Vector2(4, 2))
	var whole = Rect2(Vector2.ZERO, size)
	var boxes = walls(size, doors) + walls(size, doors, -HEIGHT)
	boxes += [slab(whole, HEIGHT), slab(whole, -HEIGHT)]
	boxes.append(slab(Rect2(0, 0, size.x, well.position.y), 0.0))
	boxes.append(slab(Rect2(0, well.end.y, size.x, size.y - well.end.y), 0.0))
	boxes.append(slab(Rect2(0, well.position.y, well.position.x, 2), 0.0))
	boxes.append(slab(Rect2(well.end.x, well.position.y, size.x - well.end.x, 2), 0.0))
	var markers = door_markers(doors).merged(door_markers(doors, -HEIGHT, "DoorBelow"))
	markers.StairsDown = Vector3(head.x, 0, head.y)
	markers.StairsUp = Vector3(head.x + 6, -HEIGHT, head.y)
	var top = scene_of(boxes, markers).instantiate()
	var points = []
	for z in [well.position.y, well.end.y]:
		for corner in [Vector2(0, 0), Vector2(0, -HEIGHT), Vector2(4, -HEIGHT)]:
			points.append(Vector3(well.position.x + corner.x, corner.y, z))
	var ramp = with(ConvexPolygonShape3D.new(), {points = points})
	add(CollisionShape3D.new(), {shape = ramp}, top).owner = top
	var role = {role = DungeonRoomTemplate.ROLE_STAIRS}
	return read(packed_and_freed(top), role.merged(properties))


func cap():
	return scene_of([AABB(Vector3(-1, 0, -THICKNESS), Vector3(2, HEIGHT, 2 * THICKNESS))], {})


## Like `tower_builder`, with caps. Scenes stand on their pivots.
func room_builder(layout, settings = {}):
	var defaults = {layout = layout, width = 46, height = 36, lock_count = 0, floor_count = 1}
	var builder = tower_builder(false, defaults.merged(settings, true))
	builder.floors_to_build = builder.settings.floor_count
	with(builder.get_child(0), {kit = with(starter_kit(), {spawn_height = 0.0})})
	builder.get_child(1).cap_scene = cap()
	return builder


## No ray leaves any floor, and a body gets from the entrance to each room and the last boss.
func check_sound(builder, about):
	var painter = builder.get_child(0)
	await physics_frames(2)
	for index in builder.floors_to_build:
		check_equal(leaks(painter, builder.get_dungeon(index), index), 0, about)
	var body = walker()
	var centre = func(cell, index):
		return painter.get_cell_position_on(cell, index) + Vector3.UP * 0.8
	var last = builder.get_dungeon(builder.floors_to_build - 1)
	body.position = centre.call(builder.dungeon.entrance_cell, 0)
	var goal = centre.call(last.boss_cell, last.floor_index)
	check(await walk(body, goal), "%s: stuck at %s" % [about, body.position])
	body.free()


func _swapped(vector):
	return Vector3(vector.z, vector.y, vector.x)
