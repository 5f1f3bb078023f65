@tool
extends "../random_edits.gd"
## Hand work, long seeds and inherited scenes, in the editor itself.

const SCRATCH = "res://tests/editor/scratch/"
const ACTIONS = [
	"paint", "paint", "clear", "move", "keep", "undo", "undo", "redo", "reopen", "inherit"
]

var files = []


func edit(scene_path):
	path = scene_path
	files.append(path)
	EditorInterface.open_scene_from_path(path)
	await select_builder()


func edit_new(scene, file):
	DirAccess.make_dir_recursive_absolute(SCRATCH)
	await edit(save(scene, SCRATCH + file))


func select_builder():
	await frames(5)
	top = EditorInterface.get_edited_scene_root()
	EditorInterface.edit_node(top.get_node("Builder"))
	await frames(5)


func close():
	EditorInterface.close_scene()
	await frames(5)


func remove_files():
	await close()
	for file in files:
		DirAccess.remove_absolute(file)


func press(text):
	var buttons = EditorInterface.get_inspector().find_children("*", "Button", true, false)
	for dialog in dialogs():
		buttons = dialog.get_ok_button().get_parent().get_children(true)
	buttons.filter(func(button): return button.get("text") == text)[0].pressed.emit()
	await frames(3)


func dialogs():
	return EditorInterface.get_inspector().find_children("DungeonHandWork", "", true, false)


func history():
	var manager = EditorInterface.get_editor_undo_redo()
	return manager.get_history_undo_redo(manager.get_object_history_id(top))


func _undo(_builder, _slot):
	history().undo()


func _redo(_builder, _slot):
	history().redo()


## As the editor does it: an edit that is not in the history would outlast its undoing.
func _keep(builder, _slot):
	var nodes = builder.get_node("Spawner").get_spawned()
	var node = nodes[rng.randi() % nodes.size()] if nodes else null
	if node and not node.has_meta("dungeon_keep"):
		var manager = EditorInterface.get_editor_undo_redo()
		manager.create_action("Keep")
		manager.add_do_method(node, "set_meta", "dungeon_keep", true)
		manager.add_undo_method(node, "remove_meta", "dungeon_keep")
		manager.commit_action()


func _reopen(_builder, _slot):
	EditorInterface.save_scene_as(path, false)
	await close()
	await edit(path)


func _inherit(_builder, _slot):
	EditorInterface.save_scene_as(path, false)
	await close()
	generation += 1
	await edit(heir_of(path, SCRATCH + "heir_%d.tscn" % generation))


func test_tiles_nodes_and_dungeon_always_agree_with_undo():
	for level_seed in 2:
		await edit_new(new_scene(level_seed == 1), "random_%d.tscn" % level_seed)
		await play(level_seed, 45, ACTIONS)
		await remove_files()


func test_the_editor_asks_before_it_replaces_hand_work():
	await edit_new(level_scene(), "hand_work.tscn")
	await press("Regenerate")
	var crate = top.get_node("Target/Crate1")
	crate.position.x += 4
	top.get_node("Target").set_cell(Vector2i(5, 10), 0, Vector2i(3, 0))
	await press("New seed")
	check_equal(top.get_node("Builder").seed, 214)
	var lines = Array(dialogs()[0].dialog_text.split("\n"))
	check_equal(
		lines.slice(0, 2), ["The level's cells on Target were edited.", "Crate1 was moved."]
	)
	await press("Cancel")
	await press("Regenerate")
	await press("Keep the nodes")
	check(crate.is_inside_tree() and dialogs().is_empty())
	check_agreement(top)
	top.get_node("Target/Boss1").position.x += 4
	await press("Clear")
	await press("Discard")
	check_equal(top.get_node("Target").get_children(), [crate])
	history().undo()
	check_equal(Array(top.get_node("Builder").get_hand_work()), ["Boss1 was moved."])
	await remove_files()


func test_a_node_with_another_parent_stays_and_gets_no_twin():
	await edit_new(level_scene(), "reparented.tscn")
	await press("Regenerate")
	check_equal(top.get_node("Builder").get_hand_work(), PackedStringArray())
	top.get_node("Target/Key1").reparent(top)
	await press("Regenerate")
	await _reopen(null, 0)
	await press("Regenerate")
	var keys = top.get_node("Builder/Spawner").get_spawned("key")
	check_equal(keys.map(top.get_path_to), [^"Key1", ^"Target/Key2"])
	var game = open(path, PackedScene.GEN_EDIT_STATE_DISABLED)
	check_equal(game.get_node("Builder/Spawner").get_spawned("key").size(), 2)
	game.free()
	await remove_files()


func test_the_editor_asks_before_it_paints_over_drawn_tiles():
	var scene = level_scene()
	scene.get_node("Target").set_cell(Vector2i(3, 0), 0, Vector2i.ZERO)
	await edit_new(scene, "drawn.tscn")
	await press("Clear")
	check(dialogs().is_empty(), "clearing erases no drawn cell, so it asks nothing")
	check_equal(top.get_node("Target").get_used_cells(), [Vector2i(3, 0)])
	await press("Regenerate")
	check(dialogs()[0].dialog_text.begins_with("Target has cells that were drawn by hand"))
	await press("Discard")
	check_equal(top.get_node("Builder").get_hand_work(), PackedStringArray())
	history().undo()
	check_equal(top.get_node("Target").get_used_cells(), [Vector2i(3, 0)])
	await remove_files()


func test_the_inspector_keeps_every_digit_of_a_seed():
	await edit_new(level_scene(), "seed.tscn")
	var properties = EditorInterface.get_inspector().find_children(
		"*", "EditorProperty", true, false
	)
	var property = properties.filter(func(it): return it.get_edited_property() == "seed")[0]
	var field = property.find_children("*", "LineEdit", true, false)[0]
	var seeds = {
		"9007199254740993": 9007199254740993, "tower": DungeonGenerator.seed_from_text("tower")
	}
	for typed in seeds:
		field.text = typed
		field.text_submitted.emit(typed)
		await frames(3)
		check_equal([top.get_node("Builder").seed, field.text], [seeds[typed], str(seeds[typed])])
		check(field.size.x > property.size.x * 0.9, "a long seed has a line of its own")
	await remove_files()
