extends "case.gd"
## The presets that follow a flow have what the manual says of them, on every seed.

const SEEDS = 100


func _levels(preset_name):
	var settings = preset(preset_name)
	check_equal([settings.edition, Array(settings.layout.get_warnings())], [2, []])
	return range(SEEDS).map(func(level_seed): return generate(settings, level_seed))


func _count_doors(dungeon, kind):
	return dungeon.doors.filter(func(door): return door.kind == kind).size()


func test_the_temple_has_three_keys_in_turn_a_shortcut_and_a_secret():
	for dungeon in _levels("temple"):
		check_equal(
			range(dungeon.lock_count).map(dungeon.get_key_name), [&"red", &"green", &"blue"]
		)
		check_equal(_count_doors(dungeon, GeneratedDoor.KIND_ONE_WAY), 1)
		check_equal(_count_doors(dungeon, GeneratedDoor.KIND_SECRET), 1)
		check_equal(dungeon.get_marker_cells("chest").size(), 3)


func test_the_arenas_have_a_shop_and_two_loops():
	for dungeon in _levels("arenas"):
		check_equal(dungeon.links.size(), dungeon.rooms.size() + 1)
		check(dungeon.get_rooms_tagged("arena").size() >= 7)
		var rooms = dungeon.get_marker_cells("wares").map(dungeon.get_room_at)
		check_equal(rooms.count(dungeon.get_rooms_tagged("shop")[0]), 4)


func test_the_cellar_is_all_hand_made_rooms_that_share_their_doors():
	for dungeon in _levels("cellar"):
		check_equal(dungeon.templates.size(), dungeon.rooms.size())
		check_equal(dungeon.doors.size(), dungeon.rooms.size() - 1)
		for door in dungeon.doors:
			var sides = [door.cells[0] - door.facing, door.cells[0] + door.facing]
			check_equal(sides.map(dungeon.get_room_at), [door.from_room, door.to_room])
