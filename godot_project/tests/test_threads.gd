extends "case.gd"


## It tells when it has begun, and stays in `_apply` for as long as it is held.
class HeldPass:
	extends DungeonPass

	var calls = 0
	var is_held = false
	var has_hung = false

	func _apply(_draft):
		calls += 1
		var deadline = Time.get_ticks_msec() + HANG_MSEC
		while is_held and not has_hung:
			OS.delay_msec(1)
			has_hung = Time.get_ticks_msec() > deadline


## No level has so long a way to the boss, so a call goes on through all its retries.
func hopeless_cave(properties = {}):
	return with(preset("cave"), {min_boss_steps = 1000000, max_retries = 1000}.merged(properties))


func huge_cave():
	return hopeless_cave({width = 4096, height = 4096})


func join(task, each_frame = func(): pass):
	var has_ended = func():
		each_frame.call()
		return WorkerThreadPool.is_task_completed(task)
	if await until(has_ended, "a task"):
		WorkerThreadPool.wait_for_task_completion(task)


func background_builder(settings):
	var builder = add(DungeonBuilder.new(), {settings = settings, frame_budget_ms = 1})
	tile_painter({floor_terrain = 0, wall_terrain = 1}, builder)
	return builder


func test_generate_async_gives_the_plain_level_even_with_no_reference_kept():
	var results = []
	var generator = with(DungeonGenerator.new(), {settings = preset("maze")})
	generator.generated.connect(results.append)
	generator.generate_async(9)
	generator.settings.width = 3
	var watcher = weakref(generator)
	generator = null
	await until(func(): return not results.is_empty(), "the level")
	check_equal(results[0].fingerprint, generate(preset("maze"), 9).fingerprint)
	await frames(1)
	check(watcher.get_ref() == null)


func test_an_await_returns_on_an_error_and_on_a_cancel():
	var generator = DungeonGenerator.new()
	generator.generate_async(1, 5)
	check_equal(await emitted(generator.generated), null)
	check_logged("floor_index is 5")
	generator.settings = huge_cave()
	var results = []
	generator.generated.connect(results.append)
	generator.surveyed.connect(results.append)
	await frames(1)
	generator.generate_async(1)
	generator.survey_async(1, 1000)
	generator.cancel()
	await frames(2)
	check_equal(results, [null, null])


func test_starting_again_answers_the_first_call_with_null():
	var generator = with(DungeonGenerator.new(), {settings = huge_cave()})
	var results = []
	generator.generated.connect(results.append)
	generator.generate_async(1)
	generator.settings = DungeonSettings.new()
	generator.generate_async(214)
	var dungeon = await emitted(generator.generated)
	await frames(3)
	check_equal([results, dungeon.boss_steps], [[null, dungeon], 43])


func test_survey_async_reports_progress_and_equals_the_plain_survey():
	var generator = DungeonGenerator.new()
	var progress = []
	generator.progressed.connect(func(done, count): progress.append(float(done) / count))
	generator.survey_async(1, 30000)
	var survey = await emitted(generator.surveyed)
	check_equal(survey.boss_steps, generator.survey(1, 30000).boss_steps)
	check(progress.size() > 1 and progress[0] < 1 and progress[-1] == 1)


func test_pool_tasks_share_one_settings_resource():
	var settings = with(preset("spread"), {props = [DungeonPropRule.new()]})
	var prints = []
	prints.resize(200)
	var task = func(index): prints[index] = generate(settings, index).fingerprint
	var group = WorkerThreadPool.add_group_task(task, 200)
	if await until(WorkerThreadPool.is_group_task_completed.bind(group), "the tasks"):
		WorkerThreadPool.wait_for_group_task_completion(group)
	check_equal(prints, range(200).map(func(index): return generate(settings, index).fingerprint))


func test_cancel_stops_a_plain_call_on_another_thread_without_waiting():
	var own = with(HeldPass.new(), {is_held = true})
	var generator = with(
		DungeonGenerator.new(), {settings = with(preset("cave"), {passes = [own]})}
	)
	var results = []
	var task = WorkerThreadPool.add_task(func(): results.append(generator.survey(1, 100)))
	await until(func(): return own.calls > 0, "the first seed")
	# The survey cannot end before its pass is let go, so a cancel that waited for it would hang.
	generator.cancel()
	own.is_held = false
	await join(task)
	check_equal([results, own.calls, own.has_hung], [[null], 1, false])


func test_cancel_stops_a_plain_survey_that_runs_on_all_cores():
	var generator = with(DungeonGenerator.new(), {settings = hopeless_cave()})
	var results = []
	var task = WorkerThreadPool.add_task(func(): results.append(generator.survey(1, 5000000)))
	# A cancel stops only what has begun, and nothing tells when that is.
	await join(task, generator.cancel)
	check_equal([results, generator.error], [[null], "The call was cancelled."])


func test_a_background_call_from_a_worker_is_refused():
	var task = WorkerThreadPool.add_task(func(): DungeonGenerator.new().generate_async(1))
	await join(task)
	check_logged("generate_async needs the main thread")


## In a process of its own, since Godot 4.6's loader now and then leaks a token, whatever it loads.
func test_settings_load_on_a_loader_thread():
	var path = "res://tests/fixtures/release_1/everything.tres"
	var output = run_apart("tests/fixtures/load_on_a_thread.gd", [path])
	check(generate(load(path)).fingerprint in output, output)


func test_painting_over_frames_gives_the_same_cells():
	var builder = background_builder(with(preset("cave"), {width = 150, height = 120}))
	var targets = [builder.get_child(0).layer, grid_map_painter({}, builder).grid_map]
	var progress = []
	builder.progressed.connect(progress.append)
	builder.regenerate_async()
	var dungeon = await emitted(builder.built)
	check(progress.size() > 5 and progress[-1] == 1)
	var twins = [tile_painter({floor_terrain = 0, wall_terrain = 1}), grid_map_painter()]
	twins.map(func(twin): twin.paint(dungeon))
	check_equal(targets[0].tile_map_data, twins[0].layer.tile_map_data)
	check_equal(targets[1].get("data"), twins[1].grid_map.get("data"))


func test_regenerating_in_mid_paint_leaves_nothing_of_the_large_level():
	var builder = background_builder(with(preset("cave"), {width = 300, height = 300}))
	builder.regenerate_async()
	for frame in 4:
		await emitted(builder.progressed)
	builder.settings = null
	builder.regenerate()
	await frames(5)
	check_equal(builder.get_child(0).layer.get_used_cells().size(), 369)


func test_freeing_the_target_in_mid_job_fails_it():
	var builder = background_builder(with(preset("cave"), {width = 300, height = 300}))
	builder.regenerate_async()
	await emitted(builder.progressed)
	builder.get_child(0).layer.free()
	await emitted(builder.failed)
	check_logged("layer was freed")


func test_freeing_the_builder_in_mid_job_ends_it_without_waiting():
	var own = HeldPass.new()
	var builder = background_builder(hopeless_cave({passes = [own]}))
	builder.regenerate_async()
	await until(func(): return own.calls > 0, "the first attempt")
	# Each attempt needs this thread for its pass, so waiting here for the job would hang.
	builder.free()
	var calls = own.calls
	# Any job's frames run the passes that are due, so the first job's would show.
	var generator = with(
		DungeonGenerator.new(), {settings = with(preset("cave"), {passes = [HeldPass.new()]})}
	)
	generator.survey_async(1, 20)
	check(await emitted(generator.surveyed) != null)
	check_equal(own.calls, calls)


func test_quitting_in_mid_job_is_clean_and_ends_the_job():
	var output = run_apart("tests/fixtures/quit_in_mid_job.gd")
	check("quitting" in output and "ERROR" not in output and "leaked" not in output, output)
