@tool
extends Label
## Says what is wrong with a room template, as it is typed.

const Widgets: GDScript = preload("widgets.gd")

var _template: DungeonRoomTemplate


func _init(template: DungeonRoomTemplate = null) -> void:
	name = "DungeonTemplateCheck"
	autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	_template = template


func _ready() -> void:
	_template.changed.connect(_refresh, CONNECT_DEFERRED)
	_refresh()


func _refresh() -> void:
	var error: String = _template.validate()
	text = error if error else "The template is valid."
	Widgets.tint(self, &"error_color" if error else &"success_color")
