extends "case.gd"
## Features on tiles, GridMaps and navigation; floor under walls; a source for each tile.

const TERRAINS = {floor_terrain = 0, wall_terrain = 1}
const SIDES = {
	Vector2i.RIGHT: TileSet.CELL_NEIGHBOR_RIGHT_SIDE,
	Vector2i.DOWN: TileSet.CELL_NEIGHBOR_BOTTOM_SIDE,
	Vector2i.LEFT: TileSet.CELL_NEIGHBOR_LEFT_SIDE,
	Vector2i.UP: TileSet.CELL_NEIGHBOR_TOP_SIDE,
}


func _name_at(layer, cell):
	return layer.tile_set.get_terrain_name(0, layer.get_cell_tile_data(cell).terrain).to_lower()


func _item_at(grid_map, cell):
	return grid_map.get_cell_item(Vector3i(cell.x, 0, cell.y))


func _floor_of(dungeon):
	return cells_of(dungeon).filter(func(cell): return dungeon.get_cell(cell) == 1)


func _tar():
	var settings = preset("grotto")
	settings.features[0].id = &"tar"
	return generate(settings)


func test_the_starter_art_shows_each_feature_and_collides_where_it_blocks():
	for preset_name in ["flooded_ruin", "lava_cave"]:
		var dungeon = generate(preset(preset_name))
		var tiles = tile_painter(TERRAINS)
		var blocks = grid_map_painter()
		var navigation = add(DungeonNavigation.new(), {painter = tiles})
		check(tiles.paint(dungeon) and blocks.paint(dungeon) and navigation.paint(dungeon))
		var library = blocks.grid_map.mesh_library
		for cell in _floor_of(dungeon):
			var id = String(dungeon.get_feature_at(cell))
			var item = _item_at(blocks.grid_map, cell)
			var names = [_name_at(tiles.layer, cell), library.get_item_name(item)]
			check_equal(names, [id, id] if id else ["floor", "floor"])
			var is_blocked = not dungeon.is_walkable(cell)
			var polygons = tiles.layer.get_cell_tile_data(cell).get_collision_polygons_count(0)
			check_equal(
				[polygons > 0, library.get_item_shapes(item)[0].size.y > 1],
				[is_blocked, is_blocked]
			)
			if id:
				check_equal(navigation.astar_grid.is_point_solid(cell), is_blocked)


func test_the_navigation_mesh_keeps_out_of_the_lava():
	build_navigation_in_step()
	var dungeon = generate(preset("lava_cave"))
	var painter = tile_painter()
	add(DungeonNavigation.new(), {painter = painter}).paint(dungeon)
	for frame in 3:
		await get_tree().physics_frame
	var map = get_viewport().world_2d.navigation_map
	for id in [&"lava", &"bridge"]:
		for cell in dungeon.get_feature_cells(id):
			var centre = painter.get_cell_position(cell)
			var gap = NavigationServer2D.map_get_closest_point(map, centre).distance_to(centre)
			check_equal(gap > 1.0, id == &"lava", str(cell))


func test_features_have_edges_only_where_they_end():
	var dungeon = generate(preset("flooded_ruin"))
	var painter = tile_painter(TERRAINS)
	painter.paint(dungeon)
	var joins = {
		&"water": [&"water", &"bridge", &"wall"],
		&"shallows": [&"shallows", &"water", &"bridge", &"wall"],
		&"bridge": [&"bridge", &"shallows", &"grass", &""],
		&"": [&"", &"water", &"shallows", &"grass", &"bridge"],
	}
	for cell in _floor_of(dungeon).filter(func(at): return dungeon.get_feature_at(at) in joins):
		var tile = painter.layer.get_cell_tile_data(cell)
		for side in SIDES:
			var is_wall = dungeon.get_cell(cell + side) == DungeonGenerator.WALL
			var other = &"wall" if is_wall else dungeon.get_feature_at(cell + side)
			var is_joined = tile.get_terrain_peering_bit(SIDES[side]) == tile.terrain
			check_equal(is_joined, other in joins[dungeon.get_feature_at(cell)], str(cell, side))


func test_an_obstacle_without_a_look_warns_once_and_can_be_given_one():
	var dungeon = _tar()
	var cell = dungeon.get_feature_cells(&"tar")[0]
	var tiles = tile_painter()
	var blocks = grid_map_painter()
	for painter in [tiles, blocks]:
		check(painter.paint(dungeon) and painter.paint(dungeon))
		check_logged('the feature "tar" blocks the player, but looks like floor')
	tiles.feature_tiles = {tar = Vector2i(4, 0)}
	blocks.feature_items = {tar = 9}
	check(tiles.paint(dungeon) and blocks.paint(dungeon))
	check_equal(tiles.layer.get_cell_atlas_coords(cell), Vector2i(4, 0))
	check_equal(_item_at(blocks.grid_map, cell), 9)
	tiles.feature_tiles = {tar = Vector2i(-1, -1)}
	blocks.feature_items = {tar = -1}
	check(tiles.paint(dungeon) and blocks.paint(dungeon))
	check_equal([tiles.layer.get_cell_source_id(cell), _item_at(blocks.grid_map, cell)], [-1, -1])
	tiles.feature_terrains = {tar = 4}
	tiles.paint(dungeon)
	check_equal(_name_at(tiles.layer, cell), "lava")


func test_a_painter_of_walls_alone_leaves_the_features():
	var dungeon = _tar()
	var painter = tile_painter({floor_tile = Vector2i(-1, -1)})
	painter.paint(dungeon)
	check_equal(painter.layer.get_used_cells().size(), dungeon.grid.count(DungeonGenerator.WALL))


func test_a_bridge_is_turned_along_its_way():
	var painter = grid_map_painter()
	var seen = {}
	for level_seed in 4:
		var dungeon = generate(preset("lava_cave"), level_seed)
		painter.paint(dungeon)
		for cell in dungeon.get_feature_cells(&"bridge"):
			var open = SIDES.keys().filter(func(side): return dungeon.is_walkable(cell + side))
			if open.size() == 2 and open[0] == -open[1]:
				var way = painter.grid_map.get_cell_item_basis(Vector3i(cell.x, 0, cell.y)).z
				check_equal(Vector2i(Vector2(way.x, way.z).abs().round()), open[0].abs(), str(cell))
				seen[open[0]] = true
	check_equal(seen.size(), 2)


func test_floor_lies_under_walls_and_features_on_their_own_layers():
	var dungeon = generate(preset("grotto"))
	var layers = {wall_layer = tile_painter().layer, feature_layer = tile_painter().layer}
	var painter = tile_painter(TERRAINS.merged(layers).merged({floor_under_walls = true}))
	check(painter.paint(dungeon))
	for cell in cells_of(dungeon).filter(dungeon.get_cell):
		check_equal(_name_at(painter.layer, cell), "floor")
		check_equal(painter.wall_layer.get_cell_source_id(cell) == 0, dungeon.get_cell(cell) == 2)
		check_equal(
			painter.feature_layer.get_cell_source_id(cell) == 1, dungeon.get_feature_at(cell) != &""
		)
	for cell in _floor_of(dungeon):
		check_equal(
			SIDES.values().map(painter.layer.get_cell_tile_data(cell).get_terrain_peering_bit),
			[0, 0, 0, 0]
		)
	painter.clear()
	for layer in layers.values() + [painter.layer]:
		check_equal(layer.get_used_cells(), [])


func test_each_tile_may_have_its_own_source():
	var dungeon = _tar()
	var sources = {wall_tile = 1, tar = 1}
	var painter = tile_painter({feature_tiles = {tar = Vector2i(2, 10)}, tile_sources = sources})
	painter.paint(dungeon)
	var wall = cells_of(dungeon)[dungeon.grid.find(DungeonGenerator.WALL)]
	var cells = [dungeon.entrance_cell, wall, dungeon.get_feature_cells(&"tar")[0]]
	check_equal(cells.map(painter.layer.get_cell_source_id), [0, 1, 1])


func test_bad_looks_name_their_property():
	var dungeon = generate(preset("classic"))
	var cases = {
		'tile_sources["wall_tile"] is 7': tile_painter({tile_sources = {wall_tile = 7}}),
		'tile_sources has the key "wall"': tile_painter({tile_sources = {wall = 0}}),
		'feature_tiles["tar"] is (40, 0)': tile_painter({feature_tiles = {tar = Vector2i(40, 0)}}),
		'feature_terrains["tar"] is 40': tile_painter({feature_terrains = {tar = 40}}),
		"floor_under_walls is on": tile_painter({floor_under_walls = true}),
		'feature_items["tar"] is 99': grid_map_painter({feature_items = {tar = 99}}),
	}
	for text in cases:
		check(not cases[text].paint(dungeon))
		check_logged(text)
