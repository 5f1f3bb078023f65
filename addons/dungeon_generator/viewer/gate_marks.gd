@tool
extends RefCounted
## Draws a level's keys and doors over its picture, and says what each is.
##
## A key and its doors share a shape: a disc if it is kept, a diamond if it is spent, and a square
## for a switch. A secret door adds a ring, and a one-way door an arrow.

const Replay: GDScript = preload("pass_replay.gd")
const SMALLEST_RADIUS: float = 3.5
const KEY_COLORS: Dictionary[int, Color] = {
	GeneratedKey.KIND_KEPT: Replay.KEY,
	GeneratedKey.KIND_SPENT: Replay.SPENT_KEY,
	GeneratedKey.KIND_SWITCH: Replay.SWITCH,
}
const KEY_NOUNS: Dictionary[int, String] = {
	GeneratedKey.KIND_KEPT: "Key",
	GeneratedKey.KIND_SPENT: "Spent key",
	GeneratedKey.KIND_SWITCH: "Switch",
}


## One cell of a key or a door.
class Mark:
	## The kinds of [DungeonStep] that show a part of it.
	var step_kinds: Array[int]
	## A kind of [GeneratedKey].
	var shape: int = GeneratedKey.KIND_KEPT
	var facing: Vector2
	## As a flow writes it. Only the first cell of a door has one.
	var label: String
	var description: String


var _marks: Dictionary[Vector2i, Mark]


## It keeps no level, which could not outlive a reload of the extension.
func _init(dungeon: GeneratedDungeon = null) -> void:
	if dungeon == null:
		return
	var switches: PackedStringArray = []
	for key: GeneratedKey in dungeon.keys:
		var mark: Mark = Mark.new()
		mark.step_kinds = [DungeonStep.KIND_KEY]
		mark.shape = key.kind
		mark.label = key.name
		mark.description = "%s: %s" % [KEY_NOUNS[key.kind], key.name if key.name else key.lock]
		_marks[key.cell] = mark
		if key.kind == GeneratedKey.KIND_SWITCH:
			switches.append_array([key.name, "!" + key.name])
	for door: GeneratedDoor in dungeon.doors:
		if door.kind != GeneratedDoor.KIND_OPEN:
			_add_door(door, switches)


static func draw_disc(canvas: CanvasItem, area: Rect2, color: Color) -> void:
	_draw_shape(canvas, area.get_center(), _radius(area), GeneratedKey.KIND_KEPT, color)


## [param view] takes cells to the canvas.
func draw_all(canvas: Control, view: Transform2D) -> void:
	for cell: Vector2i in _marks:
		for step_kind: int in _marks[cell].step_kinds:
			draw(canvas, cell, view * Rect2(cell, Vector2.ONE), step_kind)
	for cell: Vector2i in _marks:
		draw_label(canvas, cell, view * Rect2(cell, Vector2.ONE))


## Draws the part of a cell's mark that this kind of step stands for. The cell lies at [param area].
func draw(canvas: CanvasItem, cell: Vector2i, area: Rect2, step_kind: int) -> void:
	var mark: Mark = _marks.get(cell, Mark.new())
	var center: Vector2 = area.get_center()
	var radius: float = _radius(area)
	var is_locked: bool = DungeonStep.KIND_LOCK in mark.step_kinds
	match step_kind:
		DungeonStep.KIND_KEY:
			_draw_shape(canvas, center, radius, mark.shape, KEY_COLORS[mark.shape])
		DungeonStep.KIND_LOCK:
			_draw_shape(canvas, center, radius, mark.shape, Replay.LOCK)
		DungeonStep.KIND_SECRET:
			if not is_locked:
				draw_disc(canvas, area, Replay.ROCK)
			canvas.draw_circle(center, radius + 2.5, Replay.SECRET, false, 2.0, true)
		DungeonStep.KIND_ONE_WAY:
			# It stands in front of whatever else the door is.
			var shift: float = radius * 2.0 + 1.0 if mark.step_kinds.size() > 1 else 0.0
			_draw_arrow(canvas, center + mark.facing * shift, radius * 1.2, mark.facing)


## Writes a cell's label above it.
func draw_label(canvas: Control, cell: Vector2i, area: Rect2) -> void:
	var text: String = _marks[cell].label if _marks.has(cell) else ""
	var font: Font = canvas.get_theme_font(&"font", &"Label")
	var font_size: int = int(canvas.get_theme_font_size(&"font_size", &"Label") * 0.7)
	# On a smaller picture the labels would hide the rooms.
	if text.is_empty() or area.size.x < font_size * 0.9:
		return
	var width: float = font.get_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size).x
	var start: Vector2 = (area.get_center() - Vector2(width / 2.0, _radius(area) + 5.0)).round()
	var left: HorizontalAlignment = HORIZONTAL_ALIGNMENT_LEFT
	canvas.draw_string_outline(font, start, text, left, -1, font_size, 5, Replay.ROCK)
	canvas.draw_string(font, start, text, left, -1, font_size)


## Of the nearest mark within [param reach] cells of a point, or empty.
func description_near(point: Vector2, reach: float) -> String:
	var description: String = ""
	for cell: Vector2i in _marks:
		var distance: float = point.distance_to(Vector2(cell) + Vector2(0.5, 0.5))
		if distance < reach:
			reach = distance
			description = _marks[cell].description
	return description


func _add_door(door: GeneratedDoor, switches: PackedStringArray) -> void:
	var conditions: PackedStringArray = door.needs
	var shape: int = GeneratedKey.KIND_KEPT
	for condition: String in conditions:
		if condition in switches:
			shape = GeneratedKey.KIND_SWITCH
	if door.spends:
		shape = GeneratedKey.KIND_SPENT
		conditions.append("spend " + door.spends)
	var label: String = ", ".join(conditions)
	for cell: Vector2i in door.cells:
		var mark: Mark = Mark.new()
		if door.lock >= 0:
			mark.step_kinds.append(DungeonStep.KIND_LOCK)
		if door.is_secret:
			mark.step_kinds.append(DungeonStep.KIND_SECRET)
		if door.is_one_way:
			mark.step_kinds.append(DungeonStep.KIND_ONE_WAY)
		mark.shape = shape
		mark.facing = door.facing
		mark.label = label if cell == door.cells[0] else ""
		mark.description = _describe(door, label)
		_marks[cell] = mark


static func _describe(door: GeneratedDoor, label: String) -> String:
	var noun: String = "Door"
	if door.is_secret:
		noun = "Cracked wall" if door.lock >= 0 else "Secret door"
	if door.is_one_way:
		noun = "One-way " + noun.to_lower()
	if door.lock < 0:
		return noun
	return "%s: %s" % [noun, label if label else "lock %d" % door.lock]


static func _radius(area: Rect2) -> float:
	return maxf(area.size.x * 0.36, SMALLEST_RADIUS)


static func _draw_shape(
	canvas: CanvasItem, center: Vector2, radius: float, shape: int, color: Color
) -> void:
	if shape == GeneratedKey.KIND_KEPT:
		canvas.draw_circle(center, radius + 1.5, Replay.ROCK)
		canvas.draw_circle(center, radius, color)
		return
	var corner: Vector2 = Vector2(1.3, 0) if shape == GeneratedKey.KIND_SPENT else Vector2.ONE * 0.9
	var corners: PackedVector2Array = [corner, corner.orthogonal(), -corner, -corner.orthogonal()]
	_draw_outlined(canvas, center, radius, corners, color)


static func _draw_arrow(
	canvas: CanvasItem, center: Vector2, radius: float, facing: Vector2
) -> void:
	var side: Vector2 = facing.orthogonal()
	var corners: PackedVector2Array = [facing * 1.1, side - facing * 0.7, -side - facing * 0.7]
	_draw_outlined(canvas, center, radius, corners, Replay.ONE_WAY)


## The corners are for a radius of 1.
static func _draw_outlined(
	canvas: CanvasItem, center: Vector2, radius: float, corners: PackedVector2Array, color: Color
) -> void:
	var outer: Transform2D = Transform2D(0.0, Vector2.ONE * (radius + 1.8), 0.0, center)
	var inner: Transform2D = Transform2D(0.0, Vector2.ONE * radius, 0.0, center)
	canvas.draw_primitive(outer * corners, [Replay.ROCK], [])
	canvas.draw_primitive(inner * corners, [color], [])
