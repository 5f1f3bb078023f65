@tool
extends "flow_tab_case.gd"
## Spent keys, switches, carried keys and missions in the Flow tab and the inspector.

const GATES = """entrance --- hub[key small, switch tide]
hub ---|spend small| store[key bomb]
hub -.-|bomb| cave[key red]
hub ---|red, tide| boss
hub -->|!tide| pit
pit --> entrance
cave -.-> store"""


func test_the_graph_and_the_level_show_each_kind_of_gate():
	await _open_scene(GATES)
	check_equal(verdict.get_parsed_text(), SOUND)
	var drawn = chart.picture.chart
	var texts = func(keys): return keys.map(func(key): return key.kind + " " + key.text)
	check_equal(texts.call(drawn.rooms[1]["keys"]), ["spent small", "switch tide"])
	var links = drawn.links.map(
		func(link): return [link.is_one_way, link.is_secret] + texts.call(link.conditions)
	)
	check([false, false, "spent spend small"] in links)
	check([false, true, "kept bomb"] in links)
	check([true, false, "switch !tide"] in links)
	check([false, false, "kept red", "switch tide"] in links)
	check([true, true] in links)
	var cells = level.level.doors.map(func(door): return door.cells[0])
	cells.append_array(level.level.keys.map(func(key): return key.cell))
	var tips = cells.map(
		func(cell):
			return level.get_tooltip(level.get_area_rect(Rect2i(cell, Vector2i.ONE)).get_center())
	)
	for tip in [
		"Door: spend small",
		"Cracked wall: bomb",
		"One-way door: !tide",
		"One-way secret door",
		"Spent key: small",
		"Switch: tide",
		"Key: red",
	]:
		check(tip in tips, tip)
	await _close()


func test_the_words_of_keys_and_conditions_have_a_colour():
	await _open_scene("entrance[keys, key k, switch s] ---|spend k, !s| boss[switch]")
	var colors = code.syntax_highlighter.get_line_syntax_highlighting(0)
	var words = colors.keys().filter(func(column): return colors[column] == colors[15])
	check_equal(words, [15, 22, 36, 45])
	check(colors[18] == colors[8] and colors[41] == colors[35] and colors[46] == colors[35])
	await _close()


func test_a_softlock_is_told_at_the_door_that_causes_it():
	await _open_scene(GATES)
	await _type("\nhub ---|spend small| pantry")
	await _until_said('Line 8, column 5: a player can be stranded: take the key "small" in "hub"')
	check_equal(_marked_lines(), [8])
	check_equal(chart.picture.marks.keys(), [Vector2i(8, 5)])
	check(verdict.tooltip_text.replace("\n", " ").ends_with("or open a door."))
	await _close()


func test_the_settings_carried_keys_count():
	await _open_scene()
	await _type("\nhub ---|rope| well")
	await _until_said("no room has the key")
	builder.settings.carried_keys = [&"rope"] as Array[StringName]
	await _until_said(SOUND)
	builder.settings.carried_keys = [&"rope", &"hook"] as Array[StringName]
	await _until_said('carried_keys has "hook"')
	await _close()


func test_the_tab_follows_the_override_of_the_builders_floor():
	await _open_scene()
	var below = _settings("entrance --- crypt[x3] --- boss")
	with(builder.settings, {floor_count = 2, floor_overrides = {1: below}})
	builder.floor_index = 1
	await until(func(): return level.has_room("crypt"), "the floor below")
	check_equal(code.text, below.layout.flow)
	await _close()


func _open_mission(settings = null):
	await _open_scene()
	var layout = with(DungeonMissionLayout.new(), {room_count = 12, room_min = 5, room_max = 7})
	builder.settings = settings if settings else with(_settings(""), {edition = 3, layout = layout})
	await _until_said(tab.MISSION)
	await until(func(): return code.text == generate(builder.settings).flow, "the mission")


func test_a_mission_is_shown_and_follows_the_seed():
	await _open_mission()
	check(not code.editable)
	check_equal(_drawn_rooms().size(), level.level.rooms.size())
	var first = code.text
	builder.seed = 5
	await until(func(): return code.text != first, "another mission")
	check_equal(code.text, generate(builder.settings, 5).flow)
	builder.settings.layout.patterns = "entrance --- boss\nentrance ---|k| a"
	await _until_said("patterns, line 2")
	check_equal(_marked_lines(), [], "that is no line of the mission")
	await _close()


func test_keep_as_flow_keeps_the_level_and_is_undone_in_one_step():
	await _open_mission()
	var mission = builder.settings.layout
	var before = generate(builder.settings)
	for place in [tab, EditorInterface.get_inspector()]:
		var button = place.find_child("KeepAsFlow", true, false)
		check(button.is_visible_in_tree())
		button.pressed.emit()
		check(builder.settings.layout is DungeonFlowLayout)
		check_equal(generate(builder.settings).fingerprint, before.fingerprint)
		await until(func(): return code.editable, "a flow to edit")
		check_equal(code.text, before.flow)
		check(not tab.find_child("KeepAsFlow", true, false).visible)
		_history_of(EditorInterface.get_edited_scene_root()).undo()
		check_equal(builder.settings.layout, mission)
		await _until_said(tab.MISSION)
	await _close()


func test_keep_as_flow_leaves_a_preset_as_it_is():
	var preset = load(ADDON + "presets/furnished/mission.tres")
	await _open_mission(preset)
	tab.find_child("KeepAsFlow", true, false).pressed.emit()
	check(preset.layout is DungeonMissionLayout and builder.settings.layout is DungeonFlowLayout)
	check_equal(generate(builder.settings).fingerprint, generate(preset).fingerprint)
	_history_of(EditorInterface.get_edited_scene_root()).undo()
	check_equal(builder.settings, preset)
	await _close()


func test_a_patterns_error_leads_to_its_line_in_the_inspector():
	var layout = DungeonMissionLayout.new()
	var line = layout.patterns.count("\n") + 1
	EditorInterface.edit_resource(layout)
	await frames(5)
	var pattern_check = EditorInterface.get_inspector().find_child(
		"DungeonPatternCheck", true, false
	)
	verdict = pattern_check.get_node("Verdict")
	await _until_said("The patterns are valid.")
	layout.patterns += "flowchart LR\nentrance ---|toll| boss"
	await _until_said("Line %d, column 10: no room has the key" % (line + 1))
	check_equal(pattern_check.get_node("Quote").text, "entrance ---|toll| boss")
	var field = pattern_check._text_field()
	await until(func(): return field.get_line_count() == line + 1, "the new text")
	await frames(2)
	check(field.get_line_background_color(line).a > 0.0)
	verdict.meta_clicked.emit(verdict.marks.keys()[0])
	check_equal([field.get_caret_line(), field.get_caret_column()], [line, 9])
	EditorInterface.inspect_object(null)
