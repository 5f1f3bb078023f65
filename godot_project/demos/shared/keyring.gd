extends Node
## Keys and locks, in 2D or 3D.

signal announced(text: String)
signal changed
signal removed(cell: Vector2i)

@export var spawner: DungeonSpawner
@export var navigation: DungeonNavigation

## The numbers of the locks whose keys have been found.
var found: Array[int] = []

var _dungeon: GeneratedDungeon
var _found_by_floor: Dictionary[int, Array] = {}


func start(dungeon: GeneratedDungeon) -> void:
	_found_by_floor.clear()
	move_to(dungeon)


## For floors that are built together: each keeps its own keys.
func move_to(dungeon: GeneratedDungeon) -> void:
	_dungeon = dungeon
	found = _found_by_floor.get_or_add(dungeon.floor_index, [] as Array[int])
	navigation.current_floor = dungeon.floor_index
	changed.emit()


func take(key: Node) -> void:
	_collect(key)
	announced.emit("You found the %s" % _name_of(key))


func try_lock(lock: Node) -> void:
	var number: int = lock.get_meta(&"lock_index")
	if number not in found:
		announced.emit("Locked. Find the %s" % _name_of(lock))
		return
	# One lock may bar several cells.
	for part: Node in spawner.get_spawned(&"lock"):
		var is_on_this_floor: bool = part.get_meta(&"dungeon_floor") == _dungeon.floor_index
		if is_on_this_floor and part.get_meta(&"lock_index") == number:
			_remove(part)
	announced.emit("The key turns")


func open_all() -> void:
	spawner.get_spawned(&"key").map(_collect)
	spawner.get_spawned(&"lock").map(_remove)


## The next key, since locks open in the order of their numbers; then the stairs or the boss.
func next_goal() -> Vector2i:
	for number: int in _dungeon.lock_count:
		if number not in found:
			return _dungeon.get_key_cell(number)
	return _dungeon.stairs_down if _dungeon.has_cell(_dungeon.stairs_down) else _dungeon.boss_cell


func describe() -> String:
	return "Keys %d of %d" % [found.size(), _dungeon.lock_count]


## Only a flow's keys have names.
func _name_of(key_or_lock: Node) -> String:
	return ("%s key" % key_or_lock.get_meta(&"key_name", &"")).strip_edges()


func _collect(key: Node) -> void:
	var number: int = key.get_meta(&"lock_index")
	found.append(number)
	# The lock will give way at a touch, so paths may lead through it already.
	navigation.open_lock(number)
	_remove(key)
	changed.emit()


func _remove(node: Node) -> void:
	removed.emit(node.get_meta(&"dungeon_cell"))
	node.queue_free()
