@tool
extends RefCounted
## What the rooms of a level are for, as text.

## These say where a room lies, and every level has them.
const PLACES: Array[StringName] = [&"main_path", &"dead_end"]

var bounds: Array[Rect2i]
## For each room, its tags with commas between them. It may be empty.
var texts: PackedStringArray

var _anchors: Array[Vector2i]


## It keeps no level, which could not outlive a reload of the extension.
func _init(dungeon: GeneratedDungeon = null) -> void:
	if dungeon == null:
		return
	bounds = dungeon.rooms
	_anchors = dungeon.room_anchors
	for room: int in bounds.size():
		var tags: PackedStringArray = []
		for tag: StringName in dungeon.get_room_tags(room):
			if tag not in PLACES:
				tags.append(tag)
		texts.append(", ".join(tags))


## The bounds of caves overlap, and there the nearest anchor decides. Empty outside the rooms.
func text_at(cell: Vector2i) -> String:
	var text: String = ""
	var least: float = INF
	for room: int in bounds.size():
		if bounds[room].has_point(cell) and cell.distance_to(_anchors[room]) < least:
			least = cell.distance_to(_anchors[room])
			text = "Room %d: %s" % [room, texts[room]] if texts[room] else "Room %d" % room
	return text
