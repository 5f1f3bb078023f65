extends Node
## Shuts the hero's room for as long as imps live in it.

@export var tracker: DungeonTracker
@export var spawner: DungeonSpawner
@export var playthrough: DungeonPlaythrough

## The room that is shut, or -1.
var room: int = -1


func refresh() -> void:
	if room != -1:
		playthrough.shut_room(room, false)
	room = -1
	if tracker.room != -1 and spawner.get_room_nodes(tracker.room, &"imp"):
		room = tracker.room
		playthrough.shut_room(room)


## A floor that has just been painted has no room shut.
func forget() -> void:
	room = -1
