@tool
extends "level_case.gd"
## The base of tests on a flow that has a door of every kind.

const FLOW = """
entrance --- hall --- vestry[key red]
hall ---|red| crypt --- tomb[key green]
tomb --> entrance
hall ---|green| boss
crypt -.- hoard
"""
const WIDE = {corridor_width = 2, clearance = 2}


## A builder that has painted the flow, with the starter's scene for each gate.
func gated(is_3d, level_seed = 1, properties = {}):
	build_navigation_in_step()
	for node in get_children():
		node.free()
	var builder = level_scene(is_3d).get_node("Builder")
	var layout = with(DungeonFlowLayout.new(), {flow = FLOW, room_min = 5})
	var settings = {edition = 2, width = 56, height = 56, lock_count = 0, layout = layout}
	with(builder.settings, settings.merged(properties))
	var spawner = builder.get_node("Spawner")
	for kind in ["door", "secret_door", "one_way_door"]:
		spawner.set(kind + "_scene", starter(kind, is_3d))
	spawner.key_scenes = {"red": starter("red_key", is_3d)}
	spawner.lock_scenes = {"red": starter("red_lock", is_3d)}
	check(builder.apply_seed(level_seed))
	return builder


func door_of(builder, kind):
	var doors = builder.dungeon.doors.filter(func(door): return door.kind == kind)
	check_equal(doors.size(), 1, "doors of kind %d" % kind)
	return doors[0]


func target_of(builder):
	return builder.get_node("../Target")


func centre_of(builder, cell):
	var target = target_of(builder)
	return target.map_to_local(Vector3i(cell.x, 0, cell.y) if target is GridMap else cell)


func cell_at(builder, point):
	var cell = target_of(builder).local_to_map(point)
	return cell if cell is Vector2i else Vector2i(cell.x, cell.z)


func physics_frames(count):
	for frame in count:
		await get_tree().physics_frame


func add_body(builder, cell):
	var target = target_of(builder)
	var is_3d = target is GridMap
	var body = CharacterBody3D.new() if is_3d else CharacterBody2D.new()
	body.motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
	var shape = with(SphereShape3D.new(), {radius = 0.35})
	if not is_3d:
		shape = with(CircleShape2D.new(), {radius = 5.0})
	add(CollisionShape3D.new() if is_3d else CollisionShape2D.new(), {shape = shape}, body)
	return add(body, {position = centre_of(builder, cell)}, target)


## Pushes a body straight at a cell, and returns the cell that it gets to.
func push(builder, body, cell, frame_count = 60):
	var goal = centre_of(builder, cell)
	var speed = 4.0 * goal.distance_to(centre_of(builder, cell + Vector2i.RIGHT))
	for frame in frame_count:
		await get_tree().physics_frame
		body.velocity = ((goal - body.position) * 60.0).limit_length(speed)
		body.move_and_slide()
	return cell_at(builder, body.position)
