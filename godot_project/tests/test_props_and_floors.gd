extends "tower_case.gd"
## Loot tables, furniture, and floors that differ.


func scene_of(kind, folder = "2d"):
	return load(ADDON + "starter/%s/%s.tscn" % [folder, kind])


func flat_builder(rule):
	var settings = tower_settings({props = [with(DungeonPropRule.new(), rule)], width = 64})
	settings.lock_count = 0
	var builder = add(DungeonBuilder.new(), {settings = settings})
	tile_painter({}, builder)
	add(DungeonSpawner.new(), {}, builder)
	check(builder.regenerate())
	return builder


func test_a_table_is_drawn_by_weight_and_floor():
	var deep = option(scene_of("key"), {min_floor = 2, weight = 100})
	var table = [option(scene_of("crate"), {weight = 3}), option(scene_of("chest")), deep]
	var builder = flat_builder({scenes = table, min_per_room = 3, max_per_room = 3, solid = false})
	var file_of = func(node): return node.scene_file_path.get_file()
	var files = []
	for level_seed in 20:
		builder.apply_seed(level_seed)
		files += builder.get_child(1).get_spawned(&"crate").map(file_of)
	check(absf(files.count("chest.tscn") / float(files.size()) - 0.25) < 0.06, str(files.size()))
	check("key.tscn" not in files)
	with(builder, {floor_index = 2}).regenerate()
	check("key.tscn" in builder.get_child(1).get_spawned(&"crate").map(file_of))


func test_furniture_stands_in_its_middle_and_faces_away_from_its_wall():
	var rule = {scene = scene_of("chest"), footprint = Vector2i(2, 1), min_per_room = 1}
	var builder = flat_builder(rule.merged({spot = DungeonPropRule.SPOT_AGAINST_WALL}))
	var cells = builder.dungeon.get_prop_cells(&"crate")
	var facings = builder.dungeon.get_prop_facings(&"crate")
	check_equal(builder.dungeon.solid_cells.size(), 2 * cells.size())
	for node in builder.get_child(1).get_spawned(&"crate"):
		var cell = node.get_meta("dungeon_cell")
		var facing = facings[cells.find(cell)]
		check_equal(Vector2i(node.transform.y.round()), facing)
		check_equal(builder.dungeon.get_cell(cell - facing), DungeonGenerator.WALL)
		var along = Vector2(facing.y, facing.x).abs()
		check_equal(node.position, builder.get_child(0).get_cell_position(cell) + along * 8)


func test_a_prop_under_a_wall_hangs_where_three_quarter_art_shows_its_face():
	for width in [1, 2]:
		var rule = {scene = scene_of("chest"), footprint = Vector2i(width, 1), hang_height = 4}
		var builder = flat_builder(rule.merged({spot = DungeonPropRule.SPOT_UNDER_A_WALL}))
		var nodes = builder.get_child(1).get_spawned(&"crate")
		check(nodes.size() > 2)
		for node in nodes:
			var cell = node.get_meta("dungeon_cell")
			for along in width:
				var behind = builder.dungeon.get_cell(cell + Vector2i(along, -1))
				check_equal(behind, DungeonGenerator.WALL)
			var middle = builder.get_child(0).get_cell_position(cell) + Vector2(width * 8 - 8, 0)
			check_equal(node.transform, Transform2D(0, middle + Vector2.UP * 12))


func test_a_hanging_prop_is_on_the_face_of_its_wall():
	var rule = {id = &"torch", scene = scene_of("chest", "3d"), solid = false, hang_height = 1.25}
	rule.spot = DungeonPropRule.SPOT_AGAINST_WALL
	for on_grid_map in [false, true]:
		var props = [with(DungeonPropRule.new(), rule)]
		var builder = tower_builder(on_grid_map, {props = props, floor_count = 1})
		check(with(builder, {floors_to_build = 1}).regenerate())
		await physics_frames(2)
		for node in builder.get_child(1).get_spawned(&"torch"):
			var place = node.global_position
			var before = place + node.basis.z * 0.3
			var wall = ray(before, place - node.basis.z)
			check(wall and wall.position.distance_to(place) < 0.2, str(wall, place))
			var ground = ray(before, before + Vector3.DOWN * 3)
			var slab = 0.1 if on_grid_map else 0.0
			check(absf(place.y - ground.position.y + slab - 1.25) < 0.01, str(ground, place))
		for node in get_children():
			node.free()


func test_a_body_walks_down_floors_of_other_layouts_and_sizes():
	var caves = tower_settings({layout = DungeonCaveLayout.new(), width = 50, height = 40})
	var overrides = {1: caves, 2: tower_settings({width = 30, height = 44})}
	for on_grid_map in [false, true]:
		var builder = tower_builder(on_grid_map, {floor_overrides = overrides})
		var body = walker()
		var tracker = add(DungeonTracker.new(), {followed = body}, builder)
		for level_seed in 3:
			check(builder.apply_seed(level_seed))
			var widths = range(3).map(func(index): return builder.get_dungeon(index).width)
			check_equal(widths, [36, 50, 30])
			check_equal(await play(builder, body), "", "seed %d" % level_seed)
			tracker.update()
			check_equal(tracker.dungeon, builder.get_dungeon(2))
			check_equal(tracker.room, tracker.dungeon.boss_room)
		for node in get_children():
			node.free()


func test_overrides_are_copied_saved_and_named_in_errors():
	var settings = tower_settings({floor_overrides = {2: tower_settings({width = 50})}})
	var copy = settings.copy()
	ResourceSaver.save(settings, "user://overrides.tres")
	settings.floor_overrides[2].width = 1
	var loaded = ResourceLoader.load("user://overrides.tres", "", ResourceLoader.CACHE_MODE_IGNORE)
	check_equal([generate(copy, 1, 2).width, generate(loaded, 1, 2).width], [50, 50])
	check_equal(generate(settings), null)
	check_logged("floor_overrides[2].width is 1")
	settings.floor_overrides = {1: settings}
	check_equal(generate(settings), null)
	check_logged("floor_overrides")
	settings.floor_overrides = {}
