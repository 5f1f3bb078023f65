extends RefCounted
## Packs the 2D furniture into one image, with each id's frames side by side.
##
## A drawing has one letter a pixel, and rests on the middle of its footprint's south edge. A first
## line such as "> 0 -4" moves it from there. "bed" faces south, and "bed/east" and "bed/north" are
## the other views; west mirrors east. A view that is missing, or only a move, uses the south one.

enum Facing { SOUTH, EAST, NORTH, WEST }

const Catalog := preload("catalog.gd")
const Paint := preload("../paint.gd")
const Patterns := preload("patterns.gd")
const Sprites := preload("../sprites.gd")

const BOOKS: Array[GDScript] = [
	preload("drawings_hall.gd"),
	preload("drawings_home.gd"),
	preload("drawings_small.gd"),
	preload("drawings_store.gd"),
	preload("drawings_wall.gd"),
]
const CELL: int = 16
const WIDTH: int = 256
const SHADOW: Color = Color(Paint.INK, 0.35)
## The letters beside those of the props.
const COLORS: Dictionary[String, Color] = {
	"e": Color("33201f"),
	"h": Color("e8ecf0"),
	"i": Color("a3a9b8"),
	"j": Color("62657c"),
	"N": Color("4a8cc0"),
	"u": Color("283a66"),
	"v": Color("8456a8"),
	"q": Color("2e4630"),
	"m": Paint.MOSS,
	"l": Paint.LEAF,
	"Y": Color("bcd066"),
	"F": Color("d98a70"),
	",": Color(Paint.INK, 0.55),
	"+": Color("e8ecf0b0"),
	"-": Color("e8ecf060"),
	":": Color(Paint.MOSS, 0.75),
}
const UNLINED: Array[String] = ["rug", "carpet", "grass", "cobweb", "chains"]

var image: Image
## Where each id's frames lie in the image.
var regions: Dictionary[String, Rect2i] = {}
## What one of its frames covers, counted from the scene's origin.
var bounds: Dictionary[String, Rect2i] = {}
var _drawings: Dictionary[String, String] = {}
var _colors: Dictionary = Sprites.COLORS.merged(COLORS)


func _init() -> void:
	for book: GDScript in BOOKS:
		_drawings.merge(book.DRAWINGS)
	image = Image.create_empty(WIDTH, WIDTH * 4, false, Image.FORMAT_RGBA8)
	var corner: Vector2i = Vector2i.ZERO
	var bottom: int = 0
	for id: String in Catalog.ids():
		var strip: Image = _strip(id)
		if corner.x + strip.get_width() > WIDTH:
			corner = Vector2i(0, bottom + 1)
		regions[id] = Rect2i(corner, strip.get_size())
		image.blit_rect(strip, Rect2i(Vector2i.ZERO, strip.get_size()), corner)
		corner.x += strip.get_width() + 1
		bottom = maxi(bottom, regions[id].end.y)
	image.crop(WIDTH, bottom)


func frame_count(id: String) -> int:
	return Facing.size() if id + "/east" in _drawings else 1


func _strip(id: String) -> Image:
	var frames: Array[Dictionary] = []
	var box: Rect2i = Rect2i()
	for facing: int in frame_count(id):
		frames.append(_frame(id, facing))
		for p: Vector2i in frames[-1]:
			box = box.merge(Rect2i(p, Vector2i.ONE))
	bounds[id] = box
	var width: int = box.size.x * frames.size()
	var strip: Image = Image.create_empty(width, box.size.y, false, Image.FORMAT_RGBA8)
	for facing: int in frames.size():
		for p: Vector2i in frames[facing]:
			strip.set_pixelv(p - box.position + Vector2i(box.size.x * facing, 0), frames[facing][p])
	return strip


func _frame(id: String, facing: int) -> Dictionary[Vector2i, Color]:
	var is_sideways: bool = facing in [Facing.EAST, Facing.WEST]
	var size: Vector2i = Catalog.footprint(id) * CELL
	if is_sideways:
		size = Vector2i(size.y, size.x)
	var ground: Rect2i = Rect2i(-size / 2, size)
	var pixels: Dictionary[Vector2i, Color] = (
		_computed(id, ground) if id in Patterns.IDS else _drawn(id, facing, ground)
	)
	if id in UNLINED:
		return pixels
	# Only upwards may a thing leave its footprint, and not where the next of a run stands there.
	var headroom: int = 0 if id in Catalog.RUNS and is_sideways else CELL
	_outline(pixels, ground.grow_side(SIDE_TOP, headroom))
	if id in Catalog.SOLID:
		_cast_shadow(pixels, ground)
	return pixels


func _computed(id: String, ground: Rect2i) -> Dictionary[Vector2i, Color]:
	var pixels: Dictionary[Vector2i, Color] = {}
	for y: int in range(ground.position.y, ground.end.y):
		for x: int in range(ground.position.x, ground.end.x):
			var color: Color = Patterns.color(id, Vector2i(x, y))
			if color.a > 0.0:
				pixels[Vector2i(x, y)] = color
	return pixels


func _drawn(id: String, facing: int, ground: Rect2i) -> Dictionary[Vector2i, Color]:
	var view: String = id + ["", "/east", "/north", "/east"][facing]
	var text: String = _drawings.get(view, _drawings[id])
	var rows: PackedStringArray = _rows(text)
	if rows.is_empty():
		rows = _rows(_drawings[id])
	# The footprint's last row is left for the outline.
	var corner: Vector2i = Vector2i(-((rows[0].length() + 1) >> 1), ground.end.y - 1 - rows.size())
	var words: PackedStringArray = text.strip_edges().get_slice("\n", 0).split(" ")
	if words[0] == ">":
		corner += Vector2i(int(words[1]), int(words[2]))
	var pixels: Dictionary[Vector2i, Color] = {}
	for y: int in rows.size():
		for x: int in rows[y].length():
			var p: Vector2i = corner + Vector2i(x, y)
			if facing == Facing.WEST:
				p.x = -1 - p.x
			if rows[y][x] != ".":
				pixels[p] = _colors[rows[y][x]]
	return pixels


func _rows(text: String) -> PackedStringArray:
	var rows: PackedStringArray = text.replace("\t", "").split("\n", false)
	return rows.slice(1) if rows[0].begins_with(">") else rows


func _outline(pixels: Dictionary[Vector2i, Color], limit: Rect2i) -> void:
	for p: Vector2i in pixels.keys():
		for step: Vector2i in [Vector2i.UP, Vector2i.DOWN, Vector2i.LEFT, Vector2i.RIGHT]:
			if p + step not in pixels and limit.has_point(p + step):
				pixels[p + step] = Paint.INK


func _cast_shadow(pixels: Dictionary[Vector2i, Color], ground: Rect2i) -> void:
	for p: Vector2i in pixels.keys():
		for step: Vector2i in [Vector2i(0, 1), Vector2i(1, 2)]:
			if p + step not in pixels and ground.has_point(p + step):
				pixels[p + step] = SHADOW
