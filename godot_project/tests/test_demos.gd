extends "case.gd"
## The playable demos, played with real physics through their input actions.

const PLAYERS = {
	top_down = preload("players/top_down_player.gd"),
	first_person = preload("players/first_person_player.gd"),
	side_view = preload("players/side_view_player.gd"),
}
const MAIN_SCENE = "res://demos/seed_214/seed_214.tscn"
const SAVE = "user://top_down_play.save"
const FURNISHED = [
	"Castle", "Abbey", "Catacombs", "Garrison", "Sunken temple", "Hideout", "Wild caves"
]
const HALL = """
################
#..............#
#..............#
#..............#
#..............#
#..............#
+.@............+
################
"""

var demo
var builder


## Opens a demo in place of the last one, and returns its player.
func _play(demo_name, level_seed = 214, settings = {}):
	DirAccess.remove_absolute(SAVE)
	return await _resume(demo_name, level_seed, settings)


func _resume(demo_name, level_seed = 214, settings = {}):
	build_navigation_in_step()
	if demo:
		demo.free()
	demo = load("res://demos/%s/%s.tscn" % [demo_name, demo_name]).instantiate()
	# The mission comes first, and has tests of its own.
	if demo_name == "top_down":
		demo.presets = demo.presets.slice(1)
	builder = with(demo.get_node("%DungeonBuilder"), {seed = level_seed})
	builder.settings = with(builder.settings.copy(), settings)
	var player = PLAYERS[demo_name].new(add(demo))
	await player.wait(3)
	return player


## Like `_play`, and then picks the preset of this name.
func _play_preset(demo_name, preset_name, level_seed = 214, settings = {}):
	var player = await _play(demo_name, level_seed, settings)
	var picker = demo.get_node("%PresetPicker")
	if picker.text != preset_name:
		picker.item_selected.emit((FURNISHED + ["Temple"]).find(preset_name))
		await player.wait(3)
	check_equal(picker.text, preset_name)
	return player


func _play_temple(level_seed = 214):
	return await _play_preset("top_down", "Temple", level_seed)


## Settings for a side view of two halls in a row, and a jump's height and reach.
func _halls(jump):
	var room = with(DungeonRoomTemplate.new(), {pattern = HALL.strip_edges()})
	var layout = with(DungeonSlotLayout.new(), {templates = [room], columns = 2, rows = 1})
	return {layout = layout, props = [], jump_height = jump.x, jump_reach = jump.y}


func _spawned(kind):
	return builder.get_node("Spawner").get_spawned(kind)


func _shut_locks():
	return _spawned("lock").filter(func(lock): return not lock.is_open)


func _is_veiled(cell):
	return demo.get_node("%Veil").texture.get_image().get_pixelv(cell + Vector2i.DOWN).a > 0.0


func _keys():
	return _text("Keys").strip_edges()


func _text(label):
	return demo.get_node("%Hud/%" + label).text


func _is_on_minimap(cell):
	return demo.get_node("%Hud/%Minimap").tracker.to_image().get_pixelv(cell).a > 0.0


func _door_of(kind):
	return builder.dungeon.doors.filter(func(door): return door.kind == kind)[0]


func _start_seed(level_seed):
	if demo.scene_file_path.ends_with("top_down.tscn"):
		demo._start(demo.get_node("%PresetPicker").selected, level_seed)
	else:
		builder.apply_seed(level_seed)


func _check_all_unlocked():
	var locks = builder.dungeon.lock_count
	check(locks > 0)
	check_equal([_keys(), _shut_locks()], ["Keys %d" % locks, []])


## What the hero's own shape hits when it is swept along the cells.
func _obstacles_on(cells, player):
	var obstacles = []
	var pose = player.hero.global_transform
	var tracker = demo.get_node("%Tracker")
	var is_flat = player.hero is Node2D
	var place_of = tracker.cell_to_world_2d if is_flat else tracker.cell_to_world_3d
	for step in range(1, cells.size()):
		pose.origin = place_of.call(cells[step - 1])
		var hit = KinematicCollision2D.new() if is_flat else KinematicCollision3D.new()
		if player.hero.test_move(pose, place_of.call(cells[step]) - pose.origin, hit):
			# A straight sweep grazes the ramp of stairs, which the hero walks up.
			if is_flat or hit.get_normal().y < 0.8:
				obstacles.append([hit.get_collider().name, cells[step]])
	return obstacles


func test_the_temple_is_won_on_several_seeds_with_a_key_of_each_colour():
	for level_seed in [214, 1, 2, 3]:
		var player = await _play_temple(level_seed)
		for kind in ["key", "lock"]:
			var nodes = _spawned(kind)
			nodes.sort_custom(
				func(a, b): return a.get_meta("lock_index") < b.get_meta("lock_index")
			)
			var colors = nodes.map(func(node): return node.get_meta("dungeon_key_colors")[0])
			check_equal(colors, [Color("f0484f"), Color("5fd45a"), Color("4f9cff")])
		check(not await player.wait_for_route(builder.dungeon.boss_cell))
		check(await player.finish(), "seed %d stopped at %s" % [level_seed, player.cell()])
		check_equal(_keys(), "Keys 3  red green blue")
		check_equal(_shut_locks(), [])


func test_the_temples_shortcut_leads_only_back_to_the_entrance():
	for level_seed in [214, 1, 2]:
		var player = await _play_temple(level_seed)
		var door = _door_of(GeneratedDoor.KIND_ONE_WAY)
		var behind = door.cells[0] - door.facing
		var ahead = door.cells[0] + door.facing
		check(await player.walk_to(ahead))
		await player.push_along([behind])
		check(player.cell() != behind)
		check_equal(_text("Message"), "It opens from the other side")
		check(await player.walk_to(builder.dungeon.get_key_cell(0)))
		check_equal(_text("Message"), "You found the red key")
		check(await player.fetch_keys(1), "the red door")
		check(await player.walk_to(behind) and await player.wait_for_route(ahead))
		var doorway = Rect2(player.centre_of(door.cells[0]), Vector2.ZERO).grow(24)
		var way = Array(player.agent.get_current_navigation_path())
		check(way.size() > 1 and way.all(doorway.has_point), "the way is through the door")
		check(await player.walk_to(ahead))
		check(_text("Message") != "It opens from the other side")


func test_the_temples_hoard_is_hidden_until_its_wall_is_touched():
	for level_seed in [214, 1, 2]:
		var player = await _play_temple(level_seed)
		var dungeon = builder.dungeon
		var door = _door_of(GeneratedDoor.KIND_SECRET)
		var inside = door.cells[0] + door.facing
		var chest = dungeon.get_marker_cells("chest")[1]
		check(await player.fetch_keys(2))
		check(await player.walk_to(door.cells[0] - door.facing))
		check(not await player.wait_for_route(chest) and not _is_on_minimap(inside))
		check(_is_veiled(inside) and not _spawned("chest")[1].visible)
		check(_spawned("secret_door")[0].visible)
		await player.push_along([door.cells[0], inside])
		check(not _is_veiled(inside))
		check_equal([player.cell(), _text("Message")], [inside, "You found a secret"])
		check(await player.walk_to(chest) and _is_on_minimap(chest))


func test_a_fight_shuts_every_door_until_it_is_won():
	var player = await _play_temple()
	var dungeon = builder.dungeon
	var room = dungeon.get_rooms_tagged("cloister")[0]
	var path = dungeon.find_path(dungeon.entrance_cell, dungeon.room_anchors[room])
	var inside = path.find_custom(func(cell): return dungeon.get_room_at(cell) == room)
	await player.push_along(path.slice(0, inside + 2))
	var states = func():
		var playthrough = demo.get_node("%Playthrough")
		var doors = dungeon.get_room_doors(room)
		return doors.map(func(door): return playthrough.get_door_state(door.cells[0]))
	check(DungeonPlaythrough.DOOR_BARRED in states.call())
	check(DungeonPlaythrough.DOOR_OPEN not in states.call())
	await player.push_along([path[inside], path[inside - 1]])
	check_equal(player.cell(), path[inside])
	check(await player.walk_to(dungeon.entrance_cell))
	check_equal([player.fights, DungeonPlaythrough.DOOR_BARRED in states.call()], [1, false])


func test_loot_is_worth_more_on_each_floor():
	await _play("top_down")
	var means = []
	for floor_index in 3:
		with(builder, {floor_index = floor_index}).regenerate()
		var worths = _spawned("loot").map(func(node): return node.get_meta("worth"))
		means.append(worths.reduce(func(a, b): return a + b) / float(worths.size()))
	check(means[0] < means[1] and means[1] < means[2], str(means))


func test_a_game_goes_on_from_its_save():
	var player = await _play_temple(3)
	check(await player.fetch_keys(3))
	var state = func():
		var counts = ["key", "skeleton", "loot"].map(func(kind): return _spawned(kind).size())
		var on_map = builder.dungeon.room_anchors.map(_is_on_minimap)
		return [builder.seed, [_text("Loot"), _keys()], counts, _shut_locks().size(), on_map]
	var before = state.call()
	var key = builder.dungeon.get_key_cell(1)
	check_equal([_keys(), before[3]], ["Keys 2  red green", 2])
	player = await _resume("top_down", 999)
	check_equal(state.call(), before)
	check(player.cell().distance_to(key) < 2)
	check(await player.finish() and not FileAccess.file_exists(SAVE))


func test_top_down_is_won_on_each_preset_and_through_the_castles_floors():
	for index in FURNISHED.size():
		var title = FURNISHED[index]
		var floors = 3 if title == "Castle" else 1
		var player = await _play_preset("top_down", title, 214 + index, {floor_count = floors})
		check_equal(builder.dungeon.width, preset("furnished/" + title.to_snake_case()).width)
		check(await player.finish(), "%s stopped at %s" % [title, player.cell()])
		check_equal([builder.seed, builder.dungeon.floor_index], [214 + index, floors - 1])
		_check_all_unlocked()
		check(player.fights > 0 or title == "Wild caves", title + " had no fight")


func test_first_person_is_won_on_several_presets():
	for trial in [["Castle", 214, 2], ["Sunken temple", 1, 1]]:
		var player = await _play_preset(
			"first_person", trial[0], trial[1], {floor_count = trial[2]}
		)
		var boss_floors = _spawned("boss").map(func(boss): return boss.get_meta("dungeon_floor"))
		check_equal(boss_floors, [trial[2] - 1])
		check_equal(builder.dungeon.get_feature_cells(&"water").is_empty(), trial[0] == "Castle")
		check(await player.finish(), "%s stopped at %s" % [trial, player.cell()])
		check(trial[2] == 1 or _text("Level") == "Seed 214, floor 2 of 2", _text("Level"))
		_check_all_unlocked()
		check(player.hero.is_on_floor())


func test_first_person_has_a_sunken_crypt_and_a_tall_throne_room():
	await _play("first_person", 214, {floor_count = 1})
	var dungeon = builder.dungeon
	var crypt = dungeon.room_anchors[dungeon.get_rooms_tagged(&"crypt")[0]]
	var hall = dungeon.room_anchors[dungeon.get_rooms_tagged(&"throne_room")[0]]
	check_equal([dungeon.get_elevation(crypt), dungeon.get_ceiling(hall)], [-2.0, 3])
	check_equal(demo.get_node("%Glows").get_child_count(), 2)


func test_no_furniture_stops_the_hero_on_the_main_path():
	for demo_name in ["top_down", "first_person"]:
		var player = await _play(demo_name, 0, {floor_count = 1})
		for title in FURNISHED:
			check_equal(demo.get_node("%PresetPicker").text, title)
			for level_seed in [1, 2]:
				_start_seed(level_seed)
				check_equal(builder.dungeon.seed, level_seed)
				for lock in builder.dungeon.lock_count:
					demo.get_node("%Playthrough").open_lock(lock)
				await player.wait(2)
				var about = "%s, %s, seed %d" % [demo_name, title, level_seed]
				check_equal(_obstacles_on(builder.dungeon.main_path, player), [], about)
			await player.tap("next_preset")
		# Straight at a piece of furniture, the same sweep is stopped.
		var beside = builder.dungeon.solid_cells.map(func(cell): return cell + Vector2i.DOWN)
		var start = beside[beside.find_custom(builder.dungeon.is_walkable)]
		check(not _obstacles_on([start, start + Vector2i.UP], player).is_empty(), demo_name)


func test_a_rooms_purpose_is_shown_while_the_hero_is_in_it():
	for demo_name in ["top_down", "first_person"]:
		var player = await _play(demo_name)
		check_equal(_text("Room"), "Entrance Hall", demo_name)
		var path = builder.dungeon.main_path
		var outside = path.find_custom(func(cell): return builder.dungeon.get_room_at(cell) == -1)
		check(await player.walk_to(path[outside + 1]))
		check_equal(_text("Room"), "", demo_name)


func test_side_view_is_won_on_several_seeds_after_a_hunt_for_gold():
	var moves = Vector3i.ZERO
	for level_seed in [214, 1, 2, 3]:
		var player = await _play("side_view", level_seed)
		var dungeon = builder.dungeon
		var gold = dungeon.get_marker_cells("chest") + dungeon.get_prop_cells("coin")
		check(await player.visit(gold), "seed %d stopped at %s" % [level_seed, player.cell()])
		check(demo.gold >= 30 and not player.has_won(), "%d gold" % demo.gold)
		await player.go_to(dungeon.boss_cell)
		check(player.has_won(), "seed %d stopped at %s" % [level_seed, player.cell()])
		moves += Vector3i(player.jumps, player.rungs_climbed, player.platforms_dropped_through)
	check(moves.x > 0 and moves.y > 0 and moves.z > 0, "jumps, rungs and drops: %s" % moves)


func test_a_jump_has_the_height_and_reach_of_the_settings():
	# The third number is the height in pixels from which it is steered: at once, or near the top.
	for trial in [[2, 2, 0], [3, 5, 0], [4, 3, 0], [2, 2, 29], [1, 3, 13], [4, 1, 63]]:
		var jump = Vector2i(trial[0], trial[1])
		var player = await _play("side_view", 1, _halls(jump))
		var hero = player.hero
		var start = hero.position
		var height = 0.0
		var reach = 0.0
		for frame in 90:
			await player.hold({jump = true, move_right = height >= trial[2]})
			if start.y - hero.position.y >= height - 0.01:
				height = start.y - hero.position.y
				reach = hero.position.x - start.x
		var cells = Vector2(height, reach) / 16.0
		check(cells.x >= jump.x and cells.x < jump.x + 0.25, "%s for %s" % [cells, jump])
		check(cells.y >= jump.y and cells.y < jump.y + 0.25, "%s for %s" % [cells, jump])
		await player.hold()


func test_a_shut_lock_stops_the_hero_until_it_has_the_key():
	for demo_name in ["top_down", "first_person"]:
		var player = await _play(demo_name)
		var dungeon = builder.dungeon
		var key = dungeon.get_key_cell(0)
		var bars = dungeon.get_lock_cells(0)
		var path = dungeon.find_path(dungeon.entrance_cell, dungeon.boss_cell)
		var lock_step = path.find_custom(func(cell): return cell in bars)
		check(key not in path.slice(0, lock_step), "the key lies on the way")
		check(await player.walk_to(path[lock_step - 1]))
		await player.push_along(path.slice(lock_step, lock_step + 2))
		check_equal(player.cell(), path[lock_step - 1], demo_name)
		check_equal([_text("Message"), _keys()], ["Locked. It needs: a key", "Keys 0"])
		check(await player.walk_to(key))
		check(await player.walk_to(path[lock_step - 1]))
		await player.push_along(path.slice(lock_step, lock_step + 2))
		check_equal(player.cell(), path[lock_step + 1], demo_name)
		var shut = _shut_locks().filter(func(lock): return lock.get_meta("dungeon_floor") == 0)
		check(shut.all(func(lock): return lock.get_meta("lock_index") == 1))
		check(not shut.is_empty())


func test_a_floor_stays_explored_and_unlocked_for_whoever_climbs_back():
	var player = await _play("top_down")
	var first = builder.dungeon
	check(_is_on_minimap(first.entrance_cell) and not _is_on_minimap(first.stairs_down))
	check_equal(_spawned("boss"), [])
	await player.tap("use")
	check_equal(builder.dungeon.floor_index, 0, "away from the stairs")
	check(await player.fetch_keys() and await player.walk_to(first.stairs_down))
	await player.tap("use")
	check_equal([builder.dungeon.floor_index, _keys()], [1, "Keys 0"])
	check(not _is_on_minimap(first.entrance_cell))
	await player.tap("use")
	check_equal(builder.dungeon.fingerprint, first.fingerprint)
	check(_is_on_minimap(first.entrance_cell))
	check_equal(_shut_locks() + _spawned("key"), [])
	check(await player.walk_to(first.entrance_cell))


func test_a_door_opens_for_the_hero_and_shuts_behind_it():
	var player = await _play("top_down")
	var path = builder.dungeon.main_path
	var doors = {}
	for door in _spawned("door"):
		doors[door.get_meta("dungeon_cell")] = door
	var doorway = path[path.find_custom(func(cell): return cell in doors)]
	var leaf = doors[doorway].get_node("Shut")
	check(leaf.visible)
	check(await player.walk_to(doorway) and not leaf.visible)
	check(await player.walk_to(path[0]) and leaf.visible)


func test_the_hint_flies_to_the_next_key():
	for demo_name in ["top_down", "first_person"]:
		var player = await _play(demo_name)
		var wisp = demo.get_node("%Wisp")
		await player.wait_for_route(builder.dungeon.get_key_cell(0))
		await player.tap("hint")
		check(wisp.visible)
		for frame in 1500:
			if wisp.visible:
				await player.hold()
		check(not wisp.visible, demo_name)
		check_equal(player.cell_of(wisp), builder.dungeon.get_key_cell(0), demo_name)


func test_a_new_seed_after_a_win_starts_a_game_that_can_be_played():
	for demo_name in PLAYERS:
		var player = await _play(demo_name, 0, {floor_count = 1})
		check(await player.finish(), demo_name)
		await player.tap("new_seed")
		check(builder.dungeon.seed != 0 and str(builder.dungeon.seed) in _text("Level"))
		check(not player.has_won())
		check_equal(player.cell(), builder.dungeon.entrance_cell, demo_name)
		var start = player.hero.position
		for frame in 6:
			await player.hold({move_up = true, jump = true})
		check(player.hero.position.distance_to(start) > 0.3, demo_name)
		await player.hold()


func test_the_last_levels_walls_do_not_push_the_hero():
	for demo_name in PLAYERS:
		var player = await _play(demo_name, 0, {floor_count = 1})
		for level_seed in range(1, 13):
			# Before the hero's step, as a key press is.
			await get_tree().physics_frame
			_start_seed(level_seed)
			var start = player.hero.position
			await player.wait(3)
			var moved = player.hero.position - start
			check_equal([moved.x, moved.z if moved is Vector3 else 0.0], [0.0, 0.0], demo_name)


func test_the_buttons_lead_to_each_demo_and_back():
	DirAccess.remove_absolute(SAVE)
	# Opened in the first frame of a headless run, the main scene prints its map and quits.
	await frames(1)
	var tree = get_tree()
	tree.change_scene_to_file(MAIN_SCENE)
	await frames(3)
	for demo_name in PLAYERS:
		for way_back in ["button", "key"]:
			tree.current_scene.find_child(demo_name.to_pascal_case()).pressed.emit()
			await frames(3)
			check_equal(tree.current_scene.scene_file_path.get_file(), demo_name + ".tscn")
			var player = PLAYERS[demo_name].new(tree.current_scene)
			player.builder.seed = 0
			tree.current_scene.find_child("NewSeed").pressed.emit()
			check(player.builder.seed != 0)
			if way_back == "button":
				tree.current_scene.find_child("Back").pressed.emit()
			else:
				player.send("leave")
			await frames(3)
			check_equal(tree.current_scene.scene_file_path, MAIN_SCENE)
	tree.unload_current_scene()
