@tool
extends VBoxContainer
## A spawner's list of the ids that its builder's settings use, each with its art.

const ArtHint: GDScript = preload("art_hint.gd")
const PropArt: GDScript = preload("prop_art.gd")
const PropRow: GDScript = preload("prop_row.gd")
const Subject: GDScript = preload("../subject.gd")
const Widgets: GDScript = preload("../widgets.gd")
## A longer list scrolls, so that the spawner's properties stay in sight.
const MAX_HEIGHT: int = 300

var _spawner: DungeonSpawner
var _rows: Dictionary[StringName, PropRow] = {}
var _list: VBoxContainer = VBoxContainer.new()
var _scroll: ScrollContainer = ScrollContainer.new()
var _hint: ArtHint
var _usage: Label


## The spawner is a builder's child.
func _init(spawner: DungeonSpawner = null) -> void:
	name = "DungeonPropList"
	_spawner = spawner
	var subject: Subject = Subject.new()
	add_child(subject)
	_hint = ArtHint.new(subject, spawner)
	_hint.refreshed.connect(_refresh)
	add_child(_hint)
	_usage = Widgets.add_label(self, "Drop a scene, a model or a texture on an id.")
	_usage.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	Widgets.tint(_usage, &"font_readonly_color")
	_scroll.horizontal_scroll_mode = ScrollContainer.SCROLL_MODE_DISABLED
	add_child(_scroll)
	_list.size_flags_horizontal = SIZE_EXPAND_FILL
	_list.minimum_size_changed.connect(_fit_height)
	_scroll.add_child(_list)
	if spawner:
		subject.watch(spawner.get_parent())


func _refresh() -> void:
	if not is_instance_valid(_spawner):
		return
	var entries: Array[Dictionary] = PropArt.ids_of(_spawner)
	for control: Control in [_hint, _usage, _scroll]:
		control.visible = not entries.is_empty()
	# Rows keep their places while art is dropped on them, or the next drop would miss.
	var is_listed: Callable = func(entry: Dictionary) -> bool: return StringName(entry.id) in _rows
	if entries.size() != _rows.size() or not entries.all(is_listed):
		_make_rows(entries)
	for entry: Dictionary in entries:
		_rows[StringName(entry.id)].show_entry(entry)


func _make_rows(entries: Array[Dictionary]) -> void:
	for row: PropRow in _rows.values():
		row.free()
	_rows.clear()
	for entry: Dictionary in entries:
		var row: PropRow = PropRow.new(_spawner, entry.id)
		_rows[row.id] = row
		_list.add_child(row)


func _fit_height() -> void:
	var height: float = _list.get_combined_minimum_size().y
	_scroll.custom_minimum_size.y = minf(height, Widgets.scaled(0, MAX_HEIGHT).y)
