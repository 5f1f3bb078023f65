extends "kit_case.gd"
## The base of tests of several floors that are built together.

const SPEED = 9.0
const MAX_STEPS = 3000


func tower_settings(properties = {}):
	var defaults = {edition = 2, width = 36, height = 28, floor_count = 3, stair_length = 2}
	defaults.merge({layout = DungeonBspLayout.new(), lock_count = 1})
	return with(DungeonSettings.new(), defaults.merged(properties, true))


## A builder of three floors with a painter, a spawner and navigation, in that order.
func tower_builder(on_grid_map = false, settings = {}):
	build_navigation_in_step()
	var builder = add(
		DungeonBuilder.new(), {settings = tower_settings(settings), floors_to_build = 3}
	)
	if on_grid_map:
		var painter = grid_map_painter({ceiling_item = 9}, builder)
		painter.flight_item = painter.grid_map.mesh_library.find_item_by_name("flight")
	else:
		kit_painter({kit = load(ADDON + "starter/kit.tres")}, builder)
	var spawner = add(DungeonSpawner.new(), {}, builder)
	for kind in ["key", "lock"]:
		spawner.set(kind + "_scene", load(ADDON + "starter/3d/%s.tscn" % kind))
	add(DungeonNavigation.new(), {wall_margin = 0.25}, builder)
	return builder


func walker():
	var body = add(CharacterBody3D.new(), {floor_snap_length = 0.3, collision_layer = 0})
	add(
		CollisionShape3D.new(),
		{shape = with(CapsuleShape3D.new(), {radius = 0.35, height = 1.6})},
		body
	)
	var distances = {path_desired_distance = 0.3, target_desired_distance = 0.4}
	add(NavigationAgent3D.new(), distances.merged({path_height_offset = -0.7}), body)
	return body


## Nothing else moves, so the body takes all its steps within one physics frame.
func walk(body, goal):
	var agent = body.get_child(1)
	await physics_frames(3)
	agent.target_position = goal
	for step in MAX_STEPS:
		var way = agent.get_next_path_position() - body.position
		if agent.is_navigation_finished():
			break
		var fall = 0.0 if body.is_on_floor() else body.velocity.y - 0.5
		body.velocity = Vector3(way.x, 0, way.z).normalized() * SPEED + Vector3.UP * fall
		body.move_and_slide()
	return body.position.distance_to(goal) < 0.8


## From the top floor's entrance, by each key, to the last floor's boss. Returns where it failed.
func play(builder, body):
	var painter = builder.get_child(0)
	var navigation = builder.get_child(2)
	body.position = painter.get_cell_position(builder.dungeon.entrance_cell)
	for floor_index in builder.floors_to_build:
		var dungeon = builder.get_dungeon(floor_index)
		navigation.current_floor = floor_index
		for lock in dungeon.lock_count:
			if not await walk(
				body, painter.get_cell_position_on(dungeon.get_key_cell(lock), floor_index)
			):
				return (
					"at %s, on the way to key %d of floor %d" % [body.position, lock, floor_index]
				)
			navigation.open_lock(lock)
			for bars in builder.get_child(1).get_spawned(&"lock"):
				if (
					[bars.get_meta("dungeon_floor"), bars.get_meta("lock_index")]
					== [floor_index, lock]
				):
					bars.free()
	var last = builder.get_dungeon(builder.floors_to_build - 1)
	if not await walk(body, painter.get_cell_position_on(last.boss_cell, last.floor_index)):
		return "at %s, on the way to the boss" % body.position
	return ""
