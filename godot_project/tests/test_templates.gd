extends "case.gd"
## Rooms that are drawn as scenes.

const ROOM = "#####\n#...#\n#c..###\n#.....+\n###+###"
const CORNER = Vector2i(-2, 3)


## Returns the scene of ROOM, drawn with this painter's target.
func drawn_scene(target):
	var is_flat = target is TileMapLayer
	var rows = ROOM.split("\n")
	for y in rows.size():
		for x in rows[y].length():
			var cell = CORNER + Vector2i(x, y)
			var place = cell if is_flat else Vector3i(cell.x, 0, cell.y)
			var letter = rows[y][x]
			if letter != "+" and is_flat:
				target.set_cell(place, 0, Vector2i(int(letter == "#"), 0))
			elif letter != "+":
				target.set_cell_item(place, int(letter == "#"))
			if letter in "+c":
				var properties = {
					name = "Door" if letter == "+" else "GoldChest",
					position = target.map_to_local(place)
				}
				add(Marker2D.new() if is_flat else Marker3D.new(), properties, target).owner = target
	var scene = PackedScene.new()
	scene.pack(target)
	return scene


func read_template(target):
	var template = with(
		DungeonRoomTemplate.new(), {scene = drawn_scene(target), legend = {"c": "gold_chest"}}
	)
	check(template.read_scene())
	return with(
		template, {rotations = DungeonRoomTemplate.ROTATE_ALL, allow_mirror = true, min_count = 12}
	)


func test_the_pattern_is_read_from_a_layer_and_from_a_grid_map():
	for target in [tile_painter().layer, grid_map_painter().grid_map]:
		var template = read_template(target)
		check_equal(
			[template.pattern, template.scene_origin, template.scene_has_tiles],
			[ROOM, CORNER, true]
		)


func test_a_mesh_counts_as_tall_as_its_library_scales_it():
	var grid_map = grid_map_painter().grid_map
	grid_map.mesh_library = grid_map.mesh_library.duplicate()
	grid_map.mesh_library.create_item(99)
	grid_map.mesh_library.set_item_mesh(99, with(BoxMesh.new(), {size = Vector3.ONE * 0.1}))
	grid_map.mesh_library.set_item_mesh_transform(99, Transform3D().scaled(Vector3.ONE * 20))
	grid_map.set_cell_item(Vector3i(CORNER.x + 2, 1, CORNER.y + 2), 99)
	check_equal(read_template(grid_map).pattern, ROOM.replace("c..", "c#."))


func test_an_unread_scene_points_to_the_button():
	var template = with(DungeonRoomTemplate.new(), {scene = drawn_scene(tile_painter().layer)})
	check("Read pattern from scene" in template.validate())


func test_a_scene_that_is_no_room_changes_nothing():
	var template = with(DungeonRoomTemplate.new(), {pattern = ROOM})
	check(not template.read_scene())
	check_logged("scene is not set")
	template.scene = load(ADDON + "starter/2d/crate.tscn")
	check(not template.read_scene())
	check_logged("scene has no TileMapLayer")
	check_equal(template.pattern, ROOM)


func test_spawned_scenes_lie_exactly_on_their_turned_and_mirrored_rooms():
	for painter in [
		tile_painter({origin = Vector2i(3, 4)}), grid_map_painter({origin = Vector3i(3, 0, 4)})
	]:
		var is_flat = painter is DungeonTilePainter
		var drawing = tile_painter().layer if is_flat else grid_map_painter().grid_map
		drawing.position = Vector2(72, -40) if is_flat else Vector3(7, 3, -5)
		var template = read_template(drawing)
		var layout = with(DungeonBspLayout.new(), {templates = [template]})
		var dungeon = generate(
			with(DungeonSettings.new(), {width = 120, height = 90, layout = layout})
		)
		var spawner = add(DungeonSpawner.new(), {painter = painter})
		painter.paint(dungeon)
		spawner.paint(dungeon)
		var target = painter.layer if is_flat else painter.grid_map
		var painted = target.get_used_cells()
		var orientations = {}
		for index in dungeon.templates.size():
			var placed = dungeon.templates[index]
			var room = spawner.get_spawned("template")[index]
			orientations[[placed.quarter_turns, placed.mirrored]] = true
			check(placed.template == template)
			check(placed.pattern_to_map(Vector2i(1, 2)) in dungeon.get_marker_cells("gold_chest"))
			for own in room.get_used_cells():
				var on_target = target.local_to_map(room.transform * room.map_to_local(own))
				var cell = (
					(on_target if is_flat else Vector2i(on_target.x, on_target.z)) - Vector2i(3, 4)
				)
				var is_wall = (
					room.get_cell_atlas_coords(own).x if is_flat else room.get_cell_item(own)
				)
				check_equal(dungeon.get_room_at(cell), -1 if is_wall else placed.room)
				check(placed.bounds.has_point(cell) and on_target not in painted)
		check(orientations.size() >= 6)


func test_a_mesh_counts_as_tall_as_its_cell_scales_and_turns_it():
	var pillar = Vector3i(CORNER.x + 2, 1, CORNER.y + 2)
	for upright in [false, true]:
		var grid_map = grid_map_painter().grid_map
		grid_map.mesh_library = grid_map.mesh_library.duplicate()
		grid_map.mesh_library.create_item(99)
		grid_map.mesh_library.set_item_mesh(
			99, with(BoxMesh.new(), {size = Vector3(0.8, 0.1, 0.1)})
		)
		grid_map.cell_scale = 1.5
		var turn = Basis(Vector3.BACK, PI / 2) if upright else Basis.IDENTITY
		grid_map.set_cell_item(pillar, 99, grid_map.get_orthogonal_index_from_basis(turn))
		check_equal(
			read_template(grid_map).pattern, ROOM.replace("c..", "c#." if upright else "c..")
		)


func test_a_moved_layer_makes_walls_where_it_lies_unless_its_collision_is_off():
	for collides in [true, false]:
		var layer = tile_painter().layer
		var properties = {tile_set = layer.tile_set, collision_enabled = collides}
		var furniture = add(
			TileMapLayer.new(), properties.merged({position = Vector2(16, 0)}), layer
		)
		furniture.owner = layer
		furniture.set_cell(CORNER + Vector2i(1, 2), 0, Vector2i(1, 0))
		check_equal(read_template(layer).pattern, ROOM.replace("c..", "c#." if collides else "c.."))


func test_walls_alone_are_a_room_and_a_fault_names_the_scenes_cell():
	var layer = tile_painter().layer
	var template = read_template(layer)
	layer.get_used_cells_by_id(0, Vector2i.ZERO).map(layer.erase_cell)
	template.scene.pack(layer)
	check(template.read_scene())
	check_equal(template.pattern, ROOM)
	add(Marker2D.new(), {name = "Door9", position = layer.map_to_local(CORNER)}, layer).owner = layer
	template.scene.pack(layer)
	check(not template.read_scene())
	check_logged("scene, cell (-2, 3)")


func test_a_pattern_is_stale_once_its_scene_changes_but_may_be_edited_itself():
	var layer = tile_painter().layer
	var template = with(read_template(layer), {min_count = 1})
	var layout = with(DungeonBspLayout.new(), {templates = [template]})
	var settings = with(DungeonSettings.new(), {width = 60, layout = layout})
	var spawner = add(DungeonSpawner.new(), {painter = tile_painter()})
	template.pattern = template.pattern.replace("c..", "c.#")
	check(settings.validate() == "" and spawner.paint(generate(settings)))
	layer.set_cell(CORNER + Vector2i(2, 1), 0, Vector2i(1, 0))
	template.scene.pack(layer)
	check(
		"scene has changed" in template.validate() and "templates[0].scene" in settings.validate()
	)
	check(not spawner.paint(generate(settings)))
	check_logged("scene has changed")
	template.set("_scene_digest", 0)
	check(spawner.paint(generate(settings)))
	check_logged("has other walls than its scene")


func test_an_emoji_is_a_marker_and_a_given_grid_can_be_padded():
	var template = with(
		DungeonRoomTemplate.new(), {pattern = "#+#\n#🗝️#\n###", legend = {"🗝️": "key"}}
	)
	check_equal(template.validate(), "")
	var layout = with(DungeonGivenLayout.new(), {grid = [1, 1, 1, 1, 1, 1], pad = true})
	var dungeon = generate(with(DungeonSettings.new(), {width = 5, height = 4, layout = layout}))
	check_equal(dungeon.to_ascii(), "#####\n#...#\n#...#\n#####\n")
