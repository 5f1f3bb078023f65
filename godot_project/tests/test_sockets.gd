extends "scene_room_case.gd"
## Sockets in patterns and on markers, and the scenes that go by their type.

const MIDDLES = [Vector2(3, 0), Vector2(0, 3), Vector2(6, 3), Vector2(3, 6)]


func socket(type, properties = {}):
	return with(DungeonSocket.new(), {type = type}.merged(properties))


func drawn_room(rows, properties = {}):
	var sockets = {
		a = socket(&"arch"),
		A = socket(&"arch", {required = true}),
		b = socket(&"bars"),
		e = socket(&"gate", {direction = DungeonSocket.DIRECTION_OUTSIDE}),
	}
	var defaults = {pattern = rows.replace("/", "\n"), sockets = sockets, rotations = 7}
	return with(DungeonRoomTemplate.new(), defaults.merged(properties, true))


func keep(properties = {}):
	var entrance = {role = DungeonRoomTemplate.ROLE_ENTRANCE}.merged(properties)
	var templates = [
		drawn_room("##A##/#...#/#...#/##e##", entrance),
		drawn_room("##a##/#...#/b...b/#...#/##a##", properties),
		drawn_room("##+##/#...#/a...+/#...#/##b##", properties),
	]
	return with(DungeonPrefabLayout.new(), {templates = templates, max_rooms = 16})


func settings_of(layout):
	return with(DungeonSettings.new(), {layout = layout, width = 48, height = 40})


func type_of(door):
	return door.socket.type if door.socket else &""


func named_scene(scene_name):
	var top = Node2D.new()
	top.set_meta(&"look", scene_name)
	return packed_and_freed(top)


## `sockets` has one for each door's marker in turn, or null.
func with_sockets(scene, sockets):
	var top = scene.instantiate()
	var markers = top.find_children("Door*", "", true, false)
	for index in sockets.size():
		markers[index].set_meta(&"dungeon_socket", sockets[index])
	return packed_and_freed(top)


func test_a_placed_door_has_its_socket_and_meets_one_of_its_type():
	var types = {}
	for level_seed in 5:
		var dungeon = generate(settings_of(keep()), level_seed)
		for placed in dungeon.templates:
			for door in placed.doors:
				check(door.socket == null or door.socket in placed.template.sockets.values())
				check(door.is_used or not (door.socket and door.socket.required))
				if door.is_used:
					var back = func(it):
						return it.to_room == placed.room and it.facing == -door.facing
					var other = dungeon.templates[door.to_room].doors.filter(back)[0]
					check_equal(type_of(other), type_of(door))
					types[type_of(door)] = true
	check(types.has_all([&"arch", &"bars", &""]) and types.size() == 3, str(types))


func test_faults_name_the_socket():
	var layout = keep()
	var settings = settings_of(layout)
	layout.templates[0].sockets["A"].type = &"arc"
	check('templates[0].sockets["A"] is required, but has no partner' in settings.validate())
	layout.templates[0].sockets["A"].direction = 9
	check('templates[0].sockets["A"].direction is 9' in settings.validate(), settings.validate())
	layout.templates[0].sockets["A"] = null
	check('sockets["A"] is null' in layout.templates[0].validate())


func test_sockets_are_saved_copied_and_report_their_changes():
	var settings = settings_of(keep())
	var wanted = generate(settings).fingerprint
	check_equal(ResourceSaver.save(settings, "user://sockets.tres"), OK)
	var loaded = ResourceLoader.load("user://sockets.tres", "", ResourceLoader.CACHE_MODE_IGNORE)
	check_equal(generate(loaded).fingerprint, wanted)
	var copy = settings.copy()
	var changes = []
	copy.changed.connect(func(): changes.append(1))
	copy.layout.templates[1].sockets["b"].type = &"arch"
	check(not changes.is_empty() and generate(copy).fingerprint != wanted)
	check_equal(generate(settings).fingerprint, wanted)


func test_the_spawner_chooses_doors_and_caps_by_type():
	var layout = keep({scene = named_scene("room"), scene_cell_size = 16.0})
	var builder = add(DungeonBuilder.new(), {settings = settings_of(layout)})
	tile_painter({}, builder)
	var scenes = {
		door_scene = named_scene("door"),
		door_scenes = {&"bars": named_scene("bars door")},
		cap_scene = named_scene("cap"),
		cap_scenes = {&"bars": named_scene("bars cap")},
	}
	var spawner = add(DungeonSpawner.new(), scenes, builder)
	for has_gate in [false, true]:
		spawner.whole_doors = has_gate
		if has_gate:
			spawner.cap_scenes[&"gate"] = named_scene("gate")
		check(builder.apply_seed(214))
		var looks = {}
		for node in spawner.get_spawned(&"door") + spawner.get_spawned(&"cap"):
			# Two rooms may each cap a door on one cell.
			var place = [node.get_meta(&"dungeon_cell"), node.get_meta(&"dungeon_room")]
			looks[place] = node.get_meta(&"look")
		var seen = {}
		for placed in builder.dungeon.templates:
			for door in placed.doors:
				var wanted = "door" if door.is_used else "cap"
				match type_of(door):
					&"bars":
						wanted = "bars " + wanted
					&"gate":
						wanted = "gate" if has_gate else "nothing"
				var place = [door.cells[0], -1 if door.is_used else placed.room]
				check_equal(looks.get(place, "nothing"), wanted)
				seen[wanted] = true
		check_equal(seen.size(), 5)
	spawner.door_scenes = {&"bras": named_scene("bars door")}
	check(builder.regenerate())
	check_logged('door_scenes has "bras", but no socket has that type')


func test_sockets_are_read_from_the_markers_of_any_scene():
	var plain = scene_of(shell(Vector2(6, 6), MIDDLES), door_markers(MIDDLES))
	var way_in = socket(&"arch", {direction = DungeonSocket.DIRECTION_IN})
	var template = read(with_sockets(plain, [way_in, socket(&"bars"), socket(&"bars")]))
	check_equal(template.pattern, "##A##\n#...#\nB...B\n#...#\n##+##")
	check_equal(
		[template.sockets.size(), template.sockets["A"], template.validate()], [2, way_in, ""]
	)
	template.scene = with_sockets(plain, [way_in, socket(&"cave"), socket(&"cave")])
	check("has changed" in template.validate())
	template.scene = with_sockets(plain, ["arch"])
	check(not template.read_scene())
	check_logged("that is no DungeonSocket")


func test_sockets_are_read_from_the_markers_of_a_tiled_scene_in_a_file():
	var layer = tile_painter().layer
	for cell in [Vector2i(0, 0), Vector2i(1, 0), Vector2i(2, 0), Vector2i(0, 1), Vector2i(2, 1)]:
		layer.set_cell(cell, 0, Vector2i(1, 0))
	for cell in [Vector2i(0, 2), Vector2i(2, 2)]:
		layer.set_cell(cell, 0, Vector2i(1, 0))
	var place = layer.map_to_local(Vector2i(1, 2))
	var marker = add(Marker2D.new(), {name = "Door", position = place}, layer)
	marker.owner = layer
	marker.set_meta(&"dungeon_socket", socket(&"arch", {required = true}))
	var scene = PackedScene.new()
	scene.pack(layer)
	ResourceSaver.save(scene, "user://socket_room.tscn")
	var properties = {scene = load("user://socket_room.tscn"), legend = {"A": &"altar"}}
	var template = with(DungeonRoomTemplate.new(), properties)
	check(template.read_scene())
	ResourceSaver.save(template, "user://socket_room.tres")
	var loaded = load("user://socket_room.tres")
	check_equal([loaded.pattern, loaded.validate()], ["###\n#.#\n#B#", ""])
	check_equal([loaded.sockets["B"].type, loaded.sockets["B"].required], [&"arch", true])
