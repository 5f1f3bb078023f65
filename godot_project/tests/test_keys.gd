extends "case.gd"
## What a level says about its keys, switches and doors.

const FLOW = """
entrance --- hub[key small] --- pump[switch tide]
hub ---|spend small| store[key red, key bomb]
hub ---|!tide| cellar[key small]
hub -.-|bomb| cave
cave -->|red| entrance
hub ---|tide, red| hall
hall ---|spend small| boss
"""


func _level(flow = FLOW, level_seed = 1):
	var layout = with(DungeonFlowLayout.new(), {flow = flow})
	var size = {width = 64, height = 64, layout = layout}
	return generate(with(DungeonSettings.new(), size), level_seed)


func _room(dungeon, tag):
	return dungeon.get_rooms_tagged(tag)[0]


func _gates(dungeon):
	var gates = []
	for door in dungeon.doors:
		var needs = door.needs.map(func(need): return String(need))
		needs.sort()
		if door.kind != GeneratedDoor.KIND_OPEN:
			check_equal(door.kind, GeneratedDoor.KIND_LOCKED)
			gates.append(
				"%s/%s/%s/%s" % ["+".join(needs), door.spends, door.is_secret, door.is_one_way]
			)
		else:
			check(needs.is_empty() and not (door.spends or door.is_secret or door.is_one_way))
	gates.sort()
	return gates


func test_doors_tell_their_conditions():
	var expected = [
		"!tide//false/false",
		"/small/false/false",
		"/small/false/false",
		"bomb//true/false",
		"red+tide//false/false",
		"red//false/true",
	]
	check_equal(_gates(_level()), expected)


func test_keys_tell_their_kind_and_place():
	var dungeon = _level()
	var found = []
	for key in dungeon.keys:
		found.append([String(key.name), key.kind, key.room])
		check_equal(dungeon.get_room_at(key.cell), key.room)
		check_equal(dungeon.get_key_name(key.lock), key.name)
	var expected = [
		["bomb", GeneratedKey.KIND_KEPT, _room(dungeon, &"store")],
		["red", GeneratedKey.KIND_KEPT, _room(dungeon, &"store")],
		["small", GeneratedKey.KIND_SPENT, _room(dungeon, &"hub")],
		["small", GeneratedKey.KIND_SPENT, _room(dungeon, &"cellar")],
		["tide", GeneratedKey.KIND_SWITCH, _room(dungeon, &"pump")],
	]
	found.sort()
	expected.sort()
	check_equal(found, expected)


func test_the_flow_of_a_level_makes_the_same_gates():
	var dungeon = _level()
	check_equal(_gates(_level(dungeon.flow, 2)), _gates(dungeon))
	check_equal(generate(preset("halls")).flow, "")


func test_the_walkthrough_fetches_what_it_needs():
	var dungeon = _level()
	var rooms = dungeon.walkthrough
	check(rooms[0] == dungeon.entrance_room and rooms[-1] == dungeon.boss_room)
	for tag in [&"cellar", &"store", &"pump"]:
		check(rooms.find(_room(dungeon, tag)) in range(rooms.find(_room(dungeon, &"hall"))), tag)


func test_the_walkthrough_obeys_locks_in_every_edition():
	for edition in [1, 2, 3]:
		for lock_count in [0, 2]:
			var settings = {width = 60, height = 40, edition = edition, lock_count = lock_count}
			var dungeon = generate(with(DungeonSettings.new(), settings))
			var rooms = dungeon.walkthrough
			check(rooms[0] == dungeon.entrance_room and rooms[-1] == dungeon.boss_room)
			for step in rooms.size() - 1:
				check(rooms[step + 1] in dungeon.get_room_neighbors(rooms[step]))
			check_equal(dungeon.keys.size(), lock_count)
			for key in dungeon.keys:
				check(key.room in rooms, "edition %d, key %d" % [edition, key.lock])
