@tool
extends "../case.gd"
## Opens a scene with a flow, and finds the controls of its Flow tab.

const SCRATCH = "res://tests/editor/scratch/"
const SOUND = "The flow can always be finished."
const FLOW = """entrance --- hall[fight, x3] --- hub
hub --- armoury[key gold]
hub ---|gold| boss
hub -.- vault"""

# The headless editor keeps a closed scene's resources, so each test has a path of its own.
var path = SCRATCH + "flow_%d" % Time.get_ticks_msec()
var builder
var tab
var code
var chart
var level
var verdict


func _settings(flow):
	var layout = with(DungeonFlowLayout.new(), {flow = flow})
	return with(DungeonSettings.new(), {edition = 2, width = 70, height = 70, layout = layout})


func _open_scene(flow = FLOW):
	var source = with(Node2D.new(), {name = "Level"})
	add(DungeonBuilder.new(), {name = "Builder", settings = _settings(flow)}, source).owner = source
	var packed = PackedScene.new()
	packed.pack(source)
	source.free()
	DirAccess.make_dir_recursive_absolute(SCRATCH)
	ResourceSaver.save(packed, path + ".tscn")
	EditorInterface.open_scene_from_path(path + ".tscn")
	await frames(5)
	builder = EditorInterface.get_edited_scene_root().get_node("Builder")
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(builder)
	await _find_tab("DungeonPanel")


func _close():
	EditorInterface.close_scene()
	await frames(5)
	DirAccess.remove_absolute(path + ".tscn")


func _panel(panel_name):
	return EditorInterface.get_base_control().find_child(panel_name, true, false)


func _find_tab(panel_name):
	await frames(5)
	tab = _panel(panel_name).get_node("Flow")
	code = tab.find_child("Code", true, false)
	chart = tab.find_child("Chart", true, false)
	level = tab.find_child("Level", true, false)
	verdict = tab.find_child("Verdict", true, false)
	await until(func(): return level.level != null, "a level")


func _until_said(text):
	await until(func(): return text in verdict.get_parsed_text(), text)


func _type(text):
	code.set_caret_line(code.get_line_count() - 1)
	code.set_caret_column(code.text.length())
	code.insert_text_at_caret(text)
	await frames(3)


func _drawn_rooms():
	return chart.picture.chart.rooms.map(func(room): return room.name)


func _marked_lines():
	var lines = range(1, code.get_line_count() + 1)
	return lines.filter(func(line): return code.get_line_background_color(line - 1).a > 0.0)


func _point(control, area):
	control._gui_input(with(InputEventMouseMotion.new(), {position = area.get_center()}))


func _history_of(object):
	var manager = EditorInterface.get_editor_undo_redo()
	return manager.get_history_undo_redo(manager.get_object_history_id(object))
