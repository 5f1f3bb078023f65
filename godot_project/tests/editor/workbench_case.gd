@tool
extends "../case.gd"
## The base of tests that work the inspector and the bottom panel of an open scene.

const SCRATCH = "res://tests/editor/scratch/"

# The headless editor keeps a closed scene's resources, so each test has a path of its own.
var path = SCRATCH + "workbench_%d.tscn" % Time.get_ticks_msec()
var scene
var builder
var panel


func _open_scene(settings):
	var source = with(Node2D.new(), {name = "Level"})
	var new_builder = add(DungeonBuilder.new(), {name = "Builder", settings = settings}, source)
	tile_painter({}, new_builder).layer.reparent(source)
	for node in source.find_children("*", "", true, false):
		node.owner = source
	var packed = PackedScene.new()
	packed.pack(source)
	source.free()
	DirAccess.make_dir_recursive_absolute(SCRATCH)
	ResourceSaver.save(packed, path)
	EditorInterface.open_scene_from_path(path)
	await frames(5)
	scene = EditorInterface.get_edited_scene_root()
	builder = scene.get_node("Builder")
	await _select(builder)
	panel = _find_panel()
	_set_fields({Count = 500})


func _close():
	EditorInterface.close_scene()
	await frames(5)
	DirAccess.remove_absolute(path)


func _select(node):
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(node)
	await frames(5)


func _until_text(control, text):
	await until(func(): return text in _texts(control), text)


func _texts(control):
	var labels = control.find_children("*", "Label", true, false)
	return "\n".join(labels.map(func(label): return label.text))


func _find_panel():
	return EditorInterface.get_base_control().find_child("DungeonPanel", true, false)


func _previews():
	return EditorInterface.get_inspector().find_children("DungeonPreview*", "", true, false)


func _until_previewed(settings, level_seed = 214, floor_index = 0):
	var wanted = generate(settings, level_seed, floor_index).fingerprint
	var preview = _previews()[0]
	await until(func(): return preview.fingerprint == wanted, "a level")


func _button(control, text):
	for found in control.find_children("*", "Button", true, false):
		if text in [found.text, found.tooltip_text]:
			return found
	return null


func _press(control, text):
	_button(control, text).pressed.emit()


func _set_fields(values):
	for field in values:
		panel.find_child(field, true, false).value = values[field]


func _gallery():
	return panel.find_children("*", "ItemList", true, false)[0]


func _shown_seeds():
	return range(_gallery().item_count).map(func(item): return int(_gallery().get_item_text(item)))


func _history():
	var manager = EditorInterface.get_editor_undo_redo()
	return manager.get_history_undo_redo(manager.get_object_history_id(scene))
