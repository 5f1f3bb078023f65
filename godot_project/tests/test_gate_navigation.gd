extends "gate_case.gd"
## Paths through a flow's secret and one-way doors, on the engine's navigation map and on the grid.


## The cells that the engine's path from one cell towards another passes.
func _route(builder, from, to):
	await physics_frames(4)
	var region = builder.get_node("Navigation").region
	var server = NavigationServer2D if region is Node2D else NavigationServer3D
	var points = server.map_get_path(
		region.get_navigation_map(), centre_of(builder, from), centre_of(builder, to), true
	)
	var cells = []
	for leg in points.size() - 1:
		for part in 101:
			cells.append(cell_at(builder, points[leg].lerp(points[leg + 1], part / 100.0)))
	return cells


## Whether the region, and then the grid, lead from one cell to another.
func _leads(builder, from, to):
	var route = await _route(builder, from, to)
	var grid = builder.get_node("Navigation").astar_grid
	return [route.slice(-1) == [to], not grid.get_id_path(from, to).is_empty()]


func _links(builder):
	return builder.get_node("Navigation").region.get_children()


func test_a_secret_is_shut_until_its_door_is_opened():
	for is_3d in [false, true]:
		for level_seed in 6:
			var builder = gated(is_3d, level_seed, WIDE if level_seed % 2 else {})
			var navigation = builder.get_node("Navigation")
			var dungeon = builder.dungeon
			var door = door_of(builder, GeneratedDoor.KIND_SECRET)
			var start = dungeon.entrance_cell
			var hoard = dungeon.room_anchors[dungeon.get_rooms_tagged("hoard")[0]]
			navigation.open_lock(0)
			check_equal(await _leads(builder, start, hoard), [false, false], "shut")
			navigation.open_door(door.cells[-1])
			check_equal(await _leads(builder, start, hoard), [true, true], "open")
			navigation.open_door(door.cells[0], false)
			check_equal(await _leads(builder, start, hoard), [false, false], "shut again")
			navigation.open_door(door.cells[0])
			builder.regenerate()
			navigation.open_lock(0)
			check_equal(await _leads(builder, start, hoard), [false, false], "painted again")


func test_the_region_leads_through_a_one_way_door_only_along_its_facing():
	for is_3d in [false, true]:
		for level_seed in 12:
			var builder = gated(is_3d, level_seed, [{}, WIDE, {corridor_width = 3}][level_seed % 3])
			var start = builder.dungeon.entrance_cell
			var tomb = builder.dungeon.get_key_cell(1)
			var door = door_of(builder, GeneratedDoor.KIND_ONE_WAY)
			var is_door = func(cell): return cell in door.cells
			var about = "seed %d" % level_seed
			# With the red lock shut, the door is the only way between the two.
			check_equal(await _leads(builder, tomb, start), [true, false], about)
			check_equal(await _leads(builder, start, tomb), [false, false], about)
			var route = await _route(builder, tomb, start)
			check(route.any(is_door) and route.all(builder.dungeon.is_walkable), about)
			builder.get_node("Navigation").open_lock(0)
			route = await _route(builder, start, tomb)
			check(route[-1] == tomb and not route.any(is_door), about)


func test_an_opened_one_way_door_leads_both_ways_until_it_is_shut():
	for is_3d in [false, true]:
		var builder = gated(is_3d)
		var navigation = builder.get_node("Navigation")
		var start = builder.dungeon.entrance_cell
		var tomb = builder.dungeon.get_key_cell(1)
		var cell = door_of(builder, GeneratedDoor.KIND_ONE_WAY).cells[0]
		navigation.open_door(cell)
		check_equal(await _leads(builder, start, tomb), [true, true])
		check_equal(_links(builder), [])
		navigation.open_door(cell, false)
		check_equal(await _leads(builder, start, tomb), [false, false])
		check_equal(await _leads(builder, tomb, start), [true, false])


func test_plain_doors_can_shut_a_room_for_a_fight():
	var builder = gated(false)
	var dungeon = builder.dungeon
	for is_open in [false, true]:
		for door in dungeon.get_room_doors(dungeon.get_rooms_tagged("vestry")[0]):
			builder.get_node("Navigation").open_door(door.cells[0], is_open)
		var leads = await _leads(builder, dungeon.get_key_cell(0), dungeon.entrance_cell)
		check_equal(leads, [is_open, is_open])


func test_links_have_the_regions_layers_and_are_neither_heaped_up_nor_saved():
	var builder = gated(false)
	builder.get_node("Navigation").navigation_layers = 5
	await frames(2)
	check_equal(_links(builder).map(func(link): return link.navigation_layers), [5])
	builder.apply_seed(2)
	check_equal(_links(builder).size(), 1)
	var copy = open(save(builder.get_parent(), "user://gated.tscn")).get_node("Builder")
	await frames(2)
	check_equal(_links(copy).size(), 1)
	var leads = await _leads(copy, copy.dungeon.get_key_cell(1), copy.dungeon.entrance_cell)
	check_equal(leads, [true, false])
	copy.clear()
	await physics_frames(4)
	check_equal(NavigationServer2D.map_get_links(get_viewport().world_2d.navigation_map), [])


func test_a_cell_without_a_door_is_refused():
	var builder = gated(false)
	var navigation = builder.get_node("Navigation")
	navigation.open_door(builder.dungeon.entrance_cell)
	check_logged("where the level has no door")
	navigation.open_door(Vector2i(-1, 900))
	check_logged("cell is (-1, 900)")
	builder.clear()
	navigation.open_door(Vector2i.ONE)
	check_logged("no level has been painted")
