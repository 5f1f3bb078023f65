@tool
extends "level_case.gd"
## Random things that a user does to a scene with two builders. A subclass says how its scene is
## saved and opened, and whether it has undo.

const BUILDERS = ["Builder", "Second"]

var rng = RandomNumberGenerator.new()
var top
var path
var generation = 0


func play(level_seed, step_count, actions):
	rng.seed = level_seed
	var done = []
	for step in step_count:
		var action = actions[rng.randi() % actions.size()]
		var slot = rng.randi() % 2
		done.append("%s %d" % [action, slot])
		await call("_" + action, top.get_node(BUILDERS[slot]), slot)
		check_agreement(top, "seed %d after %s" % [level_seed, done.slice(-6)])
		if failures:
			return


func new_scene(is_3d):
	var scene = level_scene(is_3d)
	var painter = add_builder(scene, "Second").get_node("Painter")
	painter.origin = Vector3i(30, 0, 0) if is_3d else Vector2i(30, 0)
	painter.set_meta("painted_at", Vector2i(30, 0))
	return scene


func _paint(builder, _slot):
	builder.apply_seed(rng.randi() % 4)


func _clear(builder, _slot):
	builder.clear_button.call()


func _duplicate(builder, _slot):
	var twin = add(builder.duplicate(), {}, top)
	check_agreement(top, "with a twin")
	var painter = twin.get_node("Painter")
	painter.origin.x = 90
	painter.set_meta("painted_at", Vector2i(90, 0))
	twin.regenerate()
	check_agreement(top, "with a twin's level")
	twin.clear()
	twin.free()


func _move(builder, _slot):
	var nodes = builder.get_node("Spawner").get_spawned()
	if nodes:
		nodes[rng.randi() % nodes.size()].position.x += 1


func _keep(builder, _slot):
	var nodes = builder.get_node("Spawner").get_spawned()
	if nodes:
		nodes[rng.randi() % nodes.size()].set_meta("dungeon_keep", true)


func _cancel(builder, _slot):
	builder.seed = rng.randi() % 4
	builder.frame_budget_ms = 1
	var left = [rng.randi() % 14]
	var count_down = func(_fraction):
		left[0] -= 1
		if left[0] < 0:
			builder.cancel()
	builder.progressed.connect(count_down)
	builder.regenerate_async()
	await emitted(builder.finished)
	builder.progressed.disconnect(count_down)
	# The next step may free the builder, and the engine writes to an object after it has emitted.
	await frames(1)
