extends "case.gd"
## DungeonMissionLayout as a script uses it.


func mission(properties = {}):
	var layout = with(DungeonMissionLayout.new(), properties)
	return with(DungeonSettings.new(), {width = 110, height = 110, layout = layout})


func test_each_seed_has_a_mission_whose_text_gives_the_same_level():
	var texts = {}
	for level_seed in 5:
		var dungeon = generate(mission(), level_seed)
		check(dungeon.is_playable() and absi(dungeon.rooms.size() - 30) <= 3)
		texts[dungeon.flow] = true
		var layout = with(DungeonFlowLayout.new(), {flow = dungeon.flow})
		check_equal(generate(with(mission(), {layout = layout}), level_seed).grid, dungeon.grid)
	check_equal(texts.size(), 5)


func test_gate_kinds_choose_the_keys():
	var dungeon = generate(mission({gate_kinds = DungeonMissionLayout.GATE_SWITCH}), 1)
	check(dungeon.keys.size() > 1)
	check(dungeon.keys.all(func(key): return key.kind == GeneratedKey.KIND_SWITCH))


func test_a_pattern_of_ones_own_is_added_or_refused_by_its_line():
	var settings = mission()
	var line = settings.layout.patterns.count("\n") + 2
	settings.layout.patterns += "flowchart LR\nentrance --- street --- boss; street ---|pass| shop"
	check(settings.layout.validate().begins_with("patterns, line %d," % line))
	check(settings.validate().begins_with("layout.patterns, line %d," % line))
	settings.carried_keys = [&"pass"] as Array[StringName]
	check_equal(settings.layout.validate(), "")
	var seeds = range(12).filter(func(it): return "|pass|" in generate(settings, it).flow)
	check(not seeds.is_empty())


func test_a_mission_takes_templates_shapes_features_and_floors():
	var hub = with(
		DungeonRoomTemplate.new(),
		{
			tags = [&"hub"],
			pattern = "###+###\n#.....#\n#.....#\n+.....+\n#.....#\n#.....#\n###+###",
		}
	)
	var settings = mission({templates = [hub], room_shapes = DungeonMissionLayout.SHAPE_ALL})
	with(settings, {floor_count = 2, features = [with(DungeonFeatureRule.new(), {id = &"water"})]})
	var dungeon = generate(settings, 3)
	check(dungeon.is_playable() and not dungeon.get_feature_cells(&"water").is_empty())
	check(dungeon.templates.size() > 0)
	check_equal(dungeon.templates.size(), dungeon.get_rooms_tagged(&"hub").size())


func test_a_map_that_is_too_small_is_refused_with_the_size():
	var error = with(mission(), {width = 22, height = 22}).validate()
	check("the rooms of the mission take at least" in error, error)
