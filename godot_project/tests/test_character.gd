extends "case.gd"
## Features, room rules, shapes, shortcuts and accretion, as scripts see them.

const SEEDS = 20
const POND = "###+###\n#.....#\n+.~~~.+\n#.....#\n###+###"


func _settings(properties = {}):
	var basics = {edition = 2, width = 64, height = 44, layout = DungeonAccretionLayout.new()}
	return with(DungeonSettings.new(), basics.merged(properties, true))


func _feature(properties = {}):
	return with(DungeonFeatureRule.new(), properties)


func _rule(properties = {}):
	return with(DungeonRoomRule.new(), properties)


func _fixtures(dungeon):
	var doors = dungeon.doors.map(func(door): return door.cells)
	var keys = range(dungeon.lock_count).map(dungeon.get_key_cell)
	return [dungeon.rooms, doors, keys, dungeon.boss_cell, dungeon.room_progress]


func test_a_lake_blocks_has_a_rim_and_moves_nothing():
	for level_seed in SEEDS:
		var dry = generate(_settings({lock_count = 2}), level_seed)
		var wet = generate(_settings({lock_count = 2, features = [_feature()]}), level_seed)
		check_equal(_fixtures(wet), _fixtures(dry))
		check(wet.get_feature_cells(&"water") and wet.get_feature_cells(&"shallows"))
		for id in [&"water", &"shallows", &"bridge"]:
			for cell in wet.get_feature_cells(id):
				check_equal([wet.get_feature_at(cell), wet.is_walkable(cell)], [id, id != &"water"])
		check_equal([wet.get_feature_at(wet.boss_cell), wet.get_feature_cells(&"tar")], [&"", []])
	check_equal(generate(_settings()).get_feature_at(Vector2i(-1, 0)), &"")
	check_logged("cell is (-1, 0), outside the map")


func test_a_template_draws_a_declared_feature():
	var pond = with(DungeonRoomTemplate.new(), {pattern = POND, legend = {"~": &"water"}})
	pond.min_count = 1
	var layout = with(DungeonBspLayout.new(), {templates = [pond]})
	var declared = _feature({min_count = 0, max_count = 0})
	var dungeon = generate(_settings({layout = layout, features = [declared]}))
	check_equal(dungeon.get_feature_cells(&"water").size(), 3 * dungeon.templates.size())
	check(not dungeon.is_walkable(dungeon.templates[0].pattern_to_map(Vector2i(3, 2))))


func test_a_feature_with_no_place_is_a_warning():
	var dungeon = generate(_settings({features = [_feature({tags = [&"nowhere"]})]}))
	check(dungeon.is_playable() and "water" in dungeon.warnings[0])


func test_room_rules_tag_rooms_that_props_then_choose():
	var shop = _rule({where = DungeonRoomRule.WHERE_MAIN_PATH, min_progress = 0.5})
	var vault = _rule({tag = &"vault", door = DungeonRoomRule.DOOR_LOCKED})
	var crypt = _rule({tag = &"crypt", spread = 5})
	var wares = with(DungeonPropRule.new(), {id = &"wares", tags = ["shop"], min_per_room = 1})
	var settings = _settings({lock_count = 1, room_rules = [shop, vault, crypt], props = [wares]})
	for level_seed in SEEDS:
		var dungeon = generate(settings, level_seed)
		var room = dungeon.get_rooms_tagged(&"shop")[0]
		var progress = dungeon.room_progress
		check(progress[room] >= 0.5)
		check_equal([progress[dungeon.entrance_room], progress[dungeon.boss_room]], [0.0, 1.0])
		check_equal(range(dungeon.lock_count).map(dungeon.get_key_name), [&"", &"vault"])
		check_equal(dungeon.get_rooms_tagged(&"crypt").size(), 6)
		var rooms = Array(dungeon.get_prop_cells(&"wares")).map(dungeon.get_room_at)
		check(rooms and rooms.count(room) == rooms.size(), str(rooms))


func test_unmet_rules_and_shortcuts_fail_by_name():
	var cases = {
		room_rules = _settings({room_rules = [_rule({min_area = 5000})]}),
		shortcut_count = _settings({shortcut_count = 16, width = 24, height = 20}),
	}
	for kind in cases:
		var generator = with(DungeonGenerator.new(), {settings = cases[kind]})
		check_equal(Array(generator.survey(1, 3).failure_kinds), [str(kind)])
		check(not generator.generate(1))
		check_logged(kind)


func test_room_shapes_cut_into_the_rectangles_of_each_layout():
	for type in ["Scatter", "Bsp", "Spread", "Flow", "Accretion"]:
		var layout = ClassDB.instantiate("Dungeon%sLayout" % type)
		# Edition 2 may build a wall within the boss's room.
		var settings = _settings({edition = 1, layout = with(layout, {room_min = 7, room_max = 9})})
		for shapes in [layout.SHAPE_RECTANGLE, layout.SHAPE_ROUND]:
			layout.room_shapes = shapes
			var dungeon = generate(settings)
			var is_whole = dungeon.get_room_cells(0).size() == dungeon.rooms[0].get_area()
			check_equal(is_whole, shapes == layout.SHAPE_RECTANGLE, type)
		layout.room_shapes = layout.SHAPE_ALL + 1
		check_equal(settings.validate(), "layout.room_shapes is 128; set it from 1 to 127.")


## How many runs of rock between two floor cells are shorter than `thickness`.
func _thin_walls(dungeon, thickness):
	var is_floor = func(cell): return dungeon.has_cell(cell) and dungeon.get_cell(cell) == 1
	var count = 0
	for cell in cells_of(dungeon).filter(is_floor):
		for way in [Vector2i.RIGHT, Vector2i.DOWN]:
			var ahead = range(1, (thickness * way).length() + 1).map(func(n): return cell + way * n)
			count += int(not is_floor.call(ahead[0]) and ahead.any(is_floor))
	return count


func test_wall_thickness_leaves_no_thinner_wall_across_or_down():
	for preset_name in ["flooded_ruin", "lava_cave", "keep", "halls", "sewers", "warren"]:
		var settings = preset(preset_name)
		check(_thin_walls(generate(settings), Vector2i(2, 3)) > 0, preset_name)
		for thickness in [Vector2i(2, 3), Vector2i(3, 1)]:
			settings.wall_thickness = thickness
			var dungeon = generate(settings)
			check(dungeon.is_playable(), preset_name)
			check_equal(_thin_walls(dungeon, thickness), 0, preset_name)


func test_bad_values_name_their_property():
	var cases = {
		"features[0] is null": {features = [null]},
		"features[0].size is 2": {features = [_feature({size = 2})]},
		"features[0].form is 3": {features = [_feature({form = 3})]},
		"features[0].id is empty": {features = [_feature({id = &""})]},
		"room_rules[0].where is 9": {room_rules = [_rule({where = 9})]},
		"room_rules[0].max_progress is NaN": {room_rules = [_rule({max_progress = NAN})]},
		"shortcut_count is -1": {shortcut_count = -1},
		"wall_thickness.x is 0": {wall_thickness = Vector2i(0, 1)},
		"wall_thickness.y is 7": {wall_thickness = Vector2i(1, 7)},
	}
	for start in cases:
		check_equal(_settings(cases[start]).validate().left(start.length()), start)


func test_rules_are_relayed_copied_and_saved():
	var settings = _settings({features = [_feature()], room_rules = [_rule()]})
	var changes = []
	settings.changed.connect(func(): changes.append(1))
	settings.features[0].size = 9
	settings.room_rules[0].where = DungeonRoomRule.WHERE_SIDE
	settings.layout.hallway_share = 0.5
	check_equal(changes.size(), 3)
	settings.features[0].tags.append(&"shop")
	await frames(2)
	check_equal(changes.size(), 4)
	check(settings.copy().features[0] != settings.features[0])
	ResourceSaver.save(settings, "user://character.tres")
	check("\nwhere = 3\n" in FileAccess.get_file_as_string("user://character.tres"))
	check_equal(generate(load("user://character.tres")).fingerprint, generate(settings).fingerprint)


func test_the_pass_viewer_replays_shapes_and_features():
	var generator = with(DungeonGenerator.new(), {settings = preset("halls"), record_steps = true})
	generator.generate(1)
	var dungeon = generator.dungeon
	var replay = load(ADDON + "viewer/pass_replay.gd").new(dungeon)
	replay.seek(replay.steps.size() - 1)
	var color_at = func(cell): return replay.image.get_pixelv(cell).to_html()
	check(replay.steps_so_far(DungeonStep.KIND_FEATURE).size() >= 2)
	check_equal(color_at.call(dungeon.get_feature_cells(&"chasm")[0]), replay.FEATURES[0].to_html())
	for cell in cells_of(dungeon):
		var is_rock = dungeon.get_cell(cell) == DungeonGenerator.ROCK
		check_equal(color_at.call(cell) == replay.ROCK.to_html(), is_rock, str(cell))


func test_the_bundled_rooms_mix_with_the_users():
	var lair = with(DungeonRoomTemplate.new(), {pattern = POND.replace("~", "."), role = 2})
	var layout = with(DungeonPrefabLayout.new(), {templates = [lair], mix_in_bundled = true})
	var dungeon = generate(_settings({layout = layout}))
	var own = dungeon.templates.filter(func(placed): return placed.template == lair)
	check_equal(own.map(func(placed): return placed.room), [dungeon.boss_room])
	check(dungeon.templates.size() > 10)
	lair.pattern = "##++##\n#....#\n+....+\n+....+\n#....#\n##++##"
	check(generate(_settings({layout = layout, corridor_width = 2, clearance = 2})).is_playable())
	var slots = preset("slots")
	with(slots.layout, {templates = [lair], mix_in_bundled = true})
	check("all slots have one size" in slots.validate(), slots.validate())
	slots.layout.templates = [DungeonSlotLayout.get_bundled_templates()[0]]
	check(generate(slots).templates.any(func(placed): return placed.template == null))
