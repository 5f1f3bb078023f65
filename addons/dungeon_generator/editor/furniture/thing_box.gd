@tool
extends Node2D
## Stands for a thing that has no starter art: a box with its id, and a tip at its front.

const INK: Color = Color("17121c")
const COLORS: Array[Color] = [
	Color("f2b84b"),
	Color("6cc3f0"),
	Color("8ed66b"),
	Color("f08aa8"),
	Color("b79cf5"),
	Color("5fdcc4"),
	Color("f58a55"),
	Color("e6e6e6"),
]

var id: String
var color: Color
## In pixels, as it lies.
var size: Vector2
var facing: Vector2
var is_solid: bool


## Past the palette's end its colours come again, darker.
static func color_at(index: int) -> Color:
	return COLORS[index % COLORS.size()].darkened(0.2 * (floori(float(index) / COLORS.size()) % 3))


func _draw() -> void:
	var box: Rect2 = Rect2(-size / 2.0, size).grow(-0.5)
	draw_rect(box, color if is_solid else Color(color, 0.65))
	if is_solid:
		draw_rect(box, INK, false)
	var short_side: float = minf(box.size.x, box.size.y)
	var mark: Vector2 = facing * minf(short_side * 0.25, 6.0 * EditorInterface.get_editor_scale())
	var front: Vector2 = facing * box.size / 2.0
	draw_colored_polygon(
		[front + mark.orthogonal(), front + mark, front - mark.orthogonal()], color.lightened(0.5)
	)
	_draw_id(box, short_side)


## As many of its first letters as fit.
func _draw_id(box: Rect2, short_side: float) -> void:
	var font: Font = EditorInterface.get_editor_theme().get_font(&"bold", &"EditorFonts")
	var font_size: int = clampi(int(short_side), 1, int(12 * EditorInterface.get_editor_scale()))
	var text: String = id.left(24)
	while text.length() > 1 and font.get_string_size(text, 0, -1, font_size).x > box.size.x:
		text = text.left(-1)
	var width: float = font.get_string_size(text, 0, -1, font_size).x
	var baseline: Vector2 = Vector2(-width / 2.0, font_size * 0.3)
	draw_string(font, baseline, text, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size, INK)
