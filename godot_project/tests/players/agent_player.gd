extends "player.gd"
## Plays a level with keys by following a navigation agent over DungeonNavigation's mesh.
## A subclass sets `agent`, and has `centre_of(cell)` and `steer_to(point)`.

const FRAMES_PER_STEP = 40
const FRAMES_TO_SYNC = 4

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


## The floor that the hero is on.
func dungeon():
	return builder.dungeon


## Follows up to `goal_count` of the playthrough's hints, until the stairs or the boss are next.
func fetch_keys(goal_count = 200):
	var playthrough = demo.get_node("%Playthrough")
	for step in goal_count:
		var goal = playthrough.get_next_goal(cell(), dungeon().floor_index)
		if goal in [dungeon().stairs_down, dungeon().boss_cell]:
			return dungeon().has_cell(goal)
		# To flip a switch again, it must step off it.
		if goal == cell() and dungeon().get_room_at(goal) != -1:
			await walk_to(dungeon().room_anchors[dungeon().get_room_at(goal)])
		var before = playthrough.save_state()
		if not await walk_to(goal) and playthrough.save_state() == before:
			return false
	return true


## Whether something must be dealt with before the walk can go on.
func is_held():
	return false


func walk_to(goal):
	if not await wait_for_route(goal):
		return false
	for frame in FRAMES_PER_STEP * dungeon().find_path(cell(), goal).size():
		if agent.is_navigation_finished() or has_won() or is_held():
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


## Without `build_navigation_in_step`, a changed mesh would take real time to arrive.
func wait_for_route(goal):
	await wait(FRAMES_TO_SYNC)
	agent.target_position = call("centre_of", goal)
	agent.get_next_path_position()
	return agent.is_target_reachable()
