extends RefCounted
## The classic recipe in typed GDScript, as a careful scripter would write it: the benchmark's
## baseline, and the tests' proof that our random streams equal [RandomNumberGenerator].

const FLOOR: int = 1
const WALL: int = 2

var width: int = 22
var height: int = 22
var max_rooms: int = 11
var room_min: int = 3
var room_max: int = 6

var rooms: Array[Rect2i] = []
var crates: Array[Vector2i] = []
var boss_steps: int
var is_playable: bool

var _grid: PackedInt32Array


## Returns the grid. `with_crates` adds safe crates and the check that follows them.
func generate(level_seed: int, with_crates: bool) -> PackedInt32Array:
	var master: RandomNumberGenerator = _stream(level_seed)
	_grid = PackedInt32Array()
	_grid.resize(width * height)
	_place_rooms(_stream(master.randi()))
	for index: int in range(1, rooms.size()):
		_dig(rooms[index - 1].get_center(), rooms[index].get_center())
	_build_walls()
	var steps: PackedInt32Array = _walk(_grid)
	boss_steps = 0
	for room: Rect2i in rooms:
		boss_steps = maxi(boss_steps, steps[_index(room.get_center())])
	crates = []
	is_playable = true
	if with_crates:
		steps = _walk(_place_crates(_stream(master.randi())))
		for room: Rect2i in rooms:
			is_playable = is_playable and steps[_index(room.get_center())] >= 0
	return _grid


func _stream(stream_seed: int) -> RandomNumberGenerator:
	var rng: RandomNumberGenerator = RandomNumberGenerator.new()
	rng.seed = stream_seed
	return rng


func _index(cell: Vector2i) -> int:
	return cell.y * width + cell.x


func _place_rooms(rng: RandomNumberGenerator) -> void:
	rooms = []
	for attempt: int in 6 * max_rooms:
		if rooms.size() == max_rooms:
			return
		var w: int = rng.randi_range(room_min, room_max)
		var h: int = rng.randi_range(room_min, room_max)
		var x: int = rng.randi_range(1, width - w - 1)
		var room: Rect2i = Rect2i(x, rng.randi_range(1, height - h - 1), w, h)
		if _is_free(room.grow(1)):
			rooms.append(room)
			for y: int in range(room.position.y, room.end.y):
				for index: int in range(y * width + x, y * width + x + w):
					_grid[index] = FLOOR


func _is_free(area: Rect2i) -> bool:
	for other: Rect2i in rooms:
		if other.intersects(area):
			return false
	return true


func _dig(from: Vector2i, to: Vector2i) -> void:
	for x: int in range(mini(from.x, to.x), maxi(from.x, to.x) + 1):
		_grid[from.y * width + x] = FLOOR
	for y: int in range(mini(from.y, to.y), maxi(from.y, to.y) + 1):
		_grid[y * width + to.x] = FLOOR


func _build_walls() -> void:
	var around: PackedInt32Array = [
		1, -1, width, -width, width + 1, width - 1, 1 - width, -1 - width
	]
	for index: int in _grid.size():
		if _grid[index] == FLOOR:
			for offset: int in around:
				if _grid[index + offset] == 0:
					_grid[index + offset] = WALL


func _walk(grid: PackedInt32Array) -> PackedInt32Array:
	var sides: PackedInt32Array = [1, width, -1, -width]
	var steps: PackedInt32Array = PackedInt32Array()
	steps.resize(grid.size())
	steps.fill(-1)
	var queue: PackedInt32Array = [_index(rooms[0].get_center())]
	steps[queue[0]] = 0
	var head: int = 0
	while head < queue.size():
		var cell: int = queue[head]
		head += 1
		for offset: int in sides:
			var next: int = cell + offset
			if grid[next] == FLOOR and steps[next] < 0:
				steps[next] = steps[cell] + 1
				queue.append(next)
	return steps


## Returns the grid with each crate as a wall.
func _place_crates(rng: RandomNumberGenerator) -> PackedInt32Array:
	var open: PackedInt32Array = _grid.duplicate()
	for number: int in range(1, rooms.size()):
		var count: int = rng.randi_range(0, 2)
		if count > 0:
			_fill_room(open, rooms[number], count, _stream(rng.randi()))
	return open


## Blind tries first, which look only at the ring round a cell. Flood fills are the last resort.
func _fill_room(
	open: PackedInt32Array, room: Rect2i, count: int, rng: RandomNumberGenerator
) -> void:
	var goal: int = crates.size() + count
	for attempt: int in mini(count * 8, room.get_area() * 2):
		var x: int = rng.randi_range(room.position.x, room.end.x - 1)
		_try_crate(open, room, Vector2i(x, rng.randi_range(room.position.y, room.end.y - 1)), false)
		if crates.size() == goal:
			return
	var order: Array[int] = []
	order.assign(range(room.get_area()))
	for last: int in range(order.size() - 1, 0, -1):
		var other: int = rng.randi_range(0, last)
		var moved: int = order[last]
		order[last] = order[other]
		order[other] = moved
	for sweep: int in count:
		for spot: int in order:
			@warning_ignore("integer_division")
			var cell: Vector2i = room.position + Vector2i(spot % room.size.x, spot / room.size.x)
			if crates.size() < goal:
				_try_crate(open, room, cell, true)


func _try_crate(open: PackedInt32Array, room: Rect2i, cell: Vector2i, may_flood: bool) -> void:
	var index: int = _index(cell)
	if open[index] != FLOOR or cell == room.get_center() or _is_doorway(room, cell):
		return
	open[index] = WALL
	if _keeps_ring_joined(open, index) or (may_flood and _is_one_piece(open)):
		crates.append(cell)
	else:
		open[index] = FLOOR


func _is_one_piece(open: PackedInt32Array) -> bool:
	return open.size() - _walk(open).count(-1) == open.count(FLOOR)


func _is_doorway(room: Rect2i, cell: Vector2i) -> bool:
	var index: int = _index(cell)
	return (
		(cell.x == room.position.x and _grid[index - 1] == FLOOR)
		or (cell.x == room.end.x - 1 and _grid[index + 1] == FLOOR)
		or (cell.y == room.position.y and _grid[index - width] == FLOOR)
		or (cell.y == room.end.y - 1 and _grid[index + width] == FLOOR)
	)


func _keeps_ring_joined(open: PackedInt32Array, index: int) -> bool:
	var sides: PackedInt32Array = [1, width, -1, -width, 1]
	var pieces: int = 0
	for way: int in 4:
		if open[index + sides[way]] == FLOOR:
			var next: int = index + sides[way + 1]
			pieces += int(open[next] != FLOOR or open[next + sides[way]] != FLOOR)
	return pieces <= 1
