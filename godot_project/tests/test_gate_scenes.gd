extends "gate_case.gd"
## What the spawner puts on a flow's doors and keys, and how the starter's doors treat a body.

const KINDS = {
	secret_door = GeneratedDoor.KIND_SECRET,
	one_way_door = GeneratedDoor.KIND_ONE_WAY,
}


func _spawned(builder, kind):
	return builder.get_node("Spawner").get_spawned(kind)


func _front_of(node):
	var front = node.transform.y if node is Node2D else Vector2(node.basis.z.x, node.basis.z.z)
	return Vector2i(front.round())


func _scene_of(node):
	return node.scene_file_path.get_file().get_basename()


func test_each_door_cell_has_one_scene_of_its_kind_turned_its_way():
	for is_3d in [false, true]:
		var facings = {}
		for level_seed in 24:
			var builder = gated(is_3d, level_seed, WIDE if level_seed % 2 else {})
			var cell_of = func(node): return cell_at(builder, node.position)
			for kind in KINDS:
				var door = door_of(builder, KINDS[kind])
				var nodes = _spawned(builder, kind)
				check_equal(nodes.map(cell_of), Array(door.cells), kind)
				for node in nodes:
					check_equal([_scene_of(node), _front_of(node)], [str(kind), door.facing])
				facings[door.facing] = true
			var covered = []
			for kind in KINDS.keys() + ["door", "lock"]:
				covered += _spawned(builder, kind).map(cell_of)
			for door in builder.dungeon.doors:
				for cell in door.cells:
					check_equal(covered.count(cell), 1, "seed %d at %s" % [level_seed, cell])
		check_equal(facings.size(), 4)


func test_keys_and_locks_take_the_scene_of_their_name_or_else_the_plain_one():
	for is_3d in [false, true]:
		var builder = gated(is_3d)
		var dungeon = builder.dungeon
		check_equal([0, 1].map(dungeon.get_key_name), [&"red", &"green"])
		for kind in ["key", "lock"]:
			var nodes = _spawned(builder, kind)
			check_equal(nodes.map(_scene_of), ["red_" + kind, kind])
			check_equal(nodes.map(func(node): return node.get_meta("key_name")), [&"red", &"green"])
		var rooms = _spawned(builder, "key").map(
			func(key): return dungeon.get_room_at(cell_at(builder, key.position))
		)
		check_equal(
			rooms, ["vestry", "tomb"].map(func(tag): return dungeon.get_rooms_tagged(tag)[0])
		)


func test_a_key_has_its_name_before_it_is_ready_and_that_is_no_hand_work():
	var source = "extends Node2D\n@export var key_name: StringName\n"
	source += "@onready var seen: StringName = key_name"
	var script = with(GDScript.new(), {source_code = source})
	script.reload()
	var builder = gated(false)
	builder.get_node("Spawner").key_scenes = {"green": packed(add(script.new()))}
	builder.regenerate()
	check_equal(_spawned(builder, "key")[1].seen, &"green")
	check_equal(Array(builder.get_hand_work()), [])


func test_a_missing_scene_and_a_name_of_no_key_are_warned_of():
	var red_key = starter("red_key")
	var trials = [
		[{secret_door_scene = null}, "secret_door_scene is not set"],
		[{one_way_door_scene = null}, "one_way_door_scene is not set"],
		[{lock_scene = null}, 'lock_scenes has none for "green"'],
		[{key_scenes = {"Red": red_key}}, 'has "Red", but the flow has no key of that name'],
	]
	for trial in trials:
		var builder = gated(false)
		with(builder.get_node("Spawner"), trial[0])
		check(builder.regenerate())
		check_logged(trial[1])


func test_a_key_of_another_alternative_is_no_mistake():
	var builder = gated(false)
	builder.settings.layout.flow = "flowchart\n%s\nflowchart\nentrance --- boss" % FLOW
	var lock_counts = {}
	for level_seed in 12:
		builder.apply_seed(level_seed)
		lock_counts[builder.dungeon.lock_count] = true
	check_equal([lock_counts.size(), logged.take()], [2, []])


func test_a_name_may_be_spelt_in_another_form_but_only_once():
	var builder = gated(false)
	var spawner = builder.get_node("Spawner")
	spawner.key_scenes = {" ｒｅｄ ": starter("blue_key")}
	check(builder.regenerate())
	check_equal(_spawned(builder, "key").map(_scene_of), ["blue_key", "key"])
	spawner.key_scenes["red"] = starter("red_key")
	check(not builder.regenerate())
	check_logged('two spellings of "red"')


func test_the_starters_one_way_door_lets_a_body_through_and_not_back():
	for is_3d in [false, true]:
		for level_seed in 6:
			var builder = gated(is_3d, level_seed, {props = []})
			var door = door_of(builder, GeneratedDoor.KIND_ONE_WAY)
			var behind = door.cells[0] - door.facing
			var ahead = door.cells[0] + door.facing
			var body = add_body(builder, behind)
			check_equal(await push(builder, body, ahead), ahead, "through")
			check(await push(builder, body, behind) in [ahead, door.cells[0]], "back")


func test_the_starters_secret_door_opens_whole_and_tells_navigation():
	for is_3d in [false, true]:
		var builder = gated(is_3d, 1, {props = [], corridor_width = 2})
		var door = door_of(builder, GeneratedDoor.KIND_SECRET)
		var grid = builder.get_node("Navigation").astar_grid
		var parts = _spawned(builder, "secret_door")
		var behind = door.cells[0] - door.facing
		var ahead = door.cells[0] + door.facing
		var body = add_body(builder, behind)
		check_equal(parts.size(), 2)
		for part in parts:
			part.opens_on_touch = false
		check_equal(await push(builder, body, ahead), behind)
		check(door.cells.all(grid.is_point_solid))
		await push(builder, body, behind - door.facing)
		parts[0].opens_on_touch = true
		check_equal(await push(builder, body, ahead), ahead)
		check(parts.all(func(part): return part.is_open))
		check(not door.cells.any(grid.is_point_solid))


func test_a_secret_door_in_a_tall_wall_has_no_frame_and_no_gap_above_it():
	var builder = gated(true)
	var painter = with(builder.get_node("Painter"), {wall_height = 2, door_item = 8})
	builder.regenerate()
	var cell = door_of(builder, GeneratedDoor.KIND_SECRET).cells[0]
	var item_at = func(height):
		return painter.grid_map.get_cell_item(Vector3i(cell.x, height, cell.y))
	check_equal([0, 1].map(item_at), [painter.floor_item, painter.wall_item])


func test_a_secret_door_of_another_floor_in_a_stack_leaves_navigation_alone():
	var builder = gated(true, 1, {floor_count = 2})
	builder.get_node("Painter").stack_floors = true
	builder.regenerate()
	builder.floor_index = 1
	builder.regenerate()
	var cell = door_of(builder, GeneratedDoor.KIND_SECRET).cells[0]
	var grid = builder.get_node("Navigation").astar_grid
	var doors = _spawned(builder, "secret_door")
	doors.sort_custom(func(a, b): return a.position.y > b.position.y)
	doors[0].open()
	check(grid.is_point_solid(cell) and not doors[1].is_open)
	doors[1].open()
	check(not grid.is_point_solid(cell))
