extends "kit_case.gd"
## DungeonKit.fit, on pieces whose pivots and facings are anything but the painter's.

const FLOOR = AABB(Vector3(-2, -0.2, -2), Vector3(4, 0.2, 4))
const WALL = AABB(Vector3(-2, 0, -0.25), Vector3(4, 3, 0.5))
const FRAME = [
	AABB(Vector3(-2, 0, -0.25), Vector3(1, 3, 0.5)),
	AABB(Vector3(1, 0, -0.25), Vector3(1, 3, 0.5)),
	AABB(Vector3(-1, 2.5, -0.25), Vector3(2, 0.5, 0.5)),
]
const LEAF = AABB(Vector3(-1, 0, -0.1), Vector3(2, 2.5, 0.2))
## Every kind of narrow cell lies beside its room.
const WARREN = [
	"###########",
	"#..###.####",
	"#.........#",
	"#..#.#.##.#",
	"###########",
]


func pose(quarters, shift):
	return Transform3D(Basis(Vector3.UP, quarters * PI / 2.0), shift)


func fitted_bounds(piece):
	var top = piece.scene.instantiate()
	var place = Transform3D(Basis(Vector3.UP, deg_to_rad(piece.turn)), piece.offset)
	var boxes = top.get_children().map(func(it): return place * it.transform * it.get_aabb())
	top.free()
	return boxes.reduce(func(all, box): return all.merge(box))


func check_bounds(piece, wanted, about):
	var found = fitted_bounds(piece)
	var error = found.position.distance_to(wanted.position) + found.end.distance_to(wanted.end)
	check(error < 0.01, "%s: %s is not %s" % [about, found, wanted])


func warren():
	var settings = drawn(WARREN)
	settings.layout.rooms = [Rect2i(1, 1, 2, 3)]
	return generate(settings)


func test_pieces_are_centred_and_turned_from_any_pivot():
	var torch = AABB(Vector3(-0.1, -0.3, 0), Vector3(0.2, 0.6, 0.5))
	var post = AABB(Vector3(-0.4, 0, -0.4), Vector3(0.8, 3, 0.8))
	var rock = AABB(Vector3(0, 0, 0), Vector3(0.5, 0.6, 0.5))
	var steps = range(6).map(
		func(i): return AABB(Vector3(-2, 0, 2 - i), Vector3(4, 0.5 * i + 0.5, 1))
	)
	for quarters in 4:
		var place = pose(quarters, Vector3(2, -1.5, 7))
		var kit = with(DungeonKit.new(), {cell_size = 1.0, wall_height = 1.0})
		kit.floors = [option(boxes_scene([FLOOR, rock], place))]
		kit.walls = [option(boxes_scene([WALL], place))]
		kit.posts = [option(boxes_scene([post], place))]
		kit.stairs = [option(boxes_scene(steps, place))]
		kit.hangings = [option(boxes_scene([torch], pose(quarters, Vector3.ZERO)))]
		check(kit.fit())
		check_equal([kit.cell_size, kit.wall_height], [4.0, 3.0])
		check_bounds(kit.floors[0], FLOOR.merge(rock), "the floor, under its rock")
		check_bounds(kit.walls[0], WALL, "the wall")
		check_bounds(kit.posts[0], post, "the post")
		check_bounds(kit.stairs[0], AABB(Vector3(-2, 0, -3), Vector3(4, 3, 6)), "the stairs")
		check_equal(posmod(roundi(kit.stairs[0].turn / 90.0) + quarters, 4), 0, "the way down")
		check_bounds(kit.hangings[0], AABB(Vector3(-0.1, 1.5, 0.25), torch.size), "the torch")


func test_pivots_that_are_meant_stay_and_a_short_piece_is_named():
	var banner = AABB(Vector3(-0.5, 0.5, 0.27), Vector3(1, 2, 0.1))
	var shelf = AABB(Vector3(-1, 1, 0.25), Vector3(2, 0.1, 0.4))
	var kit = DungeonKit.new()
	kit.walls = [option(boxes_scene([WALL])), option(boxes_scene([WALL, shelf]))]
	kit.hangings = [option(boxes_scene([banner]))]
	kit.floors = [option(boxes_scene([FLOOR.grow(-0.05)], Transform3D().scaled(Vector3.ONE / 8)))]
	check(kit.fit())
	check_logged("floors[0] is 0.49 long")
	check_bounds(kit.hangings[0], banner, "the banner")
	check_bounds(kit.walls[1], WALL.merge(shelf), "the wall with a shelf")
	kit.ceilings = kit.floors
	check(not kit.fit())
	check_logged("ceilings[0] is also floors[0]")


func test_a_doorway_loses_its_leaf_and_collides_as_its_frame():
	var kit = DungeonKit.new()
	kit.walls = [option(boxes_scene([WALL]))]
	kit.doorways = [option(boxes_scene([LEAF] + FRAME, pose(1, Vector3(3, 0, 0))))]
	kit.fit()
	var painter = kit_painter({kit = kit})
	for collision in [DungeonKitPainter.COLLISION_BOXES, DungeonKitPainter.COLLISION_PIECES]:
		with(painter, {collision = collision}).paint(warren())
		await physics_frames(2)
		check_equal(places_of(painter.target, kit.doorways[0]), [])
		var is_free = func(y, z): return ray(Vector3(10, y, z), Vector3(14, y, z)).is_empty()
		var found = [[1, 10], [1, 10.9], [1, 11.1], [1, 8.9], [2.4, 10], [2.6, 10]].map(
			is_free.callv
		)
		check_equal(found, [true, true, false, false, true, false])


func test_whole_corridor_pieces_are_turned_to_their_cells():
	var inner_wall = AABB(Vector3(-2, 0, 1.7), Vector3(4, 3, 0.3))
	var shut = {
		straights = [0, 2], corners = [0, 1], junctions = [1], crossings = [], ends = [0, 2, 3]
	}
	var kit = with(DungeonKit.new(), {floors = [option(boxes_scene([FLOOR]))]})
	kit.walls = [option(boxes_scene([WALL]))]
	for kind in shut:
		var walls = shut[kind].map(func(side): return pose(side, Vector3.ZERO) * inner_wall)
		kit.set(
			"corridor_" + kind, [option(boxes_scene([FLOOR] + walls, pose(0, Vector3(2, 0, 2))))]
		)
	check(kit.fit())
	var painter = kit_painter({kit = kit, collision = DungeonKitPainter.COLLISION_PIECES})
	var dungeon = warren()
	painter.paint(dungeon)
	await physics_frames(2)
	var count = func(kind): return places_of(painter.target, kit.get("corridor_" + kind)[0]).size()
	check_equal(shut.keys().map(count), [4, 1, 1, 1, 4])
	check_equal(places_of(painter.target, kit.floors[0]).size(), 6)
	for cell in floor_cells(dungeon):
		for next in SIDES.map(func(side): return cell + side):
			var ends = [cell, next].map(func(it): return painter.get_cell_position(it) + Vector3.UP)
			check_equal(
				ray(ends[0], ends[1]).is_empty(), dungeon.is_walkable(next), str(cell, next)
			)


func test_a_batch_keeps_a_mesh_s_materials():
	var paint = StandardMaterial3D.new()
	var model = with(MeshInstance3D.new(), {mesh = BoxMesh.new(), layers = 4})
	model.set_surface_override_material(0, paint)
	var kit = with(DungeonKit.new(), {floors = [option(packed_and_freed(model))]})
	var painter = kit_painter({kit = kit})
	painter.paint(warren())
	var batch = built(painter.target, "MultiMeshInstance3D")[0]
	check_equal([batch.layers, batch.multimesh.mesh.surface_get_material(0)], [4, paint])


func test_a_tile_without_an_underside_is_turned_over_as_a_ceiling():
	var tile = packed_and_freed(with(MeshInstance3D.new(), {mesh = PlaneMesh.new()}))
	var kit = with(DungeonKit.new(), {floors = [option(tile)], ceilings = [option(tile)]})
	check(kit.fit())
	var painter = kit_painter({kit = kit, collision = DungeonKitPainter.COLLISION_PIECES})
	painter.paint(warren())
	await physics_frames(2)
	var eye = Vector3(3.2, 1, 3.1)
	check_equal(ray(eye, eye + Vector3.UP * 9).get("normal", Vector3.ZERO).round(), Vector3.DOWN)
	check_equal([kit.floors[0].upside_down, kit.ceilings[0].upside_down], [false, true])


func test_pebbles_and_plinths_move_no_wall_and_narrow_no_corridor():
	var plinth = AABB(Vector3(-2, 0, 0.25), Vector3(4, 0.3, 0.5))
	var pebble = AABB(Vector3(1.9, 0, 1.8), Vector3(0.6, 0.1, 0.4))
	var spike = AABB(Vector3(0, 3, -0.1), Vector3(0.2, 0.8, 0.2))
	var twig = AABB(Vector3(1.5, 0.05, 0), Vector3(1.2, 0.1, 0.1))
	var kit = DungeonKit.new()
	for quarters in 4:
		var place = pose(quarters, Vector3(3, 1, -5))
		kit.walls = [option(boxes_scene([WALL, plinth, pebble, spike], place))]
		kit.floors = [option(boxes_scene([FLOOR, twig], place))]
		check(kit.fit())
		check_equal([kit.cell_size, kit.wall_height], [4.0, 3.0])
		check_bounds(kit.walls[0], WALL.merge(pebble).merge(spike), "the wall")
	var painter = kit_painter({kit = kit})
	painter.paint(warren())
	await physics_frames(2)
	var middle = painter.get_cell_position(Vector2i(3, 2)) + Vector3.UP
	var hit = ray(middle, middle + Vector3.BACK * 4)
	check_equal(snappedf(hit.position.z - middle.z, 0.01), 1.75)


func test_the_cell_size_leaves_out_what_pieces_overlap_by():
	for lengths in [[2.0, 2.05, 2.0], [2.1, 2.0, 2.0], [1.28, 1.28, 1.28]]:
		var slab = AABB(Vector3.ZERO, Vector3(lengths[0], 0.1, lengths[0]))
		var kit = with(DungeonKit.new(), {floors = [option(boxes_scene([slab]))]})
		kit.walls = [option(boxes_scene([AABB(Vector3.ZERO, Vector3(lengths[1], 2, 0.4))]))]
		check(kit.fit())
		check_equal(kit.cell_size, lengths[2])


func test_each_piece_of_another_size_is_named():
	var cases = {
		"floors[0] is 8.00 long, and reaches out": ["floors", Vector3(8, 0.2, 8)],
		"floors[0] is 2.00 long, and leaves a gap": ["floors", Vector3(4, 0.2, 2)],
		"doorways[0] is 6.00 long": ["doorways", Vector3(6, 3, 0.5)],
		"doorways[0] is 1.50 high": ["doorways", Vector3(4, 1.5, 0.5)],
		"posts[0] is 2.00 high": ["posts", Vector3(0.5, 2, 0.5)],
	}
	for message in cases:
		var kit = with(DungeonKit.new(), {walls = [option(boxes_scene([WALL]))]})
		kit.set(cases[message][0], [option(boxes_scene([AABB(Vector3.ZERO, cases[message][1])]))])
		check(kit.fit())
		check_logged(message)


func test_a_portcullis_and_its_collision_go_unless_the_game_can_raise_them():
	for kind in ["batched", "whole", "grouped"]:
		var top = boxes_scene(FRAME).instantiate()
		var bars = SurfaceTool.new()
		for x in [-0.9, -0.3, 0.3, 0.9]:
			var bar = with(BoxMesh.new(), {size = Vector3(0.1, 2.5, 0.1)})
			bars.append_from(bar, 0, Transform3D(Basis.IDENTITY, Vector3(x, 1.25, 0)))
		var gate = bars.commit()
		add(MeshInstance3D.new(), {name = "Bars", mesh = gate}, top).owner = top
		var body = add(StaticBody3D.new(), {}, top)
		body.owner = top
		for box in FRAME + [LEAF]:
			var shape = with(BoxShape3D.new(), {size = box.size})
			add(CollisionShape3D.new(), {shape = shape, position = box.get_center()}, body).owner = top
		if kind == "whole":
			add(AnimationPlayer.new(), {}, top).owner = top
		elif kind == "grouped":
			top.get_node("Bars").add_to_group(&"gates", true)
		var kit = with(DungeonKit.new(), {wall_height = 3.0})
		kit.doorways = [option(packed_and_freed(top))]
		var painter = kit_painter({kit = kit, collision = DungeonKitPainter.COLLISION_PIECES})
		painter.paint(warren())
		await physics_frames(2)
		var meshes = built(painter.target, "MeshInstance3D").map(func(it): return it.mesh)
		meshes += built(painter.target, "MultiMeshInstance3D").map(
			func(it): return it.multimesh.mesh
		)
		check_equal(gate in meshes, kind == "grouped", kind)
		check_equal(ray(Vector3(10, 1, 10), Vector3(14, 1, 10)).is_empty(), kind != "grouped", kind)
		check(not ray(Vector3(10, 1, 11.5), Vector3(14, 1, 11.5)).is_empty(), "the jamb")
		painter.clear()


func test_a_doorway_that_is_one_mesh_with_its_leaf_is_named():
	var kit = with(DungeonKit.new(), {doorways = [option(boxes_scene([WALL]))]})
	kit_painter({kit = kit}).paint(warren())
	check(logged.take().any(func(it): return "doorways[0] is shut by the mesh of its frame" in it))


func test_a_floor_with_a_pit_is_fitted_by_its_rim():
	var rim = AABB(Vector3(-2, -1, 1.6), Vector3(4, 1, 0.4))
	var boxes = range(4).map(func(side): return pose(side, Vector3.ZERO) * rim)
	boxes.append(AABB(Vector3(-2, -1.1, -2), Vector3(4, 0.1, 4)))
	var kit = with(DungeonKit.new(), {floors = [option(boxes_scene(boxes, pose(0, Vector3.UP)))]})
	check(kit.fit())
	check_equal(kit.floors[0].offset, Vector3.DOWN)
