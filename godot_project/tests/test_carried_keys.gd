extends "case.gd"
## DungeonSettings.carried_keys, as a script uses it.

const BOMBED = "entrance --- hall ---|big bomb| boss"
const SPENDING = "entrance ---|spend small| hall ---|spend small| boss"


func _settings(flow, keys = []):
	var layout = with(DungeonFlowLayout.new(), {flow = flow})
	var settings = with(DungeonSettings.new(), {width = 56, height = 56, layout = layout})
	settings.carried_keys.assign(keys)
	return settings


func _warnings(settings, floor_index = 0):
	var warnings = Array(generate(settings, 1, floor_index).warnings)
	return warnings.filter(func(warning): return "carried_keys" in warning)


func _two_floors(first_flow, second_flow = BOMBED, keys = ["big bomb"]):
	var settings = with(_settings(first_flow), {floor_count = 2})
	settings.floor_overrides[1] = _settings(second_flow, keys)
	return settings


func test_a_door_may_ask_for_a_carried_key():
	var settings = _settings(BOMBED)
	check("add it to carried_keys" in settings.validate())
	settings.carried_keys.append(&"big bomb")
	check_equal(settings.validate(), "")
	check_equal(generate(settings, 1).lock_count, 1)
	check_equal(_warnings(settings), [])


func test_a_spent_key_is_listed_once_for_each():
	check("no play opens the door" in _settings(SPENDING, ["small"]).validate())
	check_equal(_settings(SPENDING, ["small", "small"]).validate(), "")


func test_names_match_however_they_are_typed():
	for typed in [
		" big  bomb\t", "ｂｉｇ\u3000ｂｏｍｂ", "big\u00a0bomb", '"big bomb"', "\ufeffbig\nbomb"
	]:
		check_equal(_settings(BOMBED, [typed]).validate(), "", typed)
	check_equal(_settings("entrance ---|cl\u00e9| boss", ["cle\u0301"]).validate(), "")


func test_a_bad_name_is_refused_by_its_index():
	for typed in ["", " ", "!tide", "spend small", "red, blue", "<b>red</b>", 'a"| c ---|"b']:
		var error = _settings("entrance --- boss", ["gold", typed]).validate()
		check(error.begins_with("carried_keys[1] is "), [typed, error])
	var many = range(33).map(str)
	check(_settings("entrance --- boss", many).validate().begins_with("carried_keys.size() is 33"))
	var floors = _two_floors("entrance --- boss", "entrance --- boss", [""])
	check(floors.validate().begins_with("floor_overrides[1].carried_keys[0] is empty"))


func test_a_key_that_no_door_asks_for_gets_one_warning():
	var settings = _settings(BOMBED, ["big bomb", "rope", "rope"])
	check_equal(_warnings(settings).size(), 1)
	check('"rope", but no door asks for it' in _warnings(settings)[0])
	settings.layout = DungeonBspLayout.new()
	check_equal(_warnings(settings).size(), 2)


func test_a_layout_is_checked_with_the_keys_of_its_settings():
	var settings = _settings(BOMBED, ["big bomb"])
	var layout = settings.layout
	check_equal(layout.validate(), "")
	settings.carried_keys.clear()
	check("no room has the key" in layout.validate())
	var other = with(_settings("", ["big bomb"]), {layout = layout})
	check_equal(layout.validate(), "")
	check("no room has the key" in settings.validate())
	other.layout = null
	check("no room has the key" in layout.validate())


func test_each_floor_has_the_keys_of_its_own_settings():
	var settings = _two_floors("entrance --- den[key big bomb] ---|big bomb| boss")
	check_equal([_warnings(settings, 0), _warnings(settings, 1)], [[], []])
	settings.carried_keys = [&"big bomb"] as Array[StringName]
	settings.floor_overrides[1].carried_keys.clear()
	check(settings.validate().begins_with("floor_overrides[1].layout.flow, line 1"))


func test_a_key_that_can_be_left_on_the_floor_above_gets_a_warning():
	for flow in [
		"boss --- entrance --- den[key big bomb] ---|big bomb| vault",
		"entrance --- den[key big bomb] ---|big bomb| boss -.- entrance",
		"entrance --- den[key big bomb] ---|spend big bomb| boss",
		"entrance --- den[key big bomb] ---|big bomb| boss\nflowchart LR\nentrance --- boss",
	]:
		var warnings = _warnings(_two_floors(flow), 1)
		check_equal(warnings.size(), 1, flow)
		check(warnings[0].begins_with('floor_overrides[1].carried_keys has "big bomb"'))
		check("can leave floor 0 without it" in warnings[0])
	check_equal(_warnings(_two_floors("entrance --- boss"), 1), [], "the game hands it over")


func test_the_steps_name_switches_cracked_walls_and_carried_keys():
	var flow = "entrance[switch tide] -.-|bomb| hall -->|tide| boss"
	var settings = _settings(flow, ["bomb"])
	var generator = with(DungeonGenerator.new(), {settings = settings, record_steps = true})
	generator.generate(214)
	var captions = generator.dungeon.steps.map(func(step): return step.caption)
	for caption in [
		'Lock "bomb", whose key the player arrives with',
		'The switch of lock "tide"',
		"A cracked wall",
		"A locked one-way door",
	]:
		check(caption in captions, caption)
