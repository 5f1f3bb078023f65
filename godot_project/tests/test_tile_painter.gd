extends "case.gd"

const AROUND = {
	TileSet.CELL_NEIGHBOR_RIGHT_SIDE: Vector2i(1, 0),
	TileSet.CELL_NEIGHBOR_BOTTOM_RIGHT_CORNER: Vector2i(1, 1),
	TileSet.CELL_NEIGHBOR_BOTTOM_SIDE: Vector2i(0, 1),
	TileSet.CELL_NEIGHBOR_BOTTOM_LEFT_CORNER: Vector2i(-1, 1),
	TileSet.CELL_NEIGHBOR_LEFT_SIDE: Vector2i(-1, 0),
	TileSet.CELL_NEIGHBOR_TOP_LEFT_CORNER: Vector2i(-1, -1),
	TileSet.CELL_NEIGHBOR_TOP_SIDE: Vector2i(0, -1),
	TileSet.CELL_NEIGHBOR_TOP_RIGHT_CORNER: Vector2i(1, -1),
}


## One tile for each combination of the mode's peering bits, less those in `left_out`.
func terrain_tile_set(mode, left_out = [], properties = {}):
	var tile_set = with(TileSet.new(), properties)
	tile_set.add_terrain_set()
	tile_set.set_terrain_set_mode(0, mode)
	tile_set.add_terrain(0)
	var atlas = TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(Image.create(4096, 16, false, Image.FORMAT_L8))
	tile_set.add_source(atlas, 0)
	for shape in 256:
		atlas.create_tile(Vector2i(shape, 0))
		var tile = with(atlas.get_tile_data(Vector2i(shape, 0), 0), {terrain_set = 0})
		var bits = range(16).filter(tile.is_valid_terrain_peering_bit)
		if shape < 1 << bits.size() and shape not in left_out:
			tile.terrain = 0
			for index in bits.size():
				tile.set_terrain_peering_bit(bits[index], 0 if shape >> index & 1 else -1)
	return tile_set


func floor_painter(tile_set):
	var layer = add(TileMapLayer.new(), {tile_set = tile_set})
	return tile_painter({layer = layer, floor_terrain = 0, wall_tile = Vector2i(-1, -1)})


## A floor cell at (2 + 4 * mask, 2) with the neighbours of each mask.
func every_neighbourhood():
	var rows = []
	rows.resize(5)
	rows.fill("#".repeat(1025))
	for mask in 256:
		var centre = Vector2i(2 + 4 * mask, 2)
		rows[2][centre.x] = "."
		for bit in 8:
			var cell = centre + AROUND.values()[bit]
			rows[cell.y][cell.x] = "." if mask >> bit & 1 else "#"
	return generate(drawn(rows))


func check_peering_bits(layer, dungeon, cell):
	var is_floor = func(x, y): return dungeon.get_cell(cell + Vector2i(x, y)) == 1
	var tile = layer.get_cell_tile_data(cell)
	for way in range(16).filter(tile.is_valid_terrain_peering_bit):
		var step = layer.get_neighbor_cell(cell, way) - cell
		var joins = (
			is_floor.call(step.x, step.y) and is_floor.call(step.x, 0) and is_floor.call(0, step.y)
		)
		check_equal(tile.get_terrain_peering_bit(way) == 0, joins, [cell, way])


func test_plain_tiles_match_the_grid_cell_for_cell():
	var dungeon = generate(DungeonSettings.new())
	var painter = tile_painter({origin = Vector2i(-7, 30)})
	check(painter.paint(dungeon))
	var tiles = [Vector2i(-1, -1), Vector2i(0, 0), Vector2i(1, 0)]
	for cell in cells_of(dungeon):
		check_equal(
			painter.layer.get_cell_atlas_coords(cell + painter.origin),
			tiles[dungeon.get_cell(cell)]
		)
	check_equal(painter.layer.get_used_cells().size(), 369)


func test_all_256_masks_in_each_match_mode_and_tile_shape():
	var dungeon = every_neighbourhood()
	var tile_sets = [load(ADDON + "starter/tile_set.tres")]
	for mode in 3:
		tile_sets.append(terrain_tile_set(mode))
	for layout in [TileSet.TILE_LAYOUT_DIAMOND_DOWN, TileSet.TILE_LAYOUT_DIAMOND_RIGHT]:
		tile_sets.append(
			terrain_tile_set(
				0, [], {tile_shape = TileSet.TILE_SHAPE_ISOMETRIC, tile_layout = layout}
			)
		)
	for tile_set in tile_sets:
		var painter = floor_painter(tile_set)
		painter.paint(dungeon)
		for mask in 256:
			check_peering_bits(painter.layer, dungeon, Vector2i(2 + 4 * mask, 2))


func test_a_thin_bend_with_corners_only():
	var dungeon = generate(drawn(["#####", "#...#", "###.#", "###.#", "#####"]))
	var painter = floor_painter(terrain_tile_set(TileSet.TERRAIN_MODE_MATCH_CORNERS))
	painter.paint(dungeon)
	check_equal(painter.layer.get_used_cells_by_id(0, Vector2i.ZERO).size(), 5)
	painter.layer.tile_set = terrain_tile_set(TileSet.TERRAIN_MODE_MATCH_CORNERS, [0])
	painter.paint(dungeon)
	check_logged("floor_terrain has no tile with the peering bits (no neighbours).")
	check_equal(painter.layer.get_used_cells().size(), 5)


func test_an_incomplete_set_gives_its_closest_tile_and_one_warning():
	var painter = floor_painter(
		terrain_tile_set(TileSet.TERRAIN_MODE_MATCH_SIDES, [0b0011, 0b1111])
	)
	painter.paint(generate(DungeonSettings.new()))
	check_logged("(right, bottom), (right, bottom, left, top).")
	check(
		painter.layer.get_cell_atlas_coords(Vector2i(4, 10)).x in [0b0111, 0b1011, 0b1101, 0b1110]
	)


func test_variants_depend_only_on_seed_and_cell_and_leave_the_games_rng_alone():
	var painted = []
	for game_seed in [1, 2]:
		seed(game_seed)
		var expected = randi()
		seed(game_seed)
		var painter = tile_painter({floor_terrain = 0, wall_terrain = 1})
		painter.paint(generate(preset("cave")))
		DungeonBuilder.random_seed()
		check_equal(randi(), expected)
		painted.append(painter.layer)
	check_equal(painted[0].tile_map_data, painted[1].tile_map_data)
	var tiles = painted[0].get_used_cells().map(painted[0].get_cell_tile_data)
	var rare = tiles.filter(func(tile): return tile.probability < 1).size()
	var plain = painted[0].get_used_cells_by_id(0, Vector2i(10, 4)).size()
	check(absf(float(rare) / plain - 6 * 0.0625) < 0.1, "%d rare to %d plain" % [rare, plain])


func test_each_kind_of_cell_can_have_its_own_tile_and_layer():
	var walls = tile_painter().layer
	var painter = tile_painter(
		{
			wall_layer = walls,
			corridor_tile = Vector2i(2, 0),
			door_tile = Vector2i(3, 0),
			rock_tile = Vector2i(4, 0)
		}
	)
	var dungeon = generate(DungeonSettings.new())
	painter.paint(dungeon)
	check_equal([painter.layer.get_used_cells().size(), walls.get_used_cells().size()], [190, 294])
	check_equal(walls.get_used_cells_by_id(0, Vector2i(4, 0)).size(), 115)
	var doors = painter.layer.get_used_cells_by_id(0, Vector2i(3, 0))
	check(doors.size() == dungeon.door_cells.size() and doors.all(dungeon.door_cells.has))
	check_equal(
		painter.layer.get_used_cells_by_id(0, Vector2i(2, 0)).size() + doors.size(),
		dungeon.to_ascii().count(",")
	)


func test_ladders_and_platforms():
	var painter = tile_painter(
		{
			ladder_tile = Vector2i(2, 0),
			platform_tile = Vector2i(3, 0),
			ladder_top_tile = Vector2i(4, 0)
		}
	)
	var dungeon = generate(preset("slots"))
	painter.paint(dungeon)
	var ladders = dungeon.get_marker_cells(&"ladder")
	check(ladders.size() > 20)
	for cell in ladders:
		var is_top = cell + Vector2i.UP not in ladders and dungeon.get_cell(cell + Vector2i.UP) == 1
		check_equal(painter.layer.get_cell_atlas_coords(cell).x, 4 if is_top else 2)
	check_equal(
		painter.layer.get_used_cells_by_id(0, Vector2i(3, 0)).size(),
		dungeon.get_marker_cells(&"platform").size()
	)


func test_a_small_level_after_a_large_one_leaves_only_the_users_cells():
	var painter = tile_painter({name = "Painter", wall_layer = tile_painter().layer})
	painter.layer.set_cell(Vector2i(64, 0), 0, Vector2i(2, 0))
	painter.layer.set_cell(Vector2i(0, 0), 0, Vector2i(2, 0))
	painter.paint(generate(preset("bsp")))
	for subject in [reopened().get_node("Painter"), painter]:
		subject.origin = Vector2i(-5, -5)
		subject.paint(generate(DungeonSettings.new()))
		check_equal(
			[subject.layer.get_used_cells().size(), subject.wall_layer.get_used_cells().size()],
			[191, 179]
		)
		subject.clear()
		check_equal(
			subject.layer.get_used_cells() + subject.wall_layer.get_used_cells(), [Vector2i(64, 0)]
		)


func test_a_new_layer_keeps_its_cells_outside_the_new_level():
	var painter = tile_painter()
	var first = painter.layer
	painter.paint(generate(preset("bsp")))
	painter.layer = tile_painter().layer
	painter.layer.set_cell(Vector2i(40, 30), 0, Vector2i.ZERO)
	painter.paint(generate(DungeonSettings.new()))
	check_equal([first.get_used_cells().size(), painter.layer.get_used_cells().size()], [0, 370])


func test_it_works_out_of_the_tree():
	var painter = tile_painter()
	var layer = painter.layer
	remove_child(painter)
	remove_child(layer)
	painter.paint(generate(DungeonSettings.new()))
	check_equal(layer.get_used_cells().size(), 369)
	painter.free()
	layer.free()
