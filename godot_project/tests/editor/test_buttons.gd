@tool
extends "../case.gd"
## The builder's buttons, pressed in the editor's inspector.

const SCRATCH = "res://tests/editor/scratch/"

var path
var scene
var builder


func open_new_scene():
	var crates = with(DungeonPropRule.new(), {scene = load(ADDON + "starter/2d/crate.tscn")})
	var source = with(Node2D.new(), {name = "Level"})
	var settings = with(DungeonSettings.new(), {props = [crates]})
	var new_builder = add(DungeonBuilder.new(), {name = "Builder", settings = settings}, source)
	tile_painter({}, new_builder).layer.reparent(source)
	grid_map_painter({}, new_builder).grid_map.reparent(source)
	add(DungeonSpawner.new(), {name = "Spawner"}, new_builder)
	add(DungeonNavigation.new(), {name = "Navigation"}, new_builder)
	source.get_node("TileMapLayer").set_cell(Vector2i(4, 4), 0, Vector2i(3, 0))
	source.get_node("GridMap").set_cell_item(Vector3i(4, 0, 4), 6)
	for node in source.find_children("*", "", true, false):
		node.owner = source
	var packed = PackedScene.new()
	packed.pack(source)
	source.free()
	DirAccess.make_dir_recursive_absolute(SCRATCH)
	path = SCRATCH + "buttons.tscn"
	ResourceSaver.save(packed, path)
	EditorInterface.open_scene_from_path(path)
	await select_builder()


func select_builder():
	await frames(5)
	scene = EditorInterface.get_edited_scene_root()
	builder = scene.get_node("Builder")
	EditorInterface.edit_node(builder)
	await frames(5)


func close():
	EditorInterface.close_scene()
	await frames(5)
	DirAccess.remove_absolute(path)


func press(text):
	var buttons = EditorInterface.get_inspector().find_children("*", "Button", true, false)
	buttons.filter(func(button): return button.text == text)[0].pressed.emit()
	await frames(3)
	# The scene has cells drawn by hand, so the editor asks before its first level.
	var dialogs = EditorInterface.get_inspector().find_children("DungeonHandWork", "", true, false)
	if dialogs and builder.dungeon == null:
		dialogs[0].get_ok_button().pressed.emit()
		await frames(3)


func history(object = scene):
	var manager = EditorInterface.get_editor_undo_redo()
	return manager.get_history_undo_redo(manager.get_object_history_id(object))


## Everything that a press may change.
func state():
	await frames(3)
	var layer = scene.get_node("TileMapLayer")
	var grid_map = scene.get_node("GridMap")
	var region = builder.get_node("Navigation").region
	var tiles = {}
	for cell in layer.get_used_cells():
		tiles[cell] = layer.get_cell_atlas_coords(cell)
	for cell in grid_map.get_used_cells():
		tiles[cell] = grid_map.get_cell_item(cell)
	return [
		builder.seed,
		builder.dungeon.fingerprint if builder.dungeon else "",
		layer.get_children().map(
			func(node): return [node.name, node.position, node.owner == scene]
		),
		region.navigation_polygon.vertices if region else PackedVector2Array(),
		tiles,
	]


func saved_size():
	EditorInterface.save_scene_as(path, false)
	await frames(5)
	return FileAccess.get_file_as_string(path).length()


func test_each_press_is_one_action_that_undo_and_redo_take_back_and_forth():
	await open_new_scene()
	var states = [await state()]
	for text in ["Regenerate", "New seed", "Clear"]:
		await press(text)
		states.append(await state())
		check(states[-1] != states[-2], text)
	check_equal(
		[states[1][4].size(), states[1][2].size() > 0, states[1][3].size() > 0],
		[2 * 369, true, true]
	)
	check_equal(states[3].slice(1), ["", [], PackedVector2Array(), {}])
	check_equal(history().get_history_count(), 3)
	for index in [2, 1, 0]:
		history().undo()
		check_equal(await state(), states[index], "undo to %d" % index)
	for index in [1, 2, 3]:
		history().redo()
		check_equal(await state(), states[index], "redo to %d" % index)
	await close()


func test_a_press_marks_the_scene_unsaved_and_a_failed_one_does_not():
	await open_new_scene()
	var bars = EditorInterface.get_base_control().find_children("*", "TabBar", true, false)
	var is_marked = func():
		return bars.any(
			func(bar):
				return bar.current_tab >= 0 and bar.get_tab_title(bar.current_tab) == "buttons(*)"
		)
	builder.settings.width = 1
	await press("New seed")
	check_logged("width is 1")
	check_equal([builder.seed, history().get_history_count(), is_marked.call()], [214, 0, false])
	builder.settings.width = 22
	await press("Regenerate")
	await frames(10)
	check(is_marked.call())
	await close()


func test_what_was_painted_is_saved_and_ten_presses_add_nothing():
	await open_new_scene()
	await press("Regenerate")
	var painted = await state()
	var size_after_one = await saved_size()
	for count in 9:
		await press("New seed")
	builder.apply_seed(214)
	# Each node's random id may be a digit or two longer.
	var growth = await saved_size() - size_after_one
	check(growth <= 2 * painted[2].size(), "it grew by %d" % growth)
	EditorInterface.reload_scene_from_path(path)
	await select_builder()
	check_equal(await state(), painted)
	await press("New seed")
	check_equal(
		scene.get_node("TileMapLayer").get_child_count(), builder.dungeon.solid_cells.size()
	)
	history().undo()
	check_equal(await state(), painted)
	await close()


func test_the_buttons_work_after_the_extension_is_reloaded():
	await open_new_scene()
	await press("Regenerate")
	var painted = await state()
	check_equal(GDExtensionManager.reload_extension(ADDON + "dungeon_generator.gdextension"), OK)
	await select_builder()
	builder.settings.width = 12
	await press("New seed")
	var layer = scene.get_node("TileMapLayer")
	check_equal(layer.get_used_cells().size(), 12 * 22 - builder.dungeon.grid.count(0))
	check_equal(scene.get_node("GridMap").get_used_cells().size(), layer.get_used_cells().size())
	check_equal(layer.get_child_count(true), builder.dungeon.solid_cells.size() + 1)
	history().undo()
	check_equal(await state(), painted)
	await close()


func test_configuration_warnings_name_what_is_missing():
	await open_new_scene()
	builder.get_child(0).wall_tile = Vector2i(70, 70)
	builder.get_child(1).grid_map = null
	builder.settings.height = 0
	# The scene dock gathers warnings on a timer.
	for text in ["wall_tile is (70, 70)", "grid_map is not set", "settings.height is 0"]:
		await until(func(): return text in tooltips_in_trees(), text)
	await close()


func tooltips_in_trees():
	var tooltips = ""
	for tree in EditorInterface.get_base_control().find_children("*", "Tree", true, false):
		var item = tree.get_root()
		while item:
			for button in item.get_button_count(0):
				tooltips += item.get_button_tooltip_text(0, button)
			item = item.get_next_in_tree()
	return tooltips


func test_reading_a_pattern_from_a_scene_can_be_undone():
	var layer = tile_painter().layer
	for index in 9:
		layer.set_cell(Vector2i(index % 3, floori(index / 3.0)), 0, Vector2i.ZERO)
	add(Marker2D.new(), {name = "Door", position = Vector2(24, 8)}, layer).owner = layer
	var template = with(DungeonRoomTemplate.new(), {scene = PackedScene.new(), pattern = "old"})
	template.scene.pack(layer)
	EditorInterface.edit_resource(template)
	await frames(5)
	await press("Read pattern from scene")
	check_equal(template.pattern, "#+#\n#.#\n###")
	history(template).undo()
	check_equal(template.pattern, "old")
	EditorInterface.inspect_object(null)
