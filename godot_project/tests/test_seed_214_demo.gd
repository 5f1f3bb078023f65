extends "case.gd"
## The main demo, worked through its controls.

var demo
var builder


func _open():
	demo = add(load("res://demos/seed_214/seed_214.tscn").instantiate())
	builder = _part("DungeonBuilder")
	await frames(2)


func _part(part_name):
	return demo.find_child(part_name, true, false)


func _switch(switch_name, is_on):
	check(not _part(switch_name).disabled, switch_name + " is disabled")
	_part(switch_name).button_pressed = is_on


func _type_seed(text):
	_part("SeedField").text = text
	_part("SeedField").text_submitted.emit(text)


func _check_both_views():
	var dungeon = builder.dungeon
	var solid = cells_of(dungeon).filter(func(cell): return dungeon.get_cell(cell) != 0)
	var tiles = Array(_part("TileMapLayer").get_used_cells())
	var blocks = _part("GridMap").get_used_cells().map(func(cell): return Vector2i(cell.x, cell.z))
	for cells in [solid, tiles, blocks]:
		cells.sort()
	check_equal(tiles, solid, "tiles")
	check_equal(blocks, solid, "blocks")
	for target in ["TileMapLayer", "GridMap"]:
		var marks = _part(target).get_children().filter(
			func(node): return node.has_meta("dungeon_cell") and not node.is_queued_for_deletion()
		)
		var cells = marks.map(func(node): return node.get_meta("dungeon_cell"))
		check_equal(cells, [dungeon.entrance_cell, dungeon.boss_cell], target)


func test_it_opens_on_seed_214_with_its_figures():
	await _open()
	_check_both_views()
	var figures = " ".join(_part("Figures").get_children().map(func(label): return label.text))
	check_equal(
		figures,
		(
			"9 rooms 57 rejected tries 190 floor cells 179 walls 105 corridor length "
			+ "43 steps to the boss in room 7"
		)
	)


func test_the_buttons_and_the_field_choose_the_seed():
	await _open()
	_part("Next").pressed.emit()
	check_equal([builder.dungeon.seed, _part("SeedField").text], [215, "215"])
	_check_both_views()
	_type_seed(" 7 ")
	_part("Previous").pressed.emit()
	check_equal(builder.dungeon.seed, 6)
	_type_seed("[b]crypt[/b]")
	check_equal(builder.dungeon.seed, DungeonGenerator.seed_from_text("[b]crypt[/b]"))
	check_equal(_part("SeedField").text, "[b]crypt[/b]")
	_part("Random").pressed.emit()
	check_equal(_part("Title").text, "Seed " + _part("SeedField").text)
	await frames(2)
	_check_both_views()


func test_nearest_neighbours_leave_islands_until_they_are_repaired():
	await _open()
	_switch("Nearest", true)
	await frames(2)
	check_equal(_part("Notice").text, "Rooms cut off: 1, 2, 5, 6, 7, 8")
	_switch("Repair", true)
	check_equal(builder.dungeon.repair_links, [Vector2i(4, 1), Vector2i(7, 8)])
	check("Every room" in _part("Notice").text)
	_switch("Nearest", false)
	check_equal(builder.dungeon.fingerprint, generate(DungeonSettings.new()).fingerprint)


func test_a_crate_blocks_a_doorway_until_it_is_placed_safely():
	await _open()
	_switch("Crates", true)
	await frames(2)
	check(Vector2i(15, 19) in builder.dungeon.solid_cells)
	check_equal(_part("Notice").text, "Rooms cut off: 7, 8")
	check_equal(_part("TileMapLayer").find_children("*", "StaticBody2D", false, false).size(), 7)
	check_equal(_part("GridMap").find_children("*", "StaticBody3D", false, false).size(), 7)
	_switch("Safe", true)
	check(builder.dungeon.is_playable() and not builder.dungeon.solid_cells.is_empty())
	_switch("Crates", false)
	check_equal(_part("TileMapLayer").find_children("*", "StaticBody2D", false, false), [])


func test_the_pass_viewer_plays_and_follows_the_switches():
	await _open()
	var viewer = _part("PassViewer")
	_switch("PassesButton", true)
	await frames(40)
	check(viewer.is_visible_in_tree() and viewer.playing and viewer.step > 0)
	_switch("Crates", true)
	check_equal(viewer.get_caption(), "Rooms cut off: [7, 8]")
	_switch("PassesButton", false)
	check(_part("GridView").is_visible_in_tree() and not viewer.is_visible_in_tree())


func test_the_buttons_lead_to_the_other_demos():
	await _open()
	for other in ["top_down", "first_person", "side_view"]:
		var action = _part(other.to_pascal_case()).pressed.get_connections()[0].callable
		check(demo.has_method(action.get_method()))
		check_equal(action.get_bound_arguments(), ["res://demos/%s/%s.tscn" % [other, other]])
