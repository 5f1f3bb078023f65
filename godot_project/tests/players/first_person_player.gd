extends "agent_player.gd"


func _init(played_demo):
	super(played_demo)
	agent = NavigationAgent3D.new()
	agent.path_desired_distance = 0.25
	agent.target_desired_distance = 0.4
	# The mesh lies on the floor, and the hero's origin is at its waist.
	agent.path_height_offset = -0.7
	hero.add_child(agent)


## Takes each floor's keys and walks down its stairs. True if the game was won.
func finish():
	while await fetch_keys() and builder.get_dungeon(dungeon().floor_index + 1):
		var below = builder.get_dungeon(dungeon().floor_index + 1)
		if not await walk_to(dungeon().stairs_down):
			return false
		var foot = demo.get_node("%Painter").get_cell_position_on(
			below.stairs_up, below.floor_index
		)
		agent.target_position = foot
		for frame in (builder.settings.stair_length + 3) * FRAMES_PER_STEP:
			if not agent.is_navigation_finished():
				await steer_to(agent.get_next_path_position())
		if dungeon() != below:
			return false
	await walk_to(dungeon().boss_cell)
	return has_won()


func dungeon():
	return demo.get_node("%Tracker").dungeon


func centre_of(level_cell):
	return demo.get_node("%Painter").get_cell_position_on(level_cell, dungeon().floor_index)


func cell_of(node):
	var place = node.position / demo.get_node("%Painter").kit.cell_size
	return Vector2i(floori(place.x), floori(place.z))


func steer_to(point):
	var ahead = hero.to_local(point)
	var turn = atan2(ahead.x, -ahead.z)
	await hold({turn_left = -turn * 15.0, turn_right = turn * 15.0, move_up = absf(turn) < 0.4})
