extends "agent_player.gd"

var fights = 0
var _is_fighting = false


func _init(played_demo):
	super(played_demo)
	agent = NavigationAgent2D.new()
	agent.path_desired_distance = 2.0
	agent.target_desired_distance = 3.0
	hero.add_child(agent)


func is_held():
	var room = demo.get_node("%Tracker").room
	if _is_fighting or room == -1:
		return false
	var state_of = func(door): return demo.get_node("%Playthrough").get_door_state(door.cells[0])
	return DungeonPlaythrough.DOOR_BARRED in dungeon().get_room_doors(room).map(state_of)


func walk_to(goal):
	for room in builder.dungeon.rooms:
		var has_arrived = await super(goal)
		if not is_held():
			return has_arrived
		_is_fighting = true
		for monster_cell in demo.get_node("%Fight").monsters().map(cell_of):
			await super(monster_cell)
		_is_fighting = false
		fights += 1
	return false


func centre_of(level_cell):
	return demo.get_node("%Floor").map_to_local(level_cell)


func cell_of(node):
	return demo.get_node("%Floor").local_to_map(node.position)


func steer_to(point):
	var way = hero.position.direction_to(point)
	await hold({move_left = -way.x, move_right = way.x, move_up = -way.y, move_down = way.y})
