@tool
extends "flow_tab_case.gd"
## The Flow tab, worked through its controls.

const ChartPicture = preload(ADDON + "editor/flow/chart_picture.gd")


func test_the_tab_is_there_only_for_a_flow():
	await _open_scene()
	var layout = builder.settings.layout
	check(tab.is_visible_in_tree())
	check_equal(tab.find_child("Seed", true, false), null, "the builder has the seed")
	builder.settings.layout = DungeonCaveLayout.new()
	await frames(3)
	check(tab.get_parent().is_tab_hidden(2) and tab.get_parent().current_tab == 0)
	builder.settings.layout = layout
	await frames(3)
	check(tab.is_visible_in_tree())
	check_equal(code.text, FLOW)
	await _close()


func test_the_graph_and_the_level_follow_typing_and_undo():
	await _open_scene()
	check_equal(_drawn_rooms(), ["entrance", "hall", "hub", "armoury", "boss", "vault"])
	await _type("\narmoury --- well")
	check_equal(builder.settings.layout.flow, FLOW + "\narmoury --- well")
	check("well" in _drawn_rooms())
	await until(func(): return level.has_room("well"), "the new room")
	var history = _history_of(EditorInterface.get_edited_scene_root())
	history.undo()
	await until(func(): return not level.has_room("well"), "the old level")
	check_equal([builder.settings.layout.flow, code.text], [FLOW, FLOW])
	check("well" not in _drawn_rooms())
	history.redo()
	await until(func(): return "well" in code.text, "the redone text")
	await _close()


func test_an_error_marks_its_line_until_it_is_mended():
	await _open_scene()
	await _type("\narmoury --- ")
	await _until_said("Line 5, column ")
	check_equal(_marked_lines(), [5])
	check_equal(_drawn_rooms().size(), 6, "the last graph stays")
	await until(func(): return level.level == null, "the level to go")
	await _type("well")
	check_equal(verdict.get_parsed_text(), SOUND)
	check_equal(_marked_lines(), [])
	builder.settings.layout.flow = FLOW.replace("[key gold]", "")
	await _until_said("Line 3, column 5: no room has the key")
	check_equal(_marked_lines(), [3])
	verdict.meta_clicked.emit(verdict.marks.keys()[0])
	check_equal([code.get_caret_line(), code.get_caret_column()], [2, 4])
	await _close()


func test_warnings_and_the_errors_of_other_settings_are_shown():
	await _open_scene(FLOW + "\narmoury --- boss")
	check_equal(_marked_lines(), [3])
	check("gold" in verdict.get_parsed_text())
	builder.settings.lock_count = 2
	await _until_said(builder.settings.validate())
	await _close()


func test_a_room_that_finds_no_place_marks_its_line():
	await _open_scene()
	builder.settings.max_retries = 0
	builder.settings.layout.flow = "%% Too large\nentrance[size 36] --- boss[size 36]"
	await _until_said("found no place")
	check_equal(_marked_lines(), [2])
	await _close()


func test_an_old_level_is_not_shown_while_a_slow_one_is_made():
	await _open_scene()
	# A pass makes each attempt mend the whole map, and edition 1 takes every retry.
	var slow = {edition = 1, passes = [load("res://tests/fixtures/release_2/pillars.gd").new()]}
	with(builder.settings, slow)
	with(builder.settings, {width = 700, height = 700, min_boss_steps = 9999, max_retries = 1000})
	await until(func(): return tab.find_child("Caption", true, false).text == tab.WAITING, "a wait")
	check_equal(level.level, null)
	with(builder.settings, {width = 70, height = 70, min_boss_steps = 0})
	await until(func(): return level.level != null, "a level")
	await _close()


func test_a_colour_ends_with_its_brackets():
	await _open_scene()
	var colors = code.syntax_highlighter.get_line_syntax_highlighting(0)
	check_equal(colors.keys(), [0, 8, 9, 12, 17, 28, 29, 32])
	check(colors[17] != colors[28] and colors[28] == colors[8])
	await _close()


func test_other_shapes_and_quoted_labels_have_the_colour_of_brackets():
	await _open_scene('entrance === a["x]y"] ~~~ b(z) --- boss\na --- b')
	var colors = code.syntax_highlighter.get_line_syntax_highlighting(0)
	check_equal(colors.keys(), [0, 8, 9, 12, 14, 21, 22, 25, 27, 30, 31, 34, 35, 39])
	check(colors[14] == colors[27] and colors[9] == colors[31] and colors[22] == colors[31])
	await _close()


func test_the_users_text_is_never_markup():
	await _open_scene()
	var room = {resource_name = "[b]Bold[/b][img]x[/img]", pattern = "#+#\n+.+\n###"}
	builder.settings.layout.templates = [with(DungeonRoomTemplate.new(), room)]
	await _until_said(room.resource_name)
	await _close()


func test_pointing_at_a_room_shows_it_in_the_other_view():
	await _open_scene()
	var dungeon = level.level
	_point(chart, chart.get_room_rect(1))
	check_equal(level.lit_rooms, dungeon.get_rooms_tagged(&"hall"))
	check_equal(tab.find_child("Caption", true, false).text, "hall: 3 rooms")
	chart.mouse_exited.emit()
	check(level.lit_rooms.is_empty())
	_point(level, level.get_area_rect(dungeon.rooms[dungeon.get_rooms_tagged(&"vault")[0]]))
	check_equal(chart.picture.pointed, "vault")
	level.mouse_exited.emit()
	check_equal(chart.picture.pointed, "")
	var click = {button_index = MOUSE_BUTTON_LEFT, pressed = true}
	click.position = chart.get_room_rect(3).get_center()
	chart._gui_input(with(InputEventMouseButton.new(), click))
	check_equal([code.get_caret_line(), code.get_caret_column()], [1, 8])
	await _close()


func test_the_graph_is_the_alternative_that_the_seed_picks():
	await _open_scene("graph LR\nentrance --- a --- boss\ngraph LR\nentrance --- b --- boss")
	var seen = {}
	for level_seed in 8:
		builder.seed = level_seed
		await until(func(): return level.level.seed == level_seed, "the seed")
		check(level.has_room(_drawn_rooms()[1]))
		seen[_drawn_rooms()[1]] = true
	check_equal(seen.size(), 2)
	await _close()


func test_opening_pasted_text_is_no_edit():
	var pasted = "```mermaid\r\ngraph TD;\r\n\tentrance --- 広間;\r\n\t広間 --- boss\r\n```"
	await _open_scene(pasted)
	check_equal(_drawn_rooms(), ["entrance", "広間", "boss"])
	check_equal(builder.settings.layout.flow, pasted)
	check(not _history_of(EditorInterface.get_edited_scene_root()).has_undo())
	await _close()


func test_settings_in_a_file_have_the_tab_and_save_its_edits():
	await _open_scene()
	ResourceSaver.save(_settings("entrance --- boss"), path + ".tres")
	EditorInterface.get_selection().clear()
	await frames(3)
	EditorInterface.edit_resource(load(path + ".tres"))
	await _find_tab("DungeonFlowPanel")
	await _type("\nentrance --- well")
	await until(func(): return level.has_room("well"), "the new room")
	EditorInterface.save_scene_as(path + ".tscn", false)
	check("entrance --- well" in FileAccess.get_file_as_string(path + ".tres"))
	EditorInterface.edit_node(builder)
	await frames(3)
	check_equal(_panel("DungeonFlowPanel"), null)
	await _close()
	DirAccess.remove_absolute(path + ".tres")


func test_no_two_boxes_of_a_graph_overlap():
	var rng = with(RandomNumberGenerator.new(), {seed = 1})
	for room_count in [2, 10, 40, 150]:
		var lines = ["entrance --- r0"]
		for room in range(1, room_count):
			lines.append(
				"r%d ---|k| r%d[a, b]" % [rng.randi_range(maxi(room - 4, 0), room - 1), room]
			)
			if room % 5 == 0:
				lines.append("r%d --> r%d" % [room, room - 5])
		var layout = with(DungeonFlowLayout.new(), {flow = "\n".join(lines)})
		var picture = ChartPicture.new(layout._get_charts()[0])
		var boxes = picture.arrangement.rooms + picture.arrangement.labels
		check_equal(picture.arrangement.rooms.size(), room_count + 1)
		for box in boxes.filter(func(found): return found.has_area()):
			check_equal(boxes.filter(box.intersects).size(), 1, room_count)
