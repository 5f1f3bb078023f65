extends "case.gd"
## Painters with tags.

const CRYPT = Vector2i(2, 0)


func _two_rooms():
	var settings = DungeonSettings.new()
	var flow = "entrance[size 5] --- boss[crypt, size 5]"
	return with(
		settings, {width = 40, height = 30, layout = with(DungeonFlowLayout.new(), {flow = flow})}
	)


func _cells(painter):
	var cells = {}
	if painter is DungeonTilePainter:
		for cell in painter.layer.get_used_cells():
			cells[cell] = painter.layer.get_cell_atlas_coords(cell)
	else:
		for cell in painter.grid_map.get_used_cells():
			cells[cell] = painter.grid_map.get_cell_item(cell)
	return cells


func test_a_tag_and_its_opposite_divide_the_level():
	for preset_name in ["classic", "cave", "maze", "temple"]:
		var dungeon = generate(preset(preset_name))
		for make in [tile_painter.bind(self), grid_map_painter.bind(self)]:
			var parts = []
			for tags in [[], ["dead_end", "boss"], ["!dead_end", " ! boss"]]:
				var painter = make.call({tags = tags})
				check(painter.paint(dungeon))
				parts.append(_cells(painter))
			check(parts[1].size() > 0 and parts[2].size() > 0, preset_name)
			check_equal(parts[1].size() + parts[2].size(), parts[0].size(), preset_name)
			check(parts[1].merged(parts[2]) == parts[0], preset_name)


func test_a_theme_has_its_rooms_their_walls_and_the_nearer_corridor():
	for level_seed in 8:
		var dungeon = generate(_two_rooms(), level_seed)
		var painter = tile_painter({tags = ["crypt"]})
		painter.paint(dungeon)
		var cells = _cells(painter)
		var crypt = dungeon.get_room_cells(dungeon.boss_room)
		var hall = dungeon.get_room_cells(dungeon.entrance_room)
		for cell in cells_of(dungeon).filter(dungeon.is_walkable):
			var steps = dungeon.walk_distances(cell)
			var to = func(other): return steps[other.y * dungeon.width + other.x]
			var lead = hall.map(to).min() - crypt.map(to).min()
			if lead != 0:
				check_equal(cell in cells, lead > 0, str(cell))
			if dungeon.get_cell(cell + Vector2i.UP) == DungeonGenerator.WALL:
				check_equal(cell + Vector2i.UP in cells, cell in cells, "the wall behind")


func test_two_themes_share_a_layer_from_level_to_level():
	for base_tags in [[], ["!crypt"]]:
		var builder = add(DungeonBuilder.new(), {settings = _two_rooms()})
		var base = tile_painter({tags = base_tags}, builder)
		tile_painter({tags = ["crypt"], layer = base.layer, floor_tile = CRYPT}, builder)
		for level_seed in 4:
			builder.apply_seed(level_seed)
			var dungeon = builder.dungeon
			var cells = _cells(base)
			check_equal(cells.size(), cells_of(dungeon).filter(dungeon.get_cell).size())
			check_equal(cells[dungeon.boss_cell], CRYPT)
			check_equal(cells[dungeon.entrance_cell], Vector2i.ZERO)


func test_an_unused_tag_paints_nothing_and_an_empty_one_is_refused():
	var dungeon = generate(DungeonSettings.new())
	for painter in [tile_painter({tags = ["shop"]}), grid_map_painter({tags = ["shop"]})]:
		check(painter.paint(dungeon))
		check_equal(_cells(painter), {})
		painter.tags = ["boss", "!"]
		check(not painter.paint(dungeon))
		check_logged("tags[1] is empty")
