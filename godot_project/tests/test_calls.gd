extends "level_case.gd"
## No call crashes, hangs or tells a falsehood.


func on_a_worker(work):
	var answers = []
	WorkerThreadPool.wait_for_task_completion(
		WorkerThreadPool.add_task(func(): answers.append(work.call()))
	)
	return answers[0]


## Makes the call, and returns what an `await` on the signal gets within some frames.
func awaited(call, awaited_signal):
	var answers = []
	var wait = func():
		call.call()
		answers.append(await awaited_signal)
	wait.call()
	await frames(5)
	return answers


func test_retrying_from_failed_ends_with_the_seed_that_worked():
	var builder = level_scene().get_node("Builder")
	with(builder.settings, {min_rooms = 11, max_retries = 0})
	builder.failed.connect(func(_error): builder.apply_seed(builder.seed + 1))
	builder.apply_seed(1)
	check(logged.take().size() > 0 and builder.seed > 1)
	check_equal([builder.dungeon.seed, builder.dungeon.rooms.size()], [builder.seed, 11])


func test_retrying_for_ever_from_any_signal_is_stopped():
	for signal_name in ["failed", "built", "finished"]:
		var builder = add(DungeonBuilder.new(), {floor_index = int(signal_name == "failed")})
		builder.connect(signal_name, func(_result): builder.regenerate())
		builder.regenerate()
		check("200 times from the builder's own signals" in logged.take()[-1], signal_name)
		builder.free()


func test_an_await_returns_after_every_refusal():
	var builder = level_scene().get_node("Builder")
	builder.frame_budget_ms = 0
	check_equal(await awaited(builder.regenerate_async, builder.finished), [null])
	check_logged("frame_budget_ms is 0")
	builder.frame_budget_ms = 5
	check_equal(await awaited(on_a_worker.bind(builder.regenerate_async), builder.finished), [null])
	check_logged("main thread")
	var generator = DungeonGenerator.new()
	var call = on_a_worker.bind(generator.generate_async.bind(1))
	check_equal(await awaited(call, generator.generated), [null])
	check_logged("main thread")


func test_starting_again_from_a_null_signal_loses_no_signal():
	var generator = DungeonGenerator.new()
	var builder = add(DungeonBuilder.new())
	for pair in [
		[generator.generate_async.bind(1), generator.generated],
		[builder.regenerate_async, builder.finished]
	]:
		var results = []
		pair[1].connect(results.append)
		pair[1].connect(func(_dungeon): pair[0].call(), CONNECT_ONE_SHOT)
		pair[0].call()
		pair[0].call()
		await until(func(): return results.size() >= 3, "three signals")
		await frames(5)
		check_equal(results.map(func(result): return result != null), [false, true, false])


func test_a_cancel_at_any_frame_leaves_the_level_before():
	var top = level_scene()
	var builder = top.get_node("Builder")
	builder.regenerate()
	builder.seed = 7
	var cancels = 0
	while builder.dungeon.seed == 214 and cancels < 1000 and failures.is_empty():
		var left = [cancels]
		var count_down = func(_fraction):
			left[0] -= 1
			if left[0] < 0:
				builder.cancel()
		builder.progressed.connect(count_down)
		builder.regenerate_async()
		await emitted(builder.finished)
		builder.progressed.disconnect(count_down)
		check_agreement(top, "frame %d" % cancels)
		var grid = builder.get_node("Navigation").astar_grid
		check(builder.dungeon.solid_cells.all(grid.is_point_solid))
		cancels += 1
	check(cancels > 5 and builder.dungeon.seed == 7)


func test_a_painter_that_fails_half_way_leaves_the_level_before():
	var top = level_scene()
	top.get_node("Builder").regenerate()
	var script = with(
		GDScript.new(),
		{source_code = "extends Node\nfunc paint(_it: Object) -> bool: return false"}
	)
	script.reload()
	add(script.new(), {name = "Mine"}, top.get_node("Builder"))
	check(not top.get_node("Builder").apply_seed(5))
	check_logged("Mine.paint returned false")
	check_equal(top.get_node("Builder").dungeon.seed, 214)
	check_agreement(top)


func test_a_worker_is_refused_in_the_tree_and_paints_tiles_out_of_it():
	var dungeon = generate(DungeonSettings.new())
	for is_3d in [false, true]:
		var top = level_scene(is_3d)
		var builder = top.get_node("Builder")
		var calls = builder.get_children().map(func(child): return child.paint.bind(dungeon))
		for call in calls + [builder.regenerate, builder.apply_seed.bind(3)]:
			check_equal(on_a_worker(call), false)
			check_logged("main thread")
		check_agreement(top)
		builder.get_node("Navigation").free()
		remove_child(top)
		check_equal(on_a_worker(builder.regenerate), not is_3d)
		check_equal(logged.take().size(), int(is_3d))
		check_equal(top.get_node("Target").get_used_cells().is_empty(), is_3d)
		top.free()


func test_no_write_is_lost_while_a_worker_reads_the_settings():
	var generator = with(DungeonGenerator.new(), {settings = preset("bsp")})
	var stop = []
	var work = func():
		while stop.is_empty():
			generator.generate(1)
	var task = WorkerThreadPool.add_task(work)
	var lost = 0
	for round in 40000:
		var width = 129 - generator.settings.width
		generator.settings.width = width
		generator.settings.layout.padding = 2 + round % 2
		generator.log_errors = true
		lost += int(generator.settings.width != width)
	stop.append(true)
	WorkerThreadPool.wait_for_task_completion(task)
	check_equal(lost, 0)


func test_edits_in_place_are_relayed():
	var settings = with(DungeonSettings.new(), {layout = DungeonBspLayout.new()})
	var changes = []
	settings.changed.connect(changes.append.bind(true))
	var rule = DungeonPropRule.new()
	var room = DungeonRoomTemplate.new()
	for edit in [
		func(): settings.props.append(rule),
		func(): rule.solid = false,
		func(): settings.layout.templates.append(room),
		func(): room.legend["x"] = &"imp",
		func(): settings.props.clear(),
	]:
		changes.clear()
		edit.call()
		await frames(1)
		check_equal(changes.size(), 1)
	changes.clear()
	rule.solid = true
	check_equal(changes, [])
	settings.props.append(rule)
	rule.solid = false
	check(changes.size() > 0)
