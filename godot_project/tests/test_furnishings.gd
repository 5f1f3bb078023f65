extends "case.gd"
## The furnished presets, and furnishings as a script makes them.

const FOLDER = ADDON + "presets/furnished/"


func files_in(folder):
	return Array(DirAccess.get_files_at(folder)).map(func(file): return load(folder + file))


func rule(id, arrangement, properties = {}):
	return with(with(DungeonPropRule.new(), {id = id, arrangement = arrangement}), properties)


func halls(rules):
	var layout = with(DungeonBspLayout.new(), {room_min = 6})
	var hall = with(DungeonFurnishing.new(), {tag = &"hall", props = rules})
	return with(
		DungeonSettings.new(), {width = 60, height = 40, layout = layout, furnishings = [hall]}
	)


func test_four_rooms_in_five_of_each_preset_are_furnished():
	var presets = files_in(FOLDER)
	check(presets.size() >= 6)
	for settings in presets:
		var rooms = 0
		var furnished = 0
		for level_seed in 20:
			var dungeon = generate(settings, level_seed)
			var found = {}
			for furnishing in settings.furnishings:
				for room in dungeon.get_rooms_tagged(furnishing.tag):
					found[room] = true
			rooms += dungeon.rooms.size()
			furnished += found.size()
		check(furnished >= 0.8 * rooms, "%s: %d of %d" % [settings.resource_name, furnished, rooms])


func test_a_preset_of_twice_the_width_has_far_more_rooms():
	for settings in files_in(FOLDER):
		var wide = with(settings.copy(), {width = 2 * settings.width})
		# A mission has as many rooms as it is told to.
		if wide.layout is DungeonMissionLayout:
			wide.layout.room_count *= 2
		var counts = [0, 0]
		for level_seed in 5:
			counts[0] += generate(settings, level_seed).rooms.size()
			counts[1] += generate(wide, level_seed).rooms.size()
		check(counts[1] > 1.6 * counts[0], "%s: %s" % [settings.resource_name, counts])


func test_each_furnishing_is_used_and_has_starter_art():
	var used = []
	for settings in files_in(FOLDER):
		used += Array(settings.furnishings)
	var furnishings = files_in(FOLDER + "furnishings/")
	check(furnishings.size() >= 12)
	for furnishing in furnishings:
		check(furnishing in used, furnishing.resource_name)
		for prop in furnishing.props:
			for kind in ["2d", "3d"]:
				var path = ADDON + "starter/furniture/%s/%s.tscn" % [kind, prop.id]
				check(ResourceLoader.exists(path), path)


func test_a_centerpiece_lies_in_the_very_middle_of_its_room():
	var fountain = rule(&"fountain", DungeonPropRule.ARRANGE_CENTER, {max_per_room = 1})
	var dungeon = generate(halls([fountain]), 1)
	var centers = dungeon.get_prop_centers(&"fountain")
	check_equal(centers.size(), dungeon.get_rooms_tagged(&"hall").size())
	for center in centers:
		var room = dungeon.get_room_at(Vector2i(center))
		check_equal(center, Rect2(dungeon.rooms[room]).get_center())
		check(not dungeon.is_walkable(Vector2i(center)))


func test_a_change_to_a_rule_of_a_furnishing_reaches_the_next_level():
	var barrels = rule(&"barrel", DungeonPropRule.ARRANGE_CORNERS, {max_per_room = 1})
	var generator = with(DungeonGenerator.new(), {settings = halls([barrels])})
	generator.generate(1)
	var before = generator.dungeon.get_prop_cells(&"barrel").size()
	barrels.max_per_room = 2
	generator.generate(1)
	check_equal(generator.dungeon.get_prop_cells(&"barrel").size(), 2 * before)


func test_an_encounter_gives_the_ids_of_its_options():
	var rat = with(DungeonSceneOption.new(), {id = &"rat"})
	var ogre = with(DungeonSceneOption.new(), {id = &"ogre", cost = 4})
	var monsters = rule(&"monster", 0, {solid = false, budget = 5, scenes = [rat, ogre]})
	var dungeon = generate(halls([monsters]), 1)
	var ogres = dungeon.get_prop_cells(&"ogre").size()
	check(ogres > 0)
	var spent = dungeon.get_prop_cells(&"rat").size() + 4 * ogres
	check_equal(spent, 5 * dungeon.get_rooms_tagged(&"hall").size())


func test_an_error_names_the_rule_within_its_furnishing():
	var prefix = "furnishings[0].props[0]."
	check(halls([rule(&"chair", 7)]).validate().begins_with(prefix + "near_id"))
	check(halls([rule(&"chair", 10)]).validate().begins_with(prefix + "arrangement"))
	check(halls([rule(&"chair", 0, {jitter = 2.0})]).validate().begins_with(prefix + "jitter"))
