@tool
extends RefCounted
## One look of a painter, which a picker reads and sets: a property, or an entry of a dictionary.

var painter: Node
var property: StringName
## The feature's id, if the property is a dictionary.
var key: StringName


func _init(of: Node = null, named: StringName = &"", entry: StringName = &"") -> void:
	painter = of
	property = named
	key = entry


## Null for an entry that is not there.
func read() -> Variant:
	return painter.get(property).get(key) if key else painter.get(property)


## One undoable action, with any [param others] by property. Null removes an entry.
func write(value: Variant, others: Dictionary = {}) -> void:
	var changes: Dictionary = {property: with_entry(property, key, value) if key else value}
	var history: EditorUndoRedoManager = EditorInterface.get_editor_undo_redo()
	history.create_action("Set %s" % property, UndoRedo.MERGE_DISABLE, painter)
	for changed: StringName in changes.merged(others):
		history.add_do_property(painter, changed, changes.get(changed, others.get(changed)))
		history.add_undo_property(painter, changed, painter.get(changed))
	history.commit_action()


## A copy of one of the painter's dictionaries, with an entry set or removed.
func with_entry(table: StringName, entry: StringName, value: Variant) -> Dictionary:
	var copy: Dictionary = painter.get(table).duplicate()
	copy.erase(entry)
	if value != null:
		copy[entry] = value
	return copy


## Of the layer that gets this look, or null.
func tile_set() -> TileSet:
	var layer: TileMapLayer = painter.layer
	if key and painter.feature_layer:
		layer = painter.feature_layer
	elif property.get_slice("_", 0) in ["wall", "rock"] and painter.wall_layer:
		layer = painter.wall_layer
	return layer.tile_set if layer else null
