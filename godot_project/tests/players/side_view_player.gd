extends "player.gd"
## Makes the moves of GeneratedDungeon.find_path, one by one, with the side view's hero.

const FRAMES_PER_MOVE = 90

var jumps = 0
var rungs_climbed = 0
var platforms_dropped_through = 0

var _ladders
var _platforms
var _tiles


func _init(played_demo):
	super(played_demo)
	_tiles = demo.get_node("%Tiles")
	_ladders = builder.dungeon.get_marker_cells("ladder")
	_platforms = builder.dungeon.get_marker_cells("platform")


func cell_of(node):
	return _tiles.local_to_map(node.position)


func finish():
	await go_to(builder.dungeon.boss_cell)
	return has_won()


## Goes to each cell, nearest first, that it can get to without meeting the boss.
func visit(cells):
	var dungeon = builder.dungeon
	var left = cells.duplicate()
	while left:
		var steps = dungeon.walk_distances(cell())
		var width = dungeon.width
		left.sort_custom(func(a, b): return steps[a.y * width + a.x] > steps[b.y * width + b.x])
		var goal = left.pop_back()
		var path = dungeon.find_path(cell(), goal)
		var is_clear = path.all(func(at): return at.distance_squared_to(dungeon.boss_cell) > 2)
		if path and is_clear and not await go_to(goal):
			return false
	return true


## True if it got there, or met the boss on the way.
func go_to(goal):
	await wait(2)
	var stops = _stops_on(builder.dungeon.find_path(cell(), goal))
	for index in range(1, stops.size()):
		var from = stops[index - 1]
		var to = stops[index]
		if to.y < from.y and not (from in _ladders and to == from + Vector2i.UP):
			await _jump(to)
		elif to.y > from.y:
			platforms_dropped_through += int(to in _platforms)
		elif to.y < from.y:
			rungs_climbed += 1
		if not await _step(to):
			break
	await hold()
	return has_won() or cell() == goal


## A path lists every cell passed. This keeps those at which a move ends.
func _stops_on(path):
	var onward = {path.size() - 1: [path.back()]} if path else {}
	for start in range(path.size() - 2, -1, -1):
		for end in range(start + 1, path.size()):
			if end in onward and _is_one_move(path.slice(start, end + 1)):
				onward[start] = [path[start]] + onward[end]
				break
	return onward.get(0, [])


func _is_one_move(cells):
	var from = cells[0]
	var gap = cells[-1] - from
	if gap.y >= 0:
		return cells.size() == 2 and (gap.y == 1 or _stands(from) or from in _ladders)
	if cells.size() == 2 and from in _ladders:
		return true
	var settings = builder.settings
	var fits = -gap.y <= settings.jump_height and absi(gap.x) <= settings.jump_reach
	var is_bent_once = cells.size() == 1 + absi(gap.x) - gap.y
	return _stands(from) and fits and is_bent_once and cells[-gap.y] == from + Vector2i(0, gap.y)


func _stands(at):
	var below = at + Vector2i.DOWN
	var is_ladder_top = below in _ladders and at not in _ladders
	return builder.dungeon.get_cell(below) != 1 or below in _platforms or is_ladder_top


func _gap_to(target):
	return _tiles.map_to_local(target) - hero.position


## Straight up and then across, as the generator has it.
func _jump(top):
	jumps += 1
	for frame in FRAMES_PER_MOVE:
		if _gap_to(top).y >= 0.0 or has_won():
			break
		# Steering starts just short of the top, since a jump that is not steered falls.
		var run = signf(_gap_to(top).x) if _gap_to(top).y > -3.0 and top.x != cell().x else 0.0
		await hold({jump = true, move_left = -run, move_right = run})


func _step(target):
	var is_ladder = target in _ladders
	var stands = _stands(target)
	for frame in FRAMES_PER_MOVE:
		var gap = _gap_to(target)
		var is_above = absf(gap.x) < 1.0
		var has_settled = gap.y <= 2.5
		if stands:
			has_settled = hero.is_on_floor() and absf(gap.y) < 1.0
		elif is_ladder:
			has_settled = hero.is_climbing and gap.y >= 0.0 and gap.y <= 2.5
		if has_won() or (is_above and has_settled):
			return true
		var up = gap.y < 0.0 or (is_ladder and not stands and not hero.is_climbing and gap.y < 2.5)
		var down = is_above and gap.y > (0.0 if stands and hero.is_climbing else 2.5)
		var run = gap.x / 1.6 if absf(gap.x) > 0.2 else 0.0
		await hold({move_left = -run, move_right = run, move_up = up, move_down = down})
	return false
