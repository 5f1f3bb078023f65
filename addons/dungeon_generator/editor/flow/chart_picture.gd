@tool
extends RefCounted
## Measures and draws one flowchart, in the colours that its doors and keys have in the level.
##
## Lengths are for an editor scale of 1; the zoom that it is drawn at includes that scale.

const Arrangement: GDScript = preload("arrangement.gd")
const Layers: GDScript = preload("layers.gd")
const Widgets: GDScript = preload("../widgets.gd")
const Replay: GDScript = preload("../../viewer/pass_replay.gd")
const NAME_SIZE: int = 14
const DETAIL_SIZE: int = 12
const LINE_HEIGHT: float = 16.0
const ICON_SIDE: float = 14.0
const PADDING: Vector2 = Vector2(6, 3)
## Details wrap at this width, and longer words are cut short at twice it.
const WRAP_WIDTH: float = 90.0
const GAP: Vector2 = Vector2(10, 9)
const DASH: float = 4.0
const ABSENT_OPACITY: float = 0.45
const ROOM_COLORS: Dictionary[String, Color] = {"entrance": Replay.ENTRANCE, "boss": Replay.DANGER}
const ARROW_SIDE: float = 10.0
## By the kind of key: its colour, its icon in a room, and its icon on a door.
const KEY_COLORS: Dictionary[String, Color] = {
	"kept": Replay.KEY, "spent": Replay.SPENT_KEY, "switch": Replay.SWITCH
}
const KEY_ICONS: Dictionary[String, StringName] = {
	"kept": &"Key", "spent": &"Key", "switch": &"CheckButton"
}
const CONDITION_ICONS: Dictionary[String, StringName] = {
	"kept": &"Lock", "spent": &"Lock", "switch": &"CheckButton"
}

## As [DungeonFlowLayout] describes it for the editor.
var chart: Dictionary
var entrance: int = 0
var arrangement: Arrangement
var crossings: int
## The names of the room that is pointed at, and of those that the level goes without.
var pointed: String
var absent: PackedStringArray
## The name of an editor colour, by the line and column of what it warns of.
var marks: Dictionary[Vector2i, StringName]

var _arrangements: Array[Arrangement]
var _detail_lines: Array[PackedStringArray]
var _font: Font = EditorInterface.get_editor_theme().get_font(&"main", &"EditorFonts")
var _box: StyleBoxFlat = StyleBoxFlat.new()
var _canvas: CanvasItem
var _view: Transform2D
var _zoom: float


## The chart must have a room.
func _init(described: Dictionary) -> void:
	chart = described
	var room_sizes: PackedVector2Array = []
	for room: Dictionary in chart.rooms:
		if room.name == "entrance":
			entrance = room_sizes.size()
		_detail_lines.append(_wrapped(room.details))
		room_sizes.append(_room_size(room, _detail_lines[-1]))
	var label_sizes: PackedVector2Array = chart.links.map(_label_size)
	var graph: Layers = Layers.new(room_sizes.size(), chart.links, entrance)
	crossings = graph.crossings
	for is_downward: bool in [false, true]:
		_arrangements.append(Arrangement.new(graph, room_sizes, label_sizes, GAP, is_downward))
	arrangement = _arrangements[0]


## Lets the chart run to the right, or else downward if it is clearly larger so. Returns the zoom
## at which it fills [param space].
func turn_to_fit(space: Vector2, max_zoom: float) -> float:
	var zooms: PackedFloat32Array = []
	for option: Arrangement in _arrangements:
		var ratios: Vector2 = space / option.bounds.size
		zooms.append(minf(minf(ratios.x, ratios.y), max_zoom))
	var best: int = 1 if zooms[1] > zooms[0] * 1.1 else 0
	arrangement = _arrangements[best]
	return zooms[best]


func draw(canvas: CanvasItem, view: Transform2D) -> void:
	_canvas = canvas
	_view = view
	_zoom = view.get_scale().x
	for link: int in chart.links.size():
		_draw_link(link)
	for room: int in chart.rooms.size():
		_draw_room(room)


func _wrapped(details: PackedStringArray) -> PackedStringArray:
	var lines: PackedStringArray = []
	for detail: String in details:
		if lines and _width(lines[-1] + ", " + detail, DETAIL_SIZE) <= WRAP_WIDTH:
			lines[-1] += ", " + detail
		else:
			lines.append(detail)
	return lines


func _width(text: String, font_size: int) -> float:
	var width: float = _font.get_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size).x
	return minf(width, WRAP_WIDTH * 2.0)


func _room_size(room: Dictionary, details: PackedStringArray) -> Vector2:
	var width: float = _width(room.name, NAME_SIZE)
	for line: String in details:
		width = maxf(width, _width(line, DETAIL_SIZE))
	width = maxf(width, _keys_width(room["keys"]))
	var line_count: int = 1 + details.size() + room["keys"].size()
	return Vector2(width, line_count * LINE_HEIGHT) + PADDING * 2.0


## Each key or condition has a line, with an icon.
func _keys_width(keys: Array) -> float:
	var width: float = 0.0
	for key: Dictionary in keys:
		width = maxf(width, ICON_SIDE + _width(key.text, DETAIL_SIZE))
	return width


func _label_size(link: Dictionary) -> Vector2:
	if link.conditions:
		var height: float = link.conditions.size() * LINE_HEIGHT + 2.0
		return Vector2(_keys_width(link.conditions) + PADDING.x, height)
	return Vector2.ONE * ARROW_SIDE if link.is_one_way or link.is_secret else Vector2.ZERO


func _link_color(link: Dictionary) -> Color:
	if link.is_secret:
		return _legible(Replay.SECRET)
	if link.is_one_way:
		return _legible(Replay.ONE_WAY)
	return _legible(Replay.LOCK) if link.conditions else _ink(0.6)


func _draw_link(index: int) -> void:
	var link: Dictionary = chart.links[index]
	var ends: PackedStringArray = [chart.rooms[link.from].name, chart.rooms[link.to].name]
	var color: Color = _link_color(link)
	if ends[0] in absent or ends[1] in absent:
		color.a *= ABSENT_OPACITY
	var line: PackedVector2Array = _view * arrangement.lines[index]
	var is_gate: bool = link.is_secret or link.is_one_way or not link.conditions.is_empty()
	var width: float = maxf((1.5 if is_gate else 1.0) * _zoom, 0.75)
	var place: Vector2i = Vector2i(link.line, link.column)
	if marks.has(place):
		_canvas.draw_polyline(line, Color(Widgets.color(marks[place]), 0.45), width * 5.0, true)
	if link.is_secret:
		_canvas.draw_multiline(_dashes(line), color, width, true)
	else:
		_canvas.draw_polyline(line, color, width, true)
	var label: Rect2 = arrangement.labels[index]
	var heading: Vector2 = arrangement.headings[index]
	if link.conditions:
		var border: Color = Widgets.color(marks[place]) if marks.has(place) else color
		_draw_conditions(label, link.conditions, border)
	if link.is_one_way:
		# Past the conditions, if there are any.
		var shift: Vector2 = (label.size + Vector2.ONE * ARROW_SIDE) / 2.0 * heading
		_draw_arrow(
			label.get_center() + (shift if link.conditions else Vector2.ZERO), heading, color
		)


func _draw_conditions(box: Rect2, conditions: Array, border: Color) -> void:
	_draw_box(box, Widgets.color(&"base_color"), border, 1.0)
	var row: Rect2 = Rect2(box.position + Vector2.ONE, Vector2(box.size.x - 2.0, LINE_HEIGHT))
	for condition: Dictionary in conditions:
		var color: Color = Color(_legible(KEY_COLORS[condition.kind]), border.a)
		_draw_text(row, condition.text, DETAIL_SIZE, color, CONDITION_ICONS[condition.kind])
		row.position.y += LINE_HEIGHT


func _dashes(line: PackedVector2Array) -> PackedVector2Array:
	var curve: Curve2D = Curve2D.new()
	for point: Vector2 in line:
		curve.add_point(point)
	var ends: PackedVector2Array = []
	var dash: float = maxf(DASH * _zoom, 3.0)
	for index: int in 2 * ceili(curve.get_baked_length() / dash / 2.0):
		ends.append(curve.sample_baked(index * dash))
	return ends


func _draw_arrow(center: Vector2, heading: Vector2, color: Color) -> void:
	var reach: Vector2 = heading * ARROW_SIDE / 2.0
	var base: Vector2 = center - reach
	var corners: PackedVector2Array = [
		base + reach * 2.0, base + reach.orthogonal(), base - reach.orthogonal()
	]
	_canvas.draw_primitive(_view * corners, [color], [])


func _draw_room(index: int) -> void:
	var room: Dictionary = chart.rooms[index]
	var box: Rect2 = arrangement.rooms[index]
	var opacity: float = ABSENT_OPACITY if room.name in absent else 1.0
	var border: Color = _legible(ROOM_COLORS[room.name]) if room.name in ROOM_COLORS else _ink(0.45)
	var fill: Color = Widgets.color(&"base_color").lerp(border, 0.15)
	var place: Vector2i = Vector2i(room.line, room.column)
	if marks.has(place):
		border = Widgets.color(marks[place])
	if room.name == pointed:
		border = Widgets.color(&"accent_color")
		fill = fill.lerp(border, 0.3)
	border.a *= opacity
	if room.is_run:
		_draw_box(Rect2(box.position + Vector2(3, 3), box.size), fill, border, 1.0)
	_draw_box(box, fill, border, 2.0 if room.name == pointed or marks.has(place) else 1.0)
	var row: Rect2 = Rect2(box.position + Vector2(0, PADDING.y), Vector2(box.size.x, LINE_HEIGHT))
	_draw_text(row, room.name, NAME_SIZE, Color(_ink(1.0), opacity))
	for line: String in _detail_lines[index]:
		row.position.y += LINE_HEIGHT
		_draw_text(row, line, DETAIL_SIZE, Color(_ink(0.72), opacity))
	for key: Dictionary in room["keys"]:
		row.position.y += LINE_HEIGHT
		var color: Color = Color(_legible(KEY_COLORS[key.kind]), opacity)
		_draw_text(row, key.text, DETAIL_SIZE, color, KEY_ICONS[key.kind])


func _draw_box(box: Rect2, fill: Color, border: Color, border_width: float) -> void:
	_box.bg_color = fill
	_box.border_color = border
	_box.set_border_width_all(maxi(roundi(border_width * _zoom), 1))
	_box.set_corner_radius_all(roundi(4.0 * _zoom))
	var shown: Rect2 = _view * box
	_canvas.draw_style_box(_box, Rect2(shown.position.round(), shown.size.round()))


## Letters are drawn at the size that they have on the screen, which keeps them sharp.
func _draw_text(
	row: Rect2, text: String, font_size: int, color: Color, icon_name: StringName = &""
) -> void:
	var shown: Rect2 = _view * row
	var pixels: int = maxi(int(font_size * _zoom + 0.3), 1)
	var line: TextLine = TextLine.new()
	line.add_string(text, _font, pixels)
	var side: float = ICON_SIDE * _zoom if icon_name else 0.0
	if line.get_size().x > shown.size.x - side + _zoom * 4.0:
		line.width = shown.size.x - side
	var corner: Vector2 = shown.get_center() - (line.get_size() + Vector2(side, 0)) / 2.0
	if icon_name:
		var square: Rect2 = Rect2(corner.x, shown.get_center().y - side / 2.0, side, side)
		var tint: Color = Color(Color.WHITE, color.a) if _is_light_theme() else color
		_canvas.draw_texture_rect(Widgets.icon(icon_name), square.grow(-_zoom), false, tint)
	line.draw(_canvas.get_canvas_item(), (corner + Vector2(side, 0)).round(), color)


## Between the editor's ground and its text.
func _ink(strength: float) -> Color:
	return Widgets.color(&"base_color").lerp(Widgets.color(&"mono_color"), strength * 0.9)


## The level's colours are made for a dark ground.
func _legible(color: Color) -> Color:
	return color.darkened(0.4) if _is_light_theme() else color.lightened(0.25)


func _is_light_theme() -> bool:
	return Widgets.color(&"base_color").get_luminance() > 0.5
