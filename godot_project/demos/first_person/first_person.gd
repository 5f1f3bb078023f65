extends Node3D
## Walk the halls, find the keys and reach the boss.
##
## The builder's children fill the GridMap, spawn the scenes and make the navigation mesh. The
## level's cell (x, y) is the GridMap's cell (x, 0, y).

const Hero: GDScript = preload("hero.gd")
const Hud: GDScript = preload("../shared/hud.gd")
const Keyring: GDScript = preload("../shared/keyring.gd")
const Wisp: GDScript = preload("wisp.gd")

@onready var _builder: DungeonBuilder = %DungeonBuilder
@onready var _keyring: Keyring = %Keyring
@onready var _blocks: GridMap = %Blocks
@onready var _hero: Hero = %Hero
@onready var _wisp: Wisp = %Wisp
@onready var _hud: Hud = %Hud


func _ready() -> void:
	_builder.regenerate()


func _physics_process(_delta: float) -> void:
	var cell: Vector3i = _blocks.local_to_map(_hero.position)
	_hud.minimap.follow(Vector2i(cell.x, cell.z))
	_hud.minimap.facing = Vector2(-_hero.basis.z.x, -_hero.basis.z.z)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"hint"):
		_wisp.fly(_hero.position, _centre_of(_keyring.next_goal()))


func _on_built(dungeon: GeneratedDungeon) -> void:
	_hud.show_level("Seed %d" % dungeon.seed)
	_hud.minimap.forget()
	_hud.minimap.show_level(dungeon)
	_keyring.start(dungeon)
	_wisp.rest()
	# Facing the way out of the room is a kinder start than facing a wall.
	var way_out: Array[Vector2i] = dungeon.main_path.filter(
		func(cell: Vector2i) -> bool: return dungeon.get_room_at(cell) != dungeon.entrance_room
	)
	_hero.start(_centre_of(dungeon.entrance_cell), _centre_of(way_out[0]))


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


func _centre_of(cell: Vector2i) -> Vector3:
	return _blocks.map_to_local(Vector3i(cell.x, 0, cell.y))
