extends RefCounted
## Builds a level of 64 by 44 from the starter kit, beside a script that instances a scene a piece.
##
## Both give every piece collision. Draw calls are counted only where there is a display.

const KIT: String = "res://addons/dungeon_generator/starter/kit.tres"
const SIDES: Array[Vector2i] = [Vector2i.UP, Vector2i.LEFT, Vector2i.DOWN, Vector2i.RIGHT]
const RUNS: int = 9

var _kit: DungeonKit = ResourceLoader.load(KIT, "", ResourceLoader.CACHE_MODE_IGNORE)
var _scenes: Dictionary[String, Array] = {}


func run(root: Window) -> void:
	# Torches are whole scenes on both sides, and their lights would multiply the draw calls.
	_kit.hangings = []
	for list: String in ["floors", "corridor_floors", "walls", "posts", "ceilings", "top_walls"]:
		var options: Array = _kit.get(list)
		_scenes[list] = options.map(_with_collision)
	_scenes["corridor_stairs"] = _kit.corridor_stairs.map(_with_collision)
	await _compare("64 by 44 from a kit, ms", _level(0, 1), root)
	await _compare("The same with heights, ms", _level(2, 3), root)


func _compare(work: String, dungeon: GeneratedDungeon, root: Window) -> void:
	var painter: DungeonKitPainter = DungeonKitPainter.new()
	painter.kit = _kit
	var camera: Camera3D = Camera3D.new()
	root.add_child(camera)
	camera.look_at_from_position(Vector3(64, 120, 60), Vector3(64, 0, 44))
	var times: Array[Array] = [[], []]
	var nodes: Array[float] = [0, 0]
	var calls: Array[float] = [0, 0]
	for turn: int in 2 * RUNS:
		var side: int = turn % 2
		painter.target = Node3D.new()
		root.add_child(painter.target)
		var before: int = root.get_tree().get_node_count()
		var started: int = Time.get_ticks_usec()
		if side == 0:
			painter.paint(dungeon)
		else:
			_instance_pieces(dungeon, painter.target)
		times[side].append((Time.get_ticks_usec() - started) / 1000.0)
		nodes[side] = root.get_tree().get_node_count() - before
		for frame: int in 3:
			await root.get_tree().process_frame
		calls[side] = Performance.get_monitor(Performance.RENDER_TOTAL_DRAW_CALLS_IN_FRAME)
		painter.target.free()
	for list: Array in times:
		list.sort()
	_row(work, [times[0][RUNS >> 1], times[1][RUNS >> 1]])
	_row("Its nodes", nodes)
	if calls[0] > 0:
		_row("Its draw calls, seen whole", calls)
	painter.free()
	camera.free()


func _row(work: String, values: Array[float]) -> void:
	print("| %s | %.1f | %.1f | %.1f |" % [work, values[0], values[1], values[1] / values[0]])


func _level(elevation_range: int, max_ceiling: int) -> GeneratedDungeon:
	var generator: DungeonGenerator = DungeonGenerator.new()
	generator.settings.width = 64
	generator.settings.height = 44
	generator.settings.layout = DungeonBspLayout.new()
	generator.settings.elevation_range = elevation_range
	generator.settings.max_ceiling = max_ceiling
	generator.generate(214)
	return generator.dungeon


func _with_collision(option: DungeonSceneOption) -> PackedScene:
	var model: MeshInstance3D = option.scene.instantiate()
	var box: BoxShape3D = BoxShape3D.new()
	box.size = model.get_aabb().size
	var shape: CollisionShape3D = CollisionShape3D.new()
	shape.shape = box
	shape.position = model.get_aabb().get_center()
	var body: StaticBody3D = StaticBody3D.new()
	body.add_child(shape)
	model.add_child(body)
	body.owner = model
	shape.owner = model
	var scene: PackedScene = PackedScene.new()
	scene.pack(model)
	model.free()
	return scene


func _instance_pieces(dungeon: GeneratedDungeon, target: Node3D) -> void:
	var is_floor: Callable = dungeon.is_walkable
	# The outermost ring is never floor.
	for y: int in dungeon.height - 1:
		for x: int in dungeon.width - 1:
			var cell: Vector2i = Vector2i(x, y)
			var centre: Vector3 = Vector3(x + 0.5, 0, y + 0.5) * _kit.cell_size
			var elevation: float = dungeon.get_elevation(cell)
			var ceiling: int = dungeon.get_ceiling(cell)
			var row: Vector3 = Vector3.UP * _kit.wall_height
			centre.y = floorf(elevation) * _kit.cell_size / 2.0
			var across: bool = is_floor.call(cell + Vector2i.ONE)
			var right: bool = is_floor.call(cell + Vector2i.RIGHT)
			var below: bool = is_floor.call(cell + Vector2i.DOWN)
			var here: bool = is_floor.call(cell)
			if (here != right or below != across) and (here != below or right != across):
				_add("posts", target, centre + Vector3(0.5, 0, 0.5) * _kit.cell_size, 0)
			if not here:
				continue
			_add(
				"floors" if dungeon.get_room_at(cell) >= 0 else "corridor_floors", target, centre, 0
			)
			_add("ceilings", target, centre + row * ceiling, 0)
			if elevation != floorf(elevation):
				_add("corridor_stairs", target, centre, 0)
			for side: int in 4:
				var step: Vector2i = SIDES[side]
				# Rock has the ceiling 0, so its walls start at the floor.
				for level: int in range(dungeon.get_ceiling(cell + step), ceiling):
					var edge: Vector3 = centre + Vector3(step.x, 0, step.y) * _kit.cell_size / 2.0
					_add("top_walls" if level else "walls", target, edge + row * level, side)


func _add(list: String, target: Node3D, at: Vector3, quarters: int) -> void:
	var scene: PackedScene = _scenes[list][hash(at) % _scenes[list].size()]
	var piece: Node3D = scene.instantiate()
	piece.transform = Transform3D(Basis(Vector3.UP, quarters * PI / 2.0), at)
	target.add_child(piece)
