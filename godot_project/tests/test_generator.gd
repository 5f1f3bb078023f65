extends "case.gd"
## The generator's results, as a script sees them.


func rich_settings():
	return with(preset("bsp"), {lock_count = 2, floor_count = 3, props = [DungeonPropRule.new()]})


func test_results_are_typed_and_the_callers_own():
	var generator = DungeonGenerator.new()
	var grid = generator.generate(214)
	var dungeon = generator.dungeon
	check(dungeon == generator.dungeon)
	check_equal(dungeon.rooms.get_typed_builtin(), TYPE_RECT2I)
	check_equal(dungeon.door_cells.get_typed_builtin(), TYPE_VECTOR2I)
	grid.fill(7)
	dungeon.grid.fill(7)
	dungeon.rooms.clear()
	check_equal([dungeon.grid.count(7), dungeon.rooms.size()], [0, 9])


func test_each_generator_has_its_own_settings():
	var first = DungeonGenerator.new()
	first.settings.width = 40
	first.settings.props.append(DungeonPropRule.new())
	var second = DungeonGenerator.new()
	check_equal([second.settings.width, second.settings.props.size()], [22, 0])


func test_walking_queries():
	var dungeon = generate(rich_settings(), 5, 1)
	var at = func(cell): return cell.y * dungeon.width + cell.x
	var path = dungeon.find_path(dungeon.entrance_cell, dungeon.boss_cell)
	check_equal(path, dungeon.main_path)
	var distances = dungeon.walk_distances(dungeon.entrance_cell)
	check_equal(distances[at.call(dungeon.boss_cell)], path.size() - 1)
	check_equal(distances[at.call(dungeon.solid_cells[0])], -1)
	var untyped = Array(dungeon.get_lock_cells(0)).duplicate()
	var locked = dungeon.walk_distances_avoiding(dungeon.entrance_cell, untyped)
	check_equal(locked[at.call(dungeon.stairs_down)], -1)
	check(locked[at.call(dungeon.get_key_cell(0))] > 0)
	check_equal(dungeon.stairs_up, generate(rich_settings(), 5, 0).stairs_down)


func test_room_facts():
	var dungeon = generate(DungeonSettings.new())
	check_equal([dungeon.get_room_at(Vector2i(3, 9)), dungeon.get_room_at(Vector2i(3, 8))], [0, -1])
	check_equal(dungeon.get_room_cells(0).size(), 15)
	check(Vector2i(3, 8) in dungeon.door_cells and Vector2i(3, 9) in dungeon.doorway_cells)
	check(Vector2i(16, 19) in dungeon.chokepoints)
	check_equal(Array(dungeon.get_room_neighbors(8)), [6, 7])
	check(7 in dungeon.dead_end_rooms and 8 not in dungeon.dead_end_rooms)


func test_the_minimap_shows_only_what_was_explored():
	var dungeon = generate(DungeonSettings.new())
	var image = dungeon.to_image()
	for cell in cells_of(dungeon):
		check_equal(image.get_pixelv(cell).a > 0, dungeon.get_cell(cell) != DungeonGenerator.ROCK)
	var explored = PackedByteArray()
	explored.resize(22 * 22)
	explored[10 * 22 + 5] = 1
	check_equal(dungeon.to_image(explored).get_used_rect(), Rect2i(5, 10, 1, 1))


func test_a_survey_reports_in_seed_order_and_logs_nothing():
	var generator = DungeonGenerator.new()
	var crates = with(DungeonPropRule.new(), {placement = DungeonPropRule.PLACE_ANYWHERE})
	with(generator.settings, {min_rooms = 6, max_retries = 0, props = [crates]})
	var survey = generator.survey(1, 500)
	check_equal([survey.count, survey.failed_seeds.size()], [500, 70])
	check_equal(Array(survey.failure_kinds), ["min_rooms", "room_cut_off"])
	check_equal(Array(survey.get_seeds_failed_by("min_rooms").slice(0, 3)), [75, 178, 226])
	check_equal([survey.room_counts[213], survey.floor_cell_counts[213]], [9, 190])
	check_equal([survey.boss_steps[213], survey.boss_steps[74]], [43, -1])


func test_every_preset_passes_10000_seeds():
	var generator = DungeonGenerator.new()
	for file in DirAccess.get_files_at(ADDON + "presets"):
		generator.settings = preset(file.get_basename())
		check_equal(Array(generator.survey(1, 10000).failed_seeds), [], file)


func test_seed_from_text():
	check_equal(DungeonGenerator.seed_from_text(" 214 "), 214)
	check_equal(DungeonGenerator.seed_from_text("dragon"), 1488383503637841)


func test_steps_are_recorded_only_when_asked_for():
	var generator = DungeonGenerator.new()
	generator.generate(214)
	check(generator.dungeon.steps.is_empty())
	generator.record_steps = true
	generator.generate(214)
	var kinds = generator.dungeon.steps.map(func(step): return step.kind)
	check_equal(
		[kinds.count(DungeonStep.KIND_ROOM), kinds.count(DungeonStep.KIND_REJECTED)], [9, 57]
	)
	check_equal([kinds.count(DungeonStep.KIND_CORRIDOR), kinds[-1]], [8, DungeonStep.KIND_BOSS])


func test_nested_resources_report_changes_until_they_are_taken_out():
	var template = DungeonRoomTemplate.new()
	var rule = DungeonPropRule.new()
	var layout = with(DungeonPrefabLayout.new(), {templates = [template, template]})
	var settings = with(DungeonSettings.new(), {layout = layout, props = [rule]})
	var changes = []
	settings.changed.connect(changes.append.bind(1))
	template.weight = 3
	rule.solid = false
	settings.width = 30
	check_equal(changes.size(), 3)
	settings.layout = null
	template.weight = 4
	check_equal(changes.size(), 4)


func test_a_copy_shares_nothing_but_scenes():
	var rule = with(DungeonPropRule.new(), {scene = load(ADDON + "starter/2d/crate.tscn")})
	var layout = with(
		DungeonPrefabLayout.new(), {templates = DungeonPrefabLayout.get_bundled_templates()}
	)
	var original = with(preset("prefab"), {layout = layout, props = [rule]})
	var copy = original.copy()
	var before = generate(original).fingerprint
	check_equal(generate(copy).fingerprint, before)
	check(copy.props[0].scene == rule.scene)
	copy.props[0].max_per_room = 9
	copy.layout.templates[5].legend["e"] = &"imp"
	copy.layout.templates.pop_back()
	check_equal(generate(original).fingerprint, before)


func test_a_copy_keeps_each_rules_name_metadata_and_changes():
	var plain = with(DungeonPropRule.new(), {resource_name = "Plain", solid = false})
	plain.resource_local_to_scene = true
	var noted = with(DungeonPropRule.new(), {id = &"barrel"})
	noted.set_meta(&"note", 7)
	var copy = with(DungeonSettings.new(), {props = [plain, noted]}).copy()
	var first = copy.props[0]
	check(first != plain and first.scenes.is_empty() and not is_same(first.scenes, plain.scenes))
	check_equal(
		[first.resource_name, first.resource_local_to_scene, first.solid], ["Plain", true, false]
	)
	check_equal([copy.props[1].id, copy.props[1].get_meta(&"note")], [&"barrel", 7])


func test_100000_generations_leak_nothing():
	var generator = DungeonGenerator.new()
	generator.settings.props = [DungeonPropRule.new()]
	var use = func(count):
		for level_seed in count:
			generator.generate(level_seed)
			generator.dungeon.rooms.size()
	use.call(2000)
	var before = memory()
	use.call(100000)
	check_no_growth(before)


func test_one_generator_follows_every_kind_of_edit_between_its_calls():
	var settings = with(preset("bsp"), {floor_count = 2, props = [DungeonPropRule.new()]})
	var generator = with(DungeonGenerator.new(), {settings = settings})
	var held = {props = settings.props, tags = settings.props[0].tags}
	var overrides = settings.floor_overrides
	var cave = preset("cave")
	var lakes = [cave.features, DungeonFeatureRule.new()]
	generator.generate(1, 1)
	for edit in [
		func(): settings.layout.room_max = 7,
		func(): held.tags.append(&"boss"),
		func(): held.props[0] = DungeonPropRule.new(),
		func(): held.props.clear(),
		func(): overrides[1] = cave,
		func(): lakes[0].append(lakes[1]),
		func(): generator.settings = settings.floor_overrides[1],
	]:
		var before = generator.dungeon.fingerprint
		generator.generate(1, 1)
		edit.call()
		var floor_index = generator.settings.floor_count - 1
		generator.generate(1, floor_index)
		check(generator.dungeon.fingerprint != before)
		var fresh = generate(generator.settings, 1, floor_index)
		check_equal(generator.dungeon.fingerprint, fresh.fingerprint)
