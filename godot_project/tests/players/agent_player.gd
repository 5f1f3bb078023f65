extends "player.gd"
## Plays a level with keys by following a navigation agent over DungeonNavigation's mesh.
## A subclass sets `agent`, and has `centre_of(cell)` and `steer_to(point)`.

const FRAMES_PER_STEP = 40

var agent


## Takes each key and each flight of stairs. True if the game was won.
func finish():
	while await fetch_keys() and builder.dungeon.has_cell(builder.dungeon.stairs_down):
		var floor_index = builder.dungeon.floor_index
		await walk_to(builder.dungeon.stairs_down)
		await tap("use")
		if builder.dungeon.floor_index != floor_index + 1:
			return false
	await walk_to(builder.dungeon.boss_cell)
	return has_won()


func fetch_keys():
	for lock in builder.dungeon.lock_count:
		if not await walk_to(builder.dungeon.get_key_cell(lock)):
			return false
	return true


func walk_to(goal):
	if not await wait_for_route(goal):
		return false
	for frame in FRAMES_PER_STEP * builder.dungeon.find_path(cell(), goal).size():
		if agent.is_navigation_finished() or has_won():
			break
		await call("steer_to", agent.get_next_path_position())
	await wait(2)
	return cell() == goal


## Ignores the mesh, which would never lead into a shut lock, and pushes along the cells.
func push_along(cells):
	for next in cells:
		for frame in 3 * FRAMES_PER_STEP:
			if hero.position.distance_to(call("centre_of", next)) < agent.target_desired_distance:
				break
			await call("steer_to", call("centre_of", next))
		if cell() != next:
			break
	await hold()


## The server builds its map on another thread, so a changed mesh takes real time to arrive.
func wait_for_route(goal):
	for attempt in 200:
		for frame in 8:
			OS.delay_msec(2)
			await hold()
		agent.target_position = call("centre_of", goal)
		agent.get_next_path_position()
		if agent.is_target_reachable() and _mesh_is_of_this_level():
			return true
	return false


## The last level's mesh may also reach the goal.
func _mesh_is_of_this_level():
	var dungeon = builder.dungeon
	var server = NavigationServer2D if hero is Node2D else NavigationServer3D
	var is_on_mesh = func(level_cell):
		var point = call("centre_of", level_cell)
		var closest = server.map_get_closest_point(agent.get_navigation_map(), point)
		var gap = point - closest
		return absf(gap.x) + absf(gap.y if hero is Node2D else gap.z) < 0.01
	var walls = []
	for index in dungeon.width * dungeon.height:
		var level_cell = Vector2i(index % dungeon.width, index / dungeon.width)
		if dungeon.get_cell(level_cell) == DungeonGenerator.WALL:
			walls.append(level_cell)
	return dungeon.room_anchors.all(is_on_mesh) and not walls.any(is_on_mesh)
