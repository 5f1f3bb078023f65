extends CanvasLayer
## The text and buttons that all the playable demos share.

signal new_seed_requested

const MAIN_SCENE: String = "res://demos/seed_214/seed_214.tscn"

@export var title: String
@export var controls: String
@export var tracker: DungeonTracker

var _fade: Tween

@onready var _message: Label = %Message
@onready var _room: Label = %Room
@onready var _banner: Control = %Banner


func _ready() -> void:
	(%Title as Label).text = title
	(%Controls as Label).text = controls
	(%Minimap as DungeonMinimap).tracker = tracker


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"new_seed"):
		new_seed_requested.emit()
	elif event.is_action_pressed(&"leave"):
		_leave()


## Clears what the last level left on the screen.
func show_level(description: String) -> void:
	(%Level as Label).text = description
	_message.text = ""
	_banner.hide()


## Names the room by its furnishing's tag, such as "Library".
func show_room(room: int) -> void:
	var tags: Array[StringName] = tracker.dungeon.get_room_tags(room)
	_room.text = ""
	for furnishing: DungeonFurnishing in tracker.get_parent().settings.furnishings:
		if furnishing.tag in tags:
			_room.text = furnishing.tag.capitalize()


func clear_room() -> void:
	_room.text = ""


func show_loot(text: String) -> void:
	(%Loot as Label).text = text
	%Loot.show()


## Only a flow's keys have names.
func show_keys(keys: Array[StringName]) -> void:
	(%Keys as Label).text = "Keys %d  %s" % [keys.size(), " ".join(keys)]
	%Keys.show()


func say_key_used(key: GeneratedKey) -> void:
	var words: String = (
		"You flip the %s switch" if key.kind == key.KIND_SWITCH else "You found the %s key"
	)
	say((words % key.name).replace("  ", " "))


func say_refusal(door: GeneratedDoor, is_wrong_way: bool) -> void:
	var names: String = " ".join(door.needs + [door.spends]).strip_edges().replace(" ", " and ")
	var locked: String = "Locked. It needs: %s" % (names.replace("!", "no ") if names else "a key")
	say("It opens from the other side" if is_wrong_way else locked)


func say(text: String) -> void:
	if _fade:
		_fade.kill()
	_message.text = text
	_message.modulate.a = 1.0
	_fade = create_tween()
	_fade.tween_property(_message, ^"modulate:a", 0.0, 0.5).set_delay(3.0)


func show_win(text: String) -> void:
	(%Verdict as Label).text = text
	_message.text = ""
	_banner.show()


func _leave() -> void:
	get_tree().change_scene_to_file(MAIN_SCENE)
