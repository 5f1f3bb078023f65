extends Control
## What the two views share: tags on the entrance and the boss, and lost rooms in red.
##
## A view says where a point of the level lies on it, and lays out its own target.

const ENTRANCE_COLOR: Color = Color("7fe3c0")
const BOSS_COLOR: Color = Color("ff7a70")
const LOST_COLOR: Color = Color("f5424f")
const TAG_COLOR: Color = Color("17121ce0")
const TAG_FONT_SIZE: int = 13
const CELL_CENTER: Vector2 = Vector2(0.5, 0.5)

var dungeon: GeneratedDungeon

# The marks are the last child, so that they lie over the level.
var _marks: Control
var _decor: Array[Node] = []


func _ready() -> void:
	_marks = Control.new()
	_marks.mouse_filter = MOUSE_FILTER_IGNORE
	_marks.draw.connect(_draw_marks)
	add_child(_marks, false, INTERNAL_MODE_BACK)
	resized.connect(_refit)


func show_level(level: GeneratedDungeon) -> void:
	dungeon = level
	for node: Node in _decor:
		node.free()
	_decor.clear()
	_decorate()
	_refit()


## Where a point of the level, in cells, lies on this control.
func _project(_point: Vector2) -> Vector2:
	return Vector2.ZERO


## Makes the level fill this control.
func _fit() -> void:
	pass


## Adds whatever the painters do not, with [method _add_decor].
func _decorate() -> void:
	pass


func _add_decor(node: Node, parent: Node) -> void:
	parent.add_child(node)
	_decor.append(node)


func _refit() -> void:
	if dungeon and size.x > 0.0 and size.y > 0.0:
		_fit()
		_marks.queue_redraw()


func _draw_marks() -> void:
	if dungeon == null:
		return
	var rooms: Array[Rect2i] = dungeon.rooms
	for room: int in dungeon.lost_rooms:
		_draw_lost_room(rooms[room])
	_draw_tag("Entrance", dungeon.entrance_cell, ENTRANCE_COLOR)
	_draw_tag("Boss", dungeon.boss_cell, BOSS_COLOR)


func _draw_lost_room(area: Rect2) -> void:
	var corners: PackedVector2Array = []
	for corner: Vector2 in [Vector2.ZERO, Vector2.RIGHT, Vector2.ONE, Vector2.DOWN]:
		corners.append(_project(area.position + area.size * corner))
	_marks.draw_colored_polygon(corners, Color(LOST_COLOR, 0.3))
	corners.append(corners[0])
	_marks.draw_polyline(corners, LOST_COLOR, 2.0, true)


func _draw_tag(text: String, cell: Vector2, color: Color) -> void:
	var font: Font = get_theme_default_font()
	var width: float = font.get_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1, TAG_FONT_SIZE).x
	var tip: Vector2 = (_project(cell + CELL_CENTER) + Vector2(0, -14)).round()
	var box: Rect2 = Rect2(tip - Vector2(roundf(width / 2.0) + 7, 26), Vector2(width + 14, 20))
	_marks.draw_rect(box, TAG_COLOR)
	_marks.draw_rect(box, color, false, 1.0)
	_marks.draw_colored_polygon([tip, tip + Vector2(-5, -6), tip + Vector2(5, -6)], color)
	var baseline: Vector2 = box.position + Vector2(7, 15)
	_marks.draw_string(font, baseline, text, HORIZONTAL_ALIGNMENT_LEFT, -1, TAG_FONT_SIZE, color)
