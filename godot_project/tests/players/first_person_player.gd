extends "agent_player.gd"


func _init(played_demo):
	super(played_demo)
	agent = NavigationAgent3D.new()
	agent.path_desired_distance = 0.25
	agent.target_desired_distance = 0.4
	# The mesh lies on the floor, and the hero's origin is at its waist.
	agent.path_height_offset = -0.8
	hero.add_child(agent)


func centre_of(level_cell):
	return demo.get_node("%Blocks").map_to_local(Vector3i(level_cell.x, 0, level_cell.y))


func cell_of(node):
	var block = demo.get_node("%Blocks").local_to_map(node.position)
	return Vector2i(block.x, block.z)


func steer_to(point):
	var ahead = hero.to_local(point)
	var turn = atan2(ahead.x, -ahead.z)
	await hold({turn_left = -turn * 15.0, turn_right = turn * 15.0, move_up = absf(turn) < 0.4})
