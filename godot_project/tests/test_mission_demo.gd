extends "case.gd"
## The top-down demo's furnished mission, played through its input actions.

const Player = preload("players/top_down_player.gd")
const SAVE = "user://top_down_play.save"

var demo


## In place of the last one, as after a restart.
func _open(level_seed, floor_count):
	build_navigation_in_step()
	if demo:
		demo.free()
	demo = load("res://demos/top_down/top_down.tscn").instantiate()
	var builder = with(demo.get_node("%DungeonBuilder"), {seed = level_seed})
	builder.settings = with(builder.settings.copy(), {floor_count = floor_count})
	var player = Player.new(add(demo))
	await player.wait(3)
	return player


func _seed_with_every_kind_of_key():
	for level_seed in 100:
		var kinds = generate(preset("furnished/mission"), level_seed).keys.map(
			func(key): return key.kind
		)
		if range(3).all(kinds.has):
			return level_seed
	return -1


func _progress(player):
	var playthrough = demo.get_node("%Playthrough")
	var label = func(node): return [node.name, node.get("is_open"), node.get("is_on")]
	return [
		player.dungeon().fingerprint,
		player.dungeon().doors.map(func(door): return playthrough.get_door_state(door.cells[0])),
		demo.get_node("%Spawner").get_spawned().map(label),
		["Keys", "Loot"].map(func(text): return demo.get_node("%Hud/%" + text).text),
	]


func test_a_mission_is_won_with_a_save_and_a_restart_on_the_way():
	DirAccess.remove_absolute(SAVE)
	var player = await _open(_seed_with_every_kind_of_key(), 1)
	var dungeon = player.dungeon()
	check(demo.get_node("%PresetPicker").text == "Mission" and dungeon.flow)
	var kinds = dungeon.keys.map(func(key): return key.kind)
	check(range(3).all(kinds.has), "it has kept keys, spent keys and switches")
	check(not await player.wait_for_route(dungeon.boss_cell))
	var beginning = _progress(player)
	check(await player.fetch_keys(4), "stopped at %s" % player.cell())
	var halfway = _progress(player)
	var cell = bytes_to_var(FileAccess.get_file_as_bytes(SAVE)).cell
	var fights = player.fights
	check(cell != dungeon.entrance_cell)
	check(range(1, 4).all(func(part): return halfway[part] != beginning[part]))

	player = await _open(999, 1)
	check_equal(_progress(player), halfway)
	check_equal(player.cell(), cell)
	check(await player.finish(), "stopped at %s" % player.cell())
	check(fights + player.fights > 0)
	check(not FileAccess.file_exists(SAVE))
