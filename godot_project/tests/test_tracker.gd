extends "tower_case.gd"
## The tracker, its conversions and the minimap.

## Two rooms, and a corridor of three cells between them.
const HALLS = ["#############", "#...###...###", "#.........###", "#...###...###", "#############"]

var events = []


class Staggered:
	extends Node2D

	func paint(_dungeon):
		pass

	func get_cell_position(cell):
		assert(Rect2i(0, 0, 22, 22).has_point(cell))
		return Vector2(cell.x * 20 + cell.y % 2 * 10, cell.y * 17)


class Blocks:
	extends Node3D

	func paint(_dungeon):
		pass

	func get_cell_position(cell):
		return Vector3(cell.y * 3, 7, -cell.x * 2)


func track(builder, is_3d = false, properties = {}):
	var followed = add(Node3D.new() if is_3d else Node2D.new())
	var tracker = add(DungeonTracker.new(), {followed = followed}.merged(properties), builder)
	tracker.room_entered.connect(func(room): events.append("in %d" % room))
	tracker.room_exited.connect(func(room): events.append("out %d" % room))
	tracker.floor_entered.connect(func(level): events.append("floor %d" % level.floor_index))
	check(builder.regenerate())
	return tracker


func flat(settings = null, properties = {}):
	var builder = add(DungeonBuilder.new(), {settings = settings})
	tile_painter({}, builder)
	var spawner = add(DungeonSpawner.new(), {}, builder)
	for kind in ["entrance", "boss", "key", "lock", "secret_door"]:
		spawner.set(kind + "_scene", load(ADDON + "starter/2d/%s.tscn" % kind))
	return track(builder, false, properties)


func halls():
	var settings = drawn(HALLS)
	settings.layout.rooms = [Rect2i(1, 1, 3, 3), Rect2i(7, 1, 3, 3)]
	return flat(settings)


## Returns the signals of a move to a point that is given in cells.
func go(tracker, point):
	tracker.followed.position = (Vector2(point) + Vector2(0.5, 0.5)) * 16
	tracker.update()
	return taken_events()


func taken_events():
	var taken = events
	events = []
	return taken


func test_it_follows_by_itself_unless_it_is_paused():
	var tracker = halls()
	tracker.followed.position = tracker.cell_to_world_2d(Vector2i(2, 2))
	await physics_frames(2)
	check_equal([taken_events(), tracker.cell], [["floor 0", "in 0"], Vector2i(2, 2)])
	check(tracker.dungeon == tracker.get_parent().dungeon)
	tracker.process_mode = Node.PROCESS_MODE_DISABLED
	tracker.followed.position = tracker.cell_to_world_2d(Vector2i(8, 2))
	await physics_frames(2)
	check_equal(tracker.room, 0)
	tracker.process_mode = Node.PROCESS_MODE_INHERIT
	await physics_frames(2)
	check_equal(taken_events(), ["out 0", "in 1"])
	tracker.followed.free()
	await physics_frames(2)
	check_equal([taken_events(), tracker.room, tracker.cell], [["out 1"], -1, Vector2i(-1, -1)])


func test_a_doorway_does_not_flicker():
	var tracker = halls()
	go(tracker, Vector2(2, 2))
	for x in [3.4, 3.6, 3.4, 4.0, 4.45, 3.4, 4.45]:
		check_equal(go(tracker, Vector2(x, 2)), [], "at %s" % x)
	check_equal(go(tracker, Vector2(4.55, 2)), ["out 0"])
	for x in [4.45, 3.4, 4.55, 6.4, 6.6, 6.4, 6.9]:
		check_equal([go(tracker, Vector2(x, 2)), tracker.room], [[], -1], "at %s" % x)
	check_equal(go(tracker, Vector2(7, 2)), ["in 1"])
	check_equal(go(tracker, Vector2(6, 2)) + go(tracker, Vector2(7, 2)), [])
	check_equal([go(tracker, Vector2(-9, 2)), tracker.cell], [["out 1"], Vector2i(-1, -1)])


func test_a_trembling_walk_meets_the_rooms_of_a_steady_one_and_is_clear_of_their_doors():
	for preset_name in ["bsp", "cave", "maze", "prefab"]:
		var tracker = flat(preset(preset_name))
		var dungeon = tracker.dungeon
		var path = dungeon.main_path
		var walks = []
		tracker.room_entered.connect(
			func(room):
				var body = Rect2(tracker.followed.position, Vector2.ZERO).grow(7)
				for door in dungeon.get_room_doors(room):
					for cell in door.cells:
						check(not body.intersects(Rect2(cell * 16, Vector2(16, 16))), preset_name)
		)
		for trembles in [false, true]:
			tracker.paint(dungeon)
			var walk = []
			for step in path.size() - 1:
				for part in [0, 0.4, 0.2, 0.6, 0.4, 0.8, 0.6, 1, 0.8, 1] if trembles else [0, 1]:
					walk += go(tracker, Vector2(path[step]).lerp(path[step + 1], part))
			walks.append(walk)
		check_equal(walks[1], walks[0], preset_name)
		check_equal(tracker.room, dungeon.boss_room, preset_name)
		check(walks[0].size() > 3, str(walks[0]))


func test_conversions_are_inverse_on_every_painter_however_it_is_moved():
	var painters = [tile_painter({origin = Vector2i(-7, 3)}), add(Staggered.new())]
	for shape in [TileSet.TILE_SHAPE_ISOMETRIC, TileSet.TILE_SHAPE_HEXAGON]:
		painters.append(tile_painter())
		painters[-1].layer.tile_set = with(
			painters[-1].layer.tile_set.duplicate(true), {tile_shape = shape}
		)
	painters += [grid_map_painter({origin = Vector3i(4, 2, -3)}), kit_painter(), add(Blocks.new())]
	var dungeon = generate(DungeonSettings.new())
	for painter in painters:
		var targets = ["layer", "grid_map", "target"].map(painter.get) + [painter]
		var target = targets.filter(func(node): return node != null)[0]
		var is_3d = target is Node3D
		target.position = Vector3(5, -9, 40) if is_3d else Vector2(300, -70)
		target.rotation = Vector3(0.2, 1, 0) if is_3d else 0.7
		target.scale *= 1.5
		var tracker = add(DungeonTracker.new(), {painter = painter})
		check(tracker.paint(dungeon))
		var to_world = tracker.cell_to_world_3d if is_3d else tracker.cell_to_world_2d
		for cell in cells_of(dungeon).filter(func(it): return it.x < 21 and (it.x + it.y) % 3 == 0):
			var centre = to_world.call(cell)
			var next = to_world.call(cell + Vector2i.RIGHT)
			check(centre.distance_to(target.to_global(painter.get_cell_position(cell))) < 0.01)
			check_equal(tracker.world_to_cell(centre.lerp(next, 0.4)), cell, painter.name)
			check_equal(tracker.world_to_cell(centre.lerp(next, 0.6)), cell + Vector2i.RIGHT)
		var far = to_world.call(Vector2i.ZERO).lerp(to_world.call(Vector2i.RIGHT), -30)
		check_equal(tracker.world_to_cell(far), Vector2i(-30, 0), painter.name)


func test_it_follows_through_a_tower_without_flicker_on_the_stairs():
	for on_grid_map in [false, true]:
		var builder = tower_builder(on_grid_map)
		var tracker = track(builder, true, {pause_far_rooms = true})
		var top = tracker.cell_to_world_3d(builder.dungeon.stairs_down)
		var below = builder.get_dungeon(1)
		var bottom = tracker.cell_to_world_3d(below.entrance_cell, 1)
		check_equal([top, bottom].map(tracker.world_to_floor), [0, 1])
		for step in range(0, 21) + range(20, -1, -1):
			for tremble in [0, 0.05, -0.05, 0]:
				tracker.followed.position = top.lerp(bottom, step / 20.0 + tremble)
				tracker.update()
			if step == 20:
				check(tracker.dungeon == below and tracker.room == below.entrance_room)
				check_equal(tracker.explored.size(), below.grid.size())
		var floors = taken_events().filter(func(event): return event.begins_with("floor"))
		check_equal(floors, ["floor 0", "floor 1", "floor 0"])
		check(1 in tracker.get_explored_on(1) and 1 not in tracker.get_explored_on(2))
		for node in builder.get_child(1).get_spawned():
			if node.get_meta("dungeon_floor") == 2:
				check(not node.can_process())


func test_it_follows_through_floors_that_are_stacked_one_by_one():
	var builder = add(DungeonBuilder.new(), {settings = tower_settings()})
	grid_map_painter({stack_floors = true}, builder)
	var tracker = track(builder, true)
	var top = builder.dungeon
	builder.floor_index = 1
	builder.regenerate()
	for level in [top, builder.dungeon]:
		tracker.followed.position = tracker.cell_to_world_3d(level.boss_cell, level.floor_index)
		tracker.update()
		check(tracker.dungeon.fingerprint == level.fingerprint and tracker.cell == level.boss_cell)


func test_each_floor_stays_explored_until_another_seed():
	var tracker = flat(with(preset("bsp"), {floor_count = 2}))
	var builder = tracker.get_parent()
	var dungeon = builder.dungeon
	go(tracker, dungeon.entrance_cell)
	var seen = dungeon.get_visible_cells(dungeon.entrance_cell, 8)
	var explored = tracker.explored
	check_equal([tracker.visible_cells, explored.count(1)], [seen, seen.size()])
	check_equal(tracker.to_image().get_data(), dungeon.to_image(explored).get_data())
	for floor_index in [1, 0]:
		builder.floor_index = floor_index
		builder.regenerate()
		check_equal(tracker.explored.count(1), 0 if floor_index else seen.size())
	tracker.forget()
	check_equal(tracker.explored.count(1), 0)
	tracker.explored = explored
	check_equal(tracker.explored, explored)
	builder.apply_seed(7)
	check_equal(tracker.explored.count(1), 0)
	builder.clear()
	check_equal([tracker.dungeon, tracker.to_image(), tracker.explored.size()], [null, null, 0])


func test_the_picture_keeps_secrets_and_drops_what_was_taken():
	var rule = with(DungeonRoomRule.new(), {tag = &"vault", door = DungeonRoomRule.DOOR_SECRET})
	var tracker = flat(with(preset("bsp"), {room_rules = [rule], lock_count = 1}))
	var door = tracker.dungeon.doors.filter(func(it): return it.kind == it.KIND_SECRET)[0]
	var cell = door.cells[0]
	var pixel = func(at): return tracker.to_image().get_pixelv(at)
	for find in [tracker.erase, func(at): go(tracker, at)]:
		tracker.get_parent().regenerate()
		tracker.forget()
		go(tracker, cell - door.facing)
		check_equal([pixel.call(cell), pixel.call(cell + door.facing).a], [Color("4a465c"), 0.0])
		find.call(cell)
		go(tracker, cell - door.facing)
		check(pixel.call(cell) != Color("4a465c") and pixel.call(cell + door.facing).a == 1.0)
	var key = tracker.dungeon.get_key_cell(0)
	go(tracker, key)
	check_equal(pixel.call(key), tracker.dungeon.keys[0].color)
	tracker.erase(key)
	check_equal(pixel.call(key), Color("deceac"))


func test_far_rooms_sleep_and_wake_as_they_were():
	var tracker = flat(preset("bsp"), {hide_far_rooms = true, pause_far_rooms = true})
	var dungeon = tracker.dungeon
	var spawner = tracker.get_parent().get_child(1)
	var boss = with(spawner.get_spawned(&"boss")[0], {process_mode = Node.PROCESS_MODE_ALWAYS})
	var entrance = with(spawner.get_spawned(&"entrance")[0], {visible = false})
	var state = func(): return [boss.visible, boss.can_process(), entrance.can_process()]
	go(tracker, dungeon.entrance_cell)
	check_equal(state.call(), [false, false, true])
	for cell in dungeon.main_path:
		go(tracker, cell)
		check(boss.visible or dungeon.boss_cell not in tracker.visible_cells)
	check_equal([state.call(), boss.process_mode], [[true, true, false], Node.PROCESS_MODE_ALWAYS])
	boss.position = entrance.position
	go(tracker, dungeon.entrance_cell)
	check_equal([state.call(), entrance.visible], [[true, true, true], false], "in pursuit")
	entrance.set_meta("dungeon_stay_awake", true)
	go(tracker, dungeon.boss_cell)
	check_equal(state.call(), [false, false, true])
	tracker.hide_far_rooms = false
	tracker.update()
	check_equal(state.call(), [true, false, true])
	tracker.free()
	check_equal(state.call(), [true, true, true])


func test_it_waits_for_the_whole_level_and_its_handlers_may_do_anything():
	var tracker = halls()
	var builder = tracker.get_parent()
	go(tracker, Vector2(2, 2))
	builder.regenerate_async()
	await emitted(builder.finished)
	check_equal(taken_events(), [])
	tracker.update()
	check_equal(taken_events(), ["floor 0", "in 0"])
	tracker.room_exited.connect(func(_room): builder.regenerate(), CONNECT_ONE_SHOT)
	check_equal(go(tracker, Vector2(8, 2)), ["out 0"])
	check_equal(go(tracker, Vector2(8, 2)), ["floor 0", "in 1"])
	tracker.room_exited.connect(func(_room): tracker.update())
	check_equal(go(tracker, Vector2(2, 2)), ["out 1", "in 0"])


func test_a_reopened_scene_needs_no_painting():
	var tracker = halls()
	go(tracker, Vector2(8, 2))
	var copy = reopened().get_node(get_path_to(tracker))
	await physics_frames(2)
	check_equal([copy.room, copy.cell], [1, Vector2i(8, 2)])


func test_bad_input_is_named():
	var tracker = halls()
	for call in [
		[tracker.world_to_cell.bind(Vector3.ZERO), "position is a Vector3; pass a finite Vector2"],
		[tracker.world_to_floor.bind(Vector2(NAN, 0)), "pass a finite Vector2"],
		[tracker.cell_to_world_3d.bind(Vector2i.ONE), "call cell_to_world_2d"],
		[tracker.erase.bind(Vector2i(13, 0)), "outside the map"],
		[tracker.erase.bind(Vector2i.ONE, 3), "floor_index is 3"],
		[tracker.set_explored.bind(PackedByteArray([1])), "explored has 1 bytes"],
		[tracker.get_explored_on.bind(-2), "floor_index is -2"],
		[add(DungeonTracker.new()).world_to_cell.bind(Vector2.ONE), "no level has been painted"],
	]:
		call[0].call()
		check_logged(call[1])
	check(not tracker.dungeon.has_cell(tracker.world_to_cell(Vector2(1e30, -1e30))))
	tracker.followed = add(Node3D.new())
	await physics_frames(3)
	check_logged("followed is a Node3D; assign a Node2D")
	for fault in [{sight_radius = -1}, {near_rooms = 65}, {doorway_margin = NAN}]:
		check(not add(DungeonTracker.new(), fault).paint(tracker.dungeon))
		check_logged(fault.keys()[0] + " is ")


func test_the_minimap_fits_the_floor_or_scrolls_and_redraws_only_for_a_change():
	var tracker = halls()
	var minimap = add(DungeonMinimap.new(), {tracker = tracker, size = Vector2(140, 100)})
	go(tracker, Vector2(2, 2))
	check_equal(minimap.cell_to_local(Vector2i.ZERO), Vector2(10, 30))
	minimap.cell_pixels = 4
	check_equal(minimap.cell_to_local(Vector2i(3, 2)), Vector2(74, 50))
	await frames(3)
	minimap.draw.connect(func(): events.append("drawn"))
	await frames(3)
	check_equal(go(tracker, Vector2(3, 2)), [])
	await frames(3)
	check_equal(taken_events(), ["drawn"])
	tracker.free()
	await frames(2)
	minimap.cell_pixels = -1
	check_logged("cell_pixels is -1")
