@tool
extends Button
## Saves a new sample for the builder's settings, adds it to the painter's, and opens it.

const WALL_HEIGHT: String = "Wall height"
const HEIGHTS: PackedStringArray = ["As in the samples", "1 cell", "2 cells", "3 cells", "4 cells"]

var _painter: DungeonSamplePainter
var _dialog: EditorFileDialog


func _init(painter: DungeonSamplePainter = null) -> void:
	_painter = painter
	text = "Make a sample"
	tooltip_text = "Creates a scene whose guide holds every shape that the builder's levels have."
	theme_type_variation = &"InspectorActionButton"


func _pressed() -> void:
	if _dialog == null:
		_dialog = EditorFileDialog.new()
		_dialog.file_mode = EditorFileDialog.FILE_MODE_SAVE_FILE
		_dialog.add_filter("*.tscn", "Scene")
		_dialog.add_option(WALL_HEIGHT, HEIGHTS, 0)
		_dialog.file_selected.connect(_save)
		add_child(_dialog)
	_dialog.title = text
	_dialog.current_file = "sample.tscn"
	_dialog.popup_file_dialog()


func _save(path: String) -> void:
	var builder: DungeonBuilder = _painter.get_parent() as DungeonBuilder
	var settings: DungeonSettings = builder.settings if builder else null
	var wall_height: int = _dialog.get_selected_options().get(WALL_HEIGHT, 0)
	var made: PackedScene = _painter.make_sample(
		settings if settings else DungeonSettings.new(), wall_height
	)
	if made == null:
		_complain("No sample was made; the Output panel says why.")
		return
	var error: Error = ResourceSaver.save(made, path)
	if error != OK:
		_complain("%s could not be saved: %s." % [path, error_string(error)])
		return
	_add_to_painter(ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_REPLACE))
	# Deferred, since another scene's inspector frees this button.
	if path in EditorInterface.get_open_scenes():
		EditorInterface.reload_scene_from_path.call_deferred(path)
	EditorInterface.open_scene_from_path.call_deferred(path)


func _add_to_painter(sample: PackedScene) -> void:
	var samples: Array[PackedScene] = []
	for other: PackedScene in _painter.samples:
		if other and other.resource_path != sample.resource_path:
			samples.append(other)
	samples.append(sample)
	var history: EditorUndoRedoManager = EditorInterface.get_editor_undo_redo()
	history.create_action("Add Sample", UndoRedo.MERGE_DISABLE, _painter)
	history.add_do_property(_painter, &"samples", samples)
	history.add_undo_property(_painter, &"samples", _painter.samples)
	history.commit_action()


func _complain(message: String) -> void:
	EditorInterface.get_editor_toaster().push_toast(message, EditorToaster.SEVERITY_ERROR)
