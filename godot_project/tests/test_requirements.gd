extends "case.gd"
## Loops and the walls of gates, as scripts see them.


func _settings(properties = {}):
	var basics = {width = 64, height = 44, layout = DungeonBspLayout.new()}
	return with(DungeonSettings.new(), basics.merged(properties, true))


func _loop_counts(properties):
	var generator = with(DungeonGenerator.new(), {settings = _settings(properties)})
	return Array(generator.survey(1, 10).loop_counts)


func test_a_survey_counts_the_loops_that_were_asked_for():
	check_equal(_loop_counts({}).min(), 0)
	check(_loop_counts({min_loops = 3, lock_count = 2}).min() >= 3)


func test_gates_face_only_the_way_that_was_ticked():
	var hoard = with(DungeonRoomRule.new(), {door = DungeonRoomRule.DOOR_SECRET})
	var gates = {lock_count = 2, shortcut_count = 1, room_rules = [hoard]}
	for walls in [DungeonSettings.GATE_WALLS_HORIZONTAL, DungeonSettings.GATE_WALLS_VERTICAL]:
		var axis = (
			Vector2i.DOWN if walls == DungeonSettings.GATE_WALLS_HORIZONTAL else Vector2i.RIGHT
		)
		for level_seed in 5:
			var dungeon = generate(_settings(gates.merged({gate_walls = walls})), level_seed)
			var doors = dungeon.doors.filter(func(it): return it.kind != GeneratedDoor.KIND_OPEN)
			check_equal(doors.map(func(it): return it.facing.abs()), [axis, axis, axis, axis])


func test_values_past_their_limits_are_refused():
	check(_settings({gate_walls = 0}).validate().begins_with("gate_walls is 0"))
	check(_settings({min_loops = 65}).validate().begins_with("min_loops is 65"))
