@tool
extends RefCounted
## Makes stock controls in the editor's theme and scale. Each is added to the given parent.

const SeedField: GDScript = preload("seed_field.gd")


static func scaled(width: float, height: float) -> Vector2:
	return Vector2(width, height) * EditorInterface.get_editor_scale()


static func color(color_name: StringName) -> Color:
	return EditorInterface.get_editor_theme().get_color(color_name, &"Editor")


static func icon(icon_name: StringName) -> Texture2D:
	return EditorInterface.get_editor_theme().get_icon(icon_name, &"EditorIcons")


static func tint(control: Control, color_name: StringName) -> void:
	control.add_theme_color_override(&"font_color", color(color_name))


static func add_label(parent: Control, text: String = "") -> Label:
	var label: Label = Label.new()
	label.text = text
	parent.add_child(label)
	return label


## A label that takes the room it is given, and so never moves its neighbours.
static func add_line(parent: Control) -> Label:
	var label: Label = add_label(parent)
	label.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	label.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	label.mouse_filter = Control.MOUSE_FILTER_PASS
	return label


## A label that covers a picture, for the error that takes the picture's place.
static func add_error(picture: Control) -> Label:
	var label: Label = add_line(picture)
	label.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	label.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	label.vertical_alignment = VERTICAL_ALIGNMENT_CENTER
	label.clip_text = true
	label.set_anchors_preset(Control.PRESET_FULL_RECT)
	tint(label, &"error_color")
	return label


static func add_button(parent: Control, text: String, tooltip: String, action: Callable) -> Button:
	var button: Button = Button.new()
	button.text = text
	button.tooltip_text = tooltip
	button.pressed.connect(action)
	parent.add_child(button)
	return button


static func add_number(
	parent: Control, title: String, min_value: int, max_value: int, value: int
) -> SpinBox:
	var row: HBoxContainer = HBoxContainer.new()
	parent.add_child(row)
	add_label(row, title)
	var number: SpinBox = SpinBox.new()
	number.name = title.to_pascal_case()
	number.min_value = min_value
	number.max_value = max_value
	number.value = value
	number.select_all_on_focus = true
	row.add_child(number)
	return number


static func add_seed(parent: Control, title: String, value: int) -> SeedField:
	add_label(parent, title)
	var field: SeedField = SeedField.new(value)
	field.name = title.to_pascal_case()
	_fit_seed(value, field)
	field.value_changed.connect(_fit_seed.bind(field))
	parent.add_child(field)
	return field


## A seed that is cut off would read as another.
static func _fit_seed(value: int, field: SeedField) -> void:
	field.custom_minimum_size = scaled(maxi(100, 10 * str(value).length() + 16), 0)
