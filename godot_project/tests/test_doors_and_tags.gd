extends "case.gd"


class Notes:
	extends DungeonPropRule

	@export var variants: Dictionary[String, DungeonPropRule]


func test_each_opening_is_one_door_and_locks_are_among_them():
	var dungeon = generate(with(preset("bsp"), {corridor_width = 3, lock_count = 2}))
	var cells = []
	for door in dungeon.doors:
		cells += door.cells
		check_equal(door.kind == GeneratedDoor.KIND_LOCKED, door.lock >= 0)
		check(door.cells.all(dungeon.is_walkable))
		if door.kind == GeneratedDoor.KIND_OPEN:
			check_equal(dungeon.get_room_at(door.cells[0] - door.facing), door.from_room)
			check(door.to_room in dungeon.get_room_neighbors(door.from_room))
			check(door in dungeon.get_room_doors(door.from_room))
	check(dungeon.doors.any(func(door): return door.cells.size() == 3))
	for cell in dungeon.door_cells + dungeon.get_lock_cells(0) + dungeon.get_lock_cells(1):
		check_equal(cells.count(cell), 1)


func test_rooms_are_found_by_their_tags():
	var dungeon = generate(with(DungeonSettings.new(), {props = [DungeonPropRule.new()]}))
	check_equal(dungeon.get_rooms_tagged(&"boss"), PackedInt32Array([dungeon.boss_room]))
	check_equal(dungeon.get_rooms_tagged(&"dead_end"), dungeon.dead_end_rooms)
	check_equal(dungeon.get_room_tags(0).slice(0, 2), [&"entrance", &"main_path"])
	check_equal(dungeon.get_rooms_tagged(&"shop"), PackedInt32Array())
	check(
		not dungeon.solid_cells.any(dungeon.is_walkable) and not dungeon.is_walkable(Vector2i.ZERO)
	)
	check_equal([dungeon.get_room_tags(99), dungeon.get_room_doors(-1)], [[], []])
	check_equal(logged.take().size(), 2)


func test_a_copy_shares_no_resource_of_ours_wherever_it_is_kept():
	var rule = Notes.new()
	rule.variants.rare = with(DungeonPropRule.new(), {scene = PackedScene.new(), id = &"gem"})
	var copy = with(DungeonSettings.new(), {props = [rule]}).copy().props[0]
	check(copy != rule and copy.variants.rare != rule.variants.rare)
	check_equal(
		[copy.variants.rare.id, copy.variants.rare.scene], [&"gem", rule.variants.rare.scene]
	)


func test_the_edition_is_3_unless_it_is_set_and_has_a_limit():
	var settings = DungeonSettings.new()
	check_equal(settings.edition, 3)
	check_equal(with(settings, {edition = 4}).validate(), "edition is 4; set it from 1 to 3.")
