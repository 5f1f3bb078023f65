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
## For the types of socket in turn. Doors with no type stay orange.
const TYPE_COLORS: Array[Color] = [
	Color("4aa8ff"), Color("d070ff"), Color("ffe14a"), Color("3fe0c0"), Color("ff7fb0")
]
## A pattern has at most 128 by 128 cells, but any text may be pasted.
const MAX_SIDE: int = 160

## A [enum Cell] for each place.
var rows: Array[PackedByteArray] = []
## The doors that ask more than a plain one.
var sockets: Array = []
## Each type of those, with its colour.
var type_colors: Dictionary[String, Color] = {}


func _init() -> void:
	name = "RoomPicture"
	size_flags_horizontal = SIZE_EXPAND_FILL
	tooltip_text = (
		"Doors are orange, the anchor green, markers blue and a fault red.\n"
		+ "A door with a type has that type's colour, and a required one a white frame.\n"
		+ "Arrows show ways in and out, and a double arrow an outside door."
	)


func _draw() -> void:
	draw_rect(Rect2(Vector2.ZERO, size), LevelSummary.GROUND)
	var cells: Vector2 = Vector2(0, rows.size())
	for row: PackedByteArray in rows:
		cells.x = maxf(cells.x, row.size())
	var space: Vector2 = Vector2(size.x, size.y - _draw_types())
	var margin: int = 3 if sockets else 1
	var side: float = minf(space.x / (cells.x + margin), space.y / (cells.y + margin))
	side = floorf(side) if side > 2.0 else side
	var corner: Vector2 = ((space - cells * side) / 2.0).floor()
	var drawn: Vector2 = Vector2.ONE * (side - 1.0 if side > 5.0 else side)
	for y: int in rows.size():
		for x: int in rows[y].size():
			draw_rect(Rect2(corner + Vector2(x, y) * side, drawn), COLORS[rows[y][x]])
	for socket: Dictionary in sockets:
		var area: Rect2 = Rect2(socket.cells as Rect2i)
		_draw_socket(socket, Rect2(corner + area.position * side, area.size * side), side)


func show_template(template: DungeonRoomTemplate, error: String) -> void:
	rows = template.call(&"_get_picture")
	sockets = template.call(&"_get_picture_sockets")
	type_colors.clear()
	for socket: Dictionary in sockets:
		if socket.type and socket.type not in type_colors:
			type_colors[socket.type] = TYPE_COLORS[type_colors.size() % TYPE_COLORS.size()]
	if rows.is_empty():
		_read_text(template.pattern)
		_mark_fault(error)
	queue_redraw()


## Names the types along the bottom, and returns the height that this takes.
func _draw_types() -> float:
	if type_colors.is_empty():
		return 0.0
	var font: Font = get_theme_default_font()
	var font_size: int = get_theme_default_font_size()
	var place: Vector2 = Vector2(font_size / 2.0, size.y - font.get_descent(font_size))
	for type: String in type_colors:
		var width: float = maxf(size.x - place.x, 1.0)
		draw_string(
			font, place, type, HORIZONTAL_ALIGNMENT_LEFT, width, font_size, type_colors[type]
		)
		place.x += font.get_string_size(type + "  ", HORIZONTAL_ALIGNMENT_LEFT, -1, font_size).x
	return font.get_height(font_size)


func _draw_socket(socket: Dictionary, area: Rect2, side: float) -> void:
	var color: Color = type_colors.get(socket.type, COLORS[Cell.DOOR])
	draw_rect(area, color)
	if socket.required:
		draw_rect(area, Color.WHITE, false, maxf(side / 8.0, 1.0))
	var out: Vector2 = Vector2(socket.facing as Vector2i) * side
	var before: Vector2 = area.get_center() + out
	match socket.direction:
		DungeonSocket.DIRECTION_IN:
			_draw_arrow(before, -out * 0.7, color)
		DungeonSocket.DIRECTION_OUT:
			_draw_arrow(before, out * 0.7, color)
		DungeonSocket.DIRECTION_OUTSIDE:
			_draw_arrow(before - out * 0.2, out * 0.45, color)
			_draw_arrow(before + out * 0.25, out * 0.45, color)


func _draw_arrow(middle: Vector2, length: Vector2, color: Color) -> void:
	var base: Vector2 = middle - length / 2.0
	var aside: Vector2 = length.orthogonal() * 0.7
	draw_primitive([base + aside, base + length, base - aside], [color, color, color], [])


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
