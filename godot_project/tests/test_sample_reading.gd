extends "sample_case.gd"
## What a sample's walls, TileSets, layers and physics are taken for.

const SENSED = 5
const SAVED = "user://built_in_sample.tscn"

var random = RandomNumberGenerator.new()


## Walls that stand `gap` cells off the floor, with `looks` variants for each side.
func _far_style(cell, floor_cells, gap, looks):
	if cell in floor_cells:
		return {"Art": 1}
	for side in 4:
		for distance in range(1, gap + 2):
			if cell + SIDES[side] * distance in floor_cells:
				return {"Art": 32 * (side + 1) + random.randi() % looks} if distance > gap else {}
	return {}


func _open_room(width, height):
	var rows = ["#".repeat(width + 10)]
	var middle = "#####" + ".".repeat(width) + "#####"
	for y in height + 9:
		rows.append(middle if y >= 4 and y < height + 4 else rows[0])
	return generate(drawn(rows))


func _plain_sample():
	return sample_of(picture_of(plain_style, room_floor()), room_floor())


func _recolour():
	tile_set = _numbered_tiles()
	var image = Image.create_empty(64, 64, false, Image.FORMAT_L8)
	image.fill(Color.WHITE)
	for source in 4:
		tile_set.get_source(source).texture = ImageTexture.create_from_image(image)


func _add_sensor(number):
	if tile_set.get_physics_layers_count() == 1:
		tile_set.add_physics_layer()
		tile_set.set_physics_layer_collision_layer(1, 32)
	var data = tile_set.get_source(0).get_tile_data(Vector2i(number, 0), 0)
	data.add_collision_polygon(1)
	var points = [Vector2(-2, -2), Vector2(2, -2), Vector2(2, 2), Vector2(-2, 2)]
	data.set_collision_polygon_points(1, 0, points)


func _script(source):
	var script = with(GDScript.new(), {source_code = "extends TileMapLayer\n" + source})
	script.reload()
	return script


func _names(target):
	return target.get_children().map(func(layer): return String(layer.name))


func test_walls_off_the_floor_are_painted_whatever_their_length_and_variants():
	var dungeon = _open_room(20, 16)
	var level_floor = floor_of(dungeon)
	for size in [Vector2i(28, 14), Vector2i(10, 9)]:
		for gap in [1, 2]:
			for looks in [1, 3, 6]:
				random.seed = looks
				var floor_cells = set_of(cells_in(Rect2i(Vector2i.ZERO, size)))
				var picture = picture_of(_far_style.bind(gap, looks), floor_cells)
				var painter = sample_painter([sample_of(picture, floor_cells)])
				check(painter.paint(dungeon))
				var painted = picture_on(painter.target).Art
				var expected = picture_of(_far_style.bind(gap, 1), level_floor).Art
				for cell in painted:
					painted[cell] -= painted[cell] % 32 if painted[cell] >= 32 else 0
				var wrong = expected.keys().filter(func(it): return painted.get(it) != expected[it])
				var about = "%s, gap %d, %d looks" % [size, gap, looks]
				check_equal([wrong, painted.size()], [[], expected.size()], about)


func test_walls_beyond_any_window_are_warned_of():
	var floor_cells = set_of(cells_in(Rect2i(0, 0, 12, 12)))
	var picture = picture_of(_far_style.bind(4, 1), floor_cells, 5)
	check(sample_painter([sample_of(picture, floor_cells)]).paint(_open_room(9, 9)))
	check_logged("within 3 cells")


func test_samples_with_another_tile_set_get_layers_of_their_own():
	var dungeon = generate(DungeonSettings.new())
	var samples = [_plain_sample()]
	var sets = [tile_set]
	_recolour()
	samples.append(_plain_sample())
	sets.append(tile_set)
	var painter = sample_painter([])
	for index in [0, 1, 0, 1]:
		painter.samples = [samples[index]]
		check(painter.paint(dungeon))
		var painted = picture_on(painter.target).keys()
		check_equal(painted, [["Floor", "Floor (2)"][index]])
		check_equal(painter.target.get_node(painted[0]).tile_set, sets[index])
	check_equal(_names(painter.target).size(), 2)

	painter.samples = samples
	check(not painter.paint(dungeon))
	check_logged("samples[1] has another TileSet on Floor")


func test_a_users_layer_needs_the_same_pictures():
	var dungeon = generate(DungeonSettings.new())
	var painter = sample_painter([_plain_sample()])
	var own = add(
		TileMapLayer.new(), {name = "Floor", tile_set = _numbered_tiles()}, painter.target
	)
	check(painter.paint(dungeon) and _names(painter.target) == ["Floor"])
	_recolour()
	own.tile_set = tile_set
	check(not painter.paint(dungeon))
	check_logged("without the sample's TileSet")


func test_a_saved_layer_follows_the_built_in_tile_set_of_its_sample():
	var dungeon = generate(DungeonSettings.new())
	ResourceSaver.save(_plain_sample(), SAVED)
	var sample = load(SAVED)
	var original = with(sample_painter([sample]), {name = "Painter"})
	check(original.paint(dungeon))
	var samples_set = original.target.get_node("Floor").tile_set
	var painter = reopened().get_node("Painter")
	var layer = painter.target.get_node("Floor")
	layer.tile_set = with(_numbered_tiles(), {resource_name = "The scene's own copy"})
	check(painter.paint(dungeon) and layer.tile_set != samples_set, "an edited copy is kept")
	samples_set.set_physics_layer_collision_layer(0, 4)
	painter.samples = [sample]
	check(painter.paint(dungeon) and layer.tile_set == samples_set, "the sample's edit is followed")
	check_equal(_names(painter.target), ["Floor"])


func test_a_made_layer_has_all_that_the_samples_would_save():
	var root = sample_root(picture_of(plain_style, room_floor()), room_floor())
	var drawn_layer = root.get_node("Floor")
	drawn_layer.set_script(_script("@export var damage := 3\n@export var hurts := []"))
	var properties = {damage = 7, hurts = ["hero"], process_mode = 3, texture_repeat = 2}
	with(drawn_layer, properties).add_to_group("hazards", true)
	drawn_layer.set_meta("sound", "stone")
	var samples = [scene_of(root)]
	var dungeon = generate(DungeonSettings.new())
	for painter in [sample_painter(samples), sample_painter(samples)]:
		check(painter.paint(dungeon))
		var layer = painter.target.get_node("Floor")
		for property in properties:
			check_equal(layer.get(property), properties[property], property)
		check(layer.is_in_group("hazards") and layer.get_meta("sound") == "stone")
		layer.hurts.append("rat")
		layer.remove_from_group("hazards")
		check(painter.paint(dungeon))
		check_logged("without the group hazards")


func test_what_cannot_be_copied_from_a_layer_is_warned_of():
	var dungeon = generate(DungeonSettings.new())
	for lost in ["property guide", "connection of changed"]:
		var root = sample_root(picture_of(plain_style, room_floor()), room_floor())
		var layer = root.get_node("Floor")
		layer.set_script(_script("@export var guide: Node"))
		if lost == "property guide":
			layer.guide = root.get_node("Guide")
		else:
			layer.changed.connect(root.queue_redraw, CONNECT_PERSIST)
		var painter = sample_painter([scene_of(root)])
		check(painter.paint(dungeon) and painter.target.get_node("Floor").guide == null)
		check_logged(lost)


func test_a_physics_layer_all_over_the_floor_is_no_wall():
	var dungeon = generate(DungeonSettings.new())
	_add_sensor(1)
	var picture = picture_of(plain_style, room_floor())
	picture.Floor[Vector2i(10, 6)] = SOLID + 100
	picture.Floor[Vector2i(12, 10)] = SOLID + 100
	for sample in [sample_of(picture), sample_of(picture, room_floor())]:
		var painter = sample_painter([sample])
		check(painter.paint(dungeon))
		var painted = picture_on(painter.target).Floor
		check(floor_of(dungeon).keys().all(func(cell): return painted[cell] == 1))


func test_the_mask_says_whether_patches_of_another_layer_block():
	_add_sensor(SENSED)
	var picture = picture_of(plain_style, room_floor())
	for cell in [Vector2i(10, 6), Vector2i(12, 10), Vector2i(2, 11), Vector2i(10, 2)]:
		picture.Floor[cell] = SENSED
	var painter = sample_painter([sample_of(picture, room_floor())])
	for mask in [0, 1, 33]:
		painter.tile_collision_mask = mask
		check(painter.paint(_open_room(30, 30)))
		check_equal(SENSED in picture_on(painter.target).Floor.values(), mask == 1, str(mask))
	painter.tile_collision_mask = -1
	check(not painter.paint(_open_room(9, 9)))
	check_logged("tile_collision_mask is -1")


func test_refused_samples_leave_every_cell_to_a_guess():
	var dungeon = generate(DungeonSettings.new())
	check_equal(sample_painter([]).get_guessed_cells(dungeon), cells_of(dungeon))
	check_logged("samples is empty")


func test_painters_keep_out_of_the_hollows_of_a_room_with_its_own_tiles():
	var rows = ["####+####", "#.......#", "#.#####.#", "#.#   #.#", "#.#   #.#", "#.#####.#"]
	var hall = with(DungeonRoomTemplate.new(), {tags = ["hall"], scene_has_tiles = true})
	hall.pattern = "\n".join(rows + [rows[1], rows[0]])
	hall.scene = scene_of(Node2D.new())
	var layout = with(DungeonFlowLayout.new(), {flow = "entrance --- hall --- boss"})
	layout.templates = [hall]
	var dungeon = generate(with(DungeonSettings.new(), {width = 50, height = 50, layout = layout}))
	var sampler = sample_painter([load(STARTER_SAMPLE)])
	var tiler = tile_painter({rock_tile = Vector2i.RIGHT})
	check(sampler.paint(dungeon) and tiler.paint(dungeon))
	for layer in sampler.target.get_children() + [tiler.layer]:
		for cell in cells_in(Rect2i(3, 3, 3, 2)):
			check_equal(layer.get_cell_source_id(dungeon.templates[0].pattern_to_map(cell)), -1)
	check_equal(tiler.layer.get_used_rect().size, Vector2i(50, 50))


func _drawn_room(floor_number):
	var picture = {}
	for cell in cells_in(Rect2i(0, 0, 7, 6)):
		picture[cell] = floor_number.call(cell) if Rect2i(1, 1, 5, 4).has_point(cell) else SOLID
	picture.erase(Vector2i(3, 0))
	var root = sample_root({"Ground": picture})
	add(Marker2D.new(), {name = "Door", position = Vector2(14, 2)}, root)
	return scene_of(root)


func test_a_rooms_floor_may_have_a_physics_layer():
	_add_sensor(SENSED)
	var scene = _drawn_room(func(_cell): return SENSED)
	var template = with(DungeonRoomTemplate.new(), {scene = scene})
	check(template.read_scene())
	check_equal(template.pattern, "###+###\n" + "#.....#\n".repeat(4) + "#######")
	check_equal(template.validate(), "")


func test_a_patch_of_another_physics_layer_is_wall_unless_the_mask_says_otherwise():
	_add_sensor(SENSED)
	var scene = _drawn_room(func(cell): return SENSED if cell == Vector2i(2, 3) else 1)
	var template = with(DungeonRoomTemplate.new(), {scene = scene})
	check(template.read_scene() and "#.#...#" in template.pattern)
	check_logged("tile_collision_mask")
	for mask in [33, 1]:
		template.tile_collision_mask = mask
		check(template.read_scene())
		check_equal(template.pattern.count("."), 20 if mask == 1 else 19)
