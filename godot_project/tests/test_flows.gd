extends "case.gd"
## DungeonFlowLayout, as a script uses it.

const Replay = preload(ADDON + "viewer/pass_replay.gd")
const FLOW = """flowchart LR
entrance --- hall --- hub[size 9-12]
hub --- guard[fight] --- armoury[treasure, key gold]
armoury --> entrance
hub ---|gold| boss
hub -.- vault[treasure]
"""
const WAYS = [
	"armoury --> entrance",
	"armoury --- guard",
	"boss ---|gold| hub",
	"entrance --- hall",
	"guard --- hub",
	"hall --- hub",
	"hub -.- vault",
]
const SHOP = "###+###\n#.....#\n+..$..+\n#.....#\n###+###"


func flow_settings(flow = FLOW, properties = {}):
	var layout = with(DungeonFlowLayout.new(), {flow = flow}.merged(properties))
	return with(DungeonSettings.new(), {edition = 2, width = 64, height = 64, layout = layout})


func shop(tags):
	return with(DungeonRoomTemplate.new(), {pattern = SHOP, legend = {"$": "till"}, tags = tags})


## The level's doors, written as the links of a flow.
func ways_of(dungeon):
	var ways = {}
	for door in dungeon.doors:
		var ends = [door.from_room, door.to_room].map(
			func(room): return str(dungeon.get_room_tags(room)[0])
		)
		var sorted = ends.duplicate()
		sorted.sort()
		match door.kind:
			GeneratedDoor.KIND_ONE_WAY:
				ways[sorted] = " --> ".join(ends)
			GeneratedDoor.KIND_SECRET:
				ways[sorted] = " -.- ".join(sorted)
			GeneratedDoor.KIND_LOCKED:
				ways[sorted] = (" ---|%s| " % dungeon.get_key_name(door.lock)).join(sorted)
			_:
				ways.get_or_add(sorted, " --- ".join(sorted))
	var pairs = ways.keys()
	pairs.sort()
	return pairs.map(func(pair): return ways[pair])


func test_a_new_layout_gives_a_level_on_a_new_map():
	var dungeon = generate(with(DungeonSettings.new(), {layout = DungeonFlowLayout.new()}))
	check_equal(dungeon.rooms.size(), 4)
	check_equal(dungeon.get_key_name(0), &"gold")


func test_every_seed_has_the_flows_ways():
	for level_seed in 20:
		var dungeon = generate(flow_settings(), level_seed)
		check_equal(ways_of(dungeon), WAYS, level_seed)
		check_equal(dungeon.get_rooms_tagged(&"treasure").size(), 2)
		check(dungeon.is_playable())


func test_pasted_text_gives_the_same_level():
	var wanted = generate(flow_settings()).fingerprint
	for text in [
		FLOW.replace("\n", "\r\n"),
		FLOW.indent("\t"),
		FLOW.replace("flowchart LR", "graph TD").replace("\n", ";"),
		FLOW.replace(" --- ", "---"),
		"My level:\n```mermaid\n%s```\nThat is all." % FLOW,
		char(0xFEFF) + FLOW + "%% The end",
	]:
		check_equal(generate(flow_settings(text)).fingerprint, wanted, text)


func test_names_may_be_in_any_script():
	var dungeon = generate(flow_settings("entrance --- 宝物庫[key ключ]\n宝物庫 ---|ключ| boss"))
	check_equal(ways_of(dungeon), ["boss ---|ключ| 宝物庫", "entrance --- 宝物庫"])


func test_a_fault_is_named_with_its_place():
	var settings = flow_settings("entrance --- hall\nhall ---|gold| boss")
	var error = settings.layout.validate()
	check(error.begins_with("flow, line 2, column ") and "gold" in error, error)
	check_equal(settings.validate(), "layout." + error)
	check_equal(generate(settings), null)
	check_logged(error)
	settings.layout.flow += "\nhall[key gold]"
	check_equal(settings.layout.validate(), "")


func test_bad_properties_are_named():
	for fault in [
		{flow = ""},
		{flow = "a".repeat(70000)},
		{room_min = 0},
		{room_max = 3},
		{max_corridor_length = -2},
		{templates = [null]},
	]:
		var error = with(DungeonFlowLayout.new(), fault).validate()
		check(fault.keys()[0] in error, "%s: %s" % [fault.keys(), error])


func test_settings_that_would_add_a_way_or_a_lock_are_refused():
	for extra in [{lock_count = 1}, {loop_fraction = 0.5}]:
		var error = with(flow_settings(), extra).validate()
		check(extra.keys()[0] in error and "flow" in error, error)


func test_a_lock_that_can_be_walked_round_is_a_warning():
	var settings = flow_settings(FLOW + "guard --- boss")
	var warnings = settings.layout.get_warnings()
	check(warnings.size() == 1 and "gold" in warnings[0], str(warnings))
	check(warnings[0] in "".join(generate(settings).warnings))
	check(flow_settings().layout.get_warnings().is_empty())


func test_a_misread_flow_keeps_its_level_only_in_old_editions():
	var settings = flow_settings("entrance --- hall[fight x3] --- boss")
	for edition in [1, 2]:
		settings.edition = edition
		var dungeon = generate(settings)
		check_equal([dungeon.rooms.size(), dungeon.get_rooms_tagged(&"fight x3").size()], [3, 1])
		check("put commas between details" in "".join(dungeon.warnings))
		check("put commas between details" in settings.layout.validate())
	settings.edition = 3
	check("line 1, column 19" in settings.validate(), settings.validate())


func test_templates_are_chosen_by_tag():
	var template = shop(["fight"])
	var settings = flow_settings(FLOW, {templates = [template]})
	for tag in [[&"fight", &"guard"], [&" hall ", &"hall"]]:
		template.tags[0] = tag[0]
		var dungeon = generate(settings)
		check_equal(dungeon.templates.map(func(placed): return placed.template), [template])
		check_equal(dungeon.templates[0].room, dungeon.get_rooms_tagged(tag[1])[0])
	template.tags = ["Hall"]
	check_equal(generate(settings).templates, [])
	check("never used" in settings.layout.get_warnings()[0])


func test_a_change_of_a_templates_tags_reaches_the_settings():
	var settings = flow_settings(FLOW, {templates = [shop([])]})
	var changes = []
	settings.changed.connect(func(): changes.append(true))
	settings.layout.templates[0].tags = ["hall"]
	check_equal(changes.size(), 1)


func test_saved_settings_give_the_same_level():
	var properties = {templates = [shop(["hall"])], room_max = 7, max_corridor_length = 20}
	var settings = flow_settings(FLOW.replace("\n", "\r\n") + '%% "宝" \\', properties)
	for path in ["user://flow.tres", "user://flow.res"]:
		check_equal(ResourceSaver.save(settings, path), OK)
		var loaded = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)
		check_equal(loaded.layout.flow, settings.layout.flow)
		check_equal(loaded.layout.templates[0].tags, [&"hall"])
		check_equal(generate(loaded).fingerprint, generate(settings).fingerprint)


func test_a_copy_shares_nothing():
	var settings = flow_settings(FLOW, {templates = [shop(["hall"])]})
	var wanted = generate(settings).fingerprint
	var copy = settings.copy()
	check_equal(generate(copy).fingerprint, wanted)
	copy.layout.templates[0].tags.append(&"fight")
	copy.layout.flow += "hall --- closet"
	check_equal(generate(copy).templates.size(), 2)
	check_equal(generate(settings).fingerprint, wanted)


func test_threads_share_one_layout_while_it_is_edited():
	var texts = [FLOW, FLOW + "hall --- closet"]
	var wanted = texts.map(func(text): return generate(flow_settings(text)).fingerprint)
	var settings = flow_settings()
	var prints = []
	prints.resize(60)
	var work = func(index): prints[index] = generate(settings).fingerprint
	var task = WorkerThreadPool.add_group_task(work, prints.size())
	while not WorkerThreadPool.is_group_task_completed(task):
		texts.reverse()
		settings.layout.flow = texts[0]
	WorkerThreadPool.wait_for_group_task_completion(task)
	check(prints.all(func(found): return found in wanted))
	settings.layout.flow = FLOW
	var generator = with(DungeonGenerator.new(), {settings = settings})
	generator.generate_async(214)
	check_equal((await emitted(generator.generated)).fingerprint, wanted[0])


func test_a_survey_counts_a_room_without_a_place_as_flow():
	var generator = with(DungeonGenerator.new(), {settings = flow_settings()})
	var survey = generator.survey(0, 40)
	check(survey.failed_seeds.is_empty())
	check_equal(survey.room_counts.count(7), 40)
	check_equal(survey.loop_counts.count(1), 40)
	# Two such rooms have area enough, but cannot lie side by side.
	generator.settings = flow_settings("entrance[size 34] --- boss[size 34]")
	generator.settings.max_retries = 0
	survey = generator.survey(0, 3)
	check_equal(survey.failure_kinds, PackedStringArray(["flow"]))
	check_equal(survey.get_seeds_failed_by("flow").size(), 3)


func test_each_floor_has_the_flow_and_begins_under_the_stairs():
	var settings = with(flow_settings(), {floor_count = 3})
	for level_seed in 5:
		var floors = range(3).map(func(index): return generate(settings, level_seed, index))
		for index in 3:
			check_equal(ways_of(floors[index]), WAYS)
		for index in 2:
			check_equal(floors[index].stairs_down, floors[index + 1].entrance_cell)


func test_the_minimap_and_the_replay_show_the_new_doors():
	var generator = with(DungeonGenerator.new(), {settings = flow_settings(), record_steps = true})
	generator.generate(214)
	var dungeon = generator.dungeon
	var replay = Replay.new(dungeon)
	replay.seek(replay.steps.size() - 1)
	for kinds in [
		[GeneratedDoor.KIND_SECRET, DungeonStep.KIND_SECRET, Replay.SECRET],
		[GeneratedDoor.KIND_ONE_WAY, DungeonStep.KIND_ONE_WAY, Replay.ONE_WAY],
	]:
		var cells = dungeon.doors.filter(func(door): return door.kind == kinds[0])[0].cells
		var steps = dungeon.steps.filter(func(step): return step.kind == kinds[1])
		check_equal(steps.map(func(step): return step.cells), [cells])
		for image in [dungeon.to_image(), replay.image]:
			check_equal(image.get_pixelv(cells[0]).to_html(), kinds[2].to_html())
