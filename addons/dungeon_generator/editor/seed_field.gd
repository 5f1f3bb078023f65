@tool
extends LineEdit
## A seed as text. The editor's number fields hold floats, which would round a long one.

signal value_changed(value: int)

var value: int:
	set(new_value):
		var has_changed: bool = new_value != value
		value = new_value
		text = str(value)
		if has_changed:
			value_changed.emit(value)


func _init(first_value: int = 0) -> void:
	value = first_value
	select_all_on_focus = true
	tooltip_text = "A whole number, or any text to make one from."
	text_submitted.connect(_commit.unbind(1))
	focus_exited.connect(_commit)


func _commit() -> void:
	value = value if text.strip_edges().is_empty() else DungeonGenerator.seed_from_text(text)
