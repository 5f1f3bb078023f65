@tool
extends EditorProperty
## The inspector's field for a builder's seed.

const SeedField: GDScript = preload("seed_field.gd")
## A longer seed gets a line of its own. Cut off beside its label, it would read as another seed.
const MAX_DIGITS_BESIDE_LABEL: int = 10

var _field: SeedField = SeedField.new()


func _init() -> void:
	add_child(_field)
	add_focusable(_field)
	_field.value_changed.connect(_on_value_changed)


func _update_property() -> void:
	_field.value = get_edited_object().get(get_edited_property())
	set_bottom_editor(_field if _field.text.length() > MAX_DIGITS_BESIDE_LABEL else null)
	update_minimum_size()
	queue_sort()


func _set_read_only(is_read_only: bool) -> void:
	_field.editable = not is_read_only


func _on_value_changed(value: int) -> void:
	if value != get_edited_object().get(get_edited_property()):
		emit_changed(get_edited_property(), value)
