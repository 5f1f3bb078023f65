extends Node2D
## Find the keys and reach the boss: in the temple, or on the last floor of another preset.
##
## The builder's children paint the tiles, spawn the scenes and make the navigation mesh. This
## script only says what happens when the hero touches something.

const Hud: GDScript = preload("../shared/hud.gd")
const Keyring: GDScript = preload("../shared/keyring.gd")
const Veil: GDScript = preload("veil.gd")
const Wisp: GDScript = preload("wisp.gd")

## Each gives a size and a layout. The props are those of the builder's settings, and so are the
## locks and floors, unless the layout is a flow.
@export var presets: Array[DungeonSettings]

var _deepest_floor: int = 0

@onready var _builder: DungeonBuilder = %DungeonBuilder
@onready var _rules: DungeonSettings = _builder.settings
@onready var _spawner: DungeonSpawner = %Spawner
@onready var _keyring: Keyring = %Keyring
@onready var _tiles: TileMapLayer = %Floor
@onready var _veil: Veil = %Veil
@onready var _hero: CharacterBody2D = %Hero
@onready var _wisp: Wisp = %Wisp
@onready var _hud: Hud = %Hud
@onready var _picker: OptionButton = %PresetPicker


func _ready() -> void:
	for preset: DungeonSettings in presets:
		_picker.add_item(preset.resource_name)
	_choose_preset(0)


func _physics_process(_delta: float) -> void:
	_hud.minimap.follow(_tiles.local_to_map(_hero.position))


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"use"):
		_take_stairs()
	elif event.is_action_pressed(&"hint"):
		_wisp.fly(_hero.position, _tiles.map_to_local(_keyring.next_goal()))
	elif event.is_action_pressed(&"next_preset"):
		_choose_preset((_picker.selected + 1) % presets.size())


func _choose_preset(index: int) -> void:
	# A copy, because everything that loads a preset shares it.
	var settings: DungeonSettings = presets[index].copy()
	settings.edition = _rules.edition
	settings.props = _rules.props
	if settings.layout is not DungeonFlowLayout:
		settings.lock_count = _rules.lock_count
		settings.floor_count = _rules.floor_count
	_builder.settings = settings
	_picker.select(index)
	_start(_builder.seed)


func _start(level_seed: int) -> void:
	_deepest_floor = 0
	_hud.minimap.forget()
	_builder.floor_index = 0
	if _builder.apply_seed(level_seed):
		_hero.position = _tiles.map_to_local(_builder.dungeon.entrance_cell)
		_hero.process_mode = PROCESS_MODE_INHERIT
		(%Hero/Camera as Camera2D).reset_smoothing()


## Stairs join the same cell of two floors, so the hero stays where it is.
func _take_stairs() -> void:
	for thing: Area2D in (%Hero/Reach as Area2D).get_overlapping_areas():
		var way: int = {&"stairs_down": 1, &"stairs_up": -1}.get(_kind_of(thing), 0)
		if way != 0:
			_hero.position = thing.position
			_builder.floor_index += way
			_builder.regenerate()
			return


func _on_built(dungeon: GeneratedDungeon) -> void:
	var floors: int = _builder.settings.floor_count
	var depth: String = ", floor %d of %d" % [dungeon.floor_index + 1, floors] if floors > 1 else ""
	_hud.show_level("Seed %d%s" % [dungeon.seed, depth])
	_hud.minimap.show_level(dungeon)
	_veil.cover(dungeon)
	_keyring.start(dungeon)
	_wisp.rest()
	# The last level's walls stay solid until the end of this frame, and would push the hero.
	_hero.set_physics_process(false)
	_hero.set_physics_process.call_deferred(true)
	# Every floor has a boss cell, but this game has one boss.
	if dungeon.floor_index < floors - 1:
		_spawner.get_spawned(&"boss")[0].queue_free()
		_hud.minimap.erase(dungeon.boss_cell)
	# The stairs down lie behind every lock, so whoever comes back up has opened them all.
	if dungeon.floor_index < _deepest_floor:
		_keyring.open_all()
	_deepest_floor = maxi(_deepest_floor, dungeon.floor_index)


func _on_spawned(node: Node2D, kind: StringName, _cell: Vector2i) -> void:
	match kind:
		&"lock":
			# Locks turn with their corridors, but these are drawn upright.
			node.rotation = 0.0
		&"secret_door":
			node.connect(&"opened", _on_secret_opened)


## The starter's secret door has told the navigation already.
func _on_secret_opened(cell: Vector2i) -> void:
	_hud.say("You found a secret")
	_hud.minimap.erase(cell)
	_veil.lift(cell)


func _on_touched(thing: Node2D) -> void:
	match _kind_of(thing):
		&"key":
			_keyring.take(thing)
		&"lock":
			_keyring.try_lock(thing)
		&"one_way_door":
			# It leads along its own Y axis.
			if thing.to_local(_hero.global_position).y > 0.0:
				_hud.say("It opens from the other side")
		&"stairs_down":
			_hud.say("Press E to go down")
		&"stairs_up":
			_hud.say("Press E to go up")
		&"boss":
			_hud.show_win("You reached the boss!")
			_hero.velocity = Vector2.ZERO
			_hero.set_deferred(&"process_mode", PROCESS_MODE_DISABLED)


func _on_keys_changed() -> void:
	_hud.show_loot(_keyring.describe())


func _on_new_seed_requested() -> void:
	_start(DungeonBuilder.random_seed())


## The spawner labels each node that it makes.
func _kind_of(thing: Node) -> StringName:
	return thing.get_meta(&"dungeon_kind", &"")
