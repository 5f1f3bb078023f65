@tool
extends "../sample_case.gd"
## The sample painter in the editor: undo, its report, and Make a sample.

const SCRATCH = "res://tests/editor/scratch/"
const LEVEL = SCRATCH + "sampled.tscn"
const MADE = SCRATCH + "made.tscn"

var scene
var painter


func _open(samples):
	var source = with(Node2D.new(), {name = "Level"})
	var target = add(Node2D.new(), {name = "Target"}, source)
	var builder = add(DungeonBuilder.new(), {name = "Builder"}, source)
	sample_painter(samples, {name = "Painter", target = target}, builder)
	add(DungeonSpawner.new(), {boss_scene = starter("boss")}, builder)
	DirAccess.make_dir_recursive_absolute(SCRATCH)
	ResourceSaver.save(scene_of(source), LEVEL)
	EditorInterface.open_scene_from_path(LEVEL)
	await frames(5)
	scene = EditorInterface.get_edited_scene_root()
	painter = scene.get_node("Builder/Painter")


func _close():
	EditorInterface.close_scene()
	await frames(5)
	DirAccess.remove_absolute(LEVEL)


func _history():
	var manager = EditorInterface.get_editor_undo_redo()
	return manager.get_history_undo_redo(manager.get_object_history_id(scene))


func _state():
	var children = scene.get_node("Target").get_children()
	var owned = children.map(func(child): return [child.name, child.owner == scene])
	return [owned, picture_on(scene.get_node("Target"))]


func _report():
	EditorInterface.edit_node(painter)
	for frame in 600:
		await frames(1)
		var report = EditorInterface.get_inspector().find_child("DungeonSampleReport", true, false)
		if report and _text_of(report):
			return report
	return null


func _text_of(report):
	var labels = report.find_children("*", "Label", true, false)
	return " ".join(labels.map(func(label): return label.text))


func test_undo_takes_back_the_tiles_and_the_layers_that_were_made():
	await _open([load(STARTER_SAMPLE)])
	var states = [_state()]
	for level_seed in [1, 2]:
		check(scene.get_node("Builder").apply_seed(level_seed))
		states.append(_state())
	check_equal(
		states[1][0], [[&"Floor", true], [&"Walls", true], [&"Lips", true], [&"Boss1", true]]
	)
	check(states[1] != states[2])
	for index in [1, 0]:
		_history().undo()
		check(_state() == states[index], "undo to %d" % index)
	for index in [1, 2]:
		_history().redo()
		check(_state() == states[index], "redo to %d" % index)
	check_equal(scene.get_node("Builder").get_hand_work(), PackedStringArray())
	scene.get_node("Target/Floor").erase_cell(scene.get_node("Builder").dungeon.boss_cell)
	check("were edited" in scene.get_node("Builder").get_hand_work()[0])
	_history().undo()
	_history().undo()
	check(scene.get_node("Builder").apply_seed(1) and _state()[1] == states[1][1])
	await _close()


func test_the_report_pictures_floors_conflicts_and_missing_shapes():
	await _open([])
	var report = await _report()
	check("samples is empty" in _text_of(report))
	var picture = picture_of(tall_style, room_floor())
	picture.Walls[Vector2i(-1, 6)] = picture.Walls[Vector2i(16, 6)]
	painter.samples = [sample_of(picture)]
	await frames(3)
	check("3 by 4 cells" in _text_of(report), _text_of(report))
	var shelf = func(shelf_name): return report.find_child(shelf_name, true, false).get_children()
	check("from its collision" in shelf.call("Floors")[0].tooltip_text)
	check("(-1, 6) on Walls" in shelf.call("Conflicts")[0].tooltip_text)
	check(shelf.call("Missing").any(func(shape): return shape.rows[1] == ".#."))
	painter.samples = [load(STARTER_SAMPLE)]
	await frames(3)
	check("No shape" in _text_of(report) and "two ways" not in _text_of(report), _text_of(report))
	await _close()


func test_make_a_sample_saves_adds_and_opens_it_and_an_edit_of_it_is_painted():
	await _open([load(STARTER_SAMPLE)])
	var button = (await _report()).get_child(0)
	button.call("_pressed")
	var dialog = button.get_child(0)
	dialog.hide()
	dialog.file_selected.emit(MADE)
	await frames(10)
	var made = EditorInterface.get_edited_scene_root()
	check_equal([made.scene_file_path, painter.samples.back().resource_path], [MADE, MADE])
	painter.samples = [painter.samples.back()]
	var dungeon = generate(DungeonSettings.new())
	check(painter.paint(dungeon) and picture_on(painter.target).has("Lips"))
	made.get_node("Lips").name = "Overhang"
	EditorInterface.save_scene_as(MADE, false)
	EditorInterface.close_scene()
	await frames(5)
	check(painter.paint(dungeon))
	check_equal(picture_on(painter.target).keys(), ["Floor", "Walls", "Overhang"])
	await _close()
	DirAccess.remove_absolute(MADE)
