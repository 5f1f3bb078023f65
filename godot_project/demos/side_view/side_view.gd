extends Node2D
## Climb down to the boss, and gather gold on the way.
##
## With [constant DungeonSettings.MOVE_PLATFORMER] the generator makes sure that the boss can be
## reached from wherever the player gets to, by a hero who jumps as the settings say.

const Hero: GDScript = preload("hero.gd")
const Hud: GDScript = preload("../shared/hud.gd")

## Room above and below the level, so that the HUD does not hide the hero there.
const HUD_MARGIN: int = 24

var gold: int = 0:
	set(value):
		gold = value
		_hud.show_loot("Gold %d" % gold)

@onready var _builder: DungeonBuilder = %DungeonBuilder
@onready var _tiles: TileMapLayer = %Tiles
@onready var _hero: Hero = %Hero
@onready var _camera: Camera2D = %Hero/Camera
@onready var _hud: Hud = %Hud


func _ready() -> void:
	_builder.regenerate()


func _on_built(dungeon: GeneratedDungeon) -> void:
	gold = 0
	_hud.show_level("Seed %d" % dungeon.seed)
	_hero.start(dungeon, _builder.settings)
	_keep_camera_inside(dungeon)


func _keep_camera_inside(dungeon: GeneratedDungeon) -> void:
	var size: Vector2i = Vector2i(dungeon.width, dungeon.height) * _tiles.tile_set.tile_size
	_camera.limit_left = 0
	_camera.limit_right = size.x
	_camera.limit_top = -HUD_MARGIN
	_camera.limit_bottom = size.y + HUD_MARGIN
	_camera.reset_smoothing()


func _on_touched(thing: Node) -> void:
	if thing.has_meta(&"worth"):
		gold += thing.get_meta(&"worth")
		(%Tracker as DungeonTracker).erase(thing.get_meta(&"dungeon_cell"))
		thing.queue_free()
	# The spawner labels each node with its role, or with the id of its prop or marker.
	elif thing.get_meta(&"dungeon_kind", &"") == &"boss":
		_hud.show_win("You reached the boss with %d gold!" % gold)
		_hero.stop()


func _on_new_seed_requested() -> void:
	_builder.apply_seed(DungeonBuilder.random_seed())
