extends Node
## Keys and locks, in 2D or 3D.

signal announced(text: String)
signal changed

@export var playthrough: DungeonPlaythrough
@export var tracker: DungeonTracker

## For each floor, the numbers of the locks whose keys have been found.
var found: Dictionary[int, Array] = {}


func take(key: Node) -> void:
	var number: int = key.get_meta(&"lock_index")
	_found_here().append(number)
	var floor_index: int = key.get_meta(&"dungeon_floor")
	playthrough.open_lock(number, true, floor_index)
	playthrough.erase(key.get_meta(&"dungeon_cell"), floor_index)
	key.queue_free()
	changed.emit()
	announced.emit("You found the %s" % _name_of(key))


## A lock whose key has been found is in the way only during a fight.
func try_lock(lock: Node) -> void:
	if lock.get_meta(&"lock_index") not in _found_here():
		announced.emit("Locked. Find the %s" % _name_of(lock))


## The next key, since locks open in the order of their numbers; then the stairs or the boss.
func next_goal() -> Vector2i:
	var dungeon: GeneratedDungeon = tracker.dungeon
	for number: int in dungeon.lock_count:
		if number not in _found_here():
			return dungeon.get_key_cell(number)
	return dungeon.stairs_down if dungeon.has_cell(dungeon.stairs_down) else dungeon.boss_cell


func describe() -> String:
	return "Keys %d of %d" % [_found_here().size(), tracker.dungeon.lock_count]


func _found_here() -> Array:
	return found.get_or_add(tracker.dungeon.floor_index, [])


## Only a flow's keys have names.
func _name_of(key_or_lock: Node) -> String:
	return ("%s key" % key_or_lock.get_meta(&"key_name", &"")).strip_edges()
