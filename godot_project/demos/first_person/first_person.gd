extends Node3D
## Walk down the tower, find each floor's keys and reach the boss.
##
## The builder makes all floors at once. Its children build them from the starter kit, spawn the
## scenes, and make one navigation mesh that leads down the stairs.

const Hero: GDScript = preload("hero.gd")
const Hud: GDScript = preload("../shared/hud.gd")
const Keyring: GDScript = preload("../shared/keyring.gd")
const Wisp: GDScript = preload("wisp.gd")

## The floor that the hero is on.
var dungeon: GeneratedDungeon

@onready var _builder: DungeonBuilder = %DungeonBuilder
@onready var _painter: DungeonKitPainter = %Painter
@onready var _keyring: Keyring = %Keyring
@onready var _hero: Hero = %Hero
@onready var _wisp: Wisp = %Wisp
@onready var _hud: Hud = %Hud


func _ready() -> void:
	_builder.floors_to_build = _builder.settings.floor_count
	_builder.regenerate()


func _physics_process(_delta: float) -> void:
	if not dungeon:
		return
	var depth: float = (_painter.kit.spawn_height - _hero.position.y) / _painter.kit.wall_height
	var nearest: GeneratedDungeon = _builder.get_dungeon(maxi(roundi(depth), 0))
	if nearest and nearest != dungeon:
		_show_floor(nearest)
		_keyring.move_to(nearest)
	var place: Vector3 = _hero.position / _painter.kit.cell_size
	_hud.minimap.follow(Vector2i(floori(place.x), floori(place.z)))
	_hud.minimap.facing = Vector2(-_hero.basis.z.x, -_hero.basis.z.z)


func _unhandled_input(event: InputEvent) -> void:
	if not event.is_action_pressed(&"hint"):
		return
	var below: GeneratedDungeon = _builder.get_dungeon(dungeon.floor_index + 1)
	if below and _keyring.next_goal() == dungeon.stairs_down:
		_wisp.fly(_hero.position, _centre_of(below.entrance_cell, below))
	else:
		_wisp.fly(_hero.position, _centre_of(_keyring.next_goal(), dungeon))


func _on_built(top: GeneratedDungeon) -> void:
	_hud.minimap.forget()
	_show_floor(top)
	_keyring.start(top)
	_wisp.rest()
	# Facing the way out of the room is a kinder start than facing a wall.
	var way_out: Array[Vector2i] = top.main_path.filter(
		func(cell: Vector2i) -> bool: return top.get_room_at(cell) != top.entrance_room
	)
	_hero.start(_centre_of(top.entrance_cell, top), _centre_of(way_out[0], top))


## Each floor has a boss's room, but only the last one has the boss.
func _on_spawned(node: Node, kind: StringName, _cell: Vector2i) -> void:
	var floor_index: int = node.get_meta(&"dungeon_floor")
	if kind == &"boss" and _builder.get_dungeon(floor_index + 1):
		node.queue_free()


func _on_touched(thing: Node) -> void:
	# The spawner labels each node that it makes.
	match thing.get_meta(&"dungeon_kind", &""):
		&"key":
			_keyring.take(thing)
		&"lock":
			_keyring.try_lock(thing)
		&"boss":
			_hud.show_win("You reached the boss!")
			_hero.stop()


func _on_keys_changed() -> void:
	_hud.show_loot(_keyring.describe())


func _on_new_seed_requested() -> void:
	_builder.apply_seed(DungeonBuilder.random_seed())


func _show_floor(reached: GeneratedDungeon) -> void:
	dungeon = reached
	var numbers: Array[int] = [dungeon.seed, dungeon.floor_index + 1, _builder.floors_to_build]
	_hud.show_level("Seed %d, floor %d of %d" % numbers)
	_hud.minimap.show_level(dungeon)


func _centre_of(cell: Vector2i, on: GeneratedDungeon) -> Vector3:
	return _painter.get_cell_position_on(cell, on.floor_index)
