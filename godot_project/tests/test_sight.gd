extends "case.gd"
## What can be seen from a cell.

const Shadowcaster = preload("../bench/shadowcaster.gd")


func test_it_equals_the_benchmarks_script():
	var dungeon = generate(preset("cave"))
	var caster = Shadowcaster.new(dungeon)
	for from in dungeon.room_anchors:
		var found = dungeon.get_visible_cells(from, 12)
		var expected = caster.get_visible_cells(from, 12)
		check_equal(found[0], from)
		found.sort()
		expected.sort()
		check_equal(found, expected)


func test_it_passes_over_a_lake():
	var dungeon = generate(with(preset("cave"), {features = [DungeonFeatureRule.new()]}))
	var is_water = func(cell): return dungeon.get_feature_at(cell) == &"water"
	var crossings = 0
	for cell in dungeon.get_feature_cells(&"water"):
		if dungeon.is_walkable(cell + Vector2i.LEFT) and is_water.call(cell + Vector2i.RIGHT):
			crossings += 1
			check(cell + Vector2i(2, 0) in dungeon.get_visible_cells(cell + Vector2i.LEFT, 3))
	check(crossings > 0)


func test_a_secret_door_hides_what_is_behind_it_until_it_is_found():
	var rule = with(DungeonRoomRule.new(), {tag = &"vault", door = DungeonRoomRule.DOOR_SECRET})
	var dungeon = generate(with(preset("bsp"), {room_rules = [rule]}))
	var door = dungeon.doors[0]
	var cell = door.cells[0]
	check_equal(door.kind, GeneratedDoor.KIND_SECRET)
	check(cell in dungeon.get_visible_cells(cell - door.facing, 5))
	check(cell + door.facing not in dungeon.get_visible_cells(cell - door.facing, 5))
	check(cell + door.facing in dungeon.get_visible_cells(cell - door.facing, 5, [0]))


func test_bad_arguments_are_named():
	var dungeon = generate(DungeonSettings.new())
	check_equal(dungeon.get_visible_cells(Vector2i(22, 0), 3), [])
	check_logged("from is (22, 0)")
	check_equal(dungeon.get_visible_cells(Vector2i.ONE, -1), [])
	check_logged("radius is -1")
	check_equal(dungeon.get_visible_cells(Vector2i.ONE, 3, [999]), [])
	check_logged("found_doors is 999")
	check_equal(dungeon.get_visible_cells(Vector2i.ZERO, 0), [Vector2i.ZERO])
