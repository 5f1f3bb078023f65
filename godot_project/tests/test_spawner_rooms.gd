extends "gate_case.gd"
## Whole doors, what a node knows of its place, and the signal to start from.

const DOOR_KINDS = [&"door", &"lock", &"secret_door", &"one_way_door"]


func spawner_of(builder):
	return builder.get_node("Spawner")


func front_of(node):
	return Vector2i(node.transform.y if node is Node2D else Vector2(node.basis.z.x, node.basis.z.z))


func ids_of(spawner):
	return spawner.get_spawned().map(func(node): return node.get_meta("dungeon_id"))


func test_a_whole_door_has_one_scene_in_its_middle():
	for is_3d in [false, true]:
		var builder = gated(is_3d, 1, WIDE)
		var spawner = with(spawner_of(builder), {whole_doors = true})
		builder.regenerate()
		var doors = builder.dungeon.doors
		var nodes = spawner.get_spawned().filter(func(node): return node.has_meta("dungeon_door"))
		check_equal(nodes.size(), doors.size())
		for node in nodes:
			var door = doors[node.get_meta("dungeon_door")]
			var ends = [door.cells[0], door.cells[-1]].map(func(at): return centre_of(builder, at))
			check_equal(node.position, (ends[0] + ends[1]) / 2)
			check_equal(node.get_meta("door_width"), 2)
			check_equal(node.get_meta("dungeon_kind"), DOOR_KINDS[door.kind])
			check_equal(node.get_meta("lock_index", -1), door.lock)
			check_equal(front_of(node), door.facing)
		check_equal(spawner.get_spawned("key").size(), 2)


func test_the_pieces_of_a_lock_that_bends_cover_each_cell_once():
	var builder = level_scene().get_node("Builder")
	builder.settings = with(preset("cave"), {lock_count = 3})
	var spawner = with(spawner_of(builder), {whole_doors = true})
	var bent = 0
	for level_seed in 6:
		builder.apply_seed(level_seed)
		var covered = []
		for node in spawner.get_spawned("lock"):
			var facing = node.get_meta("dungeon_facing").abs()
			for step in node.get_meta("door_width"):
				covered.append(node.get_meta("dungeon_cell") + Vector2i(facing.y, facing.x) * step)
		var cells = range(3).reduce(
			func(all, i): return all + builder.dungeon.get_lock_cells(i), []
		)
		covered.sort()
		cells.sort()
		check_equal(covered, cells)
		var gates = builder.dungeon.doors.filter(func(door): return door.lock >= 0)
		bent += spawner.get_spawned("lock").size() - gates.size()
	check(bent > 0, "no lock was bent")


func test_doors_can_stay_upright_but_one_way_doors_turn():
	var builder = gated(false)
	var spawner = with(spawner_of(builder), {turn_doors = false})
	builder.regenerate()
	var facings = {}
	for node in spawner.get_spawned().filter(func(node): return node.has_meta("dungeon_door")):
		var facing = node.get_meta("dungeon_facing")
		facings[facing] = true
		var turns = node.get_meta("dungeon_kind") == &"one_way_door"
		check_equal(front_of(node), facing if turns else Vector2i.DOWN)
	check_equal(facings.size(), 4)


func test_a_room_has_its_nodes_and_doors_also_in_a_saved_scene():
	var builder = gated(false, 1, WIDE)
	var dungeon = builder.dungeon
	var saved = open(save(builder.get_parent(), "user://rooms.tscn"))
	var spawner = saved.get_node("Builder/Spawner")
	var cell_of = func(node): return node.get_meta("dungeon_cell")
	for room in dungeon.rooms.size():
		var crates = dungeon.get_prop_cells("crate").filter(
			func(cell): return dungeon.get_room_at(cell) == room
		)
		check_equal(spawner.get_room_nodes(room, "crate").map(cell_of), crates)
		for node in spawner.get_room_nodes(room):
			check_equal(node.get_meta("dungeon_tags"), dungeon.get_room_tags(room))
		var cells = dungeon.get_room_doors(room).reduce(
			func(all, door): return all + door.cells, []
		)
		var found = spawner.get_room_doors(room).map(cell_of)
		cells.sort()
		found.sort()
		check_equal(found, cells)
	check_equal(spawner.get_room_nodes(dungeon.boss_room, "boss").size(), 1)
	check_equal(spawner.get_room_doors(-2), [])
	check_logged("room is -2")


func test_the_doors_of_an_enclosed_room_bar_every_way_out():
	var counts = {true: 0, false: 0}
	for preset_name in ["classic", "bsp", "cave", "flooded_ruin"]:
		var dungeon = generate(preset(preset_name))
		var anchors = dungeon.room_anchors
		for room in anchors.size():
			var shut = dungeon.get_room_doors(room).reduce(func(all, it): return all + it.cells, [])
			var steps = dungeon.walk_distances_avoiding(anchors[room], shut)
			var reached = steps.size() - steps.count(-1)
			var inside = dungeon.get_room_cells(room).filter(
				func(cell): return steps[cell.y * dungeon.width + cell.x] >= 0
			)
			check_equal(dungeon.is_room_enclosed(room), reached == inside.size(), preset_name)
			counts[dungeon.is_room_enclosed(room)] += 1
	check(counts[true] > 5 and counts[false] > 5, str(counts))


func test_ids_differ_within_a_tower_and_stay_when_other_nodes_come():
	var builder = level_scene(true).get_node("Builder")
	with(builder.settings, {width = 40, height = 30, floor_count = 3})
	with(builder, {floors_to_build = 3}).regenerate()
	var spawner = spawner_of(builder)
	var ids = ids_of(spawner)
	check(ids.all(func(id): return ids.count(id) == 1))
	check_equal(spawner.get_room_nodes(0), [])
	check_logged("several floors")
	check_equal(spawner.get_room_nodes(builder.get_dungeon(2).boss_room, "boss", 2).size(), 1)
	spawner.door_scene = starter("door", true)
	with(builder, {floors_to_build = 1, floor_index = 1}).regenerate()
	var alone = ids_of(spawner)
	var before = ids.filter(func(id): return id.begins_with("1:"))
	check(alone.size() > before.size() and before.all(alone.has))


func test_a_level_starts_once_whether_it_is_kept_or_generated():
	var top = level_scene()
	top.get_node("Builder").apply_seed(7)
	var path = save(top, "user://started.tscn")
	for on_start in [DungeonBuilder.START_KEEP, DungeonBuilder.START_GENERATE]:
		await frames(2)
		var scene = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_REPLACE).instantiate()
		var builder = with(scene.get_node("Builder"), {on_start = on_start})
		add(scene)
		var seeds = []
		builder.level_started.connect(func(dungeon): seeds.append(dungeon.seed))
		await frames(2)
		check_equal(seeds, [7])
		builder.apply_seed(8)
		builder.apply_seed(9)
		await frames(2)
		check_equal(seeds, [7, 9])


func test_a_handler_that_always_regenerates_lets_frames_end():
	var builder = level_scene().get_node("Builder")
	var levels = []
	builder.level_started.connect(levels.append)
	await frames(2)
	check_equal(levels, [], "nothing is painted")
	builder.level_started.connect(builder.regenerate.unbind(1))
	builder.regenerate()
	await frames(4)
	check(levels.size() in [3, 4, 5], str(levels.size()))
