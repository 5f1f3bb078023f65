@tool
extends Control
## A few cells as coloured squares: a shape, or the floor of a whole sample.

const FLOOR: Color = Color("d9c9a3")
const ROCK: Color = Color("4a4458")
const MARK: Color = Color("58b4e8")
const GROUND: Color = Color("1d1a24")
## The letters of [DungeonSamplePainter]'s study. Faint cells of a shape may be anything.
const COLORS: Dictionary[String, Color] = {
	".": FLOOR,
	"#": ROCK,
	"m": MARK,
	",": Color(FLOOR, 0.3),
	"+": Color(ROCK, 0.3),
	"n": Color(MARK, 0.3),
	"x": Color("b8504f"),
	"o": Color("e8953c"),
}

var rows: PackedStringArray

var _side: float
var _centre: Vector2i


## [param centre] is the cell to ring, if it lies in the picture.
func _init(
	new_rows: PackedStringArray = [""], side: float = 1.0, centre: Vector2i = -Vector2i.ONE
) -> void:
	rows = new_rows
	_side = side
	_centre = centre
	custom_minimum_size = Vector2(rows[0].length(), rows.size()) * side
	size_flags_vertical = SIZE_SHRINK_BEGIN
	mouse_filter = MOUSE_FILTER_PASS


func _draw() -> void:
	draw_rect(Rect2(Vector2.ZERO, custom_minimum_size), GROUND)
	var square: Vector2 = Vector2.ONE * (_side - 1.0 if _side >= 8.0 else _side)
	for y: int in rows.size():
		for x: int in rows[y].length():
			if rows[y][x] in COLORS:
				draw_rect(Rect2(Vector2(x, y) * _side, square), COLORS[rows[y][x]])
	if _centre.x >= 0:
		draw_circle(Vector2(_centre) * _side + square / 2.0, _side / 4.0, COLORS["x"])
