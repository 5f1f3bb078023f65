extends "case.gd"

const PIECES = {
	straight_item = 2,
	inner_corner_item = 3,
	outer_corner_item = 4,
	end_item = 5,
	pillar_item = 6,
	thin_item = 7
}
## Where each item has floor when it is unturned.
const FLOOR_SIDES = {
	2: [Vector3.BACK],
	3: [Vector3(1, 0, 1)],
	4: [Vector3.BACK, Vector3.RIGHT],
	5: [Vector3.BACK, Vector3.RIGHT, Vector3.LEFT],
	6: [Vector3.BACK, Vector3.RIGHT, Vector3.LEFT, Vector3.FORWARD],
	7: [Vector3.BACK, Vector3.FORWARD],
	8: [Vector3.BACK, Vector3.FORWARD],
}
const L_ROOM = ["########", "#...####", "#...####", "#......#", "#......#", "########"]


func count(painter, item):
	return painter.grid_map.get_used_cells_by_item(item).size()


func check_pieces_face_the_floor(painter, dungeon, modelled = Basis.IDENTITY):
	for cell in painter.grid_map.get_used_cells():
		for side in FLOOR_SIDES.get(painter.grid_map.get_cell_item(cell), []):
			var beside = (
				cell
				+ Vector3i((painter.grid_map.get_cell_item_basis(cell) * modelled * side).round())
			)
			check_equal(
				dungeon.get_cell(Vector2i(beside.x, beside.z)), DungeonGenerator.FLOOR, cell
			)


func test_items_match_the_grid_cell_for_cell():
	var dungeon = generate(DungeonSettings.new())
	var painter = grid_map_painter({origin = Vector3i(-7, 3, 30)})
	check(painter.paint(dungeon))
	for cell in cells_of(dungeon):
		check_equal(
			painter.grid_map.get_cell_item(painter.origin + Vector3i(cell.x, 0, cell.y)),
			dungeon.get_cell(cell) - 1
		)
	check_equal(painter.grid_map.get_used_cells().size(), 369)


func test_an_asymmetric_mesh_faces_into_an_l_shaped_room_however_it_was_modelled():
	var dungeon = generate(drawn(L_ROOM))
	var fronts = {
		DungeonGridMapPainter.FACING_POSITIVE_Z: Vector3.BACK,
		DungeonGridMapPainter.FACING_NEGATIVE_X: Vector3.LEFT,
		DungeonGridMapPainter.FACING_NEGATIVE_Z: Vector3.FORWARD,
		DungeonGridMapPainter.FACING_POSITIVE_X: Vector3.RIGHT,
	}
	for facing in fronts:
		var painter = grid_map_painter(PIECES.merged({mesh_facing = facing}))
		painter.paint(dungeon)
		check_equal(
			[count(painter, 1), count(painter, 2), count(painter, 3), count(painter, 4)],
			[0, 18, 5, 1]
		)
		check_pieces_face_the_floor(
			painter, dungeon, Basis.looking_at(fronts[facing], Vector3.UP, true)
		)


func test_every_piece_and_door_frame_is_used_and_turned():
	var dungeon = generate(preset("prefab"))
	var painter = grid_map_painter(PIECES.merged({door_item = 8}))
	painter.paint(dungeon)
	check(FLOOR_SIDES.keys().all(func(item): return count(painter, item) > 0))
	check_equal(count(painter, 8), dungeon.door_cells.size())
	check_pieces_face_the_floor(painter, dungeon)


func test_height_and_ceiling():
	var painter = grid_map_painter({wall_height = 3, ceiling_item = 9})
	painter.paint(generate(DungeonSettings.new()))
	check_equal([count(painter, 0), count(painter, 1), count(painter, 9)], [190, 3 * 179, 190])
	check_equal(painter.grid_map.get_cell_item(Vector3i(5, 3, 10)), 9)


func test_floors_stack_with_their_stairs_until_the_seed_changes():
	var settings = with(preset("bsp"), {floor_count = 2})
	var painter = grid_map_painter(
		{stack_floors = true, wall_height = 2, stairs_down_item = 10, stairs_up_item = 11}
	)
	for floor_index in [1, 0, 1]:
		painter.paint(generate(settings, 3, floor_index))
	var stairs = generate(settings, 3).stairs_down
	check_equal(painter.grid_map.get_used_cells_by_item(10), [Vector3i(stairs.x, 0, stairs.y)])
	check_equal(painter.grid_map.get_used_cells_by_item(11), [Vector3i(stairs.x, -3, stairs.y)])
	painter.paint(generate(settings, 4))
	check(painter.grid_map.get_used_cells().all(func(cell): return cell.y >= 0))


func stack_of(settings):
	var painter = grid_map_painter({stack_floors = true})
	painter.paint(generate(settings, 3))
	return painter._painted_seed


func stacked_settings():
	var legend = {"z": "zombie", "a": "altar"}
	var room = with(DungeonRoomTemplate.new(), {pattern = "##+##\n+z.a+\n##+##", legend = legend})
	var layout = with(DungeonBspLayout.new(), {templates = [room]})
	var settings = {width = 40, height = 40, floor_count = 2, loop_fraction = 1.0 / 3.0}
	return with(DungeonSettings.new(), settings.merged({layout = layout}))


## Scenes save the number, so a release that adds settings must not change it.
func test_a_stack_keeps_its_number():
	var settings = with(stacked_settings(), {edition = 1})
	check_equal(stack_of(settings), 7411536879349855837)
	ResourceSaver.save(settings, "user://stacked.tres")
	var loaded = ResourceLoader.load("user://stacked.tres", "", ResourceLoader.CACHE_MODE_IGNORE)
	check_equal(stack_of(loaded), stack_of(settings))
	loaded.layout.templates[0].resource_name = "Renamed"
	check_equal(stack_of(loaded), stack_of(settings))


func test_any_change_of_the_settings_begins_another_stack():
	var settings = stacked_settings()
	var stacks = {stack_of(settings): true}
	for change in [
		func(): settings.width = 41,
		func(): settings.loop_fraction = 0.34,
		func(): settings.layout.templates[0].legend["a"] = &"anvil",
		func(): settings.layout.templates[0].weight += 1,
		func(): settings.props.append(DungeonPropRule.new()),
		func(): settings.props[0].id = &"barrel",
		func(): settings.layout = DungeonMazeLayout.new(),
		func(): settings.layout = DungeonSpreadLayout.new(),
	]:
		change.call()
		stacks[stack_of(settings)] = true
	check_equal(stacks.size(), 9)


func test_a_small_level_after_a_large_one_leaves_only_the_users_cells():
	var painter = grid_map_painter({name = "Painter", wall_height = 2, ceiling_item = 9})
	painter.grid_map.set_cell_item(Vector3i(3, 3, 3), 1)
	painter.grid_map.set_cell_item(Vector3i.ZERO, 6)
	painter.paint(generate(preset("bsp")))
	for subject in [reopened().get_node("Painter"), painter]:
		with(subject, {wall_height = 1, ceiling_item = -1}).paint(generate(DungeonSettings.new()))
		check_equal(subject.grid_map.get_used_cells().size(), 370)
		subject.clear()
		check_equal(subject.grid_map.get_used_cells(), [Vector3i(3, 3, 3)])
