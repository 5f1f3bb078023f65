extends "case.gd"

const KINDS = ["entrance", "boss", "door", "lock", "key", "stairs_up", "stairs_down"]


func starter(dimension, kind):
	return load(ADDON + "starter/%s/%s.tscn" % [dimension, kind])


func spawner_for(painter, dimension):
	var spawner = add(DungeonSpawner.new(), {name = "Spawner", painter = painter})
	spawner.marker_scenes = {"torch": starter(dimension, "torch")}
	for kind in KINDS:
		spawner.set(kind + "_scene", starter(dimension, kind))
	return spawner


func level(dimension, level_seed = 3, floor_index = 1):
	var crates = with(DungeonPropRule.new(), {scene = starter(dimension, "crate")})
	var settings = with(preset("prefab"), {lock_count = 2, floor_count = 3, props = [crates]})
	return generate(settings, level_seed, floor_index)


func cell_of(node, painter):
	var cell = node.get_parent().local_to_map(node.position) - painter.origin
	return cell if cell is Vector2i else Vector2i(cell.x, cell.z)


func front_of(node):
	return (
		Vector2i(node.transform.y.round())
		if node is Node2D
		else Vector2i(roundi(node.basis.z.x), roundi(node.basis.z.z))
	)


func test_everything_stands_on_its_cell_in_2d_and_3d():
	var painters = {
		"2d": tile_painter({origin = Vector2i(5, -9)}),
		"3d": grid_map_painter({origin = Vector3i(5, 2, -9)})
	}
	for dimension in painters:
		var dungeon = level(dimension)
		var spawner = spawner_for(painters[dimension], dimension)
		check(spawner.paint(dungeon))
		var cells = func(kind):
			return spawner.get_spawned(kind).map(cell_of.bind(painters[dimension]))
		var locks = dungeon.get_lock_cells(0) + dungeon.get_lock_cells(1)
		check_equal(cells.call("crate"), dungeon.get_prop_cells("crate"))
		check_equal(cells.call("torch"), dungeon.get_marker_cells("torch"))
		check_equal(cells.call("lock"), locks)
		check_equal(
			cells.call("door"), dungeon.door_cells.filter(func(cell): return cell not in locks)
		)
		check_equal(
			["entrance", "boss", "stairs_up", "stairs_down"].map(cells),
			[
				[dungeon.entrance_cell],
				[dungeon.boss_cell],
				[dungeon.stairs_up],
				[dungeon.stairs_down]
			]
		)
		check_equal(spawner.get_spawned("key").size(), 2)
		for key in spawner.get_spawned("key"):
			check_equal(
				cell_of(key, painters[dimension]), dungeon.get_key_cell(key.get_meta("lock_index"))
			)
		for door in spawner.get_spawned("door"):
			check(dungeon.get_room_at(door.get_meta("dungeon_cell") - front_of(door)) >= 0)
		for lock in spawner.get_spawned("lock"):
			check_equal(
				dungeon.get_cell(lock.get_meta("dungeon_cell") + front_of(lock)),
				DungeonGenerator.FLOOR
			)


func test_a_key_has_its_lock_before_it_is_ready():
	var script = with(
		GDScript.new(),
		{
			source_code =
			"extends Node2D\nvar lock_index: int = -1\n@onready var seen: int = lock_index"
		}
	)
	script.reload()
	var scene = PackedScene.new()
	scene.pack(add(script.new()))
	var spawner = add(DungeonSpawner.new(), {painter = tile_painter(), key_scene = scene})
	var announced = []
	spawner.spawned.connect(func(node, kind, _cell): announced.append([kind, node.get("seen")]))
	spawner.paint(generate(with(preset("bsp"), {lock_count = 2})))
	check_logged("lock_scene is not set")
	check_equal(announced, [[&"key", 0], [&"key", 1]])


func test_regenerating_removes_exactly_what_it_spawned_also_after_reopening():
	var painter = tile_painter()
	var spawner = spawner_for(painter, "2d")
	add(Node2D.new(), {name = "Crate1"}, painter.layer)
	spawner.paint(level("2d"))
	spawner.get_spawned("crate")[3].free()
	spawner.get_spawned("boss")[0].name = "Pet"
	for subject in [reopened().get_node("Spawner"), spawner]:
		var layer = subject.painter.layer
		subject.paint(level("2d", 4))
		check_equal(layer.get_child_count(), subject.get_spawned().size() + 2)
		subject.clear()
		check_equal(layer.get_children().map(func(node): return node.name), [&"Crate1", &"Pet"])


func test_stacked_floors_keep_their_nodes():
	var spawner = spawner_for(grid_map_painter({stack_floors = true}), "3d")
	for floor_index in [0, 1, 0]:
		spawner.paint(level("3d", 3, floor_index))
	check_equal(spawner.get_spawned("boss").map(func(boss): return boss.position.y), [-3.0, 1.0])
	spawner.paint(level("3d", 4))
	check_equal(spawner.get_spawned("boss").size(), 1)


func test_a_scene_of_the_other_dimension_is_refused_and_nothing_is_lost():
	var spawner = spawner_for(tile_painter(), "2d")
	spawner.paint(level("2d"))
	var before = spawner.get_spawned()
	check(not spawner.paint(level("3d")))
	check_logged('the prop rule "crate", whose scene has a root of type StaticBody3D')
	check_equal(spawner.get_spawned(), before)


func test_markers_can_stay_upright():
	var spawner = spawner_for(tile_painter(), "2d")
	var is_upright = func(node):
		return node.transform.x == Vector2.RIGHT and front_of(node) == Vector2i.DOWN
	for turns in [true, false]:
		spawner.turn_markers = turns
		spawner.paint(level("2d"))
		check_equal(spawner.get_spawned("torch").all(is_upright), not turns)


func test_a_scene_that_does_not_suit_is_named_by_its_property():
	var flat = load(ADDON + "starter/2d/key.tscn")
	var flow = with(
		DungeonFlowLayout.new(), {flow = "entrance --- den[key gold]; den ---|gold| boss"}
	)
	var dungeon = generate(with(DungeonSettings.new(), {width = 50, height = 50, layout = flow}))
	var wrong = {
		"key_scene has a root of type Area2D, but the painter is 3D": {key_scene = flat},
		'lock_scenes["gold"] has a root': {lock_scenes = {&"gold": flat}},
		"boss_scene is empty": {boss_scene = PackedScene.new()},
		"Node3D. boss_scene is empty": {entrance_scene = flat, boss_scene = PackedScene.new()},
		'marker_scenes has "key"': {marker_scenes = {"key": flat}},
	}
	for message in wrong:
		var spawner = add(
			DungeonSpawner.new(), wrong[message].merged({painter = grid_map_painter()})
		)
		check(not spawner.paint(dungeon))
		check_logged(message)
