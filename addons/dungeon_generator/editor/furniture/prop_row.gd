@tool
extends HBoxContainer
## One id of a spawner's props. Art that is picked or dropped anywhere on it becomes that id's.

const PropArt: GDScript = preload("prop_art.gd")
const Widgets: GDScript = preload("../widgets.gd")

var id: StringName

var _spawner: DungeonSpawner
var _mark: TextureRect = TextureRect.new()
var _picker: ArtPicker = ArtPicker.new()


## Its menu loads files, and leaves out the dozens of textures and meshes that could be made anew.
class ArtPicker:
	extends EditorResourcePicker

	func _set_create_options(_menu: Object) -> void:
		pass


func _init(spawner: DungeonSpawner = null, prop_id: StringName = &"") -> void:
	_spawner = spawner
	id = prop_id
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	_mark.stretch_mode = TextureRect.STRETCH_KEEP_CENTERED
	_mark.custom_minimum_size = Widgets.scaled(16, 0)
	add_child(_mark)
	var label: Label = Widgets.add_line(self)
	label.text = id
	label.size_flags_stretch_ratio = 0.7
	_picker.base_type = ",".join(PropArt.ART_CLASSES)
	_picker.size_flags_horizontal = SIZE_EXPAND_FILL
	_picker.resource_changed.connect(func(art: Resource) -> void: PropArt.assign(_spawner, id, art))
	_picker.resource_selected.connect(_edit_option.unbind(2))
	add_child(_picker)


func _can_drop_data(_at_position: Vector2, data: Variant) -> bool:
	return _picker.editable and _dropped_art(data) != null


func _drop_data(_at_position: Vector2, data: Variant) -> void:
	PropArt.assign(_spawner, id, _dropped_art(data))


## [param entry] is this id's, from [code]PropArt.ids_of[/code].
func show_entry(entry: Dictionary) -> void:
	var options: Array[DungeonSceneOption] = PropArt.options_of(_spawner, id)
	var art: Resource = PropArt.art_of(options[0]) if options else null
	if _picker.edited_resource != art:
		_picker.edited_resource = art
	# A rule's own scene comes first, so art that is given here would never show.
	_picker.editable = not (entry.has_scene and options.is_empty())
	var state: String = "has a scene. Click it to adjust its turn, offset and scale."
	if not entry.has_scene and entry.solid:
		state = "is solid and has no scene, so it blocks the way unseen."
	elif not entry.has_scene:
		state = "has no scene, so it is left out."
	elif options.is_empty():
		state = "has a scene of its own in the settings. Change it there."
	elif options.size() > 1:
		state = "draws one of %d scenes, of which this is the first." % options.size()
	tooltip_text = "%s %s" % [id, state]
	if entry.has_scene:
		_mark.texture = Widgets.icon(&"StatusSuccess")
	else:
		_mark.texture = Widgets.icon(&"StatusWarning" if entry.solid else &"GuiRadioUnchecked")


func _dropped_art(data: Variant) -> Resource:
	if data is not Dictionary or data.get("type") != "files" or data.files.size() != 1:
		return null
	var type: String = EditorInterface.get_resource_filesystem().get_file_type(data.files[0])
	for art_class: String in PropArt.ART_CLASSES:
		if ClassDB.class_exists(type) and ClassDB.is_parent_class(type, art_class):
			return load(data.files[0])
	return null


func _edit_option() -> void:
	var options: Array[DungeonSceneOption] = PropArt.options_of(_spawner, id)
	if options:
		EditorInterface.edit_resource.call_deferred(options[0])
