@tool
extends VBoxContainer
## Shows under a mission's patterns what is wrong with them. A click leads to the faulty line.

const Verdict: GDScript = preload("verdict.gd")
const Widgets: GDScript = preload("../widgets.gd")

var _layout: DungeonMissionLayout
var _verdict: Verdict = Verdict.new("patterns")
var _quote: Label
## The index of the line with the error, or -1.
var _faulty: int = -1


func _init(layout: DungeonMissionLayout = null) -> void:
	name = "DungeonPatternCheck"
	_layout = layout
	_verdict.fit_content = true
	_verdict.custom_minimum_size = Vector2.ZERO
	_verdict.place_clicked.connect(_go_to)
	add_child(_verdict)
	_quote = Widgets.add_line(self)
	_quote.name = "Quote"
	_quote.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED


func _ready() -> void:
	_layout.changed.connect(_refresh, CONNECT_DEFERRED)
	_start.call_deferred()


# Only now is the field there. It loses its tint whenever the inspector gives it the text again.
func _start() -> void:
	if _text_field():
		_text_field().text_set.connect(_tint_line)
	_refresh()


func _refresh() -> void:
	var error: String = _layout.validate()
	if error:
		_verdict.show_messages(error.split("\n"), &"error_color")
	else:
		_verdict.show_messages(["The patterns are valid."], &"success_color")
	_faulty = _verdict.marks.keys()[0].x - 1 if _verdict.marks else -1
	_quote.visible = _faulty >= 0
	_quote.text = _layout.patterns.get_slice("\n", _faulty).strip_edges() if _faulty >= 0 else ""
	_tint_line()


func _tint_line() -> void:
	var field: TextEdit = _text_field()
	for line: int in field.get_line_count() if field else 0:
		var tint: Color = Color(Widgets.color(&"error_color"), 0.22 if line == _faulty else 0.0)
		field.set_line_background_color(line, tint)


func _go_to(place: Vector2i) -> void:
	var field: TextEdit = _text_field()
	if field:
		field.deselect()
		field.set_caret_line(place.x - 1)
		field.set_caret_column(maxi(place.y - 1, 0))
		field.grab_focus()


## The inspector's own editor of the patterns, which stands beside this control.
func _text_field() -> TextEdit:
	for sibling: Node in get_parent().get_children() if is_inside_tree() else []:
		if sibling is EditorProperty and sibling.get_edited_property() == &"patterns":
			return sibling.find_children("*", "TextEdit", true, false).pop_front()
	return null
