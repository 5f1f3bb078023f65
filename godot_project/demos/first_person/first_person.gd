extends Node3D
## Walk down the tower, find each floor's keys and reach the boss.
##
## The builder makes all floors at once. Its children build them from the starter kit, spawn the
## scenes, and make one navigation mesh that leads down the stairs. The first level is the
## castle preset with heights: a room rule sinks a crypt, and `max_ceiling` raises the throne room.

const Hero: GDScript = preload("hero.gd")
const Hud: GDScript = preload("../shared/hud.gd")
const Wisp: GDScript = preload("wisp.gd")
## The colour of the light in each room with one of these tags.
const GLOWS: Dictionary[StringName, Color] = {
	&"throne_room": Color(1.0, 0.85, 0.6), &"crypt": Color(0.45, 0.9, 0.8)
}

## The furnished presets name their props by id, and the spawner's `prop_scenes` say what each id
## looks like. The builder's settings give them floors and stairs.
@export var presets: Array[DungeonSettings]

@onready var _builder: DungeonBuilder = %DungeonBuilder
@onready var _rules: DungeonSettings = _builder.settings
@onready var _tracker: DungeonTracker = %Tracker
@onready var _playthrough: DungeonPlaythrough = %Playthrough
@onready var _hero: Hero = %Hero
@onready var _wisp: Wisp = %Wisp
@onready var _glows: Node3D = %Glows
@onready var _hud: Hud = %Hud
@onready var _picker: OptionButton = %PresetPicker


func _ready() -> void:
	for preset: DungeonSettings in presets:
		_picker.add_item(preset.resource_name)
	_start(0)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"hint"):
		_show_the_way()
	elif event.is_action_pressed(&"next_preset"):
		_start((_picker.selected + 1) % presets.size())


func _start(preset: int) -> void:
	_picker.select(preset)
	# A copy, because everything that loads a preset shares it.
	var settings: DungeonSettings = presets[preset].copy()
	settings.floor_count = _rules.floor_count
	# Floors with tall rooms lie further apart, and bring a longer flight of their own.
	settings.stair_length = maxi(settings.stair_length, _rules.stair_length)
	_builder.settings = settings
	_builder.floors_to_build = settings.floor_count
	_playthrough.forget()
	_builder.regenerate()


func _show_the_way() -> void:
	var here: GeneratedDungeon = _tracker.dungeon
	var cell: Vector2i = _playthrough.get_next_goal(_tracker.cell, here.floor_index)
	var goal: Vector3 = _tracker.cell_to_world_3d(cell)
	var below: GeneratedDungeon = _builder.get_dungeon(here.floor_index + 1)
	if below and cell == here.stairs_down:
		goal = _tracker.cell_to_world_3d(below.entrance_cell, below.floor_index)
	_wisp.fly(_hero.position, goal)


## Torches hang low, and would leave the top of a tall room dark.
func _light_rooms(dungeon: GeneratedDungeon) -> void:
	for tag: StringName in GLOWS:
		for room: int in dungeon.get_rooms_tagged(tag):
			var cell: Vector2i = dungeon.room_anchors[room]
			var light: OmniLight3D = OmniLight3D.new()
			light.position = _tracker.cell_to_world_3d(cell, dungeon.floor_index)
			light.position.y += 1.3 * dungeon.get_ceiling(cell) - 0.3
			light.light_color = GLOWS[tag]
			light.light_energy = 2.0
			light.omni_range = 1.4 * dungeon.rooms[room].size.length()
			light.omni_attenuation = 0.4
			light.distance_fade_enabled = true
			light.distance_fade_begin = 30.0
			_glows.add_child(light)


func _on_built(top: GeneratedDungeon) -> void:
	for light: Node in _glows.get_children():
		light.queue_free()
	for floor_index: int in _builder.floors_to_build:
		_light_rooms(_builder.get_dungeon(floor_index))
	_wisp.rest()
	# Facing into the room is a kinder start than facing a wall.
	var ahead: Vector2i = top.rooms[top.entrance_room].get_center()
	if ahead == top.entrance_cell:
		ahead = top.main_path[1]
	_hero.start(_tracker.cell_to_world_3d(top.entrance_cell), _tracker.cell_to_world_3d(ahead))


func _on_floor_entered(dungeon: GeneratedDungeon) -> void:
	var numbers: Array[int] = [dungeon.seed, dungeon.floor_index + 1, _builder.floors_to_build]
	_hud.show_level("Seed %d, floor %d of %d" % numbers)
	_on_keys_changed()


## Each floor has a boss's room, but only the last one has the boss.
func _on_spawned(node: Node, kind: StringName, _cell: Vector2i) -> void:
	var floor_index: int = node.get_meta(&"dungeon_floor")
	if kind == &"boss" and _builder.get_dungeon(floor_index + 1):
		node.queue_free()


func _on_touched(thing: Node) -> void:
	# The spawner labels each node that it makes.
	if thing.get_meta(&"dungeon_kind", &"") == &"boss":
		_hud.show_win("You reached the boss!")
		_hero.stop()


func _on_keys_changed() -> void:
	_hud.show_keys(_playthrough.get_keys_in_hand(_tracker.dungeon.floor_index))


func _on_new_seed_requested() -> void:
	_builder.apply_seed(DungeonBuilder.random_seed())
