@tool
extends Control
## One room with a furnishing in it, and why the room would not draw that furnishing.

signal clicked

const LevelSummary: GDScript = preload("../level_summary.gd")
const StarterArt: GDScript = preload("starter_art.gd")
const ThingBox: GDScript = preload("thing_box.gd")
const Widgets: GDScript = preload("../widgets.gd")
const CELL_COLORS: Dictionary[String, Color] = {
	"#": Color("4a465c"), ".": Color("7d6f66"), ",": Color("7d6f66")
}
const SMALL_TEXT: int = 12

## Those of the sample, each with the [code]area[/code] that it covers and whether it
## [code]turns[/code].
var things: Array[Dictionary] = []
## The things of this rule are outlined.
var marked_rule: int = -1

var _art: StarterArt
var _colors: Dictionary[String, Color]
var _rows: PackedStringArray
var _corner: Vector2
var _side: float = 1.0
var _view: SubViewportContainer = SubViewportContainer.new()
var _stage: SubViewport = SubViewport.new()
var _marks: Control = Control.new()
var _title: Label
var _misfit: Label


func _init(art: StarterArt = null) -> void:
	_art = art
	size_flags_horizontal = SIZE_EXPAND_FILL
	size_flags_vertical = SIZE_EXPAND_FILL
	clip_contents = true
	mouse_filter = MOUSE_FILTER_PASS
	mouse_default_cursor_shape = CURSOR_POINTING_HAND
	# A viewport keeps the scenes' bodies and z order apart from the editor's.
	_stage.transparent_bg = true
	_stage.disable_3d = true
	_view.stretch = true
	_view.add_child(_stage)
	_marks.draw.connect(_draw_marks)
	for layer: Control in [_view, _marks]:
		layer.set_anchors_preset(PRESET_FULL_RECT)
		layer.mouse_filter = MOUSE_FILTER_IGNORE
		add_child(layer)
	_title = _add_text(PRESET_TOP_WIDE, Color.WHITE)
	_misfit = _add_text(PRESET_BOTTOM_WIDE, Color("ffd966"))
	_misfit.grow_vertical = GROW_DIRECTION_BEGIN
	_misfit.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	_misfit.max_lines_visible = 4
	resized.connect(_arrange)


func _draw() -> void:
	draw_rect(Rect2(Vector2.ZERO, size), LevelSummary.GROUND)
	for y: int in _rows.size():
		for x: int in _rows[y].length():
			if _rows[y][x] in CELL_COLORS:
				var color: Color = CELL_COLORS[_rows[y][x]].darkened(0.07 * ((x + y) % 2))
				draw_rect(place_of(Rect2(x, y, 1, 1)), color)


func _gui_input(event: InputEvent) -> void:
	var click: InputEventMouseButton = event as InputEventMouseButton
	if click and click.pressed and click.button_index == MOUSE_BUTTON_LEFT:
		accept_event()
		clicked.emit()


func _get_tooltip(at_position: Vector2) -> String:
	var lines: PackedStringArray = []
	for thing: Dictionary in things:
		if place_of(thing.area).has_point(at_position):
			var solid: String = ", solid" if thing.solid else ""
			lines.append("%s (props[%d]%s)" % [thing.id, thing.rule, solid])
	if lines:
		return "\n".join(lines)
	var usage: String = "The player comes in from below. Click to enlarge, and again to go back."
	return (_misfit.text + "\n" + usage).strip_edges()


## [param colors] has the colour of each id that is drawn as a box.
func show_sample(
	sample: Dictionary, rules: Array[DungeonPropRule], colors: Dictionary[String, Color]
) -> void:
	_colors = colors
	_rows = (sample.map as String).split("\n", false)
	# The last rows hold the porch from which the room is entered. Its door is enough to show.
	_rows.resize(_rows.size() - 2)
	_title.text = "%s, %d cells" % [sample.name, "".join(_rows).count(".")]
	_misfit.text = sample.misfit
	_misfit.visible = not _misfit.text.is_empty()
	if _misfit.visible:
		_title.text = "%s: does not fit" % sample.name
	_view.modulate.a = 0.7 if _misfit.visible else 1.0
	things.assign(sample.things)
	for thing: Dictionary in things:
		thing.turns = rules[thing.rule].turn_scene
		var extent: Vector2 = thing.footprint
		if thing.turns and thing.facing.x != 0:
			extent = Vector2(extent.y, extent.x)
		thing.area = Rect2(thing.center - extent / 2.0, extent)
	_arrange()


## Where an area of cells is drawn.
func place_of(area: Rect2) -> Rect2:
	return Rect2(_corner + area.position * _side, area.size * _side)


## The ground is dark in every theme, so the colours are not the theme's.
func _add_text(place: LayoutPreset, color: Color) -> Label:
	var label: Label = Widgets.add_label(self)
	label.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	label.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	var ground: StyleBoxFlat = StyleBoxFlat.new()
	ground.bg_color = Color(LevelSummary.GROUND, 0.8)
	label.add_theme_stylebox_override(&"normal", ground)
	label.add_theme_color_override(&"font_color", color)
	label.add_theme_constant_override(&"line_spacing", 0)
	label.add_theme_font_size_override(&"font_size", int(Widgets.scaled(0, SMALL_TEXT).y))
	label.set_anchors_preset(place)
	return label


func _arrange() -> void:
	if _rows.is_empty():
		return
	var cells: Vector2 = Vector2(_rows[0].length(), _rows.size())
	var top: Vector2 = Widgets.scaled(0, SMALL_TEXT * 1.5)
	var room: Vector2 = (size - top) / cells
	_side = maxf(floorf(minf(room.x, room.y)), 4.0)
	_corner = ((size + top - cells * _side) / 2.0).floor()
	for node: Node in _stage.get_children():
		node.free()
	for thing: Dictionary in things:
		var node: Node2D = _scene_for(thing) if _art.has(thing.id) else _box_for(thing)
		node.position = place_of(thing.area).get_center()
		_stage.add_child(node)
	queue_redraw()
	_marks.queue_redraw()


func _scene_for(thing: Dictionary) -> Node2D:
	var node: Node2D = _art.scene_of(thing.id).instantiate()
	node.scale = Vector2.ONE * _side / StarterArt.CELL_2D
	if thing.turns:
		node.rotation = Vector2.DOWN.angle_to(thing.facing)
	if _side < StarterArt.CELL_2D:
		node.texture_filter = TEXTURE_FILTER_LINEAR
	# The editor would draw them over the art.
	for shape: Node2D in node.find_children("*", "CollisionShape2D"):
		shape.hide()
	return node


func _box_for(thing: Dictionary) -> Node2D:
	var box: ThingBox = ThingBox.new()
	box.id = thing.id
	box.color = _colors[thing.id]
	box.size = place_of(thing.area).size
	box.facing = thing.facing
	box.is_solid = thing.solid
	# As in the starter art: a rug lies under a table, and a candle stands on it.
	if thing.solid:
		box.z_index = 1
	elif thing.footprint == Vector2i.ONE:
		box.z_index = 2
		box.size *= 0.8
	return box


func _draw_marks() -> void:
	for thing: Dictionary in things:
		if thing.rule == marked_rule:
			_marks.draw_rect(place_of(thing.area), Color.WHITE, false)
