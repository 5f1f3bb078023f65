extends RefCounted
## The base of the scripted players. They read the scene, but act only through input actions.
## Each has `cell_of(node)`, and `finish()`, which plays to the end and says if it won.

const HELD_ACTIONS = [
	"move_left", "move_right", "move_up", "move_down", "turn_left", "turn_right", "jump"
]

var demo
var hero
var builder


func _init(played_demo):
	demo = played_demo
	hero = demo.get_node("%Hero")
	builder = demo.get_node("%DungeonBuilder")


func cell():
	return call("cell_of", hero)


func has_won():
	return demo.get_node("%Hud/%Banner").visible


## Holds these actions, each with its strength, and no others, for one physics frame.
func hold(strengths = {}):
	for action in HELD_ACTIONS:
		var strength = float(strengths.get(action, 0.0))
		if strength > 0.0:
			Input.action_press(action, minf(strength, 1.0))
		else:
			Input.action_release(action)
	await demo.get_tree().physics_frame


func wait(frames):
	for frame in frames:
		await hold()


func tap(action):
	send(action)
	await wait(3)


func send(action):
	for is_pressed in [true, false]:
		var event = InputEventAction.new()
		event.action = action
		event.pressed = is_pressed
		Input.parse_input_event(event)
