extends "level_case.gd"
## Users' own passes.

const RECKLESS = """
	for index in 300:
		var cell = Vector2i(draft.rng.randi() % draft.width, draft.rng.randi() % draft.height)
		if index % 2: draft.dig(cell)
		else: draft.fill(cell)"""


func pass_of(body, method = "_apply(draft)"):
	var source = "extends DungeonPass\nvar kept\nfunc %s:%s" % [method, body]
	var script = with(GDScript.new(), {source_code = source})
	script.resource_path = "res://tests/pass_%d.gd" % script.get_instance_id()
	script.reload()
	return with(script.new(), {resource_name = "Mine"})


func generator_with(own):
	var settings = with(preset("bsp"), {edition = 2, lock_count = 2, passes = [own]})
	return with(DungeonGenerator.new(), {settings = settings})


func test_a_reckless_pass_changes_the_level_which_stays_playable_and_the_same():
	var generator = generator_with(pass_of(RECKLESS))
	var plain = with(generator.settings.copy(), {passes = []})
	for level_seed in 20:
		var grid = generator.generate(level_seed)
		check(generator.dungeon.is_playable and grid != generate(plain, level_seed).grid)
		check_equal(generator.generate(level_seed), grid)


func test_it_runs_on_the_main_thread_in_the_background_and_in_surveys():
	var own = pass_of("\n\tkept.append(OS.get_thread_caller_id())" + RECKLESS)
	own.kept = []
	var generator = generator_with(own)
	var grid = generator.generate(7)
	generator.generate_async(7)
	check_equal((await emitted(generator.generated)).grid, grid)
	var survey = generator.survey(1, 12)
	check_equal(survey.boss_steps[6], generate(generator.settings, 7).boss_steps)
	generator.survey_async(1, 12)
	check_equal((await emitted(generator.surveyed)).boss_steps, survey.boss_steps)
	check(own.kept.size() >= 27 and own.kept.count(OS.get_main_thread_id()) == own.kept.size())


func test_a_cancelled_call_runs_no_more_of_it():
	var own = pass_of("\n\tkept = true")
	var generator = generator_with(own)
	generator.generate_async(7)
	generator.cancel()
	await frames(10)
	check_equal(own.kept, null)


func test_its_rooms_and_markers_get_their_scenes():
	var builder = level_scene().get_node("Builder")
	var body = "\n\tdraft.tag_room(1, 'den')\n\tdraft.set_marker(draft.get_room_cells(1)[0], 'bone')"
	builder.settings.passes = [pass_of(body, "_Apply(draft)")]
	builder.get_node("Spawner").marker_scenes = {"bone": starter("chest")}
	check(builder.regenerate())
	var bone = builder.get_node("Spawner").get_spawned(&"bone")[0]
	check(&"den" in bone.get_meta("dungeon_tags"))


func test_each_fault_names_the_pass():
	for fault in [
		["\n\tdraft.dig(Vector2i(64, 0))", "called dig: cell is (64, 0), outside the map"],
		["\n\tdraft.tag_room(999, 'a')", "called tag_room: room is 999"],
		["\n\treturn false", "returned false"],
		["\n\tawait changed", "awaits"],
	]:
		var own = pass_of(fault[0])
		check(generator_with(own).generate(1).is_empty())
		check_logged('passes[0] ("Mine")._apply ' + fault[1])
		own.emit_changed()
	for method in ["_apply()", "apply(draft)", "_apply(draft: int)"]:
		var generator = with(generator_with(pass_of(" pass", method)), {log_errors = false})
		check(generator.generate(1).is_empty() and 'passes[0] ("Mine")' in generator.error, method)
		logged.take()


func test_a_script_error_fails_the_level():
	var generator = with(generator_with(pass_of("\n\tkept.missing()")), {log_errors = false})
	check(generator.generate(1).is_empty())
	check_logged("missing")
	check('passes[0] ("Mine")._apply met a script error' in generator.error, generator.error)


## `callv` raises no script error, as no call does in a release build.
func test_a_failed_call_to_the_draft_fails_the_level():
	var generator = generator_with(pass_of("\n\tdraft.callv('dig', [null])"))
	check(with(generator, {log_errors = false}).generate(1).is_empty())
	check("DungeonDraft::dig" in "".join(logged.take()))
	check('("Mine")._apply met a script error' in generator.error, generator.error)
	check("DungeonDraft::dig" in generator.error and "\n" not in generator.error, generator.error)


func test_a_draft_that_is_kept_changes_nothing():
	var own = pass_of("\n\tkept = draft")
	var generator = generator_with(own)
	var grid = generator.generate(1)
	check(not own.kept.dig(Vector2i(1, 1)))
	check_logged('passes[0] ("Mine") kept its draft too long')
	check_equal(generator.dungeon.grid, grid)


func test_a_pass_that_generates_its_own_level_ends():
	var own = pass_of("\n\treturn not kept.generate(1).is_empty()")
	own.kept = with(generator_with(own), {log_errors = false})
	check(own.kept.generate(1).is_empty() and 'passes[0] ("Mine")' in own.kept.error)
	own.kept = null
