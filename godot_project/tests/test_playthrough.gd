extends "gate_case.gd"
## Scenes, navigation, sight and the minimap agree on each door, whichever of them is told.

const OPEN = DungeonPlaythrough.DOOR_OPEN
const SHUT = DungeonPlaythrough.DOOR_SHUT
const BARRED = DungeonPlaythrough.DOOR_BARRED
const FLOOR_COLORS = [Color("deceac"), Color("a8967a")]


## With a tracker that has seen everything, and no playthrough.
func _game(is_3d = false, properties = {}):
	var builder = gated(is_3d, 1, properties.merged({props = []}))
	var followed = add(Node3D.new() if is_3d else Node2D.new())
	var tracker = add(DungeonTracker.new(), {name = "Tracker", followed = followed}, builder)
	var seen = tracker.explored
	seen.fill(1)
	tracker.explored = seen
	return builder


func _playthrough(builder):
	return add(DungeonPlaythrough.new(), {}, builder)


func _scenes(builder, door):
	var is_on_it = func(node): return node.get_meta("dungeon_cell") in door.cells
	return builder.get_node("Spawner").get_spawned().filter(is_on_it)


func _lock_door(builder, lock):
	return builder.dungeon.doors.filter(func(door): return door.lock == lock)[0]


func _is_solid(builder, cell):
	var target = target_of(builder)
	var is_3d = target is GridMap
	var query = (
		PhysicsPointQueryParameters3D.new() if is_3d else PhysicsPointQueryParameters2D.new()
	)
	query.position = centre_of(builder, cell)
	var world = target.get_world_3d() if is_3d else target.get_world_2d()
	return not world.direct_space_state.intersect_point(query).is_empty()


## For physics, the grid and the minimap: whether each takes all, or none, of a door for open.
func _check_open(builder, door, is_open, about):
	await physics_frames(2)
	var image = builder.get_node("Tracker").to_image()
	for cell in door.cells:
		var verdicts = [
			not _is_solid(builder, cell),
			not builder.get_node("Navigation").astar_grid.is_point_solid(cell),
			image.get_pixelv(cell) in FLOOR_COLORS,
		]
		check_equal(verdicts, [is_open, is_open, is_open], "%s, kind %d" % [about, door.kind])


func _arrives(builder, from, to, layers = 1):
	await physics_frames(4)
	var region = builder.get_node("Navigation").region
	var server = NavigationServer2D if region is Node2D else NavigationServer3D
	var ends = [centre_of(builder, from), centre_of(builder, to)]
	var path = server.map_get_path(region.get_navigation_map(), ends[0], ends[1], true, layers)
	return cell_at(builder, path[-1]) == to


func test_every_gate_opens_for_all_whichever_is_told():
	for is_3d in [false, true]:
		var builder = _game(is_3d, {corridor_width = 2})
		var tellers = {
			navigation = builder.get_node("Navigation").open_door,
			tracker = builder.get_node("Tracker").erase,
			playthrough = func(cell): _playthrough(builder).open_door(cell),
		}
		for teller in tellers:
			builder.regenerate()
			for door in builder.dungeon.doors.filter(func(it): return it.kind != it.KIND_OPEN):
				await _check_open(builder, door, false, "before " + teller)
				tellers[teller].call(door.cells[-1])
				await _check_open(builder, door, true, teller)
				builder.get_node("Navigation").open_door(door.cells[0], false)
				await _check_open(builder, door, false, "after " + teller)


func test_a_secret_door_that_is_bombed_or_stood_in_lets_sight_and_paths_through():
	for is_bombed in [true, false]:
		var builder = _game()
		var tracker = builder.get_node("Tracker")
		var door = door_of(builder, GeneratedDoor.KIND_SECRET)
		var cell = door.cells[0]
		var sees_beyond = func():
			tracker.followed.position = centre_of(builder, cell - door.facing)
			tracker.update()
			return cell + door.facing in tracker.visible_cells
		var opened = []
		_scenes(builder, door)[0].opened.connect(opened.append)
		check(not sees_beyond.call())
		if is_bombed:
			_scenes(builder, door)[0].open()
		else:
			tracker.followed.position = centre_of(builder, cell)
			tracker.update()
		check_equal([sees_beyond.call(), opened], [true, [cell]])
		await _check_open(builder, door, true, "found")
		builder.get_node("Navigation").open_door(cell, false)
		check(not sees_beyond.call())


func test_a_fight_bars_every_way_and_leaves_each_door_as_it_was():
	for is_3d in [false, true]:
		var builder = _game(is_3d)
		var dungeon = builder.dungeon
		var playthrough = _playthrough(builder)
		var state_of = func(door): return playthrough.get_door_state(door.cells[0])
		playthrough.open_lock(1)
		var before = dungeon.doors.map(state_of)
		for room in dungeon.rooms.size():
			playthrough.shut_room(room)
			for door in dungeon.get_room_doors(room):
				var stays_shut = door.lock == 0 or door.kind == door.KIND_SECRET
				check_equal(state_of.call(door), SHUT if stays_shut else BARRED)
				await _check_open(builder, door, false, "fight in %d" % room)
			var other = (
				dungeon.boss_cell if room == dungeon.entrance_room else dungeon.entrance_cell
			)
			check(not await _arrives(builder, dungeon.room_anchors[room], other))
			playthrough.shut_room(room, false)
			check_equal(dungeon.doors.map(state_of), before)
		for door in dungeon.doors:
			await _check_open(builder, door, state_of.call(door) == OPEN, "after the fights")


func test_the_starters_bars_span_a_wide_door():
	for is_3d in [false, true]:
		var builder = _game(is_3d, {corridor_width = 3})
		builder.settings.layout = DungeonBspLayout.new()
		var playthrough = _playthrough(builder)
		for turn_doors in [true, false]:
			with(builder.get_node("Spawner"), {whole_doors = true, turn_doors = turn_doors})
			check(builder.regenerate(), builder.error)
			for room in builder.dungeon.rooms.size():
				playthrough.shut_room(room)
			await physics_frames(3)
			var wide_axes = {}
			for door in builder.dungeon.doors:
				check(Array(door.cells).all(func(cell): return _is_solid(builder, cell)))
				if door.cells.size() > 2:
					wide_axes[door.facing.abs()] = true
			check_equal(wide_axes.size(), 2)


func test_a_whole_wide_lock_leaves_every_minimap_and_so_does_its_key():
	var builder = _game(false, {corridor_width = 2})
	var second = add(DungeonTracker.new(), {}, builder)
	builder.get_node("Spawner").whole_doors = true
	builder.regenerate()
	second.explored = builder.get_node("Tracker").explored
	var door = _lock_door(builder, 0)
	var key = builder.dungeon.get_key_cell(0)
	for cell in [_scenes(builder, door)[0].get_meta("dungeon_cell"), key]:
		builder.get_node("Tracker").erase(cell)
	check_equal(door.cells.size(), 2)
	for cell in Array(door.cells) + [key]:
		check(second.to_image().get_pixelv(cell) in FLOOR_COLORS)


func test_a_users_door_is_told_each_change_once_even_if_it_comes_before_the_spawn():
	var source = "extends Node2D\nvar told: Array = []\n"
	source += "func _dungeon_door_changed(state: int) -> void: told.append(state)"
	var script = with(GDScript.new(), {source_code = source})
	script.reload()
	var builder = _game()
	var playthrough = _playthrough(builder)
	var spawner = with(builder.get_node("Spawner"), {lock_scene = packed(add(script.new()))})
	var changes = []
	playthrough.door_changed.connect(func(cell, floor_index): changes.append([cell, floor_index]))
	spawner.spawned.connect(func(_node, _kind, _cell): playthrough.open_lock(1), CONNECT_ONE_SHOT)
	builder.regenerate()
	var door = _lock_door(builder, 1)
	var scene = _scenes(builder, door)[0]
	playthrough.open_lock(1)
	check_equal([scene.told, changes], [[OPEN], [[door.cells[0], 0]]])
	playthrough.shut_room(scene.get_meta("dungeon_rooms")[0])
	scene.set_meta("dungeon_keep", true)
	playthrough.free()
	builder.regenerate()
	check_equal(scene.told, [OPEN, BARRED, SHUT])


func test_a_child_that_comes_later_or_paints_again_agrees():
	var builder = _game()
	var door = _lock_door(builder, 0)
	builder.get_node("Navigation").open_lock(0)
	var late = add(DungeonNavigation.new(), {navigation_layers = 2}, builder)
	check(not late.astar_grid.is_point_solid(door.cells[0]))
	builder.get_node("Spawner").paint(builder.dungeon)
	await _check_open(builder, door, true, "spawned again")
	late.paint(builder.dungeon)
	await _check_open(builder, door, false, "painted again")


func test_navigation_outside_the_builder_keeps_its_own_doors():
	var builder = _game()
	var door = _lock_door(builder, 0)
	var apart = add(
		DungeonNavigation.new(), {painter = builder.get_node("Painter"), navigation_layers = 2}
	)
	apart.paint(builder.dungeon)
	apart.open_lock(0)
	check(not apart.astar_grid.is_point_solid(door.cells[0]))
	await _check_open(builder, door, false, "in the builder")


func test_each_floor_of_a_tower_has_its_own_doors():
	var builder = _game(true, {floor_count = 2})
	var playthrough = _playthrough(builder)
	with(builder, {floors_to_build = 2}).regenerate()
	playthrough.open_lock(0)
	check_logged("floor_index is -1, but several floors are built")
	playthrough.open_lock(0, true, 1)
	var opened = builder.get_node("Spawner").get_spawned(&"lock").filter(
		func(it): return it.is_open
	)
	var label = func(it): return [it.get_meta("dungeon_floor"), it.get_meta("lock_index")]
	check_equal(opened.map(label), [[1, 0]])
	for floor_index in 2:
		var navigation = with(builder.get_node("Navigation"), {current_floor = floor_index})
		var cell = builder.get_dungeon(floor_index).get_lock_cells(0)[0]
		check_equal(navigation.astar_grid.is_point_solid(cell), floor_index == 0)


func test_a_scene_finds_its_playthrough_and_one_that_is_made_for_it_is_not_saved():
	var builder = _game()
	var key = builder.get_node("Spawner").get_spawned(&"key")[0]
	var children = builder.get_children()
	var found = DungeonPlaythrough.find_for(key.get_child(0))
	check(found != null and found == DungeonPlaythrough.find_for(key))
	check(builder.get_children() == children and found.owner == null)
	check(DungeonPlaythrough.find_for(self) == null and DungeonPlaythrough.find_for(null) == null)


func test_one_way_doors_serve_every_navigation_layer():
	for is_3d in [false, true]:
		for properties in [{}, WIDE]:
			var builder = _game(is_3d, properties)
			var margins = [0.2, 0.35, 0.45]
			for index in margins.size():
				var layer = {wall_margin = margins[index], navigation_layers = 2 << index}
				add(DungeonNavigation.new(), layer, builder)
			builder.regenerate()
			var start = builder.dungeon.entrance_cell
			var tomb = builder.dungeon.get_key_cell(1)
			for layers in [1, 2, 4, 8]:
				check(await _arrives(builder, tomb, start, layers), "along, on %d" % layers)
				check(not await _arrives(builder, start, tomb, layers), "against, on %d" % layers)


func test_the_mesh_takes_the_cells_of_its_navigation_map():
	var viewport = add(SubViewport.new(), {own_world_3d = true})
	var map = viewport.find_world_3d().navigation_map
	NavigationServer3D.map_set_cell_size(map, 0.5)
	NavigationServer3D.map_set_cell_height(map, 0.125)
	await physics_frames(2)
	var top = level_scene(true)
	top.reparent(viewport)
	top.get_node("Builder").regenerate()
	var mesh = top.get_node("Builder/Navigation").region.navigation_mesh
	check_equal([mesh.cell_size, mesh.cell_height], [0.5, 0.125])
	await physics_frames(2)


func test_bad_input_is_named():
	var builder = _game()
	var playthrough = _playthrough(builder)
	for call in [
		[playthrough.open_lock.bind(2), "lock is 2, but the level has 2"],
		[playthrough.open_lock.bind(0, true, 1), "floor_index is 1, but that floor is not painted"],
		[playthrough.open_door.bind(builder.dungeon.entrance_cell), "the level has no door"],
		[playthrough.shut_room.bind(-1), "room is -1"],
		[playthrough.erase.bind(Vector2i(-1, 0)), "outside the map"],
		[add(DungeonPlaythrough.new()).open_lock.bind(0), "make it a child of a DungeonBuilder"],
	]:
		call[0].call()
		check_logged(call[1])
	builder.clear()
	check_equal(playthrough.get_door_state(Vector2i.ONE), -1)
	check_logged("no level has been painted")
