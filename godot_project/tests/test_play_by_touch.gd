extends "play_case.gd"
## With a playthrough and a tracker, keys, switches and doors work for a body that walks at them.


func test_every_gate_works_in_2d_and_3d_on_every_cell_in_both_door_modes():
	for trial in [[false, false], [false, true], [true, false], [true, true]]:
		start(trial[0], {corridor_width = 2}, trial[1])
		# Whole doors must also block when they are left unturned.
		with(spawner, {turn_doors = not trial[1]}).paint(builder.dungeon)
		var locked = [["hub", "pantry"], ["hub", "sluice"], ["entrance", "cave"], ["store", "drop"]]
		var doors = (locked + [["pump", "boss"]]).map(func(ends): return gate(ends[0], ends[1]))
		var cellar = gate("entrance", "cellar")
		for door in doors:
			check(not await passes(door, false, 0) and not await passes(door, false, 1), str(trial))
		check(await passes(cellar))

		for key_name in [&"red", &"bomb", &"small"]:
			await visit(key_name)
		check_equal([in_hand(), spawner.get_spawned(&"key")], [["bomb", "red", "small"], []])
		check(not await passes(doors[3], true) and state_of(doors[3]) == SHUT, "from behind")
		check(not await passes(doors[4]), "with the key, but not the switch")
		await visit(&"tide")
		check(spawner.get_spawned(&"switch")[0].is_on and not await passes(cellar))
		for door in doors:
			check(await passes(door, false, 1), "%s, %s" % [trial, door.needs])
		check_equal([in_hand(), state_of(doors[3])], [["bomb", "red"], ONE_WAY])
		check(not await passes(doors[3], true, 0) and not await passes(doors[3], true, 1))

		await visit(&"tide")
		check_equal(doors.map(state_of), [OPEN, SHUT, OPEN, ONE_WAY, SHUT])
		var secret = gate("ledge", "pump")
		check(not await passes(secret, true) and state_of(secret) == SHUT, "secret, from behind")
		check(await passes(secret, false, 1) and not await passes(secret, true), str(trial))


func test_paths_and_sight_follow_and_the_game_is_told():
	start()
	var told = []
	playthrough.key_used.connect(func(it, _floor): told.append(it.name))
	playthrough.door_refused.connect(
		func(it, wrong_way, _floor): told.append([it.needs, wrong_way])
	)
	var wall = gate("entrance", "cave")
	var grid = builder.get_node("Navigation").astar_grid
	var beyond = wall.cells[0] + wall.facing
	await passes(wall)
	check(grid.is_point_solid(wall.cells[0]) and beyond not in tracker.visible_cells)
	await visit(&"bomb")
	await put(wall.cells[0] - wall.facing)
	check(not grid.is_point_solid(wall.cells[0]) and beyond in tracker.visible_cells)
	await passes(gate("store", "drop"), true)
	await passes(gate("ledge", "pump"), true)
	check_equal(told, [[[&"bomb"], false], &"bomb", [[&"red"], true]])


func test_a_door_waits_for_a_second_player_who_stands_in_it():
	for is_3d in [false, true]:
		start(is_3d)
		var friend = add_body(builder, builder.dungeon.entrance_cell)
		add(DungeonTracker.new(), {followed = friend}, builder)
		var door = gate("entrance", "cellar")
		var room = builder.dungeon.entrance_room
		for closing in [[playthrough.shut_room.bind(room), BARRED], [visit.bind(&"tide"), SHUT]]:
			await put(door.cells[0], friend)
			await closing[0].call()
			await push(builder, friend, door.cells[0], 5)
			check_equal(state_of(door), OPEN)
			check(friend.position.is_equal_approx(centre_of(builder, door.cells[0])))
			var beyond = door.cells[0] + door.facing
			check_equal(await push(builder, friend, beyond), beyond)
			check_equal(state_of(door), closing[1])
			playthrough.shut_room(room, false)


func test_only_a_followed_node_plays_and_only_with_an_automatic_playthrough():
	start()
	await put(key(&"red").cell, add_body(builder, Vector2i.ZERO))
	check_equal(in_hand(), [])
	playthrough.automatic = false
	await visit(&"bomb")
	check_equal(in_hand(), [])
	var cell = key(&"bomb").cell
	check_equal([playthrough.use(cell), playthrough.use(cell), in_hand()], [true, false, ["bomb"]])
	var drop = gate("store", "drop")
	playthrough.use(key(&"red").cell)
	check(not playthrough.use(drop.cells[0], drop.cells[0] + drop.facing))
	check(playthrough.use(drop.cells[0], drop.cells[0] - drop.facing))


func test_a_game_with_no_playthrough_goes_on_working_its_keys_itself():
	start()
	playthrough.free()
	# Its hidden one changes nothing.
	playthrough = DungeonPlaythrough.find_for(spawner.get_spawned(&"key")[0])
	await visit(&"red")
	check_equal([in_hand(), spawner.get_spawned(&"key").size()], [[], 3])
	var doors = [gate("store", "drop"), gate("pump", "boss")]
	builder.get_node("Navigation").open_lock(key(&"red").lock)
	check_equal(doors.map(state_of), [ONE_WAY, SHUT])
	builder.get_node("Navigation").open_lock(key(&"tide").lock)
	check_equal(doors.map(state_of), [ONE_WAY, OPEN])
	builder.regenerate()
	check_equal(doors.map(state_of), [SHUT, SHUT])


func test_a_users_door_and_switch_need_one_method_and_a_key_none():
	var source = "extends Node2D\nvar told: Array = []\n"
	source += "func _dungeon_door_changed(state: int) -> void: told.append(state)\n"
	source += "func _dungeon_switch_changed(is_on: bool) -> void: told.append(is_on)"
	var script = with(GDScript.new(), {source_code = source})
	script.reload()
	start()
	var own = packed(add(script.new()))
	with(spawner, {lock_scene = own, one_way_door_scene = own, switch_scene = own})
	with(spawner, {key_scene = packed(add(Node2D.new()))}).paint(builder.dungeon)
	var told = func(kind, cell):
		var nodes = spawner.get_spawned(kind)
		return nodes.filter(func(it): return it.get_meta("dungeon_cell") == cell)[0].told
	var drop = gate("store", "drop")
	for key_name in [&"red", &"tide", &"tide"]:
		await visit(key_name)
	await put(drop.cells[0] - drop.facing)
	check_equal(
		[told.call(&"lock", drop.cells[0]), told.call(&"one_way_door", drop.cells[0])], [[OPEN], []]
	)
	check_equal(told.call(&"switch", key(&"tide").cell), [true, false])
	check_equal(told.call(&"lock", gate("entrance", "cellar").cells[0]), [OPEN, SHUT, OPEN])


func test_scenes_and_the_map_show_each_key_in_its_own_color():
	start()
	var image = builder.dungeon.to_image()
	var colors = {}
	for node in spawner.get_spawned(&"key") + spawner.get_spawned(&"switch"):
		var it = key(node.get_meta("key_name"))
		var emblem = node.get_child(0).get_child(0, true)
		check_equal([emblem.modulate, image.get_pixelv(it.cell)], [it.color, it.color])
		colors[it.color] = emblem.texture.region
	check_equal(colors.size(), 4)
	check(colors[key(&"small").color] != colors[key(&"red").color])
	var cell = gate("pump", "boss").cells[0]
	var locks = spawner.get_spawned(&"lock").filter(
		func(it): return it.get_meta("dungeon_cell") == cell
	)
	var shown = locks[0].get_child(0).get_children(true).map(func(it): return it.modulate)
	check(locks.size() == 1 and key(&"red").color in shown and key(&"tide").color in shown)
	check_equal(image.get_pixelv(gate("hub", "pantry").cells[0]), key(&"small").color)
	check_equal(Array(builder.get_hand_work()), [])


func test_a_switch_without_a_scene_is_warned_of_and_a_cracked_wall_takes_a_lock():
	start()
	with(spawner, {switch_scene = null, cracked_wall_scene = null}).paint(builder.dungeon)
	check_logged('switch_scene is not set, and key_scenes has none for "tide"')
	check(not await passes(gate("entrance", "cave")))
