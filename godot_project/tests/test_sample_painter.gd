extends "sample_case.gd"
## The sample painter as a painter: its layers, its company, saving, frames and bad input.


func _tall_sample():
	return sample_of(picture_of(tall_style, room_floor()), room_floor())


func _builder(settings = DungeonSettings.new(), properties = {}):
	var builder = add(DungeonBuilder.new(), {name = "Builder", settings = settings})
	sample_painter([load(STARTER_SAMPLE)], properties.merged({name = "Painter"}), builder)
	return builder


func _data_of(target):
	var data = {}
	for layer in target.get_children().filter(func(child): return child is TileMapLayer):
		for cell in layer.get_used_cells():
			data[[layer.name, cell]] = layer.get_cell_atlas_coords(cell)
	return data


func test_missing_layers_are_made_like_the_samples_and_in_their_order():
	var root = sample_root(picture_of(tall_style, room_floor()), room_floor())
	var group = add(
		Node2D.new(), {position = Vector2(0, -1), z_index = 2, modulate = Color.RED}, root
	)
	var lips = with(root.get_node("Lips"), {y_sort_enabled = true, y_sort_origin = 3, z_index = 1})
	lips.reparent(group, false)
	put(add(TileMapLayer.new(), {tile_set = tile_set, visible = false}, root), Vector2i.ZERO, 5)
	var painter = sample_painter([scene_of(root)])
	var own = add(TileMapLayer.new(), {name = "Walls", tile_set = tile_set}, painter.target)
	put(own, Vector2i(-9, -9), 7)
	check(painter.paint(generate(DungeonSettings.new())))
	var layers = painter.target.get_children()
	check_equal(layers.map(func(layer): return layer.name), [&"Floor", &"Walls", &"Lips"])
	lips = layers[2]
	check_equal([lips.position, lips.z_index, lips.modulate], [Vector2(0, -1), 3, Color.RED])
	check(layers[1] == own and lips.y_sort_enabled and lips.y_sort_origin == 3)
	painter.clear()
	check_equal(picture_on(painter.target), {"Walls": {Vector2i(-9, -9): 7}})


func test_flips_alternatives_and_scene_tiles_are_copied():
	var scenes = TileSetScenesCollectionSource.new()
	var scene_id = scenes.create_scene_tile(starter("torch"))
	tile_set.add_source(scenes, 9)
	var flipped = tile_set.get_source(0).create_alternative_tile(Vector2i.ZERO)
	flipped |= TileSetAtlasSource.TRANSFORM_FLIP_H | TileSetAtlasSource.TRANSFORM_TRANSPOSE
	var root = sample_root(picture_of(plain_style, room_floor()), room_floor())
	for cell in room_floor():
		if cell + Vector2i.UP not in room_floor():
			root.get_node("Floor").set_cell(cell, 9, Vector2i.ZERO, scene_id)
		else:
			root.get_node("Floor").set_cell(cell, 0, Vector2i.ZERO, flipped)
	var painter = sample_painter([scene_of(root)])
	var dungeon = generate(DungeonSettings.new())
	painter.paint(dungeon)
	var layer = painter.target.get_node("Floor")
	for cell in floor_of(dungeon):
		var found = [layer.get_cell_source_id(cell), layer.get_cell_alternative_tile(cell)]
		check_equal(
			found, [0, flipped] if dungeon.is_walkable(cell + Vector2i.UP) else [9, scene_id]
		)


func test_old_tile_maps_and_rooms_side_by_side_are_read():
	var root = Node2D.new()
	var picture = picture_of(plain_style, room_floor())
	for shift in 2:
		var room = add(Node2D.new(), {position = Vector2(shift * 120, 0)}, root)
		var map = add(ClassDB.instantiate("TileMap"), {name = "Old", tile_set = tile_set}, room)
		for cell in picture.Floor:
			var number = picture.Floor[cell]
			map.set_cell(0, cell, number >> 8, Vector2i(number % 16, 0))
	var painter = sample_painter([scene_of(root)])
	var dungeon = generate(preset("classic"))
	painter.paint(dungeon)
	var painted = picture_on(painter.target)
	check_equal(painted.keys(), ["Old"])
	check(floor_of(dungeon).keys().all(func(cell): return painted.Old[cell] == 1))
	check_equal(painter.call("_study", null).samples[0].rows[0].length(), 48)


func test_tall_walls_reach_outside_the_level_and_go_with_it():
	var painter = sample_painter([_tall_sample()], {origin = Vector2i(5, 7)})
	painter.paint(generate(drawn(["#####", "#...#", "#...#", "#####"])))
	check_equal(painter.target.get_node("Walls").get_used_rect(), Rect2i(5, 6, 5, 4))
	painter.origin = Vector2i(40, 0)
	painter.paint(generate(drawn(["#####", "#...#", "#...#", "#####"])))
	check_equal(painter.target.get_node("Walls").get_used_rect(), Rect2i(40, -1, 5, 4))


func test_spawned_nodes_and_navigation_lie_on_square_isometric_and_dual_grids():
	build_navigation_in_step()
	for kind in ["square", "isometric", "dual"]:
		tile_set = with(_numbered_tiles(), {tile_size = Vector2i(64, 32)})
		if kind == "isometric":
			tile_set.tile_shape = TileSet.TILE_SHAPE_ISOMETRIC
			tile_set.tile_layout = TileSet.TILE_LAYOUT_DIAMOND_DOWN
		var root = sample_root(picture_of(plain_style, room_floor()), room_floor())
		root.get_node("Floor").position = Vector2(-32, -16) if kind == "dual" else Vector2.ZERO
		var builder = add(DungeonBuilder.new())
		var painter = sample_painter([scene_of(root)], {origin = Vector2i(3, -2)}, builder)
		var spawner = add(DungeonSpawner.new(), {boss_scene = starter("boss")}, builder)
		var navigation = add(DungeonNavigation.new(), {}, builder)
		check(builder.regenerate())
		var layer = painter.target.get_node("Floor")
		var place = layer.map_to_local(builder.dungeon.boss_cell + painter.origin)
		var boss = spawner.get_spawned(&"boss")[0]
		check_equal([boss.position, boss.get_parent()], [place, painter.target], kind)
		check_equal(painter.get_cell_position(builder.dungeon.boss_cell), place, kind)
		check(boss.get_index() > layer.get_index(), "it is drawn over the floor")
		await get_tree().physics_frame
		await get_tree().physics_frame
		await get_tree().physics_frame
		var map = navigation.region.get_navigation_map()
		check_equal(NavigationServer2D.map_get_closest_point(map, place), place, kind)
		painter.target.free()
		builder.free()


func test_two_themes_share_their_layers_with_no_gap():
	var builder = add(DungeonBuilder.new(), {settings = preset("bsp")})
	var picture = picture_of(plain_style, room_floor())
	var base = sample_painter([sample_of(picture)], {tags = ["!boss"]}, builder)
	for cell in room_floor():
		picture.Floor[cell] = 2
	sample_painter([sample_of(picture)], {tags = ["boss"], target = base.target}, builder)
	for level_seed in 3:
		check(builder.apply_seed(level_seed))
		var painted = picture_on(base.target)
		var dungeon = builder.dungeon
		check_equal(base.target.get_child_count(), 1)
		check_equal(
			[painted.Floor[dungeon.entrance_cell], painted.Floor[dungeon.boss_cell]], [1, 2]
		)
		check(floor_of(dungeon).keys().all(func(cell): return cell in painted.Floor))
		check(painted.Floor.keys().all(func(cell): return dungeon.get_cell(cell) != 0))


func test_painting_over_frames_gives_the_same_tiles_and_a_cancel_the_old_ones():
	var builder = _builder(with(preset("cave"), {width = 200, height = 150}))
	builder.frame_budget_ms = 1
	builder.regenerate()
	var at_once = _data_of($Target)
	builder.apply_seed(1)
	builder.seed = 214
	var fractions = []
	builder.progressed.connect(fractions.append)
	builder.regenerate_async()
	await emitted(builder.finished)
	check(fractions.size() > 10 and _data_of($Target) == at_once)
	builder.seed = 2
	builder.regenerate_async()
	while await emitted(builder.progressed) < 0.6:
		pass
	check(_data_of($Target) != at_once)
	builder.cancel()
	check(_data_of($Target) == at_once)


func test_a_saved_level_is_replaced_after_reopening():
	var builder = _builder(preset("bsp"))
	builder.regenerate()
	var copy = reopened()
	check(_data_of(copy.get_node("Target")) == _data_of($Target))
	for top in [self, copy]:
		top.get_node("Builder").settings = preset("classic")
		check(top.get_node("Builder").regenerate())
	check(_data_of(copy.get_node("Target")) == _data_of($Target))
	check(copy.get_node("Target/Floor").get_used_rect().end.x <= 22)
	check_equal(copy.get_node("Target").get_child_count(), 3)


func test_bad_samples_are_refused_by_name():
	var dungeon = generate(DungeonSettings.new())
	var picture = picture_of(plain_style, room_floor())
	var coarse = sample_root(picture, room_floor())
	coarse.get_node("Floor").scale *= 2
	var staggered = sample_root(picture)
	staggered.get_node("Floor").tile_set = with(_numbered_tiles(), {tile_shape = 1})
	var stray = sample_root(picture)
	stray.get_node("Floor").set_cell(Vector2i.ZERO, 7, Vector2i.ZERO)
	var cases = {
		"samples is empty": [],
		"samples[1] is null": [_tall_sample(), null],
		"samples[0] is empty": [PackedScene.new()],
		"samples[0] has no TileMapLayer": [starter("key")],
		"samples[0] has no Guide": [sample_of({"Floor": {Vector2i.ZERO: 1}})],
		"samples has no room that is drawn": [sample_of({}, room_floor())],
		"spans 30001 by 1": [sample_of({"Floor": {Vector2i.ZERO: 1, Vector2i(30000, 0): 1}})],
		"other cells on Floor than on Guide": [scene_of(coarse)],
		"staggered rows": [scene_of(staggered)],
		"source 7 on Floor": [scene_of(stray)],
		"samples[1] has another TileSet on Floor": [load(STARTER_SAMPLE), _tall_sample()],
	}
	for message in cases:
		var painter = sample_painter(cases[message])
		check(not painter.paint(dungeon) and painter.target.get_child_count() == 0, message)
		check_logged(message)


func test_a_bad_target_or_argument_is_refused_by_name():
	var dungeon = generate(DungeonSettings.new())
	var painter = sample_painter([load(STARTER_SAMPLE)], {origin = Vector2i(0, -32767)})
	var refuse = func(message):
		check(not painter.paint(dungeon), message)
		check_logged(message)
	refuse.call("origin puts the level")
	painter.origin = Vector2i.ZERO
	add(Node2D.new(), {name = "Lips"}, painter.target)
	refuse.call("target has a child Lips that is a Node2D")
	add(TileMapLayer.new(), {name = "Floor", tile_set = tile_set}, painter.target)
	refuse.call("target has a layer Floor without the sample's TileSet")
	painter.target.free()
	refuse.call("target was freed")
	check_equal(painter.make_sample(null), null)
	check_logged("settings is null")
	check_equal(painter.make_sample(DungeonSettings.new(), 5), null)
	check_logged("wall_height is 5")
	check_equal(painter.make_sample(preset("cave"), 4), null)
	check_logged("raise wall_thickness")
	check_equal(
		painter.make_sample(with(DungeonSettings.new(), {min_rooms = 12, max_retries = 1})), null
	)
	check_logged("min_rooms")
	check_equal(painter.get_guessed_cells(null), [])
	check_logged("dungeon is null")
