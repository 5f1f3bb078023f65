extends "door.gd"
## A cracked wall that crumbles, in 2D or 3D, and tells its builder's [DungeonPlaythrough] so.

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
	var playthrough: DungeonPlaythrough = DungeonPlaythrough.find_for(self)
	if playthrough and get_meta(&"dungeon_kind", &"") == &"secret_door":
		playthrough.open_door(_cell_of(self), true, _floor_of(self))
	if is_open:
		return
	# With no builder to tell each cell's scene, they tell each other.
	_set_gate_shut(false)
	for other: Node in get_parent().get_children():
		if other.get_script() == get_script() and _floor_of(other) == _floor_of(self):
			if _cell_of(other).distance_squared_to(_cell_of(self)) == 1:
				other.call(&"open")


func _set_gate_shut(is_shut: bool) -> void:
	if is_open != is_shut:
		return
	is_open = not is_shut
	$Shut.set(&"visible", is_shut)
	$Open.set(&"visible", is_open)
	$Shape.set_deferred(&"disabled", is_open)
	if is_open:
		opened.emit(_cell_of(self))


func _on_touched(body: Node) -> void:
	if opens_on_touch and (body.is_class("CharacterBody2D") or body.is_class("CharacterBody3D")):
		open()


static func _cell_of(door: Node) -> Vector2i:
	return door.get_meta(&"dungeon_cell", Vector2i(-1, -1))


static func _floor_of(door: Node) -> int:
	return door.get_meta(&"dungeon_floor", -1)
