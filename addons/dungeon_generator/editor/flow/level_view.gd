@tool
extends Control
## Shows a flow's level, cut down to what was dug, with its rooms to be pointed at.

## With the room's name in the flow, which is empty when the pointer leaves it.
signal room_pointed(room_name: String)

const GateMarks: GDScript = preload("../../viewer/gate_marks.gd")
const LevelSummary: GDScript = preload("../level_summary.gd")
const Widgets: GDScript = preload("../widgets.gd")

## Null until the settings have given one.
var level: GeneratedDungeon
## The rooms that are lit up: several for a run.
var lit_rooms: PackedInt32Array

var _names: PackedStringArray
var _gate_marks: GateMarks = GateMarks.new()
var _texture: ImageTexture
var _dug: Rect2i
var _pointed: String


func _init() -> void:
	name = "Level"
	clip_contents = true
	texture_filter = TEXTURE_FILTER_NEAREST
	mouse_exited.connect(_point_at.bind(""))


func _draw() -> void:
	draw_rect(Rect2(Vector2.ZERO, size), LevelSummary.GROUND)
	if _texture == null:
		return
	# A level that the settings no longer give stays, faded, so that typing does not flicker.
	draw_texture_rect(_texture, get_area_rect(_dug), false, Color(1, 1, 1, 1.0 if level else 0.25))
	var accent: Color = Widgets.color(&"accent_color")
	for room: int in lit_rooms:
		var area: Rect2 = get_area_rect(level.rooms[room])
		draw_rect(area, Color(accent, 0.55))
		draw_rect(area.grow(1.0), Color.WHITE, false, Widgets.scaled(2, 0).x)
	_gate_marks.draw_all(self, _view())


func _get_tooltip(at_position: Vector2) -> String:
	if level == null:
		return ""
	var reach: float = maxf(1.0, 6.0 / _view().get_scale().x)
	return _gate_marks.description_near(_view().affine_inverse() * at_position, reach)


func _gui_input(event: InputEvent) -> void:
	if event is InputEventMouseMotion and level:
		var cell: Vector2i = Vector2i((_view().affine_inverse() * event.position).floor())
		var room: int = level.get_room_at(cell) if level.has_cell(cell) else -1
		_point_at(_names[room] if room >= 0 else "")


func show_level(dungeon: GeneratedDungeon) -> void:
	level = dungeon
	_gate_marks = GateMarks.new(level)
	_names.clear()
	if level:
		for room: int in level.room_steps.size():
			_names.append(level.get_room_tags(room)[0])
		var image: Image = level.to_image()
		_dug = image.get_used_rect()
		_texture = ImageTexture.create_from_image(image.get_region(_dug))
	_point_at("")
	show_room("")


## Lights up the rooms of this name in the flow.
func show_room(room_name: String) -> void:
	lit_rooms = range(_names.size()).filter(
		func(room: int) -> bool: return _names[room] == room_name
	)
	queue_redraw()


func has_room(room_name: String) -> bool:
	return room_name in _names


func get_area_rect(cells: Rect2i) -> Rect2:
	return _view() * Rect2(cells)


func _point_at(room_name: String) -> void:
	if room_name != _pointed:
		_pointed = room_name
		show_room(room_name)
		room_pointed.emit(room_name)


func _view() -> Transform2D:
	var ratios: Vector2 = (size - Widgets.scaled(8, 8)).maxf(1.0) / Vector2(_dug.size)
	var cell_size: float = minf(ratios.x, ratios.y)
	if cell_size > 4.0:
		cell_size = floorf(cell_size)
	var corner: Vector2 = (size / 2.0 - Rect2(_dug).get_center() * cell_size).floor()
	return Transform2D(0.0, Vector2.ONE * cell_size, 0.0, corner)
