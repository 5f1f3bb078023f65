extends "tower_case.gd"
## Painters that divide the floors between them.

const CRYPT = Vector2i(2, 0)
const SAMPLE = ADDON + "starter/three_quarter/sample.tscn"


func _builder():
	return add(
		DungeonBuilder.new(), {name = "Builder", settings = tower_settings({lock_count = 0})}
	)


func _followers(builder, is_3d):
	var scene = load(ADDON + "starter/%s/boss.tscn" % ("3d" if is_3d else "2d"))
	return [
		add(DungeonSpawner.new(), {entrance_scene = scene}, builder),
		add(DungeonNavigation.new(), {wall_margin = 0.25}, builder),
		add(DungeonTracker.new(), {}, builder),
	]


func _flat_painter(kind, properties, builder):
	if kind == "tiles":
		return tile_painter(properties, builder)
	var defaults = {samples = [load(SAMPLE)], target = add(Node2D.new())}
	return add(DungeonSamplePainter.new(), defaults.merged(properties), builder)


func _target_of(painter):
	for property in ["layer", "grid_map", "target"]:
		if property in painter:
			return painter.get(property)
	return null


func _tile_count(target):
	var layers = [target] + target.get_children()
	layers = layers.filter(func(node): return node is TileMapLayer)
	return layers.reduce(func(sum, layer): return sum + layer.get_used_cells().size(), 0)


func _floors_on(painter):
	var floors = {}
	if painter is DungeonGridMapPainter:
		for cell in painter.grid_map.get_used_cells():
			floors[-cell.y / 2 if cell.y % 2 == 0 else (1 - cell.y) / 2] = true
	else:
		for saved in painter.get("_floors"):
			floors[saved[1]] = true
	floors.sort()
	return floors.keys()


func test_each_floor_is_painted_by_one_painter_and_followed_there():
	build_navigation_in_step()
	for kind in ["tiles", "samples"]:
		var builder = _builder()
		var painters = [
			_flat_painter(kind, {max_floor = 0}, builder),
			_flat_painter(kind, {min_floor = 1, origin = Vector2i(50, 0)}, builder),
		]
		var followers = _followers(builder, false)
		followers[2].painter = painters[0]
		for floor_index in [0, 2, 1, 0]:
			builder.floor_index = floor_index
			check(builder.regenerate())
			var painter = painters[mini(floor_index, 1)]
			var target = _target_of(painter)
			check(_tile_count(target) > 0, kind)
			check_equal(_tile_count(_target_of(painters[1 - mini(floor_index, 1)])), 0, kind)
			var place = painter.get_cell_position(builder.dungeon.entrance_cell)
			var spawned = followers[0].get_spawned(&"entrance")
			check_equal(
				spawned.map(func(it): return [it.get_parent(), it.position]), [[target, place]]
			)
			check_equal(followers[1].region.get_parent(), target)
			check_equal(followers[2].world_to_cell(place), builder.dungeon.entrance_cell)
		builder.free()


func test_two_painters_share_a_layer_and_are_no_duplicates_after_reopening():
	var builder = _builder()
	var upper = tile_painter({max_floor = 1}, builder)
	upper.layer.name = "Layer"
	tile_painter({min_floor = 2, layer = upper.layer, floor_tile = CRYPT}, builder)
	builder.floor_index = 2
	check(builder.regenerate())
	var copy = reopened()
	builder = copy.get_node("Builder")
	check_equal(builder.dungeon.floor_index, 2)
	for floor_index in [1, 2, 0]:
		builder.floor_index = floor_index
		check(builder.regenerate())
		var dungeon = builder.dungeon
		var layer = copy.get_node("Layer")
		check_equal(_tile_count(layer), cells_of(dungeon).filter(dungeon.get_cell).size())
		var tile = layer.get_cell_atlas_coords(dungeon.entrance_cell)
		check_equal(tile, CRYPT if floor_index == 2 else Vector2i.ZERO)


func test_a_tower_of_two_painters_can_be_played_to_its_end():
	for on_grid_map in [true, false]:
		var builder = tower_builder(on_grid_map)
		var upper = with(builder.get_child(0), {max_floor = 0})
		var lower
		if on_grid_map:
			lower = grid_map_painter({ceiling_item = 9, flight_item = upper.flight_item}, builder)
			# Its origin makes up for the move, so that the flights still meet.
			lower.grid_map.position.x = -3 * lower.grid_map.cell_size.x
			lower.origin.x = 3
		else:
			lower = kit_painter({kit = upper.kit, target = upper.target}, builder)
		lower.min_floor = 1
		var tracker = add(DungeonTracker.new(), {}, builder)
		check(builder.regenerate())
		check_equal([_floors_on(upper), _floors_on(lower)], [[0], [1, 2]])
		var cell = builder.get_dungeon(2).boss_cell
		var place = upper.get_cell_position_on(cell, 2)
		check_equal([tracker.world_to_floor(place), tracker.world_to_cell(place)], [2, cell])
		var body = walker()
		body.floor_max_angle = PI / 3
		check_equal(await play(builder, body), "")
		if on_grid_map:
			lower.grid_map.rotation.y = 1
			check(not builder.regenerate())
			check_logged("the same rotation and scale")
			lower.grid_map.free()
		for node in [body, _target_of(upper), builder]:
			node.free()


func test_stacked_floors_stay_while_another_painter_adds_its_own():
	var settings = tower_settings()
	var painter = grid_map_painter({stack_floors = true, max_floor = 1})
	for floor_index in 3:
		check(painter.paint(generate(settings, 214, floor_index)))
	check_equal(_floors_on(painter), [0, 1])
	painter.max_floor = 0
	check(painter.paint(generate(settings, 214, 2)))
	check_equal(_floors_on(painter), [0])
	check(painter.paint(generate(settings, 1, 2)))
	check_equal(_floors_on(painter), [])


func test_a_kit_takes_its_level_down_on_another_floor():
	var painter = kit_painter({max_floor = 0})
	check(painter.paint(generate(tower_settings())) and _floors_on(painter) == [0])
	check(painter.paint(generate(tower_settings(), 214, 1)))
	await frames(2)
	check_equal(built(painter.target, "MultiMeshInstance3D"), [])


func test_a_range_with_no_floor_is_refused():
	var dungeon = generate(tower_settings())
	var sampler = _flat_painter("samples", {}, self)
	for painter in [tile_painter(), sampler, grid_map_painter(), kit_painter()]:
		check(not with(painter, {min_floor = 3, max_floor = 2}).paint(dungeon))
		check_logged("min_floor")
