@tool
extends VBoxContainer
## Shows a room template and what is wrong with it, as it is typed.
##
## The level's picture is repeated beside it, since the preview has scrolled out of sight by here.

const LevelFeed: GDScript = preload("level_feed.gd")
const LevelSummary: GDScript = preload("level_summary.gd")
const RoomPicture: GDScript = preload("room_picture.gd")
const Subject: GDScript = preload("subject.gd")
const Widgets: GDScript = preload("widgets.gd")
const HEIGHT: int = 132

## Of the level in the picture, or empty.
var fingerprint: String

var _template: DungeonRoomTemplate
var _room: RoomPicture = RoomPicture.new()
var _level: TextureRect = TextureRect.new()
var _verdict: Label
var _level_error: String


## [param source] is the builder or the settings whose level is shown, if there are any.
func _init(template: DungeonRoomTemplate = null, source: Object = null) -> void:
	name = "DungeonTemplateCheck"
	_template = template
	var row: HBoxContainer = HBoxContainer.new()
	row.custom_minimum_size = Widgets.scaled(0, HEIGHT)
	add_child(row)
	row.add_child(_room)
	row.add_child(_level)
	_level.visible = source != null
	_level.size_flags_horizontal = SIZE_EXPAND_FILL
	_level.expand_mode = TextureRect.EXPAND_IGNORE_SIZE
	_level.stretch_mode = TextureRect.STRETCH_KEEP_ASPECT_CENTERED
	_level.texture_filter = TEXTURE_FILTER_NEAREST
	_verdict = Widgets.add_label(self)
	_verdict.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	if source:
		var subject: Subject = Subject.new()
		add_child(subject)
		var feed: LevelFeed = LevelFeed.new(subject)
		feed.delivered.connect(_show_level)
		add_child(feed)
		subject.watch(source)


func _ready() -> void:
	_template.changed.connect(_refresh, CONNECT_DEFERRED)
	_refresh()


func _refresh() -> void:
	var error: String = _template.validate()
	_room.show_template(_template, error)
	_verdict.text = error if error else "The template is valid."
	Widgets.tint(_verdict, &"error_color" if error else &"success_color")
	if _level_error and not error:
		_verdict.text = "The template is valid, but there is no level: " + _level_error
		Widgets.tint(_verdict, &"warning_color")


func _show_level(level: GeneratedDungeon, error: String) -> void:
	fingerprint = level.fingerprint if level else ""
	_level.texture = LevelSummary.picture(level, 2 * HEIGHT) if level else null
	_level.tooltip_text = LevelSummary.figures(level) if level else error
	if error != _level_error:
		_level_error = error
		_refresh()
