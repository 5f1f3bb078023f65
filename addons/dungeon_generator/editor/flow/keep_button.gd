@tool
extends Button
## Replaces a mission layout by a flow with this seed's mission. It is hidden for other layouts.

const Code: GDScript = preload("code.gd")
const Subject: GDScript = preload("../subject.gd")
const ROOM_SETTINGS: Array[StringName] = [
	&"room_min", &"room_max", &"room_shapes", &"max_corridor_length"
]

var _subject: Subject


func _init(subject: Subject = null) -> void:
	name = "KeepAsFlow"
	text = "Keep as flow"
	tooltip_text = (
		"Replaces the mission layout by a flow with this seed's mission, which you can edit.\n"
		+ "Every seed and floor of these settings then has this mission."
	)
	visible = false
	_subject = subject
	pressed.connect(_keep)


func _ready() -> void:
	if _subject:
		_subject.recipe_changed.connect(_offer)
		_offer()


func _offer() -> void:
	var settings: DungeonSettings = _subject.get_floor_settings()
	visible = settings != null and settings.layout is DungeonMissionLayout


func _keep() -> void:
	# The level on show may be that of an earlier seed, so it is made again.
	var generator: DungeonGenerator = DungeonGenerator.new()
	generator.log_errors = false
	generator.settings = _subject.settings
	if generator.generate(_subject.level_seed, _subject.floor_index).is_empty():
		_warn("There is no mission to keep: " + generator.error)
		return
	var settings: DungeonSettings = _subject.get_floor_settings()
	var builder: DungeonBuilder = _subject.get_builder()
	if builder and (_is_not_the_users(_subject.settings) or _is_not_the_users(settings)):
		var copy: DungeonSettings = _subject.settings.copy()
		var first: Variant = _subject.settings.floor_overrides.find_key(settings)
		settings = copy if first == null else copy.floor_overrides[first]
		settings.layout = _flow_layout(settings.layout, generator.dungeon.flow)
		_commit(builder, &"settings", copy)
	else:
		_commit(settings, &"layout", _flow_layout(settings.layout, generator.dungeon.flow))
	if generator.settings.floor_count > 1:
		_warn("The mission is kept, but with several floors its stairs and rooms may have moved.")


func _warn(message: String) -> void:
	EditorInterface.get_editor_toaster().push_toast(message, EditorToaster.SEVERITY_WARNING)


## An edit would change one of the addon's presets for all scenes, or would not be saved.
func _is_not_the_users(settings: DungeonSettings) -> bool:
	var addon: String = get_script().resource_path.get_base_dir().get_base_dir().get_base_dir()
	return settings.resource_path.begins_with(addon + "/") or Code.is_in_another_scene(settings)


func _flow_layout(mission: DungeonMissionLayout, flow: String) -> DungeonFlowLayout:
	var layout: DungeonFlowLayout = DungeonFlowLayout.new()
	layout.flow = flow
	layout.templates = mission.templates.duplicate()
	for property: StringName in ROOM_SETTINGS:
		layout.set(property, mission.get(property))
	return layout


func _commit(object: Object, property: StringName, value: Resource) -> void:
	var history: EditorUndoRedoManager = EditorInterface.get_editor_undo_redo()
	history.create_action("Keep as Flow", UndoRedo.MERGE_DISABLE, object)
	history.add_do_property(object, property, value)
	history.add_undo_property(object, property, object.get(property))
	history.commit_action()
