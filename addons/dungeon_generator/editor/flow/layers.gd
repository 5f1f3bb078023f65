@tool
extends RefCounted
## Sorts a graph into layers with few crossings, after Sugiyama, Tagawa and Toda.
##
## Its vertices are the rooms, and after them a bend for each layer that a link passes. Rooms lie in
## the even layers, so every link has a bend to carry its label.

## How many vertices the search for fewer crossings may move. It runs between two keystrokes.
const MAX_MOVES: int = 20_000
const SWEEPS_A_TRY: int = 4

## The vertices of each layer, in order.
var layers: Array[PackedInt32Array]
var layer_of: PackedInt32Array
## Each vertex's neighbours in the layer before it, and in the one after.
var before: Array[PackedInt32Array]
var after: Array[PackedInt32Array]
## The vertices of each link, from its "from" room to its "to" room.
var routes: Array[PackedInt32Array]
var crossings: int = 0

var _positions: PackedInt32Array
var _rng: RandomNumberGenerator = RandomNumberGenerator.new()


func _init(room_count: int, links: Array, entrance: int) -> void:
	_rank(_order_of_play(room_count, links, entrance), links)
	for link: Dictionary in links:
		_add_route(link.from, link.to)
	_positions.resize(layer_of.size())
	# The same text always gives the same picture.
	_rng.seed = 0
	_untangle(entrance)


## Breadth first, and along the arrows. An unsound flow may have rooms that this does not reach.
func _order_of_play(room_count: int, links: Array, entrance: int) -> PackedInt32Array:
	var exits: Array[PackedInt32Array] = []
	exits.resize(room_count)
	for link: Dictionary in links:
		exits[link.from].append(link.to)
		if not link.is_one_way:
			exits[link.to].append(link.from)
	var order: PackedInt32Array = []
	var next: int = 0
	for start: int in [entrance] + range(room_count):
		if start not in order:
			order.append(start)
		while next < order.size():
			for room: int in exits[order[next]]:
				if room not in order:
					order.append(room)
			next += 1
	return order


## Puts each room past all its neighbours that come earlier.
func _rank(order: PackedInt32Array, links: Array) -> void:
	var later: Array[PackedInt32Array] = []
	later.resize(order.size())
	for link: Dictionary in links:
		if order.find(link.from) < order.find(link.to):
			later[link.from].append(link.to)
		else:
			later[link.to].append(link.from)
	layer_of.resize(order.size())
	before.resize(order.size())
	after.resize(order.size())
	for room: int in order:
		layers.resize(maxi(layers.size(), layer_of[room] + 1))
		for other: int in later[room]:
			layer_of[other] = maxi(layer_of[other], layer_of[room] + 2)


func _add_route(from: int, to: int) -> void:
	var leads_back: bool = layer_of[from] > layer_of[to]
	var route: PackedInt32Array = [to if leads_back else from]
	var last: int = from if leads_back else to
	for layer: int in range(layer_of[route[0]] + 1, layer_of[last]):
		route.append(layer_of.size())
		layer_of.append(layer)
		before.append(PackedInt32Array())
		after.append(PackedInt32Array())
	route.append(last)
	for index: int in range(1, route.size()):
		after[route[index - 1]].append(route[index])
		before[route[index]].append(route[index - 1])
	if leads_back:
		route.reverse()
	routes.append(route)


func _untangle(entrance: int) -> void:
	var best: Array[PackedInt32Array] = []
	@warning_ignore("integer_division")
	for sweep: int in maxi(MAX_MOVES / layer_of.size(), 1):
		if sweep % (SWEEPS_A_TRY + 1) == 0:
			_order_depth_first(entrance, sweep > 0)
		else:
			_sweep(sweep % 2 == 0)
		var count: int = _count_crossings()
		if best.is_empty() or count < crossings:
			crossings = count
			best.assign(
				layers.map(func(layer: PackedInt32Array) -> Variant: return layer.duplicate())
			)
		if crossings == 0:
			break
	layers = best


## This leaves a tree with no crossing, and its branches as they were typed unless shuffled.
func _order_depth_first(entrance: int, is_shuffled: bool) -> void:
	for layer: int in layers.size():
		layers[layer] = PackedInt32Array()
	_positions.fill(-1)
	var pending: PackedInt32Array = range(layer_of.size() - 1, -1, -1) + [entrance]
	while not pending.is_empty():
		var vertex: int = pending[-1]
		pending.resize(pending.size() - 1)
		if _positions[vertex] >= 0:
			continue
		_positions[vertex] = layers[layer_of[vertex]].size()
		layers[layer_of[vertex]].append(vertex)
		var neighbours: PackedInt32Array = after[vertex] + before[vertex]
		while not neighbours.is_empty():
			var pick: int = (
				_rng.randi() % neighbours.size() if is_shuffled else neighbours.size() - 1
			)
			pending.append(neighbours[pick])
			neighbours.remove_at(pick)


## Sorts each layer by the mean position of its vertices' neighbours in the last one.
func _sweep(is_forward: bool) -> void:
	var sides: Array[PackedInt32Array] = before if is_forward else after
	for turn: int in range(1, layers.size()):
		var layer: int = turn if is_forward else layers.size() - 1 - turn
		var keys: PackedVector3Array = []
		var mean: float = -1.0
		for vertex: int in layers[layer]:
			# A dead end keeps to the vertex beside it.
			if not sides[vertex].is_empty():
				mean = 0.0
				for other: int in sides[vertex]:
					mean += float(_positions[other]) / sides[vertex].size()
			keys.append(Vector3(mean, _positions[vertex], vertex))
		keys.sort()
		for position: int in keys.size():
			layers[layer][position] = int(keys[position].z)
			_positions[int(keys[position].z)] = position


func _count_crossings() -> int:
	var count: int = 0
	for layer: PackedInt32Array in layers:
		var ends: PackedInt32Array = []
		for vertex: int in layer:
			for other: int in after[vertex]:
				count += ends.size() - ends.bsearch(_positions[other], false)
			for other: int in after[vertex]:
				ends.insert(ends.bsearch(_positions[other]), _positions[other])
	return count
