@tool
extends RichTextLabel
## A flow's error or warnings, under its text. A click on one leads to its place.

signal place_clicked(place: Vector2i)

const Widgets: GDScript = preload("../widgets.gd")
const MAX_TOOLTIP_MESSAGES: int = 12

## The name of an editor colour, by the line and column of each message; 0 for no column.
var marks: Dictionary[Vector2i, StringName]

var _place_pattern: RegEx


## Only a message about a line of this property has a place.
func _init(property: String = "flow") -> void:
	name = "Verdict"
	_place_pattern = RegEx.create_from_string(
		r"^(?:(?:floor_overrides\[\d+\]\.)?layout\.)?%s, line (\d+)(, column (\d+))?: " % property
	)
	selection_enabled = true
	context_menu_enabled = true
	focus_mode = FOCUS_CLICK
	meta_underlined = false
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	# It never grows, or the text above it would jump with each half-typed line.
	custom_minimum_size = Widgets.scaled(0, 60)
	add_theme_stylebox_override(&"normal", StyleBoxEmpty.new())
	meta_clicked.connect(place_clicked.emit)


## Messages quote the user's text, so they are added as text and never parsed.
func show_messages(messages: PackedStringArray, color_name: StringName) -> void:
	clear()
	marks = {}
	# The story of a softlock can be longer than the space here.
	tooltip_text = _wrapped(messages)
	push_color(Widgets.color(color_name))
	for index: int in messages.size():
		if index > 0:
			newline()
		var found: RegExMatch = _place_pattern.search(messages[index])
		if found == null:
			add_text(messages[index])
			continue
		var place: Vector2i = Vector2i(int(found.get_string(1)), int(found.get_string(3)))
		marks[place] = color_name
		push_meta(place, META_UNDERLINE_ON_HOVER)
		add_text("Line %d%s: " % [place.x, found.get_string(2)])
		add_text(messages[index].substr(found.get_end()))
		pop()
	pop()


## A tooltip breaks no line by itself.
func _wrapped(messages: PackedStringArray) -> String:
	var text: String = "\n".join(messages.slice(0, MAX_TOOLTIP_MESSAGES))
	return RegEx.create_from_string(r"(.{80,}?) ").sub(text, "$1\n", true)
