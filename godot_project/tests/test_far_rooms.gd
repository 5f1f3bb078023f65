extends "tower_case.gd"
## What trackers hide and pause, and what they must leave alone.

const ROW = "entrance --- a --- b --- c --- d --- boss"
const ASLEEP = {hide_far_rooms = true, pause_far_rooms = true}


## Ten metres square, with a doorway in each wall and a guard.
func _hall():
	var top = Node3D.new()
	_add_solid(top, Vector3(10, 0.2, 10), Transform3D(Basis(), Vector3(0, -0.1, 0)))
	for turn in 4:
		var way = Transform3D(Basis(Vector3.UP, turn * PI / 2))
		for side in [-3, 3]:
			_add_solid(top, Vector3(4, 3, 0.2), way.translated_local(Vector3(side, 1.5, 4.9)))
		add(Marker3D.new(), {name = "Door%d" % turn, position = way * Vector3(0, 0, 4.9)}, top)
	add(CharacterBody3D.new(), {name = "Guard"}, top)
	for node in top.find_children("*", "", true, false):
		node.owner = top
	var scene = PackedScene.new()
	scene.pack(top)
	top.free()
	var tags = [&"entrance", &"a", &"b", &"c", &"d", &"boss"]
	var hall = with(DungeonRoomTemplate.new(), {scene = scene, scene_cell_size = 2.0, tags = tags})
	check(hall.read_scene())
	return hall


func _add_solid(top, size, pose):
	var body = add(StaticBody3D.new(), {transform = pose}, top)
	add(CollisionShape3D.new(), {shape = with(BoxShape3D.new(), {size = size})}, body)


## A row of rooms, built from the starter kit.
func _row(layout = {}):
	var flow = with(DungeonFlowLayout.new(), layout.merged({flow = ROW}))
	var settings = with(
		DungeonSettings.new(), {edition = 2, width = 70, height = 70, layout = flow}
	)
	var builder = add(DungeonBuilder.new(), {settings = settings})
	kit_painter({kit = load(ADDON + "starter/kit.tres")}, builder)
	var spawner = add(DungeonSpawner.new(), {name = "Spawner"}, builder)
	for kind in ["entrance", "boss"]:
		spawner.set(kind + "_scene", load(ADDON + "starter/3d/%s.tscn" % kind))
	spawner.cap_scene = load(ADDON + "starter/3d/torch.tscn")
	check(builder.regenerate())
	return builder


func _track(builder, cell, properties = ASLEEP):
	var tracker = add(
		DungeonTracker.new(), properties.merged({followed = add(Node3D.new())}), builder
	)
	_go(tracker, cell)
	return tracker


func _go(tracker, cell, floor_index = -1):
	tracker.followed.position = tracker.cell_to_world_3d(cell, floor_index)
	tracker.update()


func _spawned(builder, kind):
	return builder.get_node("Spawner").get_spawned(kind)[0]


func _boss_room(builder):
	return builder.get_node("Spawner").get_room_nodes(builder.dungeon.boss_room, &"template")[0]


func _awake(node):
	return [node.is_visible_in_tree(), node.can_process()]


## The body that a ray finds under a point, or null.
func _ground(point):
	var query = PhysicsRayQueryParameters3D.create(
		point + Vector3.UP * 0.5, point + Vector3.DOWN * 2
	)
	return get_viewport().world_3d.direct_space_state.intersect_ray(query).get("collider")


func test_a_room_sleeps_only_when_it_is_far_from_every_player():
	for second_wish in [ASLEEP, {}]:
		var builder = _row()
		var dungeon = builder.dungeon
		var ends = [_spawned(builder, &"entrance"), _spawned(builder, &"boss")]
		var first = _track(builder, dungeon.entrance_cell)
		check_equal(ends.map(_awake), [[true, true], [false, false]])
		var second = _track(builder, dungeon.boss_cell, second_wish)
		await physics_frames(2)
		check_equal(ends.map(_awake), [[true, true], [true, true]])
		_go(second, dungeon.entrance_cell)
		check_equal(ends.map(_awake), [[true, true], [false, false]])
		_go(first, dungeon.boss_cell)
		first.free()
		second.update()
		check_equal(_awake(ends[1]), [second_wish.is_empty(), second_wish.is_empty()])


func test_a_sleeping_room_keeps_its_floor_and_wakes_as_it_was():
	var builder = _row({templates = [_hall()]})
	var tracker = _track(builder, builder.dungeon.entrance_cell)
	var room = _boss_room(builder)
	await physics_frames(2)
	check_equal(_awake(room), [false, false])
	check_equal(_ground(room.get_node("Guard").global_position), room.get_child(0))
	_go(tracker, builder.dungeon.boss_cell)
	check_equal(_awake(room), [true, true])
	check_equal(room.get_child(0).disable_mode, CollisionObject3D.DISABLE_MODE_REMOVE)
	check_equal(room.get_child(0).get_meta_list(), [])


func test_a_guard_who_has_left_its_room_or_must_stay_awake_is_not_frozen():
	for has_left in [true, false]:
		var builder = _row({templates = [_hall()]})
		var tracker = _track(builder, builder.dungeon.boss_cell)
		var guard = _boss_room(builder).get_node("Guard")
		guard.set_meta("dungeon_stay_awake", not has_left)
		for cell in builder.dungeon.main_path.slice(-1, 0, -1):
			if has_left:
				guard.global_position = tracker.cell_to_world_3d(cell)
			_go(tracker, cell)
		check_equal([_awake(guard), _spawned(builder, &"boss").visible], [[true, true], false])


func test_a_hidden_monster_shows_when_it_walks_up_to_a_player_who_stands_still():
	var builder = _row()
	var tracker = _track(builder, builder.dungeon.entrance_cell, {hide_far_rooms = true})
	var boss = _spawned(builder, &"boss")
	check_equal(_awake(boss), [false, true])
	boss.position = tracker.followed.position
	tracker.update()
	check_equal(_awake(boss), [true, true])


func test_one_of_many_hidden_things_shows_soon_after_a_script_brings_it_near():
	var builder = _row()
	var plain = Node3D.new()
	var option = with(DungeonSceneOption.new(), {id = &"coin", scene = PackedScene.new()})
	option.scene.pack(plain)
	plain.free()
	var coins = {id = &"coin", solid = false, min_per_room = 14, max_per_room = 14}
	builder.settings.props = [with(DungeonPropRule.new(), coins)] as Array[DungeonPropRule]
	builder.get_node("Spawner").prop_scenes.append(option)
	check(builder.regenerate())
	var tracker = _track(builder, builder.dungeon.entrance_cell, {hide_far_rooms = true})
	var hidden = builder.get_node("Spawner").get_spawned(&"coin").filter(
		func(coin): return not coin.visible
	)
	check(hidden.size() > 32, "%d are hidden" % hidden.size())
	for coin in hidden.slice(0, 3):
		coin.position = tracker.followed.position
		for turn in 3:
			tracker.update()
		check(coin.visible)


func test_a_kits_far_floor_is_hidden_but_solid_and_all_in_view_is_shown():
	var builder = tower_builder(false, {lock_count = 0})
	builder.regenerate()
	var tracker = _track(builder, builder.dungeon.entrance_cell, ASLEEP.merged({sight_radius = 2}))
	await physics_frames(2)
	var is_shown = func(cell, floor_index):
		return _ground(tracker.cell_to_world_3d(cell, floor_index)).is_visible_in_tree()
	check(not is_shown.call(builder.get_dungeon(2).boss_cell, 2))
	for floor_index in 3:
		var dungeon = builder.get_dungeon(floor_index)
		for anchor in dungeon.room_anchors:
			_go(tracker, anchor, floor_index)
			var in_view = dungeon.get_visible_cells(anchor, 64).filter(dungeon.is_walkable)
			check(in_view.all(is_shown.bind(floor_index)), "from %s" % anchor)
	_go(tracker, builder.dungeon.stairs_down, 0)
	check(is_shown.call(builder.get_dungeon(1).entrance_cell, 1), "down the stairs")
	tracker.hide_far_rooms = false
	check(is_shown.call(builder.get_dungeon(2).boss_cell, 2))


func test_a_scene_that_is_saved_while_rooms_sleep_opens_with_them_awake():
	var builder = _row()
	var boss = with(_spawned(builder, &"boss"), {process_mode = Node.PROCESS_MODE_ALWAYS})
	var entrance = with(_spawned(builder, &"entrance"), {visible = false})
	_track(builder, builder.dungeon.entrance_cell)
	check_equal(_awake(boss), [false, false])
	var copy = reopened()
	var woken = copy.get_node(get_path_to(boss))
	check_equal([woken.visible, woken.process_mode], [true, Node.PROCESS_MODE_ALWAYS])
	check(not copy.get_node(get_path_to(entrance)).visible)
	await physics_frames(2)
	check_equal(_awake(woken), [false, false])
