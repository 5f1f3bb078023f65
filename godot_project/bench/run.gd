extends SceneTree
## Times calls from GDScript beside their alternatives, and checks that both give the same result.

const ClassicGenerator := preload("classic_generator.gd")
const KitBench := preload("kit.gd")
const Shadowcaster := preload("shadowcaster.gd")
const STARTER: String = "res://addons/dungeon_generator/starter/"

var _frame_started: int


func _initialize() -> void:
	await process_frame
	print("\n| Work | Ours | Beside | Ratio |\n| --- | --- | --- | --- |")
	_compare_with_script("Classic recipe", 22, 11, false, 2000)
	_compare_with_script("Classic recipe, safe crates and the check", 22, 11, true, 2000)
	_compare_with_script("Chain, 400 rooms on 256²", 256, 400, false, 5)
	_compare_with_script("Chain, 4,000 rooms on 1024²", 1024, 4000, false, 1)
	_compare_sight()
	await _compare_painting(TileMapLayer.new, "TileMapLayer")
	await _compare_painting(GridMap.new, "GridMap")
	await _compare_autotiling()
	await _compare_samples()
	await KitBench.new().run(root)
	await _time_frames(TileMapLayer.new, "TileMapLayer")
	await _time_frames(GridMap.new, "GridMap")
	quit()


## The median microseconds of each work for one seed. They take turns, so that a busy moment of
## the machine slows both.
func _medians(works: Array[Callable], counts: Array[int]) -> Array[float]:
	var times: Array[Array] = [[], []]
	for run: int in 9:
		for side: int in 2:
			var started: int = Time.get_ticks_usec()
			works[side].call(counts[side])
			times[side].append(float(Time.get_ticks_usec() - started) / counts[side])
	return [_median(times[0]), _median(times[1])]


func _median(values: Array) -> float:
	values.sort()
	return values[values.size() >> 1]


func _row(work: String, ours: float, beside: float) -> void:
	print("| %s | %s | %s | %.1f |" % [work, _duration(ours), _duration(beside), beside / ours])


func _duration(usec: float) -> String:
	return "%.1f µs" % usec if usec < 1000 else "%.1f ms" % (usec / 1000)


func _require(condition: bool, work: String) -> void:
	if not condition:
		push_error(work + ": the two sides differ")


func _compare_with_script(work: String, side: int, rooms: int, crates: bool, count: int) -> void:
	var script: ClassicGenerator = ClassicGenerator.new()
	var generator: DungeonGenerator = DungeonGenerator.new()
	if side != script.width:
		var layout: DungeonScatterLayout = DungeonScatterLayout.new()
		generator.settings.layout = layout
		for target: Object in [script, generator.settings, layout]:
			target.set(&"width", side)
			target.set(&"height", side)
			target.set(&"max_rooms", rooms)
			target.set(&"room_min", 4)
			target.set(&"room_max", 10)
	if crates:
		generator.settings.props = [DungeonPropRule.new()]
	for level_seed: int in count:
		_require(generator.generate(level_seed) == script.generate(level_seed, crates), work)
		_require(generator.dungeon.boss_steps == script.boss_steps, work)
		_require(generator.dungeon.solid_cells == script.crates, work)
	var ours: Callable = func(seeds: int) -> void:
		for level_seed: int in seeds:
			generator.generate(level_seed)
	var beside: Callable = func(seeds: int) -> void:
		for level_seed: int in seeds:
			script.generate(level_seed, crates)
	var times: Array[float] = _medians([ours, beside], [count * 10, count])
	_row(work, times[0], times[1])


func _compare_sight() -> void:
	var work: String = "Sight of radius 12 in a cave"
	var dungeon: GeneratedDungeon = _level(_cave(256))
	var script: Shadowcaster = Shadowcaster.new(dungeon)
	var anchors: Array[Vector2i] = dungeon.room_anchors
	for from: Vector2i in anchors:
		var found: Array[Vector2i] = dungeon.get_visible_cells(from, 12)
		var expected: Array[Vector2i] = script.get_visible_cells(from, 12)
		found.sort()
		expected.sort()
		_require(found == expected, work)
	var ours: Callable = func(count: int) -> void:
		for index: int in count:
			dungeon.get_visible_cells(anchors[index % anchors.size()], 12)
	var beside: Callable = func(count: int) -> void:
		for index: int in count:
			script.get_visible_cells(anchors[index % anchors.size()], 12)
	var times: Array[float] = _medians([ours, beside], [anchors.size() * 20, anchors.size() * 2])
	_row(work, times[0], times[1])


func _cave(side: int) -> DungeonSettings:
	var settings: DungeonSettings = DungeonSettings.new()
	settings.width = side
	settings.height = side
	settings.layout = DungeonCaveLayout.new()
	return settings


func _level(settings: DungeonSettings, level_seed: int = 1) -> GeneratedDungeon:
	var generator: DungeonGenerator = DungeonGenerator.new()
	generator.settings = settings
	generator.generate(level_seed)
	return generator.dungeon


## Adds a target with the starter art to the tree, and returns a painter for it as its child.
func _stage(new_target: Callable) -> Node:
	var target: Node = new_target.call()
	var painter: Node
	if target is TileMapLayer:
		target.set(&"tile_set", load(STARTER + "tile_set.tres"))
		painter = DungeonTilePainter.new()
		painter.set(&"layer", target)
	else:
		target.set(&"mesh_library", load(STARTER + "mesh_library.tres"))
		painter = DungeonGridMapPainter.new()
		painter.set(&"grid_map", target)
	root.add_child(target)
	target.add_child(painter)
	return painter


## Reports the call and the engine's deferred update apart. The two ways take turns.
func _time_painting(work: String, new_target: Callable, ways: Array[Callable], runs: int) -> void:
	var calls: Array[Array] = [[], []]
	var updates: Array[Array] = [[], []]
	var cell_counts: Array[int] = [0, 0]
	for run: int in runs:
		for side: int in 2:
			var painter: Node = _stage(new_target)
			await process_frame
			var started: int = Time.get_ticks_usec()
			ways[side].call(painter)
			var called: int = Time.get_ticks_usec()
			await process_frame
			calls[side].append(called - started)
			updates[side].append(Time.get_ticks_usec() - called)
			cell_counts[side] = len(painter.get_parent().call(&"get_used_cells"))
			painter.get_parent().free()
	_require(cell_counts[0] == cell_counts[1], work)
	_row(work + ": the call", _median(calls[0]), _median(calls[1]))
	_row(work + ": the engine's deferred update", _median(updates[0]), _median(updates[1]))


func _compare_painting(new_target: Callable, target_name: String) -> void:
	var dungeon: GeneratedDungeon = _level(_cave(512))
	var ours: Callable = func(painter: Node) -> void: painter.call(&"paint", dungeon)
	var beside: Callable = _set_cells if target_name == "TileMapLayer" else _set_cell_items
	var work: String = "Painting a 512² cave on a " + target_name
	await _time_painting(work, new_target, [ours, beside.bind(dungeon.grid, 512)], 9)


func _set_cells(painter: DungeonTilePainter, grid: PackedInt32Array, side: int) -> void:
	var layer: TileMapLayer = painter.layer
	for y: int in side:
		for x: int in side:
			var cell: int = grid[y * side + x]
			if cell != 0:
				layer.set_cell(Vector2i(x, y), 0, Vector2i(cell - 1, 0))


func _set_cell_items(painter: DungeonGridMapPainter, grid: PackedInt32Array, side: int) -> void:
	var grid_map: GridMap = painter.grid_map
	for y: int in side:
		for x: int in side:
			var cell: int = grid[y * side + x]
			if cell != 0:
				grid_map.set_cell_item(Vector3i(x, 0, y), cell - 1)


func _compare_autotiling() -> void:
	var dungeon: GeneratedDungeon = _level(_cave(256))
	var floor_cells: Array[Vector2i] = []
	for y: int in 256:
		for x: int in 256:
			if dungeon.get_cell(Vector2i(x, y)) == DungeonGenerator.FLOOR:
				floor_cells.append(Vector2i(x, y))
	var ours: Callable = func(painter: DungeonTilePainter) -> void:
		painter.floor_terrain = 0
		painter.wall_tile = Vector2i(-1, -1)
		painter.paint(dungeon)
	var beside: Callable = func(painter: DungeonTilePainter) -> void:
		painter.layer.set_cells_terrain_connect(floor_cells, 0, 0)
	await _time_painting("Autotiling a 256² cave's floor", TileMapLayer.new, [ours, beside], 3)


## The time of a call for each tile that it sets, once the samples are learnt: on empty layers, and
## over another level.
func _compare_samples() -> void:
	var levels: Array[GeneratedDungeon] = [_level(_cave(256)), _level(_cave(256), 2)]
	var sampler: DungeonSamplePainter = DungeonSamplePainter.new()
	sampler.samples = [load(STARTER + "three_quarter/sample.tscn")]
	var started: int = Time.get_ticks_usec()
	sampler.get_guessed_cells(_level(DungeonSettings.new()))
	print("| Learning the starter's sample | %s | | |" % _duration(Time.get_ticks_usec() - started))
	var times: Array[Array] = [[], [], [], []]
	for run: int in 15:
		for side: int in 2:
			var plain: Node = _stage(TileMapLayer.new)
			sampler.target = plain.get_parent()
			var painter: Node = plain if side == 1 else sampler
			for turn: int in 2:
				await process_frame
				started = Time.get_ticks_usec()
				painter.call(&"paint", levels[turn])
				var time: float = Time.get_ticks_usec() - started
				times[turn * 2 + side].append(time * 1000.0 / _tile_count(sampler.target))
			sampler.target.free()
			sampler.clear()
	_row("1,000 tiles of a 256² cave from samples", _median(times[0]), _median(times[1]))
	_row("The same over another level", _median(times[2]), _median(times[3]))
	sampler.free()


func _tile_count(node: Node) -> int:
	var count: int = len(node.call(&"get_used_cells")) if node is TileMapLayer else 0
	for child: Node in node.get_children():
		count += _tile_count(child)
	return count


func _time_frames(new_target: Callable, target_name: String) -> void:
	var painter: Node = _stage(new_target)
	var target: Node = painter.get_parent()
	var builder: DungeonBuilder = DungeonBuilder.new()
	target.add_child(builder)
	painter.reparent(builder)
	painter.set(&"floor_terrain", 0)
	painter.set(&"wall_terrain", 1)
	builder.settings = _cave(1024)
	var built: Array[GeneratedDungeon] = []
	builder.built.connect(built.append)
	var frames: Array[float] = []
	var shares: Array[float] = []
	# Connected first, so that it is called before the builder paints.
	process_frame.connect(_start_frame)
	builder.progressed.connect(
		func(_fraction: float) -> void: shares.append(Time.get_ticks_usec() - _frame_started)
	)
	var started: int = Time.get_ticks_usec()
	builder.regenerate_async()
	while built.is_empty() and builder.error.is_empty():
		await process_frame
		frames.append(Time.get_ticks_usec() - started)
		started = Time.get_ticks_usec()
	process_frame.disconnect(_start_frame)
	print("\nA 1024² cave on a %s in the background" % target_name)
	_print_frames("whole frames", frames)
	_print_frames("the builder's part", shares)
	target.free()


func _start_frame() -> void:
	_frame_started = Time.get_ticks_usec()


func _print_frames(part: String, times: Array[float]) -> void:
	var median: String = _duration(_median(times))
	var slow: int = times.size() - times.bsearch(16000)
	var figures: Array = [part, median, _duration(times[-1]), slow, times.size()]
	print("  %s: median %s, longest %s, %d of %d over 16 ms" % figures)
