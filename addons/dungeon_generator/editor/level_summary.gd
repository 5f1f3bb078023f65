@tool
extends RefCounted
## A level in brief: a small picture and a few figures.

const Purposes: GDScript = preload("../viewer/purposes.gd")
const MAX_PURPOSES: int = 24
## Levels keep this ground in a light editor theme too, where their pale rooms would be lost.
const GROUND: Color = Color("17121c")


## One pixel a cell, shrunk if need be to [param side] pixels.
static func picture(dungeon: GeneratedDungeon, side: int) -> ImageTexture:
	var image: Image = dungeon.to_image()
	var shrink: float = float(side) / maxi(dungeon.width, dungeon.height)
	if shrink < 1.0:
		var fitted: Vector2i = Vector2i(image.get_size() * shrink).maxi(1)
		image.resize(fitted.x, fitted.y, Image.INTERPOLATE_BILINEAR)
	var ground: Image = _ground(image.get_size())
	ground.blend_rect(image, Rect2i(Vector2i.ZERO, image.get_size()), Vector2i.ZERO)
	return ImageTexture.create_from_image(ground)


static func blank() -> ImageTexture:
	return ImageTexture.create_from_image(_ground(Vector2i.ONE))


static func figures(dungeon: GeneratedDungeon) -> String:
	var rooms: String = counted(dungeon.room_steps.size(), "room")
	var dead_ends: String = counted(dungeon.dead_end_rooms.size(), "dead end")
	var text: String = (
		"%s, boss at %s\n%s" % [rooms, counted(dungeon.boss_steps, "step"), dead_ends]
	)
	return text + ", " + counted(dungeon.lock_count, "lock") if dungeon.lock_count > 0 else text


## The figures, and a line for each purpose that its rooms have.
static func details(dungeon: GeneratedDungeon) -> String:
	var counts: Dictionary[String, int] = {}
	for purpose: String in Purposes.new(dungeon).texts:
		if purpose not in ["", "entrance", "boss"]:
			counts[purpose] = counts.get(purpose, 0) + 1
	counts.sort()
	var lines: PackedStringArray = [figures(dungeon)]
	for purpose: String in counts.keys().slice(0, MAX_PURPOSES):
		lines.append("%d × %s" % [counts[purpose], purpose])
	return "\n".join(lines)


static func counted(count: int, noun: String) -> String:
	return "%d %s%s" % [count, noun, "" if count == 1 else "s"]


static func _ground(size: Vector2i) -> Image:
	var image: Image = Image.create_empty(size.x, size.y, false, Image.FORMAT_RGBA8)
	image.fill(GROUND)
	return image
