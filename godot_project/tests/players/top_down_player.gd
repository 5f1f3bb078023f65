extends "agent_player.gd"


func _init(played_demo):
	super(played_demo)
	agent = NavigationAgent2D.new()
	agent.path_desired_distance = 2.0
	agent.target_desired_distance = 3.0
	hero.add_child(agent)


func centre_of(level_cell):
	return demo.get_node("%Floor").map_to_local(level_cell)


func cell_of(node):
	return demo.get_node("%Floor").local_to_map(node.position)


func steer_to(point):
	var way = hero.position.direction_to(point)
	await hold({move_left = -way.x, move_right = way.x, move_up = -way.y, move_down = way.y})
