extends "kit_case.gd"
## DungeonKitPainter: where pieces go, what they collide as, and how a scene keeps them.

const HOOK = ["#########", "#...#####", "#.......#", "#...###.#", "#########"]


func hook():
	var settings = drawn(HOOK)
	settings.layout.rooms = [Rect2i(1, 1, 3, 3)]
	return generate(settings)


func with_lake():
	var lake = with(DungeonFeatureRule.new(), {size = 8})
	return with(preset("bsp"), {edition = 2, features = [lake]})


func cell_at(point):
	return Vector2i(floori(point.x / 2.0), floori(point.z / 2.0))


func test_each_edge_between_floor_and_rock_has_one_wall_that_faces_the_floor():
	var painter = kit_painter()
	var dungeon = generate(preset("bsp"))
	check(painter.paint(dungeon))
	var wanted = []
	for cell in floor_cells(dungeon):
		for side in SIDES.filter(func(side): return dungeon.get_cell(cell + side) != 1):
			wanted.append(str(cell, cell + side))
	var found = []
	for wall in painter.kit.walls:
		for place in places_of(painter.target, wall):
			found.append(str(cell_at(place * Vector3.BACK), cell_at(place * Vector3.FORWARD)))
	wanted.sort()
	found.sort()
	check_equal(found, wanted)
	check_equal(
		places_of(painter.target, painter.kit.ceilings[0]).size(), floor_cells(dungeon).size()
	)


func test_the_starter_kit_is_open_to_a_camera_above_and_has_every_preset_s_features():
	var painter = kit_painter()
	var ceiling = add(painter.kit.ceilings[0].scene.instantiate())
	var corners = ceiling.mesh.get_faces()
	check(corners.size() > 0)
	for first in range(0, corners.size(), 3):
		check(Plane(corners[first], corners[first + 1], corners[first + 2]).normal.y < -0.8)
	for file in DirAccess.get_files_at(ADDON + "presets"):
		for rule in preset(file.get_basename()).features:
			check(rule.id in painter.kit.feature_floors, rule.id)


func test_a_door_can_stand_in_its_doorway():
	var builder = add(DungeonBuilder.new(), {settings = with(preset("bsp"), {lock_count = 1})})
	var painter = kit_painter({}, builder)
	var scenes = {door_scene = boxes_scene([]), lock_scene = boxes_scene([])}
	var spawner = add(DungeonSpawner.new(), scenes.merged({key_scene = boxes_scene([])}), builder)
	for case in [[true, false], [true, true], [false, false]]:
		with(spawner, {doors_in_frames = case[0], whole_doors = case[1]})
		builder.regenerate()
		var frames = places_of(painter.target, painter.kit.doorways[0]).map(
			func(place): return place.origin + Vector3.UP * painter.kit.spawn_height
		)
		check(spawner.get_spawned("lock").size() > 0 and spawner.get_spawned("door").size() > 9)
		for door in spawner.get_spawned("door") + spawner.get_spawned("lock"):
			check_equal(frames.any(door.position.is_equal_approx), case[0])


func test_posts_stand_where_walls_turn_and_a_doorway_at_the_room():
	var painter = kit_painter()
	painter.paint(hook())
	var posts = places_of(painter.target, painter.kit.posts[0]).map(
		func(place): return cell_at(place.origin + Vector3.ONE)
	)
	posts.sort()
	check_equal(
		str(posts),
		"[(1, 1), (1, 4), (4, 1), (4, 2), (4, 3), (4, 4), (7, 3), (7, 4), (8, 2), (8, 4)]"
	)
	var doorways = places_of(painter.target, painter.kit.doorways[0])
	check_equal(
		doorways.map(func(it): return [it.origin, it.basis.z]), [[Vector3(8, 0, 5), Vector3.LEFT]]
	)
	check_equal(places_of(painter.target, painter.kit.corridor_floors[0]).size(), 5)
	check_equal(painter.get_cell_position(Vector2i(3, 2)), Vector3(7, 0.9, 5))


func test_no_ray_from_the_floor_leaves_the_level():
	var painter = kit_painter({barrier_layer = 2})
	for collision in [DungeonKitPainter.COLLISION_BOXES, DungeonKitPainter.COLLISION_PIECES]:
		painter.collision = collision
		for settings in [preset("cave"), preset("prefab"), preset("temple"), with_lake()]:
			var dungeon = generate(settings)
			painter.paint(dungeon)
			await physics_frames(2)
			check_equal(leaks(painter, dungeon), 0, "collision %d" % collision)
	painter.kit.ceilings = []
	painter.paint(hook())
	await physics_frames(2)
	check(leaks(painter, hook()) > 0, "rays find an open roof")


func test_boxes_leave_every_step_between_cells_free_and_water_blocks():
	var painter = kit_painter({barrier_layer = 2})
	var dungeon = generate(with_lake())
	painter.paint(dungeon)
	await physics_frames(2)
	var wrong = []
	for cell in floor_cells(dungeon).filter(dungeon.is_walkable):
		for next in SIDES.map(func(side): return cell + side):
			var ends = [cell, next].map(painter.get_cell_position)
			if ray(ends[0], ends[1], 3).is_empty() != dungeon.is_walkable(next):
				wrong.append([cell, next])
			if ray(ends[0], ends[1], 1).is_empty() != (dungeon.get_cell(next) == 1):
				wrong.append([cell, next, "shot"])
	check_equal(wrong, [])
	var water = dungeon.get_feature_cells(&"water")
	var pools = places_of(painter.target, painter.kit.feature_floors[&"water"])
	check(not water.is_empty() and pools.size() == water.size())
	check(pools.all(func(place): return cell_at(place.origin) in water))
	painter.kit.feature_floors = {}
	painter.paint(dungeon)
	check_logged('feature_floors lacks "water"')


func test_variants_follow_weights_and_floors_and_depend_only_on_seed_and_place():
	var painter = kit_painter()
	var rows = ["#".repeat(42)]
	for row in 40:
		rows.append("#" + ".".repeat(40) + "#")
	rows.append(rows[0])
	var worn = func(drawn_rows, level_seed):
		painter.paint(generate(drawn(drawn_rows), level_seed))
		var places = places_of(painter.target, painter.kit.floors[1])
		var cells = places.map(func(place): return cell_at(place.origin))
		cells.sort()
		return cells
	var whole = worn.call(rows, 1)
	check(absi(whole.size() - 229) < 45, "%d of 1600 at 1 in 7" % whole.size())
	check(worn.call(rows, 2) != whole)
	check_equal(
		worn.call(rows.slice(0, 21) + [rows[0]], 1), whole.filter(func(it): return it.y < 21)
	)
	painter.kit.floors[1].min_floor = 1
	check_equal(worn.call(rows, 1), [])


func test_hangings_face_the_room_keep_off_doors_and_keep_their_lights():
	var painter = kit_painter()
	painter.kit.hanging_share = 1.0
	painter.kit.hangings.resize(1)
	var dungeon = hook()
	painter.paint(dungeon)
	var lights = built(painter.target, "OmniLight3D")
	check_equal(lights.size(), 20, "22 walls, less those of the door's cell")
	for light in lights:
		var cell = cell_at(light.global_position)
		check(dungeon.get_cell(cell) == 1 and cell != Vector2i(4, 2), str(cell))
	check(places_of(painter.target, painter.kit.walls[0]).size() >= 20)
	painter.paint(generate(preset("cave")))
	var all = built(painter.target, "OmniLight3D").size()
	painter.kit.hanging_share = 0.4
	painter.paint(generate(preset("cave")))
	var share = built(painter.target, "OmniLight3D").size() / float(all)
	check(absf(share - 0.4) < 0.06, "%f of %d walls" % [share, all])


func test_a_room_is_a_few_nodes_with_an_occluder():
	var painter = kit_painter()
	painter.kit.hangings = []
	var dungeon = generate(preset("bsp"))
	painter.paint(dungeon)
	var rooms = dungeon.rooms.size()
	# With no light, only the limit of six cells splits a room's meshes.
	var nodes = built(painter.target, "Node").size()
	check(nodes * 6 < drawing(painter.target).size(), "%d nodes" % nodes)
	check_equal(built(painter.target, "OccluderInstance3D").size(), rooms)
	var shapes = 0
	for body in built(painter.target, "StaticBody3D"):
		shapes += body.get_shape_owners().size()
	check(shapes * 3 < drawing(painter.target).size(), "%d shapes" % shapes)
	with(painter, {occluders = false, collision = DungeonKitPainter.COLLISION_NONE}).paint(dungeon)
	check_equal(
		built(painter.target, "OccluderInstance3D") + built(painter.target, "StaticBody3D"), []
	)


func test_two_painters_with_tags_build_what_one_does():
	var dungeon = generate(preset("temple"))
	var whole = kit_painter()
	whole.paint(dungeon)
	var target = add(Node3D.new())
	for tag in [&"main_path", &"!main_path"]:
		kit_painter({target = target, tags = [tag]}).paint(dungeon)
		check_equal(drawing(target) == drawing(whole.target), tag != &"main_path")


func test_navigation_keeps_its_margin_from_walls_posts_and_jambs():
	var painter = kit_painter()
	var navigation = add(DungeonNavigation.new(), {wall_margin = 0.2})
	var dungeon = generate(preset("bsp"))
	painter.paint(dungeon)
	navigation.paint(dungeon)
	await physics_frames(2)
	var query = PhysicsShapeQueryParameters3D.new()
	query.shape = with(SphereShape3D.new(), {radius = 0.39})
	var touching = 0
	for vertex in navigation.region.navigation_mesh.vertices:
		query.transform.origin = vertex + Vector3.UP
		touching += get_viewport().world_3d.direct_space_state.intersect_shape(query).size()
	check_equal(touching, 0)


func test_a_saved_scene_has_its_level_and_no_copy_of_the_meshes():
	var painter = kit_painter({kit = load(ADDON + "starter/kit.tres")})
	painter.paint(generate(with_lake()))
	var copy = reopened()
	check_equal(drawing(copy.get_node("Target")), drawing(painter.target))
	check("ArrayMesh" not in FileAccess.get_file_as_string("user://reopened.tscn"))
	copy.get_node("DungeonKitPainter").clear()
	check_equal(built(copy.get_node("Target"), "Node"), [])
	painter.set(
		"_floors", [1, [], [1, 0, 0, PackedStringArray(), PackedInt32Array([-1, -1, -1, 5, -1, 2])]]
	)
	await frames(1)
	check(drawing(painter.target).size() < 30, "a damaged record builds no more than it holds")


func test_a_level_opens_on_a_target_above_its_painter_and_a_duplicate_builds_nothing():
	var top = add(Node3D.new())
	var painter = kit_painter({target = top}, top)
	painter.owner = top
	painter.paint(hook())
	var before = drawing(top)
	top.add_child(painter.duplicate())
	await frames(1)
	check_equal(drawing(top), before)
	check_equal(drawing(add(packed_and_freed(top).instantiate())), before)


func test_painting_over_frames_gives_the_same_and_a_cancel_brings_the_last_level_back():
	var builder = add(DungeonBuilder.new(), {settings = preset("bsp"), frame_budget_ms = 1})
	var target = kit_painter({}, builder).target
	builder.regenerate()
	var first = drawing(target)
	builder.seed = 5
	builder.regenerate_async()
	while await emitted(builder.progressed) < 0.7:
		pass
	builder.cancel()
	check_equal(drawing(target), first)
	builder.regenerate_async()
	await emitted(builder.finished)
	var second = drawing(target)
	builder.regenerate()
	check(second != first and second == drawing(target))


func test_bad_input_is_named_and_leaves_the_level():
	var cases = {
		"kit is not set": func(it): it.kit = null,
		"target is not set": func(it): it.target = null,
		"collision is 3": func(it): it.collision = 3,
		"barrier_layer is -1": func(it): it.barrier_layer = -1,
		"kit.cell_size is NaN": func(it): it.kit.cell_size = NAN,
		"kit.wall_rows is 0": func(it): it.kit.wall_rows = 0,
		"kit.step_rise is -1": func(it): it.kit.step_rise = -1,
		"kit.posts[0].stretch is": func(it): it.kit.posts[0].stretch = Vector3(1, 0, 1),
		"kit.posts[0].repeat is 5": func(it): it.kit.posts[0].repeat = 5,
		"kit.hanging_share is 2": func(it): it.kit.hanging_share = 2,
		"kit.floors is empty": func(it): it.kit = DungeonKit.new(),
		"kit.walls[2] is null": func(it): it.kit.walls.append(null),
		"kit.posts[0].scene is not set": func(it): it.kit.posts[0].scene = null,
		"kit.posts[0].weight is -1": func(it): it.kit.posts[0].weight = -1,
		"kit.posts[0].offset is": func(it): it.kit.posts[0].offset = Vector3.INF,
		"kit.posts[0].min_floor is 3":
		func(it): with(it.kit.posts[0], {min_floor = 3, max_floor = 1}),
		"kit.posts[0].scene has a Node2D":
		func(it): it.kit.posts[0].scene = packed_and_freed(Node2D.new()),
	}
	for message in cases:
		var painter = kit_painter()
		var target = painter.target
		painter.paint(hook())
		var before = drawing(target)
		cases[message].call(painter)
		check(not painter.paint(hook()))
		check_logged(message)
		check_equal(drawing(target), before)
