extends "case.gd"
## Bad input fails at once, with one error that names the cause.

const RESOURCES = [
	"DungeonSettings",
	"DungeonScatterLayout",
	"DungeonBspLayout",
	"DungeonCaveLayout",
	"DungeonMazeLayout",
	"DungeonSpreadLayout",
	"DungeonGivenLayout",
	"DungeonPrefabLayout",
	"DungeonSlotLayout",
	"DungeonFlowLayout",
	"DungeonPropRule",
	"DungeonRoomTemplate"
]


func check_refused(settings, text):
	var generator = DungeonGenerator.new()
	generator.generate(1)
	generator.settings = settings
	check(generator.generate(1).is_empty() and generator.dungeon == null, text)
	check(text in generator.error, "'%s' is not in '%s'" % [text, generator.error])
	check_logged(generator.error)


func settings_around(resource):
	if resource is DungeonSettings:
		return resource
	if resource is DungeonPropRule:
		return with(DungeonSettings.new(), {props = [resource]})
	if resource is DungeonRoomTemplate:
		return settings_around(with(DungeonPrefabLayout.new(), {templates = [resource]}))
	return with(DungeonSettings.new(), {layout = resource})


func test_every_number_has_a_limit():
	var bad_values = {
		TYPE_INT: [-2, 1 << 31, 1 << 32, -(1 << 62)], TYPE_FLOAT: [NAN, INF, -0.1, 1.1]
	}
	for type in RESOURCES:
		for property in ClassDB.class_get_property_list(type, true):
			if property.usage & PROPERTY_USAGE_INTERNAL:
				continue
			for value in bad_values.get(property.type, []):
				if is_same(value, 1.1) and "or_greater" in property.hint_string:
					value = 1e9
				# In a mask, that bit is the last of 32 layers.
				if is_same(value, 1 << 31) and property.hint == PROPERTY_HINT_LAYERS_2D_PHYSICS:
					value = 1 << 33
				var resource = with(ClassDB.instantiate(type), {property.name: value})
				check_refused(settings_around(resource), property.name + " is ")


func test_impossible_settings():
	check_refused(null, "settings is null")
	check_refused(with(DungeonSettings.new(), {width = 0}), "width is 0; set it from 3 to 4096.")
	check_refused(
		settings_around(with(DungeonScatterLayout.new(), {room_min = 7})),
		"layout.room_min is 7, above room_max (6)"
	)
	check_refused(
		settings_around(with(DungeonScatterLayout.new(), {room_max = 30})), "at least 32 by 32"
	)
	check_refused(with(DungeonSettings.new(), {min_boss_steps = 900}), "min_boss_steps is 900")
	check_refused(with(DungeonSettings.new(), {props = [null]}), "props[0] is null")
	check_refused(
		settings_around(with(DungeonSlotLayout.new(), {templates = [null]})),
		"layout.templates[0] is null"
	)
	check_refused(with(DungeonSettings.new(), {layout = Curve.new()}), "layout is a Curve")
	var template = with(DungeonRoomTemplate.new(), {resource_name = "Hall", pattern = "#+#\r\n#?#"})
	check_refused(settings_around(template), 'templates[0] ("Hall").pattern, line 2, column 2')


func test_settings_that_are_their_own_layout():
	var settings = DungeonSettings.new()
	settings.layout = settings
	check_refused(settings, "layout is a DungeonSettings")
	check(settings.copy().layout == settings)
	settings.layout = null


func test_an_error_can_be_silent_and_the_next_success_clears_it():
	var generator = with(DungeonGenerator.new(), {log_errors = false})
	generator.generate(1, 1)
	check(generator.error.begins_with("floor_index is 1"))
	check(generator.survey(1, -1) == null and generator.error.begins_with("count is -1"))
	check(generator.survey(9223372036854775807, 2) == null and "greatest seed" in generator.error)
	generator.generate(1)
	check_equal(generator.error, "")


func test_a_list_of_the_wrong_things_is_refused_and_the_old_one_stays():
	var settings = with(DungeonSettings.new(), {props = [DungeonPropRule.new()]})
	settings.set("props", [DungeonPropRule.new(), Curve.new()])
	check_logged("props[1] is a Curve; use a DungeonPropRule.")
	settings.set("props", 3)
	check_logged("props cannot be a")
	check_equal(settings.props.size(), 1)
	DungeonGivenLayout.new().set("rooms", [Rect2i(), "hall"])
	check_logged("rooms[1] is a String; use a Rect2i.")
	DungeonRoomTemplate.new().set("legend", {"x": 1})
	check_logged("legend cannot map")
	add(DungeonTilePainter.new()).set("layer", self)
	check_logged("layer cannot be a Node; assign a TileMapLayer.")


func test_cells_rooms_and_locks_that_do_not_exist():
	var dungeon = generate(DungeonSettings.new())
	var outside = Vector2i(22, 3)
	for call in [
		[dungeon.get_cell.bind(outside), 0, "cell is (22, 3), outside the map of 22 by 22."],
		[dungeon.get_room_at.bind(Vector2i.MIN), -1, "outside the map"],
		[dungeon.get_room_cells.bind(9), [], "room is 9"],
		[dungeon.get_room_neighbors.bind(-1), PackedInt32Array(), "room is -1"],
		[dungeon.get_lock_cells.bind(0), [], "lock is 0"],
		[dungeon.get_key_cell.bind(1 << 40), Vector2i(-1, -1), "lock is"],
		[dungeon.walk_distances.bind(outside), PackedInt32Array(), "from is (22, 3)"],
		[
			dungeon.walk_distances_avoiding.bind(Vector2i.ONE, [outside]),
			PackedInt32Array(),
			"outside the map"
		],
		[
			dungeon.walk_distances_avoiding.bind(Vector2i.ONE, [null]),
			PackedInt32Array(),
			"cells[0] is null"
		],
		[dungeon.find_path.bind(Vector2i.ONE, outside), [], "to is (22, 3)"],
		[dungeon.to_image.bind(PackedByteArray([1])), null, "explored has 1 bytes"],
	]:
		check_equal(call[0].call(), call[1])
		check_logged(call[2])


func test_walking_from_rock_or_the_edge_reaches_nothing():
	for settings in [preset("classic"), preset("slots"), with(preset("cave"), {movement = 1})]:
		var dungeon = generate(settings)
		var corner = Vector2i(dungeon.width - 1, dungeon.height - 1)
		for cell in [Vector2i.ZERO, corner]:
			check_equal(dungeon.walk_distances(cell).count(-1), dungeon.grid.size())
			check_equal(
				(
					dungeon.find_path(cell, dungeon.boss_cell)
					+ dungeon.find_path(dungeon.boss_cell, cell)
				),
				[]
			)


func test_a_painter_that_is_not_set_up_names_what_is_missing_and_changes_nothing():
	var dungeon = generate(DungeonSettings.new())
	for fault in [
		[tile_painter({layer = null}), "layer is not set"],
		[tile_painter({layer = add(TileMapLayer.new())}), "layer has no TileSet"],
		[tile_painter({source_id = 4}), "source_id is 4"],
		[tile_painter({wall_tile = Vector2i(90, 9)}), "wall_tile is (90, 9)"],
		[tile_painter({floor_terrain = 70}), "floor_terrain is 70"],
		[tile_painter({floor_terrain = 0, terrain_set = 1 << 40}), "terrain_set is"],
		[tile_painter({origin = Vector2i(32760, 0)}), "origin puts"],
		[grid_map_painter({grid_map = null}), "grid_map is not set"],
		[grid_map_painter({grid_map = add(GridMap.new())}), "grid_map has no MeshLibrary"],
		[grid_map_painter({end_item = 99}), "end_item is 99"],
		[grid_map_painter({wall_height = 0}), "wall_height is 0"],
		[grid_map_painter({origin = Vector3i.MAX}), "origin puts"],
		[add(DungeonSpawner.new(), {}, add(Node.new())), "painter is missing"],
		[add(DungeonNavigation.new(), {wall_margin = NAN}), "wall_margin is NaN"],
	]:
		check(not fault[0].paint(dungeon))
		check_logged(fault[1])
	check(not tile_painter().paint(null))
	check_logged("dungeon is null")
	for target in (
		find_children("*", "TileMapLayer", false, false)
		+ find_children("*", "GridMap", false, false)
	):
		check(target.get_used_cells().is_empty())


func test_a_freed_target():
	var dungeon = generate(DungeonSettings.new())
	var painter = tile_painter()
	painter.paint(dungeon)
	painter.layer.free()
	check(painter.layer == null and not painter.paint(dungeon))
	check_logged("layer was freed")
	painter.clear()
