extends Node
## A cracked wall that crumbles, in 2D or 3D, and tells its builder's [DungeonNavigation] so.

## Each cell of a wide door emits it. Without a builder, connect it to
## [method DungeonNavigation.open_door].
signal opened(cell: Vector2i)

## Whether a character's touch opens it. Turn it off to call [method open] from a bomb or a lever.
@export var opens_on_touch: bool = true

var is_open: bool = false


func _ready() -> void:
	$Touch.connect(&"body_entered", _on_touched)


## Opens every cell of the door.
func open() -> void:
	if is_open:
		return
	is_open = true
	$Shut.set(&"visible", false)
	$Open.set(&"visible", true)
	$Shape.set_deferred(&"disabled", true)
	var cell: Vector2i = _cell_of(self)
	for other: Node in get_parent().get_children():
		if other.get_script() == get_script() and _floor_of(other) == _floor_of(self):
			if _cell_of(other).distance_squared_to(cell) == 1:
				other.call(&"open")
	for navigation: DungeonNavigation in _navigation_nodes():
		var current: int = navigation.current_floor
		if _floor_of(self) != -1:
			navigation.current_floor = _floor_of(self)
		navigation.open_door(cell)
		navigation.current_floor = current
	opened.emit(cell)


func _on_touched(body: Node) -> void:
	if opens_on_touch and (body.is_class("CharacterBody2D") or body.is_class("CharacterBody3D")):
		open()


func _navigation_nodes() -> Array[Node]:
	if not is_inside_tree():
		return []
	for spawner: DungeonSpawner in get_tree().root.find_children("", "DungeonSpawner", true, false):
		var builder: DungeonBuilder = spawner.get_parent() as DungeonBuilder
		if builder and builder.dungeon and self in spawner.get_spawned(&"secret_door"):
			# Of a stack of floors, navigation covers only those painted last.
			if builder.get_dungeon(_floor_of(self)):
				return builder.find_children("", "DungeonNavigation", false, false)
	return []


static func _cell_of(door: Node) -> Vector2i:
	return door.get_meta(&"dungeon_cell", Vector2i(-1, -1))


## -1 unless floors are stacked.
static func _floor_of(door: Node) -> int:
	return door.get_meta(&"_dungeon_floor", -1)
