extends Control
## One builder paints the same level on a TileMapLayer and on a GridMap.

const Figures: GDScript = preload("figures.gd")
const Switches: GDScript = preload("switches.gd")
const PassViewer: GDScript = preload("res://addons/dungeon_generator/viewer/pass_viewer.gd")

## The builder's settings as the scene has them; the switches work on copies.
var _recipe: DungeonSettings

@onready var _builder: DungeonBuilder = %DungeonBuilder
@onready var _seed_field: LineEdit = %SeedField
@onready var _figures: Figures = %Figures
@onready var _switches: Switches = %Switches
@onready var _pass_viewer: PassViewer = %PassViewer
@onready var _passes_button: Button = %PassesButton
@onready var _title: Label = %Title
@onready var _notice: Label = %Notice


func _ready() -> void:
	_recipe = _builder.settings if _builder.settings else DungeonSettings.new()
	_show_seed(_builder.seed)
	var is_first_scene: bool = get_tree().current_scene == self and Engine.get_process_frames() == 0
	if is_first_scene and DisplayServer.get_name() == "headless":
		_print_and_quit()


func _show_seed(level_seed: int) -> void:
	_builder.seed = level_seed
	_seed_field.text = str(level_seed)
	_rebuild()


func _rebuild() -> void:
	_builder.settings = _switches.applied_to(_recipe)
	_builder.regenerate()


func _print_and_quit() -> void:
	var dungeon: GeneratedDungeon = _builder.dungeon
	if _builder.error.is_empty():
		print("Seed %d\n%s\n%s" % [dungeon.seed, dungeon.to_ascii(), Figures.as_text(dungeon)])
	get_tree().quit(0 if _builder.error.is_empty() else 1)


func _record_passes() -> void:
	var generator: DungeonGenerator = DungeonGenerator.new()
	generator.settings = _builder.settings
	generator.record_steps = true
	generator.log_errors = false
	generator.generate(_builder.seed, _builder.floor_index)
	if generator.dungeon:
		_pass_viewer.dungeon = generator.dungeon
	else:
		_pass_viewer.show_message(generator.error)


func _show_notice(text: String, is_bad: bool) -> void:
	_notice.text = text
	_notice.tooltip_text = text
	_notice.theme_type_variation = &"BadNews" if is_bad else &"GoodNews"


func _on_built(dungeon: GeneratedDungeon) -> void:
	_title.text = "Seed %d" % dungeon.seed
	_figures.show_level(dungeon)
	if not dungeon.is_playable():
		_show_notice("Rooms cut off: %s" % ", ".join(Array(dungeon.lost_rooms).map(str)), true)
	elif dungeon.repairs > 0:
		_show_notice("Repairs: %d. Every room can be reached" % dungeon.repairs, false)
	else:
		_show_notice("Every room can be reached", false)
	if _passes_button.button_pressed:
		_record_passes()


func _on_failed(error: String) -> void:
	_show_notice(error, true)


func _on_seed_submitted(text: String) -> void:
	_builder.seed = DungeonGenerator.seed_from_text(text)
	_rebuild()


func _on_seed_stepped(by: int) -> void:
	_show_seed(_builder.seed + by)


func _on_random_pressed() -> void:
	_show_seed(DungeonBuilder.random_seed())


func _on_passes_toggled(is_on: bool) -> void:
	(%PassCard as Control).visible = is_on
	(%GridCard as Control).visible = not is_on
	if is_on:
		_record_passes()
		_pass_viewer.playing = true


func _open_demo(path: String) -> void:
	get_tree().change_scene_to_file(path)
