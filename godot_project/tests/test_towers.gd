extends "tower_case.gd"
## Several floors at once, and stairs that can be walked.

const FEATURES = "GODOT_EDITOR_CUSTOM_FEATURES"


func test_a_body_walks_from_the_top_to_the_last_boss():
	var engine = get_viewport().world_3d.direct_space_state.get_class()
	check_equal(engine.begins_with("Jolt"), OS.has_feature("jolt"), engine)
	var crates = with(DungeonPropRule.new(), {scene = load(ADDON + "starter/3d/crate.tscn")})
	var builder = tower_builder(false, {props = [crates]})
	var body = walker()
	for level_seed in 20:
		check(builder.apply_seed(level_seed))
		check_equal(await play(builder, body), "", "seed %d" % level_seed)
	print("walked under ", engine)


## The engine is chosen at the start, by a feature that project.godot names.
func test_it_does_so_under_jolt_too():
	OS.set_environment(FEATURES, "jolt")
	var output = run_apart("tests/run.gd", ["--only=from_the_top_to_the_last_boss"])
	OS.unset_environment(FEATURES)
	check("walked under Jolt" in output, output)


func test_a_flight_has_the_same_cells_and_facing_on_both_floors():
	for length in [1, 3]:
		for level_seed in 10:
			var settings = tower_settings({stair_length = length})
			var floors = [0, 1].map(func(index): return generate(settings, level_seed, index))
			var head = floors[0].stairs_down
			var facing = floors[0].stairs_facing
			check_equal([facing.length(), floors[1].stairs_facing], [1.0, facing])
			check_equal(floors[1].stairs_up, head + facing * (length + 1))
			for dungeon in floors:
				for step in length + 2:
					var cell = head + facing * step
					var is_landing = step in [0, length + 1]
					check_equal(
						[dungeon.get_cell(cell), dungeon.is_walkable(cell)], [1, is_landing]
					)
	check_equal(generate(tower_settings({stair_length = 0})).stairs_facing, Vector2i.ZERO)
	check("stair_length is 17" in tower_settings({stair_length = 17}).validate())
	check("stair_length 16 needs a map" in tower_settings({stair_length = 16}).validate())


func test_a_body_walks_down_a_grid_map_and_up_again():
	var builder = tower_builder(true)
	var body = with(walker(), {floor_max_angle = deg_to_rad(50)})
	for level_seed in 3:
		check(builder.apply_seed(level_seed))
		check_equal(await play(builder, body), "", "seed %d" % level_seed)
		check(
			await walk(body, builder.get_child(0).get_cell_position(builder.dungeon.entrance_cell))
		)
	builder.settings.stair_length = 3
	check(not builder.regenerate())
	check_logged("flight_item needs a stair_length of 2")


func test_wide_flights_lead_both_ways():
	var builder = tower_builder(
		false, {width = 56, height = 44, corridor_width = 2, clearance = 2, lock_count = 0}
	)
	var body = walker()
	check(builder.regenerate())
	var ends = [0, 2].map(
		func(it):
			return (
				builder.get_child(0).get_cell_position_on(builder.get_dungeon(it).entrance_cell, it)
				- Vector3(1, 0, 1)
			)
	)
	body.position = ends[0]
	check(await walk(body, ends[1]) and await walk(body, ends[0]), str(body.position))


func test_no_ray_leaves_a_tower():
	var builder = tower_builder(false, {lock_count = 0})
	var painter = with(builder.get_child(0), {barrier_layer = 2})
	for collision in [DungeonKitPainter.COLLISION_BOXES, DungeonKitPainter.COLLISION_PIECES]:
		painter.collision = collision
		builder.regenerate()
		await physics_frames(2)
		for floor_index in 3:
			check_equal(
				leaks(painter, builder.get_dungeon(floor_index), floor_index),
				0,
				"collision %d" % collision
			)
	check_equal(places_of(painter.target, painter.kit.stairs[0]).size(), 2)
	check_equal(places_of(painter.target, painter.kit.railings[0]).size(), 10)


func test_each_floor_is_the_one_that_is_generated_alone_and_its_nodes_say_so():
	for on_grid_map in [false, true]:
		var builder = with(tower_builder(on_grid_map), {floor_index = 1, floors_to_build = 2})
		builder.regenerate_async()
		check_equal(await emitted(builder.finished), builder.get_dungeon(1))
		check_equal([builder.get_dungeon(0), builder.get_dungeon(3)], [null, null])
		var last = builder.get_dungeon(2)
		check(builder.get_dungeon(2) == last and builder.get_dungeon() == builder.dungeon)
		var keys = builder.get_child(1).get_spawned(&"key")
		check_equal(keys.map(func(key): return key.get_meta("dungeon_floor")), [1, 2])
		for floor_index in [1, 2]:
			var alone = generate(builder.settings, 214, floor_index)
			check_equal(builder.get_dungeon(floor_index).fingerprint, alone.fingerprint)
			var place = builder.get_child(0).get_cell_position_on(
				alone.get_key_cell(0), floor_index
			)
			check_equal(keys[floor_index - 1].position, place)
		with(builder, {floors_to_build = 1}).regenerate()
		check_equal(builder.get_child(1).get_spawned(&"key").size(), 1)


func test_a_saved_tower_opens_with_all_its_floors():
	var builder = tower_builder()
	builder.regenerate()
	var copy = reopened()
	check_equal(
		copy.get_node("DungeonBuilder").get_dungeon(2).fingerprint,
		builder.get_dungeon(2).fingerprint
	)
	check_equal(drawing(copy.get_node("Target")), drawing(get_node("Target")))
	var meshes = [copy, self].map(
		func(it): return it.get_node("DungeonBuilder").get_child(2).region.navigation_mesh
	)
	check_equal(meshes[0].vertices, meshes[1].vertices)


func test_each_floor_has_its_own_doors_and_grid():
	var builder = tower_builder()
	builder.regenerate()
	var navigation = with(builder.get_child(2), {current_floor = 1})
	navigation.open_lock(0)
	for floor_index in [0, 1, 2, 1]:
		navigation.current_floor = floor_index
		var bars = builder.get_dungeon(floor_index).get_lock_cells(0)[0]
		check_equal(navigation.astar_grid.is_point_solid(bars), floor_index != 1)
	navigation.current_floor = 3
	check_logged("current_floor is 3")


func test_a_floor_alone_has_flights_that_end_safely():
	var builder = with(tower_builder(), {floor_index = 1, floors_to_build = 1})
	builder.regenerate()
	var painter = builder.get_child(0)
	var dungeon = builder.dungeon
	check_equal(places_of(painter.target, painter.kit.stairs[0]).size(), 2)
	var body = with(walker(), {position = painter.get_cell_position(dungeon.stairs_down)})
	await physics_frames(2)
	for step in 200:
		body.velocity = Vector3(dungeon.stairs_facing.x, -1, dungeon.stairs_facing.y) * 6.0
		body.move_and_slide()
	check(absf(body.position.y + 1.8) < 0.5, str(body.position))


func test_too_many_floors_are_refused_and_a_flat_painter_gets_the_top_one():
	var builder = add(DungeonBuilder.new(), {settings = tower_settings()})
	var layer = tile_painter({}, builder).layer
	for count in [0, 4]:
		builder.floors_to_build = count
		check(not builder.regenerate())
		check_logged("floors_to_build is %d" % count)
	check(with(builder, {floors_to_build = 3}).regenerate())
	check_equal(
		layer.get_used_cells().size(),
		cells_of(builder.dungeon).filter(builder.dungeon.get_cell).size()
	)
