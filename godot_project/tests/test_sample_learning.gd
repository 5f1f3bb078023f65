extends "sample_case.gd"
## What the sample painter makes of rooms as people draw them: varied, flawed and without a guide.

const CRACKED = 10
const RUG = [20, 21, 22, 23]
const TABLE = SOLID + 100


func _hall(width = 120, height = 120, level_seed = 214):
	var rows = ["#".repeat(width)]
	for y in height - 2:
		rows.append("#" + ".".repeat(width - 2) + "#")
	return generate(drawn(rows + [rows[0]]), level_seed)


## Rooms and corridors whose rock is thick enough for any of the styles.
func _roomy_level():
	var small = generate(preset("classic"))
	var rows = []
	for y in small.height * 3:
		var letter = func(x): return "." if small.is_walkable(Vector2i(x, y) / 3) else "#"
		rows.append("".join(range(small.width * 3).map(letter)))
	return generate(drawn(rows))


func _painted(samples, dungeon):
	var painter = sample_painter(samples)
	check(painter.paint(dungeon))
	return picture_on(painter.target)


func _study(samples, dungeon = null):
	return sample_painter(samples).call("_study", dungeon)


func _share(numbers, tile):
	return numbers.values().count(tile) / float(numbers.size())


func test_one_room_teaches_tall_walls_and_the_window_is_found():
	var dungeon = _roomy_level()
	var sample = sample_of(picture_of(tall_style, room_floor()), room_floor())
	check(_painted([sample], dungeon) == picture_of(tall_style, floor_of(dungeon)))
	check_equal(_study([sample]).window, Rect2i(-1, -1, 3, 4))
	var plain = sample_of(picture_of(plain_style, room_floor()), room_floor())
	check_equal(_study([plain]).window, Rect2i(-1, -1, 3, 3))


func test_without_a_guide_the_floor_comes_from_collision_and_enclosure():
	var picture = picture_of(tall_style, room_floor())
	# Caps without collision, and furniture with and without floor under it.
	for x in 13:
		picture.Walls[Vector2i(x, -3)] = 30
	picture["Things"] = {Vector2i(10, 6): TABLE, Vector2i(12, 10): TABLE, Vector2i(0, 6): TABLE}
	picture.Floor.erase(Vector2i(12, 10))
	var found = _study([sample_of(picture)]).samples[0]
	var cells = []
	for cell in cells_in(Rect2i(0, 0, found.rows[0].length(), found.rows.size())):
		if found.rows[cell.y][cell.x] in ".o":
			cells.append(cell - Vector2i(1, 3))
	check(set_of(cells) == room_floor() and not found.has_guide, "\n".join(found.rows))
	check_equal("".join(found.rows).count("o"), 3)


func test_an_open_doorway_teaches_nothing():
	var floor_cells = room_floor().merged(set_of(cells_in(Rect2i(5, -2, 2, 2))))
	var picture = picture_of(tall_style, floor_cells)
	for cell in cells_in(Rect2i(4, -4, 4, 2)):
		picture.Walls.erase(cell)
	picture.Lips.erase(Vector2i(3, 13))
	var dungeon = _roomy_level()
	var expected = picture_of(tall_style, floor_of(dungeon))
	for sample in [sample_of(picture), sample_of(picture, floor_cells)]:
		check(_painted([sample], dungeon) == expected)
		check_equal(_study([sample]).conflicts, [])


func test_the_part_of_a_guide_that_is_not_drawn_yet_teaches_nothing():
	var floor_cells = room_floor().merged(set_of(cells_in(Rect2i(30, 0, 30, 30))))
	var dungeon = _roomy_level()
	var sample = sample_of(picture_of(tall_style, room_floor()), floor_cells)
	check(_painted([sample], dungeon) == picture_of(tall_style, floor_of(dungeon)))


func test_variants_come_as_often_as_in_the_sample_by_seed_and_cell():
	var floor_cells = set_of(cells_in(Rect2i(0, 0, 20, 20)))
	var random = with(RandomNumberGenerator.new(), {seed = 1})
	var hall = _hall()
	for weights in [[90, 7, 3], [1, 1, 1, 1]]:
		var picture = picture_of(plain_style, floor_cells)
		var drawn_floor = {}
		for cell in floor_cells:
			drawn_floor[cell] = CRACKED + random.rand_weighted(weights)
		picture.Floor.merge(drawn_floor, true)
		var sample = sample_of(picture, floor_cells)
		var painted = _painted([sample], hall).Floor
		check(painted == _painted([sample], hall).Floor, "the same seed gives the same tiles")
		for cell in painted.keys().filter(func(cell): return not hall.is_walkable(cell)):
			check(painted[cell] == SOLID and painted.erase(cell))
		for tile in range(CRACKED, CRACKED + weights.size()):
			var shares = [_share(painted, tile), _share(drawn_floor, tile)]
			check(absf(shares[0] / shares[1] - 1) < 0.2, "%s: %s" % [weights, shares])
		var others = [_hall(20, 20, 1), _hall(20, 20, 2)]
		check(_painted([sample], others[0]) != _painted([sample], others[1]), "seeds differ")


func test_decorations_stay_whole_and_furniture_is_left_out():
	var floor_cells = set_of(cells_in(Rect2i(0, 0, 20, 20)))
	var picture = picture_of(tall_style, floor_cells)
	var quarters = cells_in(Rect2i(0, 0, 2, 2))
	for corner in [Vector2i(3, 3), Vector2i(12, 8)]:
		for index in 4:
			picture.Floor[corner + quarters[index]] = RUG[index]
	# A statue, whose head is on another layer, and cracks, one of them beside a rug.
	picture.Walls[Vector2i(9, -1)] = SOLID + 50
	picture["Things"] = {Vector2i(9, -2): 40, Vector2i(8, 15): TABLE, Vector2i(9, 15): TABLE + 1}
	for cell in [Vector2i(5, 3), Vector2i(16, 3), Vector2i(3, 16), Vector2i(15, 15)]:
		picture.Floor[cell] = CRACKED
	var painted = _painted([sample_of(picture, floor_cells)], _hall())
	var rugs = painted.Floor.keys().filter(func(cell): return painted.Floor[cell] == RUG[0])
	check(rugs.size() > 50 and rugs.size() < 130, "%d rugs" % rugs.size())
	for index in 4:
		check_equal(painted.Floor.values().count(RUG[index]), rugs.size())
		check(rugs.all(func(cell): return painted.Floor[cell + quarters[index]] == RUG[index]))
	var statues = painted.Walls.keys().filter(func(cell): return painted.Walls[cell] == SOLID + 50)
	var heads = {}
	for cell in statues:
		heads[cell + Vector2i.UP] = 40
	check(statues.size() > 1 and painted.Things == heads, str(painted.Things))


func test_a_shape_drawn_in_two_ways_is_reported_and_the_commoner_is_painted():
	var picture = picture_of(tall_style, room_floor())
	picture.Walls[Vector2i(-1, 6)] = picture.Walls[Vector2i(16, 6)]
	var samples = [sample_of(picture_of(tall_style, room_floor())), sample_of(picture)]
	var conflicts = _study(samples).conflicts
	check_equal(conflicts.map(func(it): return [it.sample, it.cell]), [[1, Vector2i(-1, 6)]])
	check_equal(Array(conflicts[0].rows), ["##.", "##.", "##.", "##."])
	check(conflicts[0].usual.region != conflicts[0].odd.region)
	var dungeon = _roomy_level()
	check(_painted(samples, dungeon) == picture_of(tall_style, floor_of(dungeon)))


func test_a_part_that_is_drawn_in_another_manner_is_reported_and_teaches_nothing():
	var hall = set_of(cells_in(Rect2i(0, 0, 24, 22)))
	var room = sample_of(picture_of(tall_style, room_floor()))
	var usual = sample_painter([room, room, sample_of(picture_of(tall_style, hall))])
	var pit = cells_in(Rect2i(9, 9, 6, 4)) + cells_in(Rect2i(8, 9, 1, 3))
	for cell in pit:
		hall.erase(cell)
	var picture = picture_of(tall_style, hall)
	for cell in pit:
		picture.Walls[cell] = picture.Walls[Vector2i(-1, 6)]
	var mixed = sample_painter([room, room, sample_of(picture)])
	var dungeon = generate(preset("cave"))
	check(usual.paint(dungeon) and mixed.paint(dungeon))
	check(picture_on(mixed.target) == picture_on(usual.target))
	var conflicts = mixed._study(null).conflicts
	check(conflicts and conflicts.all(func(conflict): return conflict.sample == 2))


func test_a_missing_shape_is_reported_and_leaves_no_hole():
	var dungeon = generate(
		drawn(
			[
				"#########",
				"#...#...#",
				"#...#...#",
				"#...#...#",
				"#...#...#",
				"#...#...#",
				"#.......#",
				"#########"
			]
		)
	)
	var painter = sample_painter([sample_of(picture_of(tall_style, room_floor()))])
	check(painter.paint(dungeon))
	check(Vector2i(4, 2) in painter.get_guessed_cells(dungeon), "the wall is one cell thick")
	check(Vector2i(2, 2) not in painter.get_guessed_cells(dungeon))
	check(Vector2i(4, 2) in picture_on(painter.target).Walls)
	var pictures = painter.call("_study", dungeon).missing.map(func(gap): return gap.rows[1])
	check(".#." in pictures, str(pictures))
	check_equal(painter.get_guessed_cells(_hall(9, 9)), [])


func test_doors_and_features_are_learnt_from_their_marks():
	var lake = with(DungeonFeatureRule.new(), {min_count = 2, max_count = 2})
	var settings = with(preset("bsp"), {features = [lake]})
	var root = sample_painter([]).make_sample(settings).instantiate()
	var floor_cells = set_of(root.get_node("Guide").get_used_cells())
	var picture = picture_of(plain_style, floor_cells)
	var tiles = {door = 50, water = SOLID + 1, shallows = 52, bridge = 53}
	var marks = {}
	for layer in root.get_node("Guide").get_children():
		marks[String(layer.name)] = layer.get_used_cells()
		for cell in layer.get_used_cells():
			picture.Floor[cell] = tiles[layer.name]
	root.free()
	check_equal(marks.size(), tiles.size())
	var dungeon = generate(settings, -1)
	var expected = picture_of(plain_style, floor_of(dungeon))
	for cell in dungeon.door_cells:
		expected.Floor[cell] = tiles.door
	for id in ["water", "shallows", "bridge"]:
		for cell in dungeon.get_feature_cells(id):
			expected.Floor[cell] = tiles[id]
	check(tiles.door in expected.Floor.values() and tiles.water in expected.Floor.values())
	check(_painted([sample_of(picture, floor_cells, marks)], dungeon) == expected)

	_painted([sample_of(picture_of(plain_style, room_floor()))], dungeon)
	check_logged("samples does not mark water")


func test_a_made_sample_is_painted_from_the_samples_so_far():
	var painter = sample_painter([sample_of(picture_of(plain_style, room_floor()))])
	var root = painter.make_sample(preset("classic")).instantiate()
	var picture = picture_on(root)
	var floor_cells = picture.Guide
	check(floor_cells.keys().all(func(cell): return picture.Floor[cell] == 1))
	check(SOLID in picture.Floor.values() and root.get_node("Floor").tile_set == tile_set)
	root.free()
