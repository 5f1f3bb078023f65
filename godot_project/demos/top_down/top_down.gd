extends Node2D
## Find the keys and reach the boss: on the last floor of a furnished preset, or in the temple.
##
## The builder's children paint the tiles, spawn the scenes, make the navigation mesh and follow the
## hero. This script says what happens when the hero touches something, and keeps the save game.

const Hud: GDScript = preload("../shared/hud.gd")
const Keyring: GDScript = preload("../shared/keyring.gd")
const Wisp: GDScript = preload("wisp.gd")
const SAVE: String = "user://top_down_game.save"

## The furnished presets name their props by id, and the spawner's `prop_scenes` say what each id
## looks like. The builder's settings give them floors, and give the bare temple its props.
@export var presets: Array[DungeonSettings]
## Added to the props of each preset.
@export var loot: DungeonPropRule

## All that a save game needs beside the seed: `used` has the gold that each thing gave, by its id.
var _game: Dictionary

@onready var _builder: DungeonBuilder = %DungeonBuilder
@onready var _rules: DungeonSettings = _builder.settings
@onready var _spawner: DungeonSpawner = %Spawner
@onready var _tracker: DungeonTracker = %Tracker
@onready var _playthrough: DungeonPlaythrough = %Playthrough
@onready var _keyring: Keyring = %Keyring
@onready var _hero: CharacterBody2D = %Hero
@onready var _hud: Hud = %Hud
@onready var _picker: OptionButton = %PresetPicker


func _ready() -> void:
	for preset: DungeonSettings in presets:
		_picker.add_item(preset.resource_name)
	var saved: PackedByteArray = FileAccess.get_file_as_bytes(SAVE)
	if saved:
		_play(bytes_to_var(saved))
	else:
		_start(0)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"use"):
		_take_stairs()
	elif event.is_action_pressed(&"hint"):
		(%Wisp as Wisp).fly(_hero.position, _tracker.cell_to_world_2d(_keyring.next_goal()))
	elif event.is_action_pressed(&"next_preset"):
		_start((_picker.selected + 1) % presets.size())


func _start(preset: int, level_seed: int = _builder.seed) -> void:
	_tracker.forget()
	_play({preset = preset, seed = level_seed, floor = 0, used = {}, explored = {}})


func _play(game: Dictionary) -> void:
	_game = game
	_picker.select(game.preset)
	# A copy, because everything that loads a preset shares it.
	var settings: DungeonSettings = presets[game.preset].copy()
	_spawner.whole_doors = settings.layout is DungeonFlowLayout
	if settings.furnishings:
		settings.floor_count = _rules.floor_count
	else:
		settings.edition = _rules.edition
		settings.props = _rules.props.duplicate()
	settings.props.append(loot)
	_builder.settings = settings
	_builder.floor_index = game.floor
	if _builder.apply_seed(game.seed):
		_hero.position = _tracker.cell_to_world_2d(game.get("cell", _builder.dungeon.entrance_cell))
		_hero.process_mode = PROCESS_MODE_INHERIT
		(%Hero/Camera as Camera2D).reset_smoothing()


func _save() -> void:
	_game.merge({floor = _builder.floor_index, cell = _tracker.cell}, true)
	_game.explored[_builder.floor_index] = _tracker.explored
	FileAccess.open(SAVE, FileAccess.WRITE).store_buffer(var_to_bytes(_game))


## Stairs join the same cell of two floors, so the hero stays where it is.
func _take_stairs() -> void:
	for thing: Area2D in (%Hero/Reach as Area2D).get_overlapping_areas():
		var way: int = {&"stairs_down": 1, &"stairs_up": -1}.get(_kind_of(thing), 0)
		if way != 0:
			_save()
			_hero.position = thing.position
			_builder.floor_index += way
			_builder.regenerate()
			return


func _on_built(dungeon: GeneratedDungeon) -> void:
	_tracker.explored = _game.explored.get(dungeon.floor_index, PackedByteArray())
	_keyring.found.clear()
	var things: Dictionary[String, Node] = {}
	for thing: Node in _spawner.get_spawned():
		things[thing.get_meta(&"dungeon_id")] = thing
	for id: String in _game.used:
		if id in things:
			_use(things[id])
	var floors: int = _builder.settings.floor_count
	var depth: String = ", floor %d of %d" % [dungeon.floor_index + 1, floors] if floors > 1 else ""
	_hud.show_level("Seed %d%s" % [dungeon.seed, depth])
	_show_loot()
	(%Wisp as Wisp).rest()
	# The last level's walls stay solid until the end of this frame, and would push the hero.
	_hero.set_physics_process(false)
	_hero.set_physics_process.call_deferred(true)
	# Every floor has a boss cell, but this game has one boss.
	if dungeon.floor_index < floors - 1:
		_use(_spawner.get_spawned(&"boss")[0])


func _use(thing: Node) -> void:
	match _kind_of(thing):
		&"key":
			_keyring.take(thing)
		&"secret_door":
			thing.call(&"open")
			_hud.say("You found a secret")
		_:
			_playthrough.erase(thing.get_meta(&"dungeon_cell"))
			thing.queue_free()


func _on_touched(thing: Node2D) -> void:
	match _kind_of(thing):
		&"lock":
			_keyring.try_lock(thing)
		&"key", &"secret_door", &"monster", &"loot", &"chest":
			if thing.get_meta(&"dungeon_id") not in _game.used:
				_use(thing)
				_game.used[thing.get_meta(&"dungeon_id")] = thing.get_meta(&"worth", 0)
				_show_loot()
				_save()
				%Fight.call_deferred(&"refresh")
		&"one_way_door":
			# It leads along its own Y axis.
			if thing.to_local(_hero.global_position).y > 0.0:
				_hud.say("It opens from the other side")
		&"stairs_down", &"stairs_up":
			_hud.say("Press E to take the stairs")
		&"boss":
			DirAccess.remove_absolute(SAVE)
			_hud.show_win("You reached the boss!")
			_hero.velocity = Vector2.ZERO
			_hero.set_deferred(&"process_mode", PROCESS_MODE_DISABLED)


func _show_loot() -> void:
	var gold: int = _game.used.values().reduce(func(a: int, b: int) -> int: return a + b, 0)
	_hud.show_loot("%s, gold %d" % [_keyring.describe(), gold])


func _on_new_seed_requested() -> void:
	_start(_picker.selected, DungeonBuilder.random_seed())


## The spawner labels each node that it makes.
func _kind_of(thing: Node) -> StringName:
	return &"monster" if thing.is_in_group(&"monsters") else thing.get_meta(&"dungeon_kind", &"")
