@tool
extends RefCounted
## Where the rooms, links and labels of a layered graph lie. No two boxes overlap.
##
## It works with x along the layers' order and y within a layer, and swaps them for a graph that
## runs downward.

const Layers: GDScript = preload("layers.gd")
const CURVE_POINTS: int = 8

var rooms: Array[Rect2]
## Each link's line, from its "from" room to its "to" room, and the box of its label.
var lines: Array[PackedVector2Array]
var labels: Array[Rect2]
## The direction in which each link passes its label.
var headings: PackedVector2Array
var bounds: Rect2

var _graph: Layers
var _is_downward: bool
var _gap: Vector2
var _sizes: PackedVector2Array
var _centers: PackedVector2Array
var _layer_depths: PackedFloat32Array


func _init(
	graph: Layers,
	room_sizes: PackedVector2Array,
	label_sizes: PackedVector2Array,
	gap: Vector2,
	is_downward: bool
) -> void:
	_graph = graph
	_is_downward = is_downward
	_gap = gap
	_sizes.resize(graph.layer_of.size())
	_centers.resize(graph.layer_of.size())
	for room: int in room_sizes.size():
		_sizes[room] = _turned(room_sizes[room])
	for link: int in label_sizes.size():
		_sizes[_label_bend(link)] = _turned(label_sizes[link])
	_space_layers()
	for is_forward: bool in [true, false, true]:
		_align(is_forward)
	bounds = _box(0)
	for vertex: int in _sizes.size():
		bounds = bounds.merge(_box(vertex))
	for room: int in room_sizes.size():
		rooms.append(_box(room))
	for link: int in label_sizes.size():
		_add_link(link)


## The middle one of those in odd layers, where no room lies.
func _label_bend(link: int) -> int:
	var route: PackedInt32Array = _graph.routes[link]
	return route[((route.size() - 2) >> 1) | 1]


func _space_layers() -> void:
	var edge: float = 0.0
	for layer: PackedInt32Array in _graph.layers:
		var depth: float = 0.0
		for vertex: int in layer:
			depth = maxf(depth, _sizes[vertex].x)
		for vertex: int in layer:
			_centers[vertex].x = edge + depth / 2.0
		_layer_depths.append(depth)
		edge += depth + _gap.x


## Moves each vertex level with its neighbours in the last layer.
func _align(is_forward: bool) -> void:
	var sides: Array[PackedInt32Array] = _graph.before if is_forward else _graph.after
	var count: int = _graph.layers.size()
	for turn: int in count:
		var layer: PackedInt32Array = _graph.layers[turn if is_forward else count - 1 - turn]
		var wishes: PackedFloat32Array = []
		for vertex: int in layer:
			var wish: float = _centers[vertex].y if sides[vertex].is_empty() else 0.0
			for other: int in sides[vertex]:
				wish += _centers[other].y / sides[vertex].size()
			wishes.append(wish)
		_stack(layer, wishes)


## Vertices that would overlap form a block, which lies at the mean of their wishes.
func _stack(layer: PackedInt32Array, wishes: PackedFloat32Array) -> void:
	var offsets: PackedFloat32Array = []
	var edge: float = 0.0
	# The shift of each block, and how many vertices it has.
	var blocks: Array[Vector2] = []
	for index: int in layer.size():
		offsets.append(edge + _sizes[layer[index]].y / 2.0)
		edge += _sizes[layer[index]].y + _gap.y
		var block: Vector2 = Vector2(wishes[index] - offsets[index], 1.0)
		while not blocks.is_empty() and blocks[-1].x > block.x:
			var other: Vector2 = blocks.pop_back()
			var count: float = block.y + other.y
			block = Vector2((block.x * block.y + other.x * other.y) / count, count)
		blocks.append(block)
	var placed: int = 0
	for block: Vector2 in blocks:
		for _member: int in int(block.y):
			_centers[layer[placed]].y = block.x + offsets[placed]
			placed += 1


## A link runs straight through the layers, and curves only between them, where no box lies.
func _add_link(link: int) -> void:
	var route: PackedInt32Array = _graph.routes[link]
	var heading: Vector2 = Vector2(signf(_centers[route[-1]].x - _centers[route[0]].x), 0.0)
	var line: PackedVector2Array = []
	var last: Vector2
	for vertex: int in route:
		var reach: Vector2 = heading * _layer_depths[_graph.layer_of[vertex]] / 2.0
		if reach.x == 0.0:
			continue
		if vertex == route[0]:
			line.append(_turned(_centers[vertex]))
		else:
			line.append_array(_curve(last, _centers[vertex] - reach))
		last = _centers[vertex] + reach
	line.append(_turned(_centers[route[-1]]))
	lines.append(line)
	labels.append(_box(_label_bend(link)))
	headings.append(_turned(heading))


func _curve(from: Vector2, to: Vector2) -> PackedVector2Array:
	if is_equal_approx(from.y, to.y):
		return [_turned(from), _turned(to)]
	var pull: Vector2 = Vector2((to.x - from.x) / 2.0, 0.0)
	var points: PackedVector2Array = []
	for index: int in CURVE_POINTS + 1:
		var share: float = float(index) / CURVE_POINTS
		points.append(_turned(from.bezier_interpolate(from + pull, to - pull, to, share)))
	return points


func _box(vertex: int) -> Rect2:
	return Rect2(_turned(_centers[vertex] - _sizes[vertex] / 2.0), _turned(_sizes[vertex]))


func _turned(vector: Vector2) -> Vector2:
	return Vector2(vector.y, vector.x) if _is_downward else vector
