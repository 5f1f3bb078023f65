extends "case.gd"


func level(properties = {}):
	var settings = with(preset("bsp"), {lock_count = 1, props = [DungeonPropRule.new()]})
	return generate(with(settings, properties), 8)


func map_cell(painter, cell):
	return painter.origin + (cell if painter is DungeonTilePainter else Vector3i(cell.x, 0, cell.y))


## The cells that the engine's path from the entrance towards the boss passes.
func engine_path(painter, navigation, dungeon):
	for frame in 4:
		await get_tree().physics_frame
	var is_flat = painter is DungeonTilePainter
	var target = painter.layer if is_flat else painter.grid_map
	var server = NavigationServer2D if is_flat else NavigationServer3D
	var ends = [dungeon.entrance_cell, dungeon.boss_cell].map(
		func(cell): return target.to_global(target.map_to_local(map_cell(painter, cell)))
	)
	var points = server.map_get_path(navigation.region.get_navigation_map(), ends[0], ends[1], true)
	var cells = []
	for leg in points.size() - 1:
		for part in 101:
			var cell = (
				target.local_to_map(
					target.to_local(points[leg].lerp(points[leg + 1], part / 100.0))
				)
				- painter.origin
			)
			cells.append(cell if is_flat else Vector2i(cell.x, cell.z))
	return cells


func test_an_agent_gets_to_the_boss_round_props_once_the_lock_is_open():
	build_navigation_in_step()
	var dungeon = level()
	var painters = [
		tile_painter({origin = Vector2i(4, 7)}), grid_map_painter({origin = Vector3i(4, 1, 7)})
	]
	painters[0].layer.position = Vector2(100, -30)
	for painter in painters:
		var navigation = add(DungeonNavigation.new(), {painter = painter})
		check(navigation.paint(dungeon))
		var shut = await engine_path(painter, navigation, dungeon)
		check(shut[0] == dungeon.entrance_cell and shut[-1] != dungeon.boss_cell)
		navigation.open_lock(0)
		var open = await engine_path(painter, navigation, dungeon)
		check_equal(open[-1], dungeon.boss_cell)
		var solid = dungeon.solid_cells
		check(open.all(func(cell): return dungeon.get_cell(cell) == 1 and cell not in solid))


func test_every_open_cell_is_its_own_closest_point():
	build_navigation_in_step()
	var dungeon = level({lock_count = 0})
	var solid = dungeon.solid_cells
	var open = cells_of(dungeon).filter(
		func(cell): return dungeon.get_cell(cell) == 1 and cell not in solid
	)
	for painter in [tile_painter(), grid_map_painter()]:
		var navigation = add(DungeonNavigation.new(), {painter = painter})
		navigation.paint(dungeon)
		check_equal((await engine_path(painter, navigation, dungeon))[-1], dungeon.boss_cell)
		var is_flat = painter is DungeonTilePainter
		var server = NavigationServer2D if is_flat else NavigationServer3D
		var is_off_the_mesh = func(cell):
			var target = painter.layer if is_flat else painter.grid_map
			var centre = target.map_to_local(map_cell(painter, cell))
			var closest = server.map_get_closest_point(
				navigation.region.get_navigation_map(), centre
			)
			if not is_flat:
				centre.y = navigation.floor_height
			return not closest.distance_to(centre) < 0.01
		check_equal(open.filter(is_off_the_mesh), [], painter.get_class())


func test_the_grid_follows_locks_movement_and_clearance():
	for properties in [
		{}, {corridor_width = 2, clearance = 2}, {movement = DungeonSettings.MOVE_EIGHT_WAY}
	]:
		var dungeon = level(properties)
		var navigation = add(DungeonNavigation.new(), {painter = tile_painter()})
		navigation.paint(dungeon)
		var path = navigation.astar_grid.get_id_path.bind(dungeon.entrance_cell, dungeon.boss_cell)
		check(path.call().is_empty())
		navigation.open_lock(0)
		var direct = dungeon.find_path(dungeon.entrance_cell, dungeon.boss_cell)
		check(absi(path.call().size() - direct.size()) <= 3 * properties.get("movement", 0))
		navigation.open_lock(0, false)
		check(path.call().is_empty())
		navigation.open_lock(1)
		check_logged("lock is 1")


func test_a_reopened_scene_has_navigation_and_freeing_the_node_removes_it():
	var builder = add(DungeonBuilder.new(), {name = "Builder"})
	tile_painter({}, builder)
	add(DungeonNavigation.new(), {name = "Navigation"}, builder)
	builder.regenerate()
	var copy = reopened()
	await frames(1)
	var layer = copy.get_node("Builder").get_child(0).layer
	check_equal([layer.get_child_count(), layer.get_child_count(true)], [0, 1])
	var navigation = copy.get_node("Builder/Navigation")
	check_equal(navigation.astar_grid.get_id_path(Vector2i(5, 10), Vector2i(18, 8)).size(), 44)
	navigation.free()
	await frames(2)
	check_equal(layer.get_child_count(true), 0)


func test_the_grids_positions_are_those_of_the_painted_cells():
	var dungeon = level()
	for painter in [
		tile_painter({origin = Vector2i(4, 7)}), grid_map_painter({origin = Vector3i(4, 1, 7)})
	]:
		var navigation = add(DungeonNavigation.new(), {painter = painter})
		navigation.paint(dungeon)
		var target = painter.layer if painter is DungeonTilePainter else painter.grid_map
		var centre = target.map_to_local(map_cell(painter, dungeon.boss_cell))
		check_equal(
			navigation.astar_grid.get_point_position(dungeon.boss_cell),
			centre if centre is Vector2 else Vector2(centre.x, centre.z)
		)


func test_changed_layers_reach_the_region_and_too_many_are_refused():
	var navigation = add(DungeonNavigation.new(), {painter = tile_painter()})
	navigation.paint(level())
	navigation.navigation_layers = 6
	await frames(2)
	check_equal(navigation.region.navigation_layers, 6)
	navigation.navigation_layers = 1 << 40
	check(not navigation.paint(level()))
	check_logged("navigation_layers is 1099511627776")


func test_staggered_tiles_are_refused_and_diamonds_are_not():
	var painter = tile_painter()
	painter.layer.tile_set = with(TileSet.new(), {tile_shape = TileSet.TILE_SHAPE_ISOMETRIC})
	var navigation = add(DungeonNavigation.new(), {painter = painter})
	check(not navigation.paint(level()))
	check_logged("diamond layout")
	painter.layer.tile_set.tile_layout = TileSet.TILE_LAYOUT_DIAMOND_DOWN
	check(navigation.paint(level()))
