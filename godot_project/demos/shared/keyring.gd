extends Node
## Keys and locks, in 2D or 3D.

signal announced(text: String)
signal changed

@export var navigation: DungeonNavigation
@export var tracker: DungeonTracker

## For each floor, the numbers of the locks whose keys have been found.
var found: Dictionary[int, Array] = {}


func take(key: Node) -> void:
	var number: int = key.get_meta(&"lock_index")
	_found_here().append(number)
	# The lock will give way at a touch, so paths may lead through it already.
	navigation.current_floor = tracker.dungeon.floor_index
	navigation.open_lock(number)
	tracker.erase(key.get_meta(&"dungeon_cell"))
	key.queue_free()
	changed.emit()
	announced.emit("You found the %s" % _name_of(key))


func try_lock(lock: Node) -> bool:
	if lock.get_meta(&"lock_index") not in _found_here():
		announced.emit("Locked. Find the %s" % _name_of(lock))
		return false
	tracker.erase(lock.get_meta(&"dungeon_cell"))
	# The bare node stays, so that a fight can still shut this door.
	for part: Node in lock.get_children():
		part.queue_free()
	announced.emit("The key turns")
	return true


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
