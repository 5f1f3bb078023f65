@tool
extends Label
## Says whether a builder has painted the level that its seed and settings give.

const Subject: GDScript = preload("subject.gd")
const Widgets: GDScript = preload("widgets.gd")

var _subject: Subject
var _is_outdated: bool = true
var _painted_hash: int


func _init(subject: Subject = null) -> void:
	_subject = subject
	horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	if subject:
		subject.recipe_changed.connect(_outdate)
		subject.seed_changed.connect(_outdate)


# Undo sets the builder's record of what it painted, and emits nothing.
func _process(_delta: float) -> void:
	var builder: DungeonBuilder = _subject.get_builder()
	if builder == null:
		return
	var painted: Array = builder.get(&"_painted")
	if not _is_outdated and painted.hash() == _painted_hash:
		return
	_is_outdated = false
	_painted_hash = painted.hash()
	if painted.is_empty():
		_say("Not painted yet. Regenerate paints it.", &"font_readonly_color")
	elif builder.call(&"_is_current"):
		_say("This level is painted.", &"success_color")
	else:
		_say("Another level is painted. Regenerate replaces it.", &"warning_color")


func _outdate() -> void:
	_is_outdated = true


func _say(message: String, color_name: StringName) -> void:
	text = message
	Widgets.tint(self, color_name)
