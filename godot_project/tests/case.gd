@tool
extends Node
## The base of every test file. Each `test_` method gets a new instance, which is in the tree.

const ADDON = "res://addons/dungeon_generator/"

var failures = []
var checks = 0
var logged


func check(condition, message = "the check failed"):
	checks += 1
	if not condition:
		var frames = Engine.capture_script_backtraces()[0]
		var lines = range(frames.get_frame_count()).map(frames.get_frame_line)
		failures.append("%s (lines %s)" % [message, lines.slice(1, 4)])


func check_equal(found, expected, about = ""):
	var is_equal = found == expected
	check(is_equal, "" if is_equal else "%s: %s is not %s" % [about, _brief(found), _brief(expected)])


## Takes exactly one logged error or warning, which must hold this text.
func check_logged(text):
	var messages = logged.take()
	check(messages.size() == 1 and text in messages[0], "expected '%s', found %s" % [text, messages])


func frames(count):
	for frame in count:
		await get_tree().process_frame


func preset(preset_name):
	return load(ADDON + "presets/%s.tres" % preset_name).copy()


func generate(settings, level_seed = 214, floor_index = 0):
	var generator = DungeonGenerator.new()
	generator.settings = settings
	generator.generate(level_seed, floor_index)
	return generator.dungeon


## Sets an object's properties, and returns it.
func with(object, properties):
	for property in properties:
		assert(property in object, property)
		object.set(property, properties[property])
	return object


## Adds a node that is freed with the test.
func add(node, properties = {}, parent = self):
	parent.add_child(with(node, properties), true)
	return node


func _brief(value):
	return str(value).left(300)
