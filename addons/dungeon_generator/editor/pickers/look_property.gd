@tool
extends EditorProperty
## The inspector's row for a painter's tile, terrain or item, or its rows for each feature.

const Look: GDScript = preload("look.gd")
const NamePicker: GDScript = preload("name_picker.gd")
const TilePicker: GDScript = preload("tile_picker.gd")
const Widgets: GDScript = preload("../widgets.gd")
const TABLES: Array[String] = ["feature_tiles", "feature_terrains", "feature_items"]

var _pickers: Dictionary[StringName, Control] = {}
var _rows: GridContainer
var _new_id: LineEdit


## Without a TileSet or a MeshLibrary there is nothing to pick from, so numbers stay.
static func suits(object: Object, property: String) -> bool:
	var is_look: bool = (
		property in TABLES
		or property.get_slice("_", property.count("_")) in ["tile", "terrain", "item"]
	)
	if object is DungeonTilePainter:
		return is_look and object.layer != null and object.layer.tile_set != null
	if object is DungeonGridMapPainter:
		return is_look and object.grid_map != null and object.grid_map.mesh_library != null
	return false


func _ready() -> void:
	# A look also depends on other properties, such as the source and the terrain set.
	var history: EditorUndoRedoManager = EditorInterface.get_editor_undo_redo()
	history.history_changed.connect(_update_property, CONNECT_DEFERRED)
	history.version_changed.connect(_update_property, CONNECT_DEFERRED)


func _update_property() -> void:
	if not is_instance_valid(get_edited_object()):
		return
	if get_edited_property() in TABLES:
		for id: StringName in _feature_ids():
			_add_row(id)
		if _rows == null:
			_add_table()
	elif _pickers.is_empty():
		_add_picker(self, &"")
	for picker: Control in _pickers.values():
		picker.refresh()


## Those of the builder's settings, and those that have an entry.
func _feature_ids() -> Array:
	var ids: Array = []
	var builder: DungeonBuilder = get_edited_object().get_parent() as DungeonBuilder
	if builder and builder.settings:
		for rule: DungeonFeatureRule in builder.settings.features:
			if rule and rule.form == DungeonFeatureRule.FORM_PATCH:
				ids.append(rule.id)
			elif rule:
				ids.append_array([rule.id, rule.rim_id, rule.bridge_id if rule.blocks else &""])
	return ids + get_edited_object().get(get_edited_property()).keys()


func _add_table() -> void:
	_new_id = LineEdit.new()
	_new_id.placeholder_text = "Add an id"
	_new_id.text_submitted.connect(_on_id_submitted)
	add_child(_new_id)
	_rows = GridContainer.new()
	_rows.columns = 2
	add_child(_rows)
	set_bottom_editor(_rows)


func _add_row(id: StringName) -> void:
	if _rows == null:
		_add_table()
	if id and id not in _pickers:
		Widgets.add_label(_rows, id).auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
		_add_picker(_rows, id)


func _add_picker(parent: Control, id: StringName) -> void:
	var look: Look = Look.new(get_edited_object(), get_edited_property(), id)
	_pickers[id] = TilePicker.new(look) if "_tile" in look.property else NamePicker.new(look)
	parent.add_child(_pickers[id])
	add_focusable(_pickers[id])


func _on_id_submitted(id: String) -> void:
	_add_row(id.strip_edges())
	_new_id.clear()
	_update_property()
