extends "model_case.gd"
## DungeonKit.add_models: which list each model goes in, and what is left out.


func crypt_models():
	var window = frame(4, 3) + [slab(2, 1)]
	return {
		"SM_Wall_01": [WALL],
		"SM_WallMossy": [WALL],
		"SM_Wall_Wooden": [WALL],
		"SM_Wall_Mid": [WALL],
		"SM_Wall_Upper": [slab(4, 3.6)],
		"SM_Wall_Short": [slab(2, 3)],
		"SM_Wall_Bend": arms(2, 2),
		"SM_Wall_Fork": arms(3, 1),
		"SM_Wall_Window": window,
		"SM_Wall_Long": [slab(12, 3)],
		"SM_Ground": [FLOOR],
		"SM_Pillars": [POST],
		"SM_Portal": frame(4, 3) + [slab(2, 2.5)],
		"SM_Portal_Grand": frame(8, 3),
		"SM_Door": [slab(2, 2.5)],
		"SM_Staircase": steps(4, 3),
		"SM_Staircase_Grand": steps(8, 3),
		"SM_Steps": steps(4, 1),
		"SM_Balustrade": [slab(4, 1)],
		"SM_Tapestry": [AABB(Vector3.ZERO, Vector3(1, 2, 0.1))],
		"SM_Tunnel":
		[FLOOR, turned(0, Vector3(0, 0, 2)) * WALL, turned(0, Vector3(0, 0, -2)) * WALL],
		"SM_Barrel": [AABB(Vector3.ZERO, Vector3.ONE)],
	}


func test_a_folder_is_sorted_by_words_and_shapes_and_builds_a_closed_level():
	var kit = DungeonKit.new()
	var left_out = kit.add_models([save_models("user://crypt", crypt_models())])
	var wanted = {
		walls = ["SM_Wall_01", "SM_WallMossy", "SM_Wall_Wooden"],
		middle_walls = ["SM_Wall_Mid"],
		top_walls = ["SM_Wall_Upper"],
		half_walls = ["SM_Wall_Short"],
		wall_corners = ["SM_Wall_Bend"],
		wall_junctions = ["SM_Wall_Fork"],
		floors = ["SM_Ground"],
		ceilings = ["SM_Ground"],
		posts = ["SM_Pillars"],
		doorways = ["SM_Portal"],
		wide_doorways = ["SM_Portal_Grand"],
		stairs = ["SM_Staircase"],
		wide_stairs = ["SM_Staircase_Grand"],
		corridor_stairs = ["SM_Steps"],
		railings = ["SM_Balustrade"],
		hangings = ["SM_Tapestry"],
		corridor_straights = ["SM_Tunnel"],
	}
	for list in wanted:
		check_equal(names_in(kit.get(list)), wanted[list], list)
	check_equal(kit.walls.map(func(it): return it.weight), [4, 1, 0])
	check_equal([kit.cell_size, kit.wall_height, kit.wall_rows], [4.0, 3.0, 1])
	var reasons = ["SM_Barrel: is not", "SM_Door: has no way", "SM_Wall_Long: is 12", "Window: can"]
	check_equal(left_out.size(), reasons.size(), str(left_out))
	for index in left_out.size():
		check(reasons[index] in left_out[index], left_out[index])

	var painter = kit_painter({kit = kit, collision = DungeonKitPainter.COLLISION_PIECES})
	painter.paint(hook())
	await physics_frames(2)
	check_equal(leaks(painter, hook()), 0)
	painter.kit = with(DungeonKit.new(), {ceilings = kit.ceilings, open_from_above = true})
	painter.paint(hook())
	var batch = built(painter.target, "MultiMeshInstance3D")[0]
	var corners = _places_in(batch)[0] * batch.multimesh.mesh.get_faces()
	check_equal(corners.size(), 6, "the ceiling shows only from below")
	check(Plane(corners[0], corners[1], corners[2]).normal.y < -0.9)


func test_small_walls_are_stacked_round_an_arch_of_twice_their_size():
	var tile = AABB(Vector3(-1, -0.2, -1), Vector3(2, 0.2, 2))
	var models = {wall = [slab(2, 2)], wall_top = [slab(2, 2)], floor = [tile], arch = frame(4, 4)}
	var kit = DungeonKit.new()
	check_equal(kit.add_models([save_models("user://small", models)]), PackedStringArray())
	check_equal([kit.cell_size, kit.wall_height, kit.wall_rows], [4.0, 4.0, 2])
	var painter = kit_painter({kit = kit, collision = DungeonKitPainter.COLLISION_PIECES})
	painter.paint(hook())
	await physics_frames(2)
	check_equal(leaks(painter, hook()), 0)
	var heights = func(piece):
		return places_of(painter.target, piece).map(func(it): return it.origin.y)
	check_equal(heights.call(kit.floors[0]).size(), 4 * 14)
	check_equal([heights.call(kit.walls[0]).size(), heights.call(kit.walls[0]).max()], [44, 1.0])
	check_equal(heights.call(kit.top_walls[0]).min(), 3.0)


func test_a_kit_with_pieces_keeps_them_and_its_sizes():
	var kit = with(DungeonKit.new(), {wall_height = 3.0})
	kit.walls = [option(boxes_scene([WALL]), {offset = Vector3.ONE})]
	var folder = save_models("user://more", {wall = [slab(2.8, 3)], pillar = [POST]})
	for drop in 2:
		check_equal(kit.add_models([folder]).size(), 1)
		check_equal([kit.walls.size(), kit.walls[0].offset], [1, Vector3.ONE])
		check_equal(
			[names_in(kit.posts), kit.cell_size, kit.close_cracks], [["pillar"], 4.0, false]
		)


func test_a_mesh_is_a_model_and_a_wrong_path_is_named():
	var kit = DungeonKit.new()
	DirAccess.make_dir_recursive_absolute("user://meshes/empty")
	ResourceSaver.save(with(BoxMesh.new(), {size = WALL.size}), "user://meshes/wall.res")
	ResourceSaver.save(Curve.new(), "user://meshes/curve.res")
	for case in [["user://nowhere", "no model or folder"], ["user://meshes/empty", "holds 0"]]:
		check(case[1] in kit.add_models([case[0]])[0])
		check_logged(case[1])
	check_equal(Array(kit.add_models(["user://meshes"])), ["curve: is not a scene or a mesh."])
	check_equal([kit.walls[0].art.size, kit.walls[0].offset], [WALL.size, Vector3(0, 1.5, 0)])
