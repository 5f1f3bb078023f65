extends Node
## Shuts the hero's room for as long as monsters live in it.

@export var tracker: DungeonTracker
@export var spawner: DungeonSpawner
@export var playthrough: DungeonPlaythrough


func refresh() -> void:
	# A cave's chamber may open into the next with no door, and then nothing could hold the hero.
	if tracker.room != -1 and tracker.dungeon.is_room_enclosed(tracker.room):
		playthrough.shut_room(tracker.room, not monsters().is_empty())


## Those that the hero can reach without leaving its room, which a river may cut in two.
func monsters() -> Array[Node]:
	var reached: Array[Node] = []
	var dungeon: GeneratedDungeon = tracker.dungeon
	var doors: Array[Vector2i] = []
	for door: GeneratedDoor in dungeon.get_room_doors(tracker.room):
		doors.append_array(door.cells)
	var steps: PackedInt32Array = dungeon.walk_distances_avoiding(tracker.cell, doors)
	for thing: Node in spawner.get_room_nodes(tracker.room):
		var cell: Vector2i = thing.get_meta(&"dungeon_cell")
		if thing.is_in_group(&"monsters") and steps[cell.y * dungeon.width + cell.x] >= 0:
			reached.append(thing)
	return reached
