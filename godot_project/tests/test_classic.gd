extends "case.gd"
## The published figures, through the engine.

const FIXTURES = "res://../rust/core/tests/core/fixtures/"


func fixture(file):
	return FileAccess.get_file_as_string(ProjectSettings.globalize_path(FIXTURES + file))


func test_seed_214_gives_the_published_grid():
	var expected = PackedInt32Array()
	for digit in fixture("grid-214.txt").replace("\n", ""):
		expected.append(int(digit))
	var grid: PackedInt32Array = DungeonGenerator.new().generate(214)
	check_equal(grid, expected)
	check_equal(grid.count(DungeonGenerator.FLOOR), 190)
	check_equal(grid.count(DungeonGenerator.WALL), 179)


func test_seed_214_has_the_published_figures():
	var dungeon = generate(DungeonSettings.new())
	check_equal([dungeon.seed, dungeon.width, dungeon.height], [214, 22, 22])
	check_equal(dungeon.rooms.size(), 9)
	check_equal([dungeon.rooms[0], dungeon.rooms[8]], [Rect2i(3, 9, 5, 3), Rect2i(18, 11, 3, 4)])
	check_equal(dungeon.rejected_tries, 57)
	check_equal(Array(dungeon.room_steps), [0, 11, 23, 12, 8, 18, 28, 43, 39])
	check_equal(
		[dungeon.boss_room, dungeon.boss_steps, dungeon.boss_cell], [7, 43, Vector2i(18, 8)]
	)
	check_equal([dungeon.entrance_room, dungeon.entrance_cell], [0, Vector2i(5, 10)])
	check_equal([dungeon.links.size(), dungeon.corridor_length, dungeon.repairs], [8, 105, 0])
	check_equal([dungeon.stairs_up, dungeon.stairs_down], [Vector2i(-1, -1), Vector2i(-1, -1)])
	check(dungeon.is_playable())


func test_the_two_classic_failures():
	var layout = with(
		DungeonScatterLayout.new(), {connection = DungeonScatterLayout.CONNECT_NEAREST}
	)
	var settings = with(DungeonSettings.new(), {layout = layout})
	check_equal(generate(settings).repair_links, [Vector2i(4, 1), Vector2i(7, 8)])
	settings.repair_islands = false
	check_equal(Array(generate(settings).lost_rooms), [1, 2, 5, 6, 7, 8])

	var crates = with(DungeonPropRule.new(), {placement = DungeonPropRule.PLACE_ANYWHERE})
	var blocked = generate(with(DungeonSettings.new(), {props = [crates]}))
	check(not blocked.is_playable())
	check_equal(blocked.get_prop_cells(&"crate").size(), 7)
	check_equal(blocked.problems[0], "Room 7 at (18, 8) is cut off by the crate at (15, 19).")


func test_the_lesson_preset_gives_its_map():
	var text = generate(preset("lesson"), 12345).to_ascii()
	check_equal(text.replace(" ", "#"), fixture("lesson-12345.txt"))


func test_our_streams_equal_the_engines():
	var script_version = preload("../bench/classic_generator.gd").new()
	var generator = DungeonGenerator.new()
	generator.settings.props = [DungeonPropRule.new()]
	for level_seed in [0, -1, 214, (1 << 53) + 1, -9223372036854775807 - 1, 9223372036854775807]:
		for offset in 40:
			var shifted = level_seed - offset * signi(level_seed)
			check_equal(
				generator.generate(shifted), script_version.generate(shifted, true), shifted
			)
			check_equal(generator.dungeon.boss_steps, script_version.boss_steps)
			check_equal(generator.dungeon.solid_cells, script_version.crates)
