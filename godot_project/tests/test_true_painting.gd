extends "level_case.gd"
## What is painted is right, or the call says what is wrong.

const SIDES = [0, 4, 8, 12]


## Each terrain has all 16 tiles whose open sides are the terrain that `edges` gives it.
func terrains(edges, has_centres = true):
	var tiles = TileSet.new()
	tiles.add_terrain_set()
	tiles.set_terrain_set_mode(0, TileSet.TERRAIN_MODE_MATCH_SIDES)
	var atlas = TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(Image.create(256, 128, false, Image.FORMAT_L8))
	tiles.add_source(atlas, 0)
	for terrain in 4:
		tiles.add_terrain(0)
	for row in edges.size():
		for shape in 16:
			atlas.create_tile(Vector2i(shape, row))
			var data = with(atlas.get_tile_data(Vector2i(shape, row), 0), {terrain_set = 0})
			data.terrain = edges[row][0] if has_centres else -1
			for bit in 4:
				data.set_terrain_peering_bit(SIDES[bit], edges[row][0 if shape >> bit & 1 else 1])
	return add(TileMapLayer.new(), {tile_set = tiles})


func paint_seed_214(layer, properties):
	return tile_painter(properties.merged({layer = layer})).paint(generate(DungeonSettings.new()))


func test_terrains_meet_without_a_seam_and_show_no_third():
	for edges in [[[1, 0], [2, 1]], [[1, 0], [1, 2], [2, 0]], [[1, 0], [2, 3], [2, 1], [2, -1]]]:
		var layer = terrains(edges)
		paint_seed_214(layer, {floor_terrain = 2, wall_terrain = 1, rock_terrain = 1})
		for cell in layer.get_used_cells():
			for bit in 4:
				var shown = layer.get_cell_tile_data(cell).get_terrain_peering_bit(SIDES[bit])
				var next = layer.get_cell_tile_data(layer.get_neighbor_cell(cell, SIDES[bit]))
				check_equal(
					shown, next.get_terrain_peering_bit(SIDES[bit ^ 2]) if next else 1, edges
				)


func test_a_set_with_no_centres_and_one_of_plain_variants_paint_in_silence():
	var layers = [terrains([[0, -1]]), terrains([[0, -1]], false), terrains([[0, 0]])]
	for layer in layers:
		check(paint_seed_214(layer, {floor_terrain = 0, wall_tile = Vector2i(-1, -1)}))
		check_equal(layer.get_used_cells().size(), 190)
	check_equal(layers[1].tile_map_data, layers[0].tile_map_data)


func test_scene_tiles_make_their_scenes():
	var source = TileSetScenesCollectionSource.new()
	source.create_scene_tile(starter("torch"), 7)
	source.create_scene_tile(starter("crate"), 9)
	var layer = add(TileMapLayer.new(), {tile_set = TileSet.new()})
	layer.tile_set.add_source(source, 0)
	paint_seed_214(layer, {})
	await frames(2)
	var scenes = layer.get_children(true).map(func(node): return node.scene_file_path.get_file())
	check_equal([scenes.count("torch.tscn"), scenes.count("crate.tscn")], [190, 179])
	check(not paint_seed_214(layer, {wall_tile = Vector2i(2, 0)}))
	check_logged("wall_tile is (2, 0)")


func test_every_shape_and_layout_of_tiles_holds_together_or_is_refused():
	var refused = 0
	for index in 4 * 6 * 2:
		var tiles = load(ADDON + "starter/tile_set.tres").duplicate()
		with(
			tiles,
			{
				tile_shape = index % 4,
				tile_layout = (index >> 2) % 6,
				tile_offset_axis = int(index >= 24)
			}
		)
		var layer = add(TileMapLayer.new(), {tile_set = tiles})
		if not paint_seed_214(layer, {}):
			check_logged("tile_layout")
			refused += 1
			continue
		var left = {}
		for cell in layer.get_used_cells_by_id(0, Vector2i.ZERO):
			left[cell] = true
		var reached = [left.keys()[0]]
		for cell in reached:
			reached.append_array(
				layer.get_surrounding_cells(cell).filter(func(next): return left.erase(next))
			)
		check_equal(left, {}, index)
	check(refused > 0 and refused < 20, str(refused))


func test_turned_rooms_lie_on_their_cells_on_oblong_and_isometric_tiles():
	for shape in [TileSet.TILE_SHAPE_SQUARE, TileSet.TILE_SHAPE_ISOMETRIC]:
		var top = level_scene()
		var layer = top.get_node("Target")
		var looks = {tile_size = Vector2i(32, 16), tile_shape = shape, tile_layout = 5}
		layer.tile_set = with(layer.tile_set.duplicate(), looks)
		var drawn = add(TileMapLayer.new(), {tile_set = layer.tile_set})
		for cell in 35:
			drawn.set_cell(Vector2i(cell % 7, floori(cell / 7.0)), 0, Vector2i.ZERO)
		var turns = {pattern = BOX, scene = packed(drawn), rotations = 7, allow_mirror = true}
		var layout = with(
			DungeonPrefabLayout.new(), {templates = [with(DungeonRoomTemplate.new(), turns)]}
		)
		var builder = top.get_node("Builder")
		builder.settings = with(DungeonSettings.new(), {width = 50, height = 50, layout = layout})
		check(builder.regenerate())
		check_logged("stretched")
		var rooms = builder.get_node("Spawner").get_spawned("template")
		for index in rooms.size():
			for cell in rooms[index].get_used_cells():
				var lies = layer.local_to_map(
					rooms[index].transform * rooms[index].map_to_local(cell)
				)
				check_equal(lies, builder.dungeon.templates[index].pattern_to_map(cell))


func test_a_body_stands_on_the_trimesh_floor_of_a_mirrored_room():
	var room = add(StaticBody3D.new(), {collision_layer = 0})
	var shape = with(PlaneMesh.new(), {size = Vector2(14, 10)}).create_trimesh_shape()
	add(CollisionShape3D.new(), {shape = shape, position = Vector3(7, 0, 5)}, room).owner = room
	room.collision_layer = 2
	var template = with(
		DungeonRoomTemplate.new(), {pattern = BOX, scene = packed(room), allow_mirror = true}
	)
	room.free()
	var layout = with(DungeonPrefabLayout.new(), {max_rooms = 8, templates = [template]})
	var builder = level_scene(true).get_node("Builder")
	builder.settings = with(DungeonSettings.new(), {width = 40, height = 40, layout = layout})
	builder.regenerate()
	check(builder.dungeon.templates.any(func(placed): return placed.mirrored))
	var bodies = []
	for anchor in builder.dungeon.room_anchors:
		var above = builder.get_node("Painter").get_cell_position(anchor)
		bodies.append(add(RigidBody3D.new(), {position = above, collision_mask = 2}))
		add(CollisionShape3D.new(), {shape = SphereShape3D.new()}, bodies[-1])
	await frames(90)
	check_equal(bodies.filter(func(body): return body.position.y < 0), [])


func test_locks_face_as_their_frames_do():
	var top = level_scene(true)
	var cubes = top.get_node("Target")
	top.get_node("Builder/Painter").door_item = 8
	for level_seed in 30:
		top.get_node("Builder").apply_seed(level_seed)
		for lock in top.get_node("Builder/Spawner").get_spawned("lock"):
			var cell = cubes.local_to_map(lock.position)
			if cubes.get_cell_item(cell) == 8:
				check_equal(lock.basis, cubes.get_cell_item_basis(cell))
	check(checks > 20)


func _add_a_navigation_layer(top):
	top.get_node("Target").tile_set = top.get_node("Target").tile_set.duplicate()
	top.get_node("Target").tile_set.add_navigation_layer()


func test_what_would_mislead_agents_is_named_once():
	var cave = with(preset("cave"), {width = 300, height = 300})
	var setups = {
		"path_search_max_polygons": func(top): top.get_node("Builder").settings = cave,
		"navigation_enabled": _add_a_navigation_layer,
		"bake_navigation": func(top): top.get_node("Target").bake_navigation = true,
		"default_cell_size": func(top): top.get_node("Target").cell_size = Vector3.ONE * 0.05,
		"lock_scene is not set": func(top): top.get_node("Builder/Spawner").lock_scene = null,
	}
	for warning in setups:
		var top = level_scene(warning in ["bake_navigation", "default_cell_size"])
		setups[warning].call(top)
		check(top.get_node("Builder").regenerate() and top.get_node("Builder").apply_seed(5))
		check_logged(warning)
		top.free()


func test_navigation_layers_are_named_for_their_dimension():
	for is_3d in [false, true]:
		var properties = level_scene(is_3d).get_node("Builder/Navigation").get_property_list()
		var layers = properties.filter(func(property): return property.name == "navigation_layers")
		var hint = (
			PROPERTY_HINT_LAYERS_3D_NAVIGATION if is_3d else PROPERTY_HINT_LAYERS_2D_NAVIGATION
		)
		check_equal(layers[0].hint, hint)
