extends "case.gd"
## How settings are read: their faults come together, and a generator notices every change.


func subjects(settings):
	var lines = Array(settings.validate().split("\n", false))
	return lines.map(func(line): return line.get_slice(" ", 0))


func prop(properties):
	return with(DungeonPropRule.new(), properties)


func test_values_past_their_limits_are_reported_together():
	var layout = with(DungeonCaveLayout.new(), {fill_share = 2.0, birth_count = 0})
	var props = [
		prop({id = &"a", spot = 9}), null, prop({id = &"b", min_spacing = -1, max_floor = -2})
	]
	var below = with(DungeonSettings.new(), {height = 1, corridor_width = 9})
	var settings = with(DungeonSettings.new(), {width = 2, layout = layout, props = props})
	with(settings, {floor_count = 3, floor_overrides = {1: below}})
	var wanted = [
		"width",
		"layout.fill_share",
		"layout.birth_count",
		"props[0].spot",
		"props[1]",
		"props[2].min_spacing",
		"props[2].max_floor",
		"floor_overrides[1].height",
		"floor_overrides[1].corridor_width",
	]
	check_equal(subjects(settings), wanted)
	check(settings.validate().begins_with("width is 2; set it from 3 to 4096.\n"))
	var generator = with(DungeonGenerator.new(), {settings = settings, log_errors = false})
	generator.generate(1)
	check_equal(generator.error, settings.validate())


func test_settings_that_contradict_each_other_are_reported_together():
	var settings = with(DungeonSettings.new(), {width = 4096, height = 4096, max_retries = 33})
	settings.props = [prop({id = &"a", min_per_room = 5}), prop({id = &"b", min_per_room = 6})]
	settings.room_rules = [with(DungeonRoomRule.new(), {min_count = 9})]
	settings.features = [with(DungeonFeatureRule.new(), {min_count = 99})]
	settings.layout = with(DungeonScatterLayout.new(), {room_min = 9, room_max = 4})
	var wanted = [
		"max_retries",
		"props[0].min_per_room",
		"props[1].min_per_room",
		"room_rules[0].min_count",
		"features[0].min_count",
		"layout.room_min",
	]
	check_equal(subjects(settings), wanted)
	settings.lock_count = -1
	check_equal(subjects(settings), ["lock_count"] + wanted)


func test_each_faulty_template_and_override_is_reported():
	var rooms = ["#?#", "#!#"].map(func(it): return with(DungeonRoomTemplate.new(), {pattern = it}))
	var layout = with(DungeonPrefabLayout.new(), {templates = rooms})
	var below = with(DungeonSettings.new(), {props = [prop({min_per_room = 5})]})
	var settings = with(
		DungeonSettings.new(), {layout = layout, floor_count = 2, floor_overrides = {1: below}}
	)
	var lines = settings.validate().split("\n")
	var starts = ["layout.templates[0]", "layout.templates[1]", "floor_overrides[1].props[0]"]
	check_equal(lines.size(), 3, settings.validate())
	for index in lines.size():
		check(lines[index].begins_with(starts[index]), lines[index])


func test_a_refused_value_brings_no_fault_of_its_default():
	var layout = with(DungeonScatterLayout.new(), {room_min = 30, room_max = 40})
	var settings = with(DungeonSettings.new(), {width = 5000, height = 99, layout = layout})
	check_equal(subjects(settings), ["width"])
	settings = with(DungeonSettings.new(), {clearance = 2, corridor_width = 5})
	settings.props = [prop({min_per_room = 5, max_per_room = 5000})]
	check_equal(subjects(settings), ["props[0].max_per_room", "corridor_width"])


func test_a_message_has_at_most_100_lines():
	var settings = DungeonSettings.new()
	settings.props.resize(5000)
	check_equal(subjects(settings).size(), 100)


func test_a_generator_notices_a_write_at_any_depth():
	var shared = prop({min_per_room = 1})
	var option = with(DungeonSceneOption.new(), {scene = load(ADDON + "starter/2d/crate.tscn")})
	shared.scenes = [option]
	var below = with(DungeonSettings.new(), {layout = DungeonBspLayout.new(), props = [shared]})
	var settings = with(DungeonSettings.new(), {floor_count = 2, floor_overrides = {1: below}})
	var generators = [settings, below].map(
		func(it): return with(DungeonGenerator.new(), {settings = it, log_errors = false})
	)
	for write in [
		[below, "width"], [below.layout, "padding"], [shared, "spot"], [option, "weight"]
	]:
		var before = write[0].get(write[1])
		for value in [before, -5, before]:
			write[0].set(write[1], value)
			for generator in generators:
				generator.generate(1)
				check_equal(write[1] + " is -5" in generator.error, value == -5, write[1])
