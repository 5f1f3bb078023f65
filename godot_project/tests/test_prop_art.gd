extends "prop_case.gd"
## Any art passes for furniture: where it stands, how it is turned, and how large it is.

const Catalog = preload("res://art/furniture/catalog.gd")
const CENTER = DungeonPropRule.ARRANGE_CENTER
const WALLS = DungeonPropRule.ARRANGE_ALONG_WALLS
const CORNERS = DungeonPropRule.ARRANGE_CORNERS
const FAR_WALL = DungeonPropRule.ARRANGE_FAR_WALL
const AROUND = DungeonPropRule.ARRANGE_AROUND
const ON = DungeonPropRule.ARRANGE_ON
const LONG = {footprint = Vector2i(2, 1)}
const WALL_ART = {solid = false, max_per_room = 8, min_spacing = 1}


func _dining(arrangement):
	return [
		rule("table", arrangement, LONG),
		rule("chair", AROUND, {near_id = "table", solid = false, max_per_room = 6}),
		rule("candle", ON, {near_id = "table", min_per_room = 2, max_per_room = 2, jitter = 1.0}),
	]


func test_a_model_stands_on_the_floor_in_the_middle_wherever_its_pivot_is():
	for corner in [Vector3.ZERO, Vector3(-1, -1, -1), Vector3(30, 5, -12)]:
		var scene = boxes_scene([AABB(corner, Vector3(2, 2, 2))])
		furnish_3d([rule("statue", CENTER)], [art("statue", scene)])
		var middle = builder.dungeon.get_prop_centers("statue")[0] * CELL
		var expected = AABB(Vector3(middle.x - 1, 0, middle.y - 1), Vector3(2, 2, 2))
		check(box_of(spawned("statue")[0]).is_equal_approx(expected), str(corner))


func test_a_backrest_goes_to_the_wall_however_the_model_is_turned():
	var seat = AABB(Vector3(-0.5, 0, -0.5), Vector3(1, 0.5, 1))
	var backrest = AABB(Vector3(-0.5, 0, -0.5), Vector3(1, 1.5, 0.2))
	for quarters in 4:
		var pose = Transform3D(Basis(Vector3.UP, quarters * PI / 2), Vector3.ZERO)
		var thrones = rule("throne", WALLS, {max_per_room = 12, min_spacing = 1})
		furnish_3d([thrones], [art("throne", boxes_scene([seat, backrest], pose))])
		for node in spawned("throne"):
			var back = box_of(node.get_child(1))
			check_near(gap_to_wall(back, -facing_of(node)), 0.0, str(quarters))
			check_near(back.size.dot(facing_of(node).abs()), 0.2, str(quarters))


func test_the_starter_models_keep_their_facing_and_size_on_the_starter_kit():
	for id in Catalog.ids():
		var properties = {footprint = Catalog.footprint(id), solid = id in Catalog.SOLID}
		var scene = load(ADDON + "starter/furniture/3d/%s.tscn" % id)
		var arrangement = CENTER if id in Catalog.FLAT else FAR_WALL
		furnish_3d([rule(id, arrangement, properties)], [art(id, scene)], starter_kit())
		var node = spawned(id)[0]
		check(node.basis.z.is_equal_approx(facing_of(node)), "%s: %s" % [id, node.basis])
		check_near(node.position.y, 0.0, id, 0.06)


func test_a_barrel_touches_both_walls_of_its_corner():
	furnish_3d([rule("barrel", CORNERS, {max_per_room = 4})], [box_art("barrel", Vector3.ONE)])
	check_equal(spawned("barrel").size(), 4)
	for node in spawned("barrel"):
		var ways = [Vector3.LEFT, Vector3.RIGHT, Vector3.FORWARD, Vector3.BACK]
		var gaps = ways.map(func(way): return gap_to_wall(box_of(node), way))
		check_equal(gaps.filter(is_zero_approx).size(), 2, str(gaps))


func test_narrow_shelves_fill_their_cells():
	for width in [2.0, 1.5, 4.2]:
		var shelves = rule("shelf", WALLS, {max_per_room = 30})
		furnish_3d([shelves], [box_art("shelf", Vector3(width, 2, 0.5))])
		var length = 0.0
		var ids = {}
		var middles = {}
		for node in spawned("shelf"):
			var box = box_of(node)
			length += maxf(box.size.x, box.size.z)
			ids[node.get_meta("dungeon_id")] = true
			middles[box.get_center()] = true
			check_near(gap_to_wall(box, -facing_of(node)), 0.0)
		check_near(length, builder.dungeon.get_prop_cells("shelf").size() * CELL, str(width))
		check_equal([ids.size(), middles.size()], [spawned("shelf").size(), ids.size()])


func test_chairs_and_candles_follow_their_table():
	# It lies along Z, and has a plinth that is wider than its top.
	var plinth = AABB(Vector3(-1, 0, -2), Vector3(2, 0.2, 4))
	var top = AABB(Vector3(-0.8, 0.2, -1.8), Vector3(1.6, 0.8, 3.6))
	var options = [
		art("table", boxes_scene([plinth, top])),
		box_art("chair", Vector3(0.7, 1, 0.7)),
		box_art("candle", Vector3(0.2, 0.5, 0.2)),
	]
	for arrangement in [CENTER, FAR_WALL]:
		furnish_3d(_dining(arrangement), options)
		var table = spawned("table")[0]
		check_near(box_of(table).size.dot(facing_of(table).abs()), 2.0, "its depth")
		check(spawned("chair").size() > 1)
		for chair in spawned("chair"):
			var box = box_of(chair)
			check(not box.intersects(box_of(table)))
			box.position += facing_of(chair) * 0.2
			check(box.intersects(box_of(table)), "%s is far from its table" % box)
		for candle in spawned("candle"):
			var box = box_of(candle)
			check_near(box.position.y, 1.0)
			box.position.y -= 0.6
			check(box_of(table.get_child(1)).grow(0.001).encloses(box), str(box))


func test_wall_art_ends_up_on_the_wall():
	var banners = {
		"shares the wall's pivot": AABB(Vector3(-0.75, 0.5, 0.4), Vector3(1.5, 3.2, 0.3)),
		"pivots on the wall's face": AABB(Vector3(-0.3, -0.4, 0), Vector3(0.6, 1.1, 0.6)),
		"pivots in its cell": AABB(Vector3(-0.1, 1.2, -1), Vector3(0.2, 0.6, 0.5)),
		"pivots at its foot": AABB(Vector3(-0.5, 0, -0.05), Vector3(1, 2, 0.1)),
		"hangs from its pivot": AABB(Vector3(-0.05, -2, -0.5), Vector3(0.1, 2, 1)),
	}
	for about in banners:
		var scene = boxes_scene([banners[about]])
		furnish_3d([rule("banner", WALLS, WALL_ART)], [art("banner", scene)])
		for node in spawned("banner"):
			var box = box_of(node)
			check_near(gap_to_wall(box, -facing_of(node)), 0.0, about)
			check(box.position.y > 0.4 and box.end.y <= 4.0, "%s: %s" % [about, box])
			check(box.size.dot(facing_of(node).abs()) < 0.7, about)


func test_large_art_shrinks_unless_it_is_scaled_or_alive():
	furnish_3d([rule("statue", CENTER)], [box_art("statue", Vector3(8, 2, 4))])
	check_near(box_of(spawned("statue")[0]).get_longest_axis_size(), CELL)
	furnish_3d([rule("statue", CENTER)], [box_art("statue", Vector3(1, 8, 1))])
	check_near(box_of(spawned("statue")[0]).size.y, 4.0, "under the ceiling")
	furnish_3d([rule("statue", CENTER)], [box_art("statue", Vector3(8, 2, 4), {scale = 0.75})])
	check_near(box_of(spawned("statue")[0]).get_longest_axis_size(), 6.0)
	var ogre = CharacterBody3D.new()
	add(MeshInstance3D.new(), {mesh = with(BoxMesh.new(), {size = Vector3(6, 2, 6)})}, ogre)
	ogre.get_child(0).owner = ogre
	furnish_3d([rule("ogre", FAR_WALL, {solid = false})], [art("ogre", packed_and_freed(ogre))])
	check(spawned("ogre")[0].scale.is_equal_approx(Vector3.ONE))
	check_near(spawned("ogre")[0].position.y, 1.0)


func test_what_the_option_says_is_respected():
	var size = Vector3(1, 1, 3)
	var nudged = box_art("altar", size, {turn = 180.0, offset = Vector3(0, 0.5, 0.25)})
	furnish_3d([rule("altar", FAR_WALL, LONG)], [nudged])
	var node = spawned("altar")[0]
	check(node.basis.z.is_equal_approx(-facing_of(node)))
	check_near(gap_to_wall(box_of(node), -facing_of(node)), 0.25)
	check_near(box_of(node).position.y, 0.5)

	furnish_3d([rule("altar", FAR_WALL, LONG)], [box_art("altar", size, {fit = false})])
	node = spawned("altar")[0]
	var middle = builder.dungeon.get_prop_centers("altar")[0] * CELL
	check_equal(node.position, Vector3(middle.x, 0, middle.y))
	check(node.basis.z.is_equal_approx(facing_of(node)))
	check_equal(node.get_child_count(), 1, "no body")


func test_jitter_is_seeded_and_keeps_to_the_cells():
	var crates = rule("crate", 0, {min_per_room = 12, max_per_room = 12})
	furnish_3d([crates], [box_art("crate", Vector3(3, 1, 2))])
	var fingerprint = builder.dungeon.fingerprint
	crates.jitter = 1.0
	builder.regenerate()
	check_equal(builder.dungeon.fingerprint, fingerprint)
	var poses = spawned("crate").map(func(it): return it.transform)
	var turns = {}
	for node in spawned("crate"):
		var cell = node.get_meta("dungeon_cell")
		var room = AABB(Vector3(cell.x, 0, cell.y) * CELL, Vector3.ONE * CELL)
		check(room.grow(0.001).encloses(box_of(node)), str(box_of(node)))
		turns[snappedf(node.rotation.y, 0.01)] = true
	check(turns.size() > 6, str(turns))
	builder.regenerate()
	check_equal(spawned("crate").map(func(it): return it.transform), poses)


func test_a_scattered_rules_own_scene_is_not_fitted_but_carries_things():
	var scene = boxes_scene([AABB(Vector3(-3, -0.9, -3), Vector3(6, 1.2, 6))])
	var painter = furnish_3d([], [box_art("candle", Vector3.ONE), box_art("desk", Vector3.ONE)])
	builder.settings.furnishings = []
	builder.settings.props = [
		rule("desk", 0, {scene = scene, spot = DungeonPropRule.SPOT_AGAINST_WALL}),
		rule("candle", ON, {near_id = "desk"}),
	]
	builder.regenerate()
	for node in spawned("desk"):
		check_equal(node.position, painter.get_cell_position(node.get_meta("dungeon_cell")))
		check_equal([node.scale, node.get_child_count()], [Vector3.ONE, 1])
	for node in spawned("candle"):
		check_near(box_of(node).position.y, 1.2)


func test_things_stand_on_a_grid_maps_floor():
	set_up([rule("crate", FAR_WALL)], [art("crate", BoxMesh.new())])
	grid_map_painter({}, builder)
	builder.regenerate()
	var node = spawned("crate")[0]
	check_near(gap_to_wall(box_of(node), -facing_of(node), 2.0, 0.0), 0.0)
	await get_tree().physics_frame
	await get_tree().physics_frame
	var above = node.position + facing_of(node) * 2
	var ray = PhysicsRayQueryParameters3D.create(above, above + Vector3.DOWN * 3)
	var hit = node.get_world_3d().direct_space_state.intersect_ray(ray)
	check_near(box_of(node).position.y, hit.position.y, "", 0.03)


func test_a_texture_in_3d_stands_hangs_or_lies():
	var rules = [
		rule("plant", CORNERS),
		rule("banner", WALLS, WALL_ART),
		rule("rug", CENTER, {solid = false}),
	]
	var options = ["plant", "banner", "rug"].map(func(id): return art(id, picture(16, 16)))
	furnish_3d(rules, options)
	var plant = spawned("plant")[0]
	check_equal(plant.billboard, BaseMaterial3D.BILLBOARD_FIXED_Y)
	var height = 16 * plant.pixel_size * plant.scale.y
	check(height > 2.0 and height <= CELL, str(height))
	check_near(plant.position.y, height / 2)
	for banner in spawned("banner"):
		check_equal(banner.billboard, BaseMaterial3D.BILLBOARD_DISABLED)
		check(banner.basis.z.normalized().is_equal_approx(facing_of(banner)))
		check_near(gap_to_wall(AABB(banner.position, Vector3.ZERO), -facing_of(banner)), 0.02)
	check_equal(spawned("rug")[0].axis, Vector3.AXIS_Y)
	check_near(spawned("rug")[0].position.y, 0.03, "", 0.02)


func test_a_tall_texture_stands_upright_on_its_cell():
	var shelves = rule("shelf", WALLS, {max_per_room = 30})
	for size in [Vector2i(16, 32), Vector2i(64, 128)]:
		furnish_2d([shelves], [art("shelf", picture(size.x, size.y))])
		var last = -INF
		for node in spawned("shelf"):
			var corner = Vector2(node.get_meta("dungeon_cell") * 16)
			check_equal(rect_of(node), Rect2(corner + Vector2(0, -16), Vector2(16, 32)))
			check_equal([node.rotation, node.position], [0.0, corner + Vector2(8, 8)])
			check(node.position.y >= last, "the nearer one is drawn later")
			last = node.position.y


func test_turning_is_up_to_the_rule_and_the_option():
	var throne = load(ADDON + "starter/furniture/2d/throne.tscn")
	for case in [
		[throne, DungeonSceneOption.TURN_AUTO, true, true],
		[throne, DungeonSceneOption.TURN_NEVER, true, false],
		[throne, DungeonSceneOption.TURN_ALWAYS, false, false],
		[picture(16, 16), DungeonSceneOption.TURN_ALWAYS, true, true],
	]:
		var thrones = rule("throne", WALLS, {max_per_room = 30, turn_scene = case[2]})
		furnish_2d([thrones], [art("throne", case[0], {turning = case[1]})])
		check_equal(spawned("throne").any(func(it): return it.rotation != 0), case[3], str(case))


func test_a_long_picture_is_turned_only_if_none_was_drawn_the_other_way():
	var shape = {max_per_room = 4, min_spacing = 1, footprint = Vector2i(1, 2)}
	var beds = [rule("bed", DungeonPropRule.ARRANGE_ROWS, shape), rule("bed", CORNERS, shape)]
	beds[1].min_per_room = 0
	for options in [
		[art("bed", picture(16, 32))], [art("bed", picture(16, 32)), art("bed", picture(32, 16))]
	]:
		furnish_2d(beds, options)
		for node in spawned("bed"):
			var size = Vector2(32, 16) if facing_of(node).x else Vector2(16, 32)
			check(rect_of(node).is_equal_approx(Rect2(node.get_meta("dungeon_cell") * 16, size)))
		check(spawned("bed").any(func(it): return facing_of(it).x != 0))
		check(spawned("bed").any(func(it): return facing_of(it).z != 0))
		check_equal(spawned("bed").any(func(it): return it.rotation != 0), options.size() == 1)


func test_pictures_hang_on_the_wall_and_rest_above_their_table():
	var banners = rule("banner", WALLS, WALL_ART.merged({spot = DungeonPropRule.SPOT_UNDER_A_WALL}))
	var table = art("table", load(ADDON + "starter/furniture/2d/table.tscn"))
	var small = ["chair", "candle", "banner"].map(func(id): return art(id, picture(8, 16)))
	furnish_2d(_dining(CENTER) + [banners], small + [table])
	for banner in spawned("banner"):
		check_equal(rect_of(banner).end.y, ROOM.position.y * 16.0)
	for candle in spawned("candle"):
		check(candle.z_index > spawned("table")[0].z_index)
		check(candle.position.distance_to(spawned("table")[0].position) < 16)


func test_a_kits_hangings_keep_off_wall_props():
	var kit = with(big_kit(), {hanging_share = 1.0})
	var light = OmniLight3D.new()
	light.position.z = 1.0
	kit.hangings = [option(packed_and_freed(light))]
	var rules = [rule("banner", WALLS, WALL_ART)]
	var painter = furnish_3d(rules, [box_art("banner", Vector3.ONE)], kit)
	var cells = built(painter.target, "OmniLight3D").map(
		func(it): return Vector2i(Vector2(it.global_position.x, it.global_position.z) / CELL)
	)
	check(cells.any(ROOM.has_point))
	for node in spawned("banner"):
		check(node.get_meta("dungeon_cell") not in cells)
