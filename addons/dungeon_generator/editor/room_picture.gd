@tool
extends Control
## A template's room as the generator reads it, or its text with the faulty place marked.

enum Cell { NOTHING, WALL, FLOOR, SCENERY, DOOR, MARKER, ANCHOR, FAULT }

const LevelSummary: GDScript = preload("level_summary.gd")
const COLORS: Array[Color] = [
	LevelSummary.GROUND,
	Color("4a465c"),
	Color("deceac"),
	Color("8a8272"),
	Color("ff9a2e"),
	Color("78a0aa"),
	Color("28b450"),
	Color("f5424f"),
]
const SYMBOLS: Dictionary[String, Cell] = {
	" ": Cell.NOTHING, "\t": Cell.NOTHING, "#": Cell.WALL, ".": Cell.FLOOR, "+": Cell.DOOR
}
## A pattern has at most 128 by 128 cells, but any text may be pasted.
const MAX_SIDE: int = 160

## A [enum Cell] for each place.
var rows: Array[PackedByteArray] = []


func _init() -> void:
	name = "RoomPicture"
	size_flags_horizontal = SIZE_EXPAND_FILL
	tooltip_text = "Doors are orange, the anchor green, markers blue and a fault red."


func _draw() -> void:
	draw_rect(Rect2(Vector2.ZERO, size), LevelSummary.GROUND)
	var cells: Vector2 = Vector2(0, rows.size())
	for row: PackedByteArray in rows:
		cells.x = maxf(cells.x, row.size())
	var side: float = minf(size.x / (cells.x + 1), size.y / (cells.y + 1))
	side = floorf(side) if side > 2.0 else side
	var corner: Vector2 = ((size - cells * side) / 2.0).floor()
	var drawn: Vector2 = Vector2.ONE * (side - 1.0 if side > 5.0 else side)
	for y: int in rows.size():
		for x: int in rows[y].size():
			draw_rect(Rect2(corner + Vector2(x, y) * side, drawn), COLORS[rows[y][x]])


func show_template(template: DungeonRoomTemplate, error: String) -> void:
	rows = template.call(&"_get_picture")
	if rows.is_empty():
		_read_text(template.pattern)
		_mark_fault(error)
	queue_redraw()


func _read_text(pattern: String) -> void:
	for line: String in pattern.split("\n").slice(0, MAX_SIDE):
		var row: PackedByteArray = []
		for letter: String in line.left(MAX_SIDE).strip_edges(false):
			row.append(SYMBOLS.get(letter, Cell.MARKER))
		rows.append(row)


func _mark_fault(error: String) -> void:
	var place: RegExMatch = RegEx.create_from_string("line (\\d+), column (\\d+)").search(error)
	if place:
		var y: int = int(place.get_string(1)) - 1
		var x: int = int(place.get_string(2)) - 1
		if y < rows.size() and x < rows[y].size():
			rows[y][x] = Cell.FAULT
