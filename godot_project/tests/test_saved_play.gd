extends "play_case.gd"
## A playthrough's state as one value: across floors, files and peers.


func _start_with_crates(properties = {}):
	var crates = with(DungeonPropRule.new(), {scene = starter("crate"), min_per_room = 1})
	start(false, properties.merged({props = [crates]}))


## Returns the cell of the crate that it takes.
func _do_things():
	for key_name in [&"small", &"red", &"tide"]:
		check(playthrough.use(key(key_name).cell))
	for door in [gate("hub", "pantry"), gate("ledge", "pump")]:
		check(playthrough.use(door.cells[0]))
	playthrough.shut_room(builder.dungeon.get_rooms_tagged("drop")[0])
	var crate = spawner.get_spawned(&"crate")[1]
	check(playthrough.take(crate) and not playthrough.take(crate))
	return crate.get_meta("dungeon_cell")


## All that follows the state.
func _looks():
	await physics_frames(2)
	var seen = tracker.explored
	seen.fill(1)
	tracker.explored = seen
	var grid = builder.get_node("Navigation").astar_grid
	var label = func(it): return [it.name, it.get("is_open"), it.get("is_on")]
	return {
		hand = in_hand(),
		doors = builder.dungeon.doors.map(state_of),
		nodes = spawner.get_spawned().map(label),
		solid = cells_of(builder.dungeon).filter(grid.is_point_solid),
		map = tracker.to_image().get_data(),
	}


func test_a_state_goes_through_a_file_and_json_and_back_in_time():
	_start_with_crates()
	var fresh = await _looks()
	var cell = _do_things()
	var played = await _looks()
	check(cell in fresh.solid and cell not in played.solid)
	for part in fresh:
		check(fresh[part] != played[part], part)
	FileAccess.open("user://play.save", FileAccess.WRITE).store_var(playthrough.save_state())
	var json = JSON.stringify({state = playthrough.save_state()})
	var stored = FileAccess.open("user://play.save", FileAccess.READ).get_var()
	for state in [stored, JSON.parse_string(json).state]:
		_start_with_crates()
		var beginning = playthrough.save_state()
		check(playthrough.load_state(state))
		check_equal(await _looks(), played)
		check(playthrough.load_state(beginning))
		check_equal(await _looks(), fresh)


func test_a_floor_is_as_it_was_left_until_another_seed_or_forget():
	_start_with_crates({floor_count = 2})
	var fresh = await _looks()
	_do_things()
	var played = await _looks()
	with(builder, {floor_index = 1}).regenerate()
	check_equal([in_hand(), spawner.get_spawned(&"key").size()], [[], 3])
	var state = playthrough.save_state()
	with(builder, {floor_index = 0}).regenerate()
	check_equal(await _looks(), played)

	playthrough.forget()
	check_equal(await _looks(), fresh)
	with(builder, {floor_index = 1}).regenerate()
	check(playthrough.load_state(state))
	with(builder, {floor_index = 0}).regenerate()
	check_equal(await _looks(), played)

	builder.apply_seed(2)
	builder.apply_seed(1)
	check_equal(await _looks(), fresh)


func test_a_build_that_is_cancelled_loses_nothing():
	_start_with_crates()
	_do_things()
	var played = await _looks()
	spawner.spawned.connect(func(_node, _kind, _cell): builder.cancel(), CONNECT_ONE_SHOT)
	with(builder, {seed = 2}).regenerate_async()
	check_equal(await emitted(builder.finished), null)
	check_equal(await _looks(), played)


func test_each_floor_begins_with_its_carried_keys():
	start(false, {floor_count = 2})
	builder.settings.layout.flow = "entrance ---|spend small| hall ---|bomb| boss"
	builder.settings.carried_keys = [&"small", &"small", &"bomb"]
	builder.regenerate()
	check(playthrough.use(gate("entrance", "hall").cells[0]))
	check_equal(in_hand(), ["bomb", "small"])
	with(builder, {floor_index = 1}).regenerate()
	check_equal(in_hand(), ["bomb", "small", "small"])


func test_a_state_that_does_not_belong_is_refused_and_changes_nothing():
	_start_with_crates({floor_count = 2})
	var of_the_top = playthrough.save_state()
	builder.apply_seed(2)
	var of_another_seed = playthrough.save_state()
	builder.settings.width += 1
	with(builder, {floor_index = 1}).apply_seed(1)
	var of_other_settings = playthrough.save_state()
	builder.settings.width -= 1
	builder.regenerate()
	_do_things()
	var own = playthrough.save_state()
	for trial in [
		[of_another_seed, "state is of seed 2, but seed 1 is painted"],
		[of_other_settings, "state is of another level"],
		[of_the_top, "state knows none of the painted floors"],
		[own.left(-8), "state is damaged"],
		["", "state is damaged"],
		["ünicode", "state is damaged"],
		[null, "pass the String that save_state returned"],
		[own.to_utf8_buffer(), "pass the String that save_state returned"],
	]:
		check(not playthrough.load_state(trial[0]))
		check_logged(trial[1])
		check_equal(playthrough.save_state(), own)
	for trial in [
		[null, "node is"], [self, "node is"], [spawner.get_spawned(&"lock")[0], "a door"]
	]:
		check(not playthrough.take(trial[0]))
		check_logged(trial[1])
