@tool
extends "../model_case.gd"
## A kit and its painter in the editor's inspector.

const PATH = "res://tests/editor/scratch/kit.tscn"


func press(text):
	var buttons = EditorInterface.get_inspector().find_children("*", "Button", true, false)
	buttons.filter(func(button): return button.text == text)[0].pressed.emit()
	await frames(3)


func history(object):
	var manager = EditorInterface.get_editor_undo_redo()
	return manager.get_history_undo_redo(manager.get_object_history_id(object))


func test_the_inspector_shows_a_room_and_fitting_can_be_undone():
	var kit = with(starter_kit(), {cell_size = 5.0})
	kit.walls[0].offset = Vector3.ONE
	EditorInterface.edit_resource(kit)
	await frames(5)
	var painters = EditorInterface.get_inspector().find_children(
		"*", "DungeonKitPainter", true, false
	)
	var before = drawing(painters[0].target)
	check(before.size() > 40)
	await press("Fit pieces")
	check_equal([kit.cell_size, kit.wall_height, kit.walls[0].offset], [2.0, 3.0, Vector3.ZERO])
	check(drawing(painters[0].target) != before)
	history(kit).undo()
	await frames(3)
	check_equal([kit.cell_size, kit.walls[0].offset], [5.0, Vector3.ONE])
	check_equal(drawing(painters[0].target), before)
	EditorInterface.inspect_object(null)
	await frames(2)


func test_a_dropped_folder_fills_a_kit_shows_what_is_left_out_and_can_be_undone():
	var models = {wall = [WALL], floor = [FLOOR], barrel = [POST]}
	var drop = {type = "files_and_dirs", files = [save_models("user://dropped", models) + "/"]}
	var kit = DungeonKit.new()
	EditorInterface.edit_resource(kit)
	await frames(5)
	var find = func(type):
		return EditorInterface.get_inspector().find_children("*", type, true, false)
	var preview = find.call("SubViewportContainer")[0].get_parent()
	check(
		preview._can_drop_data(Vector2.ZERO, drop) and not preview._can_drop_data(Vector2.ZERO, 1)
	)
	preview._drop_data(Vector2.ZERO, drop)
	await frames(5)
	var state = func():
		return [names_in(kit.walls + kit.ceilings), kit.wall_height, kit.close_cracks]
	check_equal(state.call(), [["wall", "floor"], 3.0, true])
	check(drawing(find.call("DungeonKitPainter")[0].target).size() > 40)
	check(find.call("TextEdit").any(func(it): return it.visible and "barrel: is not" in it.text))
	history(kit).undo()
	check_equal(state.call(), [[], 4.0, false])
	history(kit).redo()
	check_equal(state.call(), [["wall", "floor"], 3.0, true])
	EditorInterface.inspect_object(null)
	await frames(2)


func open_scene():
	var top = with(Node3D.new(), {name = "Level"})
	var source = add(DungeonBuilder.new(), {name = "Builder"}, top)
	source.owner = top
	var painter = with(DungeonKitPainter.new(), {kit = load(ADDON + "starter/kit.tres")})
	add(painter, {target = top}, source).owner = top
	DirAccess.make_dir_recursive_absolute(PATH.get_base_dir())
	ResourceSaver.save(packed_and_freed(top), PATH)
	EditorInterface.open_scene_from_path(PATH)
	await frames(5)
	return EditorInterface.get_edited_scene_root()


func close_scene():
	EditorInterface.close_scene()
	await frames(5)
	DirAccess.remove_absolute(PATH)


func test_a_level_is_replaced_and_cleared_after_the_extension_is_reloaded():
	var scene = await open_scene()
	scene.get_node("Builder").apply_seed(1)
	var before = drawing(scene)
	check_equal(GDExtensionManager.reload_extension(ADDON + "dungeon_generator.gdextension"), OK)
	await frames(3)
	check(before.size() > 100 and drawing(scene) == before)
	scene.get_node("Builder").apply_seed(2)
	scene.get_node("Builder").apply_seed(1)
	check(drawing(scene) == before)
	scene.get_node("Builder").clear()
	await frames(2)
	check_equal(drawing(scene).size(), 0)
	await close_scene()


func test_painting_is_undone_and_redone():
	var scene = await open_scene()
	var states = [drawing(scene)]
	for level_seed in [1, 2]:
		scene.get_node("Builder").apply_seed(level_seed)
		states.append(drawing(scene))
	check(states[0].is_empty() and states[1].size() > 100 and states[2] != states[1])
	for step in [["undo", 1], ["undo", 0], ["redo", 1], ["redo", 2]]:
		history(scene).call(step[0])
		await frames(2)
		check_equal(drawing(scene), states[step[1]], str(step))
	await close_scene()


func test_a_piece_s_tool_script_is_not_run_again_while_nothing_changes():
	var source = "@tool\nextends Node3D\nfunc _ready() -> void:\n\tget_meta('runs').size.x += 1"
	var script = with(GDScript.new(), {source_code = source})
	script.reload()
	var counter = BoxShape3D.new()
	var post = with(Node3D.new(), {name = "Post"})
	post.set_script(script)
	post.set_meta(&"runs", counter)
	var scene = await open_scene()
	var kit = with(starter_kit(), {posts = [option(packed_and_freed(post))]})
	scene.get_node("Builder").get_child(0).kit = kit
	await until(func(): return counter.size.x > 1, "the script's first run")
	await get_tree().create_timer(1.0).timeout
	var runs = counter.size.x
	await get_tree().create_timer(1.0).timeout
	check_equal(counter.size.x, runs)
	await close_scene()
