extends "case.gd"

## Far less than the seconds that the jobs here would take.
const PROMPT_MSEC = 250


func huge_cave():
	return with(preset("cave"), {width = 4096, height = 4096})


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
	while results.is_empty():
		await frames(1)
	check_equal(results[0].fingerprint, generate(preset("maze"), 9).fingerprint)
	await frames(1)
	check(watcher.get_ref() == null)


func test_an_await_returns_on_an_error_and_on_a_cancel():
	var generator = DungeonGenerator.new()
	generator.generate_async(1, 5)
	check_equal(await generator.generated, null)
	check_logged("floor_index is 5")
	generator.settings = huge_cave()
	var started = Time.get_ticks_msec()
	generator.generate_async(1)
	generator.cancel()
	check_equal(await generator.generated, null)
	generator.survey_async(1, 1000)
	generator.cancel()
	check_equal(await generator.surveyed, null)
	check(Time.get_ticks_msec() - started < PROMPT_MSEC)


func test_starting_again_answers_the_first_call_with_null():
	var generator = with(DungeonGenerator.new(), {settings = huge_cave()})
	var results = []
	generator.generated.connect(results.append)
	generator.generate_async(1)
	generator.settings = DungeonSettings.new()
	generator.generate_async(214)
	var dungeon = await generator.generated
	await frames(3)
	check_equal([results, dungeon.boss_steps], [[null, dungeon], 43])


func test_survey_async_reports_progress_and_equals_the_plain_survey():
	var generator = DungeonGenerator.new()
	var progress = []
	generator.progressed.connect(func(done, count): progress.append(float(done) / count))
	generator.survey_async(1, 30000)
	var survey = await generator.surveyed
	check_equal(survey.boss_steps, generator.survey(1, 30000).boss_steps)
	check(progress.size() > 1 and progress[0] < 1 and progress[-1] == 1)


func test_pool_tasks_share_one_settings_resource():
	var settings = with(preset("spread"), {props = [DungeonPropRule.new()]})
	var prints = []
	prints.resize(200)
	var task = func(index): prints[index] = generate(settings, index).fingerprint
	WorkerThreadPool.wait_for_group_task_completion(WorkerThreadPool.add_group_task(task, 200))
	check_equal(prints, range(200).map(func(index): return generate(settings, index).fingerprint))


func test_cancel_stops_a_plain_call_on_another_thread_without_waiting():
	var generator = with(DungeonGenerator.new(), {settings = preset("cave")})
	var results = []
	var task = WorkerThreadPool.add_task(func(): results.append(generator.survey(1, 5000000)))
	OS.delay_msec(200)
	var started = Time.get_ticks_msec()
	generator.cancel()
	WorkerThreadPool.wait_for_task_completion(task)
	check(Time.get_ticks_msec() - started < PROMPT_MSEC)
	check_equal(results, [null])


func test_a_background_call_from_a_worker_is_refused():
	var task = WorkerThreadPool.add_task(func(): DungeonGenerator.new().generate_async(1))
	WorkerThreadPool.wait_for_task_completion(task)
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
	var dungeon = await builder.built
	check(progress.size() > 5 and progress[-1] == 1)
	var twins = [tile_painter({floor_terrain = 0, wall_terrain = 1}), grid_map_painter()]
	twins.map(func(twin): twin.paint(dungeon))
	check_equal(targets[0].tile_map_data, twins[0].layer.tile_map_data)
	check_equal(targets[1].get("data"), twins[1].grid_map.get("data"))


func test_regenerating_in_mid_paint_leaves_nothing_of_the_large_level():
	var builder = background_builder(with(preset("cave"), {width = 300, height = 300}))
	builder.regenerate_async()
	for frame in 4:
		await builder.progressed
	builder.settings = null
	builder.regenerate()
	await frames(5)
	check_equal(builder.get_child(0).layer.get_used_cells().size(), 369)


func test_freeing_the_target_or_the_builder_in_mid_job():
	var builder = background_builder(with(preset("cave"), {width = 300, height = 300}))
	builder.regenerate_async()
	await builder.progressed
	builder.get_child(0).layer.free()
	await builder.failed
	check_logged("layer was freed")
	var started = Time.get_ticks_msec()
	builder.settings = huge_cave()
	builder.regenerate_async()
	await frames(2)
	builder.free()
	check(Time.get_ticks_msec() - started < PROMPT_MSEC)


func test_quitting_in_mid_job_is_clean_and_prompt():
	var output = run_apart("tests/fixtures/quit_in_mid_job.gd")
	check("ERROR" not in output and "leaked" not in output, output)
	var quit_at = float(output.get_slice("quitting at ", 1))
	check(Time.get_unix_time_from_system() - quit_at < 3, output)
