@tool
extends BoxContainer
## Says which of a builder's props would be invisible, and offers the starter's art for them.

## The settings or the scene's history changed, so the ids or their scenes may have.
signal refreshed

const PropArt: GDScript = preload("prop_art.gd")
const StarterArt: GDScript = preload("starter_art.gd")
const Subject: GDScript = preload("../subject.gd")
const Widgets: GDScript = preload("../widgets.gd")

var _subject: Subject
var _spawner: DungeonSpawner
var _is_stale: bool = true
var _fillable: PackedStringArray
var _message: Label
var _button: Button


## With a [param spawner] it speaks of that one, and is always shown. Otherwise it is shown only
## when furnishings would leave invisible obstacles.
func _init(subject: Subject = null, spawner: DungeonSpawner = null) -> void:
	name = "DungeonArtHint"
	vertical = true
	visible = false
	_subject = subject
	_spawner = spawner
	_message = Widgets.add_line(self)
	_message.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	_message.text_overrun_behavior = TextServer.OVERRUN_NO_TRIMMING
	_button = Widgets.add_button(self, "Add starter art", "", _add_starter_art)
	if subject:
		subject.recipe_changed.connect(_outdate)


func _ready() -> void:
	var history: EditorUndoRedoManager = EditorInterface.get_editor_undo_redo()
	history.history_changed.connect(_outdate)
	history.version_changed.connect(_outdate)


func _process(_delta: float) -> void:
	if _is_stale and _subject.get_builder() and (get_parent() as Control).is_visible_in_tree():
		_is_stale = false
		_refresh(_subject.get_builder())
		refreshed.emit()


func _outdate() -> void:
	_is_stale = true


func _refresh(builder: DungeonBuilder) -> void:
	if _spawner == null and _subject.settings.furnishings.is_empty():
		hide()
		return
	var painter: Node = PropArt.painter_of(builder, _receiver())
	var art: StarterArt = StarterArt.new(painter != null and PropArt.is_3d(painter))
	var missing: PackedStringArray = []
	var solid_count: int = 0
	_fillable = []
	for entry: Dictionary in PropArt.missing_in(builder):
		missing.append(entry.id)
		solid_count += int(entry.solid)
		if art.has(entry.id):
			_fillable.append(entry.id)
	visible = _spawner != null or solid_count > 0
	_message.text = _describe(missing.size(), solid_count)
	_message.tooltip_text = "\n".join(missing.slice(0, 24))
	Widgets.tint(_message, &"warning_color" if solid_count > 0 else &"font_color")
	_button.visible = not _fillable.is_empty()
	_button.disabled = painter == null
	_button.tooltip_text = "Gives each id that lacks a scene the starter's scene of that name."
	if painter == null and _button.visible:
		_message.text += " Add a painter first, which says whether the art is 2D or 3D."


func _describe(missing_count: int, solid_count: int) -> String:
	if missing_count == 0:
		return "No prop lacks a scene."
	var text: String = "%d kinds of prop have no scene" % missing_count
	if missing_count == 1:
		text = "1 kind of prop has no scene"
	if solid_count > 0:
		text += ", and %d would block the way unseen" % solid_count
	if _spawner == null and _fillable.is_empty():
		return text + ". Give them scenes in a DungeonSpawner."
	return text + "."


## The spawner that gets the art, or null if the builder has none.
func _receiver() -> DungeonSpawner:
	if is_instance_valid(_spawner):
		return _spawner
	var spawners: Array[DungeonSpawner] = PropArt.spawners_of(_subject.get_builder())
	return spawners[0] if spawners else null


func _add_starter_art() -> void:
	PropArt.add_starter_art(_subject.get_builder(), _receiver(), _fillable)
