@tool
extends Control
## Draws a replay's current step: its image, and over that the outlines, markers and purposes.

const GateMarks: GDScript = preload("gate_marks.gd")
const Purposes: GDScript = preload("purposes.gd")
const Replay: GDScript = preload("pass_replay.gd")
## Older rejections and repairs lose their outline, which keeps a large map quick and legible.
const MAX_OUTLINED_STEPS: int = 200
const GATE_KINDS: Array[int] = [
	DungeonStep.KIND_LOCK,
	DungeonStep.KIND_KEY,
	DungeonStep.KIND_SECRET,
	DungeonStep.KIND_ONE_WAY,
]

var _replay: Replay
var _purposes: Purposes = Purposes.new()
var _gate_marks: GateMarks = GateMarks.new()
var _texture: ImageTexture
var _cell_size: float
var _corner: Vector2


func _init() -> void:
	texture_filter = TEXTURE_FILTER_NEAREST
	clip_contents = true


func _draw() -> void:
	if _replay == null:
		return
	var cells: Vector2 = _texture.get_size()
	_cell_size = minf(size.x / cells.x, size.y / cells.y)
	if _cell_size > 4.0:
		_cell_size = floorf(_cell_size)
	_corner = ((size - cells * _cell_size) / 2.0).floor()
	draw_texture_rect(_texture, Rect2(_corner, cells * _cell_size), false)
	_draw_earlier_steps()
	_draw_current_step(_replay.steps[_replay.index])
	_draw_markers()
	if not _replay.steps_so_far(DungeonStep.KIND_PROPS).is_empty():
		_draw_purposes()


func _get_tooltip(at_position: Vector2) -> String:
	if _replay == null:
		return ""
	var point: Vector2 = (at_position - _corner) / _cell_size
	var gate: String = _gate_marks.description_near(point, 1.0)
	return gate if gate else _purposes.text_at(point.floor())


## Null shows nothing.
func show_replay(replay: Replay) -> void:
	if replay == null:
		_texture = null
	elif replay == _replay:
		_texture.update(replay.image)
	else:
		_texture = ImageTexture.create_from_image(replay.image)
		_purposes = Purposes.new(replay.dungeon)
		_gate_marks = GateMarks.new(replay.dungeon)
	_replay = replay
	queue_redraw()


func _draw_earlier_steps() -> void:
	if _replay.steps[_replay.index].kind in [DungeonStep.KIND_ROOM, DungeonStep.KIND_REJECTED]:
		_outline_all(DungeonStep.KIND_REJECTED, Color(Replay.DANGER, 0.22))
	_outline_all(DungeonStep.KIND_REPAIR, Replay.REPAIR)
	_outline_all(DungeonStep.KIND_BOSS, Replay.DANGER)


func _draw_current_step(step: DungeonStep) -> void:
	match step.kind:
		DungeonStep.KIND_REJECTED:
			for area: Rect2i in step.areas:
				draw_rect(_on_canvas(area), Color(Replay.DANGER, 0.35))
			_outline(step, Replay.DANGER)
		DungeonStep.KIND_FLOOD:
			for cell: Vector2i in step.cells:
				draw_rect(_on_canvas(Rect2i(cell, Vector2i.ONE)), Color.WHITE)
		DungeonStep.KIND_LOST:
			_outline(step, Replay.DANGER)
		DungeonStep.KIND_ROOM, DungeonStep.KIND_CORRIDOR, DungeonStep.KIND_LOOP:
			_outline(step, Color.WHITE)


func _draw_markers() -> void:
	if not _replay.steps_so_far(DungeonStep.KIND_FLOOD).is_empty():
		GateMarks.draw_disc(self, _cell_area(_replay.dungeon.entrance_cell), Replay.ENTRANCE)
	for cell: Vector2i in _cells_so_far(DungeonStep.KIND_BOSS):
		GateMarks.draw_disc(self, _cell_area(cell), Replay.DANGER)
	for kind: int in GATE_KINDS:
		for cell: Vector2i in _cells_so_far(kind):
			_gate_marks.draw(self, cell, _cell_area(cell), kind)
	for kind: int in [DungeonStep.KIND_LOCK, DungeonStep.KIND_KEY]:
		for cell: Vector2i in _cells_so_far(kind):
			_gate_marks.draw_label(self, cell, _cell_area(cell))


func _cells_so_far(kind: int) -> Array[Vector2i]:
	var cells: Array[Vector2i] = []
	for step: int in _replay.steps_so_far(kind):
		cells.append_array(_replay.steps[step].cells)
	return cells


## A purpose that is much wider than its room is left to the tooltip.
func _draw_purposes() -> void:
	var font: Font = get_theme_font(&"font", &"Label")
	var font_size: int = int(get_theme_font_size(&"font_size", &"Label") * 0.7)
	if _cell_size * 4.0 < font_size:
		return
	for room: int in _purposes.bounds.size():
		var text: String = _purposes.texts[room]
		var place: Rect2 = _on_canvas(_purposes.bounds[room].grow(1))
		var width: float = font.get_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size).x
		if width <= place.size.x:
			var start: Vector2 = Vector2(place.get_center().x - width / 2.0, place.end.y).round()
			draw_string_outline(
				font, start, text, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size, 4, Replay.ROCK
			)
			draw_string(font, start, text, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size)


func _outline_all(kind: int, color: Color) -> void:
	for step: int in _replay.steps_so_far(kind).slice(-MAX_OUTLINED_STEPS):
		_outline(_replay.steps[step], color)


func _outline(step: DungeonStep, color: Color) -> void:
	for area: Rect2i in step.areas:
		draw_rect(_on_canvas(area), color, false, 2.0 if _cell_size > 6.0 else 1.0)


func _cell_area(cell: Vector2i) -> Rect2:
	return _on_canvas(Rect2i(cell, Vector2i.ONE))


func _on_canvas(area: Rect2i) -> Rect2:
	return Rect2(_corner + area.position * _cell_size, area.size * _cell_size)
