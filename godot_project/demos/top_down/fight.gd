extends Node2D
## Bars the doors of the hero's room for as long as imps live in it.

const BARS: PackedScene = preload("res://addons/dungeon_generator/starter/2d/lock.tscn")

@export var tracker: DungeonTracker
@export var spawner: DungeonSpawner


func refresh() -> void:
	for bars: Node in get_children():
		bars.queue_free()
	if tracker.room != -1 and spawner.get_room_nodes(tracker.room, &"imp"):
		for door: Node2D in spawner.get_room_doors(tracker.room):
			var bars: Node2D = BARS.instantiate()
			bars.position = door.position
			add_child(bars)
