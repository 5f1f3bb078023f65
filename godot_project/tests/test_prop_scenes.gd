extends "prop_case.gd"
## A spawner's prop_scenes and parent: which art each prop gets, what blocks, and what is saved.

const CENTER = DungeonPropRule.ARRANGE_CENTER
const WALLS = DungeonPropRule.ARRANGE_ALONG_WALLS
const MANY = {min_per_room = 20, max_per_room = 20, solid = false}


func _widths(id):
	var widths = {}
	for node in spawned(id):
		widths[node.texture.get_width()] = true
	widths.sort()
	return widths.keys()


func _is_blocked(node):
	var space = node.get_world_2d() if node is Node2D else node.get_world_3d()
	var query = (
		PhysicsPointQueryParameters2D.new()
		if node is Node2D
		else PhysicsPointQueryParameters3D.new()
	)
	query.position = node.global_position
	return not space.direct_space_state.intersect_point(query).is_empty()


func test_the_ids_of_a_preset_get_their_scenes():
	set_up([], [])
	builder.settings = with(preset("furnished/castle"), {lock_count = 0})
	tile_painter({}, builder)
	var ids = spawner._get_prop_ids()
	check({id = &"table", solid = true, has_scene = false} in ids)
	for it in ids:
		var scene = load(ADDON + "starter/furniture/2d/%s.tscn" % it.id)
		spawner.prop_scenes.append(art(it.id, scene))
	check(spawner._get_prop_ids().all(func(it): return it.has_scene))
	builder.regenerate()
	logged.take()
	for it in ids:
		var count = builder.dungeon.get_prop_cells(it.id).size()
		check_equal(spawner.get_spawned(it.id).size(), count, it.id)
	check(spawner.get_spawned().size() > 50)


func test_variants_go_by_weight_and_floor_and_a_rules_own_come_first():
	var bones = rule("bones", 0, MANY)
	var options = [
		art("bones", picture(8, 8)),
		art("bones", picture(9, 9)),
		art("bones", picture(10, 10), {weight = 0}),
		art("bones", picture(11, 11), {min_floor = 1}),
		art("bones", null),
	]
	furnish_2d([bones], options)
	check_equal([_widths("bones"), spawned("bones").size()], [[8, 9], 20])
	bones.scenes = [art("", picture(12, 12))]
	builder.regenerate()
	check_equal(_widths("bones"), [12])


func test_an_encounter_gets_the_scene_of_the_option_that_it_drew():
	var monsters = rule("monster", 0, {budget = 20, solid = false})
	monsters.scenes = [art("rat", null), art("ogre", picture(12, 12), {cost = 2})]
	furnish_2d([monsters], [art("rat", picture(8, 8)), art("ogre", picture(9, 9))])
	check_equal([_widths("rat"), _widths("ogre")], [[8], [12]])
	check_equal(spawned("rat").size(), builder.dungeon.get_prop_cells("rat").size())
	check_equal(spawner._get_prop_ids().map(func(it): return it.id), [&"ogre", &"rat"])


func test_solid_art_blocks_with_or_without_collision_of_its_own():
	var rules = [rule("statue", CENTER), rule("bones", 0, {solid = false}), rule("chest", WALLS)]
	for is_3d in [false, true]:
		var plain = BoxMesh.new() if is_3d else picture(16, 16)
		var chest = load(ADDON + "starter/furniture/%s/chest.tscn" % ("3d" if is_3d else "2d"))
		var options = [art("statue", plain), art("bones", plain), art("chest", chest)]
		(furnish_3d if is_3d else furnish_2d).call(rules, options)
		await get_tree().physics_frame
		await get_tree().physics_frame
		check(_is_blocked(spawned("statue")[0]))
		check(not _is_blocked(spawned("bones")[0]))
		check(not spawned("chest")[0].has_node("DungeonBody"))


func test_a_solid_id_without_a_scene_is_announced():
	var rules = [rule("statue", CENTER), rule("shelf", WALLS), rule("bones", 0, {solid = false})]
	furnish_2d(rules, [])
	check_logged('prop_scenes has nothing for "shelf", "statue", which will block the way unseen')
	spawner.prop_scenes = [art("shelf", null, {weight = 0}), art("statue", null)]
	builder.regenerate()
	check_logged('nothing for "statue", which')
	add(DungeonSpawner.new(), {prop_scenes = [art("statue", picture(8, 8))]}, builder)
	builder.regenerate()
	check_equal(logged.take(), [])
	spawner.prop_scenes = [art("shelf", packed_and_freed(Marker2D.new()))]
	builder.regenerate()
	check_logged('"shelf" shows nothing and has no collision')


func test_solid_markers_get_the_art_of_their_id():
	var pattern = "###+###\n#T....#\n+.....+\n#.....#\n###+###"
	var properties = {pattern = pattern, legend = {"T": "desk"}, solid_markers = ["desk"]}
	var template = with(DungeonRoomTemplate.new(), properties.merged({min_count = 1}))
	set_up([], [])
	builder.settings = DungeonSettings.new()
	builder.settings.layout = with(DungeonScatterLayout.new(), {templates = [template]})
	tile_painter({}, builder)
	check_equal(spawner._get_prop_ids(), [{id = &"desk", solid = true, has_scene = false}])
	builder.regenerate()
	check_logged('nothing for "desk"')
	spawner.prop_scenes = [art("desk", picture(16, 16))]
	builder.regenerate()
	var cells = builder.dungeon.get_marker_cells("desk")
	check_equal(spawned("desk").size(), cells.size())
	check(spawned("desk").all(func(it): return it.get_meta("dungeon_cell") in cells))


func test_faults_name_the_option_and_change_nothing():
	furnish_2d([rule("statue", CENTER)], [art("statue", picture(8, 8))])
	var before = spawned("statue")
	for case in [
		[art("", picture(8, 8)), "prop_scenes[0].id is empty"],
		[null, "prop_scenes[0] is null"],
		[art("statue", Curve.new()), "prop_scenes[0].art is a Curve"],
		[art("statue", picture(8, 8), {turning = 3}), "prop_scenes[0].turning is 3"],
		[
			art("statue", BoxMesh.new()),
			'prop_scenes has an option "statue" that has a root of type'
		],
	]:
		spawner.prop_scenes = [case[0]]
		check(not builder.regenerate())
		check_logged(case[1])
		check_equal(spawned("statue"), before)


func test_a_parent_takes_the_nodes_and_leaves_them_in_their_places():
	var rules = [rule("shelf", WALLS, {max_per_room = 5}), rule("rug", CENTER, {solid = false})]
	var painter = furnish_2d(rules, [art("shelf", picture(16, 32)), art("rug", picture(16, 16))])
	painter.layer.position = Vector2(100, 50)
	var rects = spawned("").map(rect_of)
	var sorted = add(Node2D.new(), {position = Vector2(-30, 7), scale = Vector2(2, 2)})
	check_equal(spawner.get_parent(), builder)
	spawner.parent = sorted
	check_equal([spawner.parent, spawner.get_parent()], [sorted, builder])
	builder.regenerate()
	check_equal(spawned("").map(rect_of), rects)
	check_equal(sorted.get_children(), Array(spawned("shelf")))
	check_equal(painter.layer.get_children(), Array(spawned("rug")))

	var copy = reopened()
	var saved = copy.get_node(get_path_to(spawner))
	check_equal(saved.get_spawned().size(), rects.size())
	saved.clear()
	check_equal(copy.get_node(get_path_to(sorted)).get_child_count(), 0)
	check_equal(copy.get_node(get_path_to(painter.layer)).get_child_count(), 0)

	spawner.parent = add(Node3D.new())
	check(not builder.regenerate())
	check_logged("parent is a Node3D, but the painter is 2D")


func test_a_parent_in_3d_may_be_turned():
	furnish_3d([rule("shelf", WALLS, {max_per_room = 5})], [box_art("shelf", Vector3(2, 2, 1))])
	var boxes = spawned("shelf").map(box_of)
	spawner.parent = add(Node3D.new(), {position = Vector3(5, 6, 7), rotation = Vector3.UP})
	builder.regenerate()
	for index in boxes.size():
		check_equal(spawned("shelf")[index].get_parent(), spawner.parent)
		check(box_of(spawned("shelf")[index]).grow(0.001).encloses(boxes[index]))


func test_what_the_spawner_adds_is_saved_and_is_no_edit():
	var candles = rule("candle", DungeonPropRule.ARRANGE_ON, {near_id = "desk"})
	var cobweb = load(ADDON + "starter/furniture/2d/cobweb.tscn")
	var options = [art("desk", picture(48, 96)), art("candle", cobweb)]
	var desk = load(ADDON + "starter/furniture/2d/crate.tscn")
	furnish_2d([rule("desk", CENTER), candles], [art("desk", desk), options[1]])
	check_equal([spawned("candle")[0].z_index, spawner.get_edited()], [2, []])
	spawner.prop_scenes = options
	spawner.owner = self
	builder.regenerate()
	for each in [spawner, reopened().get_node(get_path_to(spawner))]:
		check_equal(each.get_edited(), [])
		var node = each.get_spawned("desk")[0]
		check(node.get_node("DungeonBody/Shape").shape.size.is_equal_approx(Vector2(16, 16)))
		node.get_node("DungeonBody").collision_layer = 2
		check_equal(each.get_edited(), [node])
		node.get_node("DungeonBody").collision_layer = 1
		node.modulate = Color.RED
		check_equal(each.get_edited(), [node])


func test_a_kept_shelf_takes_its_own_place_in_the_run():
	furnish_3d([rule("shelf", WALLS)], [box_art("shelf", Vector3(2, 2, 1))])
	var places = spawned("shelf").map(func(it): return it.position)
	var kept = spawned("shelf")[1]
	kept.name = "Mine"
	builder.regenerate()
	var others = spawned("shelf").filter(func(it): return it != kept)
	check_equal(others.map(func(it): return it.position), [places[0]])
