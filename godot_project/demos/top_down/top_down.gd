extends Node2D
## Reach the boss: on the last floor of a mission or another furnished preset, or in the temple.
##
## The builder's children paint the tiles, spawn the scenes, follow the hero, and work the keys,
## switches and doors. This script adds loot and stairs, and keeps the save game.

const Hud: GDScript = preload("../shared/hud.gd")
const Wisp: GDScript = preload("wisp.gd")
const SAVE: String = "user://top_down_play.save"

## The furnished presets name their props by id, and the spawner's `prop_scenes` say what each id
## looks like. The builder's settings give them floors, and give the bare temple its props.
@export var presets: Array[DungeonSettings]
## Added to the props of each preset.
@export var loot: DungeonPropRule

## The save game. Its `state` has all that happened to keys, doors, monsters and loot.
var _game: Dictionary

@onready var _builder: DungeonBuilder = %DungeonBuilder
@onready var _rules: DungeonSettings = _builder.settings
@onready var _tracker: DungeonTracker = %Tracker
@onready var _playthrough: DungeonPlaythrough = %Playthrough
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
		var goal: Vector2i = _playthrough.get_next_goal(_tracker.cell)
		(%Wisp as Wisp).fly(_hero.position, _tracker.cell_to_world_2d(goal))
	elif event.is_action_pressed(&"next_preset"):
		_start((_picker.selected + 1) % presets.size())


func _start(preset: int, level_seed: int = _builder.seed) -> void:
	_tracker.forget()
	_playthrough.forget()
	_play({preset = preset, seed = level_seed, floor = 0, gold = 0, explored = {}})


func _play(game: Dictionary) -> void:
	_game = game
	_picker.select(game.preset)
	# A copy, because everything that loads a preset shares it.
	var settings: DungeonSettings = presets[game.preset].copy()
	(%Spawner as DungeonSpawner).whole_doors = settings.layout is DungeonFlowLayout
	if settings.furnishings:
		settings.floor_count = _rules.floor_count
	else:
		settings.edition = _rules.edition
		settings.props = _rules.props.duplicate()
	settings.props.append(loot)
	_builder.settings = settings
	_builder.floor_index = game.floor
	if _builder.apply_seed(game.seed):
		var goes_on: bool = "state" in game and _playthrough.load_state(game.state)
		_hero.position = _tracker.cell_to_world_2d(
			game.cell if goes_on else _builder.dungeon.entrance_cell
		)
		_hero.process_mode = PROCESS_MODE_INHERIT
		(%Hero/Camera as Camera2D).reset_smoothing()


## Called at the end of each frame in which something has happened.
func _save() -> void:
	if not is_inside_tree():
		return
	_game.floor = _builder.floor_index
	_game.cell = _tracker.world_to_cell(_hero.position)
	_game.state = _playthrough.save_state()
	_game.explored[_game.floor] = _tracker.explored
	FileAccess.open(SAVE, FileAccess.WRITE).store_buffer(var_to_bytes(_game))
	_hud.show_loot("Gold %d" % _game.gold)
	_hud.show_keys(_playthrough.get_keys_in_hand())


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
	var floors: int = _builder.settings.floor_count
	var depth: String = ", floor %d of %d" % [dungeon.floor_index + 1, floors] if floors > 1 else ""
	_hud.show_level("Seed %d%s" % [dungeon.seed, depth])
	(%Wisp as Wisp).rest()
	_save.call_deferred()
	# The last level's walls stay solid until the end of this frame, and would push the hero.
	_hero.set_physics_process(false)
	_hero.set_physics_process.call_deferred(true)
	# Every floor has a boss cell, but this game has one boss.
	if dungeon.floor_index < floors - 1:
		(%Spawner as DungeonSpawner).get_spawned(&"boss").map(_playthrough.take)


func _on_touched(thing: Node2D) -> void:
	match _kind_of(thing):
		&"monster", &"loot", &"chest":
			if _playthrough.take(thing):
				_game.gold += thing.get_meta(&"worth", 0)
				%Fight.refresh()
		&"secret_door":
			_playthrough.use(thing.get_meta(&"dungeon_cell"), _tracker.cell)
			_hud.say("You found a secret")
		&"stairs_down", &"stairs_up":
			_hud.say("Press E to take the stairs")
		&"boss":
			DirAccess.remove_absolute.call_deferred(SAVE)
			_hud.show_win("You reached the boss!")
			_hero.velocity = Vector2.ZERO
			_hero.set_deferred(&"process_mode", PROCESS_MODE_DISABLED)


func _on_new_seed_requested() -> void:
	_start(_picker.selected, DungeonBuilder.random_seed())


## The spawner labels each node that it makes.
func _kind_of(thing: Node) -> StringName:
	return &"monster" if thing.is_in_group(&"monsters") else thing.get_meta(&"dungeon_kind", &"")
