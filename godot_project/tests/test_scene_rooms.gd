extends "scene_room_case.gd"
## Levels of rooms that are any scene: wall to wall, among a kit's corridors, and over two floors.

const SHARED = {wall_to_wall = true}
const LONG_DOORS = [Vector2(4, 0), Vector2(12, 8), Vector2(0, 4), Vector2(16, 4)]


func prefab(templates, corridor = 0):
	var properties = {templates = templates, max_corridor_length = corridor, max_rooms = 12}
	return with(DungeonPrefabLayout.new(), properties)


func touching_rooms():
	var long = hall(Vector2(16, 8), SHARED.merged({allow_mirror = true, min_count = 1}), LONG_DOORS)
	return [hall(Vector2(8, 8), SHARED), long]


func doors_of(dungeon):
	return dungeon.templates.reduce(func(all, placed): return all + Array(placed.doors), [])


func test_rooms_meet_wall_to_wall_with_nothing_between_them():
	var builder = room_builder(prefab(touching_rooms()), {loop_fraction = 0.3})
	var painter = builder.get_child(0)
	painter.kit = with(DungeonKit.new(), {cell_size = 2.0, wall_height = 3.0, spawn_height = 0.0})
	for level_seed in 4:
		check(builder.apply_seed(level_seed))
		check_equal(builder.dungeon.templates.size(), 12)
		check_equal(built(painter.target, "MultiMeshInstance3D"), [])
		await check_sound(builder, "seed %d" % level_seed)
		for door in doors_of(builder.dungeon):
			var middle = painter.get_cell_position(door.cells[0]) + Vector3.UP
			var step = Vector3(door.facing.x, 0, door.facing.y)
			check_equal(ray(middle - step, middle + step).is_empty(), door.is_used)
			if door.is_used:
				check_equal(builder.dungeon.get_room_at(door.cells[0] + door.facing), door.to_room)


func test_a_kit_builds_the_corridors_between_scenes():
	var thin = [hall(Vector2(10, 6), {min_count = 1}), hall(Vector2(6, 6))]
	var mixed = func(rooms): return with(DungeonBspLayout.new(), {templates = rooms})
	var layouts = [mixed.call(thin), mixed.call(touching_rooms())]
	for layout in layouts + [prefab(thin, 3), prefab(touching_rooms(), 3)]:
		var builder = room_builder(layout)
		for level_seed in 2:
			check(builder.apply_seed(level_seed) and not builder.dungeon.templates.is_empty())
			await check_sound(builder, "%s, seed %d" % [layout, level_seed])
		builder.get_child(0).target.free()
		builder.free()


func test_without_caps_the_doors_stay_open_and_a_warning_says_so():
	var builder = room_builder(prefab(touching_rooms()))
	builder.get_child(1).cap_scene = null
	check(builder.regenerate())
	check_logged("cap_scene is not set")
	await physics_frames(2)
	check(leaks(builder.get_child(0), builder.dungeon) > 0)


func test_a_placed_template_lists_its_doors():
	var settings = with(preset("prefab"), {edition = 2, lock_count = 2})
	var seen = {}
	for level_seed in 5:
		var dungeon = generate(settings, level_seed)
		for placed in dungeon.templates:
			for door in placed.doors:
				var is_open = door.cells.any(func(cell): return dungeon.get_cell(cell) == 1)
				check_equal([door.is_used, door.to_room >= 0], [is_open, is_open])
				check(door.to_room != placed.room and (is_open or door.door == -1))
				check_equal(dungeon.get_room_at(door.cells[0] - door.facing), placed.room)
				var kind = dungeon.doors[door.door].kind if door.door >= 0 else -1
				check(kind == -1 or dungeon.doors[door.door].cells[0] in door.cells)
				seen[kind] = true
	check(seen.has_all([-1, GeneratedDoor.KIND_OPEN, GeneratedDoor.KIND_LOCKED]), str(seen))


func test_a_scene_is_told_its_doors_before_it_is_ready_and_after_it_is_saved():
	var rooms = touching_rooms()
	var script = with(GDScript.new(), {source_code = TOLD})
	script.reload()
	for room in rooms:
		var top = room.scene.instantiate()
		top.set_script(script)
		room.scene = packed_and_freed(top)
	var builder = room_builder(prefab(rooms))
	builder.get_child(1).cap_scene = null
	check(builder.regenerate())
	var scenes = builder.get_child(1).get_spawned(&"template")
	check_equal(scenes.size(), 12)
	for index in scenes.size():
		var leads_to = {}
		for door in builder.dungeon.templates[index].doors:
			leads_to[door.cells[0]] = door.to_room
		var told = {}
		for path in scenes[index].told:
			var place = scenes[index].get_node(path).global_position / 2.0
			told[Vector2i(floori(place.x), floori(place.z))] = scenes[index].told[path]
		check_equal(told, leads_to)
	var copy = reopened().get_node(get_path_to(scenes[3]))
	check_equal(copy.get_meta("dungeon_doors"), scenes[3].told)


func test_a_stair_room_is_one_scene_over_two_floors():
	var thin = stair_hall(Vector2(12, 6), [Vector2(1, 0), Vector2(12, 3)], Vector2(3, 3))
	var shared = stair_hall(Vector2(16, 8), LONG_DOORS, Vector2(4, 4), SHARED)
	var mixed = with(DungeonBspLayout.new(), {templates = [thin]})
	for layout in [mixed, with(prefab(touching_rooms() + [shared]), {max_rooms = 16})]:
		var builder = room_builder(layout, {floor_count = 3})
		var painter = builder.get_child(0)
		for level_seed in 2:
			check(builder.apply_seed(level_seed))
			var scenes = builder.get_child(1).get_spawned(&"template")
			check_equal(scenes.filter(func(it): return it.has_node("StairsUp")).size(), 2)
			check_equal(places_of(painter.target, painter.kit.stairs[0]), [])
			await check_sound(builder, "%s, seed %d" % [layout, level_seed])
		check(with(builder, {floor_index = 2, floors_to_build = 1}).regenerate())
		var rooms = builder.get_child(1).get_spawned(&"template")
		var stairs = rooms.filter(func(it): return it.has_node("StairsUp"))[0]
		var landing = painter.get_cell_position(builder.dungeon.stairs_up)
		check(stairs.get_node("StairsUp").global_position.is_equal_approx(landing))
		painter.target.free()
		builder.free()


func test_a_painter_of_other_sizes_is_refused():
	var stairs = stair_hall(Vector2(12, 6), [Vector2(1, 0)], Vector2(3, 3))
	var layout = with(DungeonBspLayout.new(), {templates = [stairs]})
	var builder = room_builder(layout, {floor_count = 2})
	builder.get_child(0).kit.wall_height = 3.5
	check(not builder.regenerate())
	check_logged("change its wall_height")
	with(builder.get_child(0).kit, {wall_height = 3.0, cell_size = 2.5})
	check(not builder.regenerate())
	check_logged("scene_cell_size 2")


func room_2d(size, pivot):
	var top = StaticBody2D.new()
	var doors = [Vector2(0.5, 0), Vector2(0.5, 1), Vector2(0, 0.5), Vector2(1, 0.5)]
	doors = doors.map(func(door): return door * size)
	for box in walls(size, doors).filter(func(it): return it.position.y == 0):
		var shape = with(RectangleShape2D.new(), {size = Vector2(box.size.x, box.size.z) * 8})
		var place = Vector2(box.get_center().x, box.get_center().z) * 8 - pivot
		add(CollisionShape2D.new(), {shape = shape, position = place}, top).owner = top
	for door in doors:
		add(Marker2D.new(), {name = "Door", position = door * 8 - pivot}, top).owner = top
	return packed_and_freed(top)


func test_rooms_in_2d_are_read_from_their_collision_and_meet_too():
	var cells = {scene_cell_size = 16.0}
	var thin = read(room_2d(Vector2(10, 6), Vector2(7, -90)), cells)
	check_equal(thin.pattern, "###+###\n#.....#\n+.....+\n#.....#\n###+###")
	var shared = read(room_2d(Vector2(12, 8), Vector2(33, 5)), cells.merged(SHARED))
	check_equal(shared.pattern, thin.pattern)
	var cap_2d = StaticBody2D.new()
	var plug = with(RectangleShape2D.new(), {size = Vector2(16, 3)})
	add(CollisionShape2D.new(), {shape = plug}, cap_2d).owner = cap_2d
	var settings = tower_settings({layout = prefab([shared]), floor_count = 1, lock_count = 0})
	var builder = add(DungeonBuilder.new(), {settings = settings})
	var layer = tile_painter({}, builder).layer
	add(DungeonSpawner.new(), {cap_scene = packed_and_freed(cap_2d)}, builder)
	check(builder.regenerate())
	check_equal(layer.get_used_cells(), [])
	await physics_frames(2)
	var space = get_viewport().world_2d.direct_space_state
	var is_in_a_room = func(cell): return builder.dungeon.get_room_at(cell) >= 0
	for cell in floor_cells(builder.dungeon).filter(is_in_a_room):
		for next in SIDES.map(func(side): return cell + side):
			var query = PhysicsRayQueryParameters2D.create(
				layer.map_to_local(cell), layer.map_to_local(next) + Vector2(next - cell)
			)
			check_equal(space.intersect_ray(query).is_empty(), builder.dungeon.is_walkable(next))
