extends SceneTree
## Prints the microseconds of each preset, of the classic recipe and of sight, each with a hash of
## its results. After `--` it takes `--msec=N`, the time to spend on each.
##
## It also runs with earlier commits' libraries and presets, so it may use only what 0.2 has.

const PRESETS: String = "res://addons/dungeon_generator/presets/"
const SIGHT_RADIUS: int = 12

var _msec: int = 175


func _initialize() -> void:
	for argument: String in OS.get_cmdline_user_args():
		if argument.begins_with("--msec="):
			_msec = argument.trim_prefix("--msec=").to_int()
	# New settings have the newest edition, which keeps the classic grid, not the whole fingerprint.
	_time_levels("The classic recipe, new settings", DungeonGenerator.new(), 500, &"grid")
	for file: String in DirAccess.get_files_at(PRESETS):
		if file.get_extension() == "tres":
			var generator: DungeonGenerator = DungeonGenerator.new()
			generator.settings = load(PRESETS + file)
			_time_levels("`%s`" % file.get_basename(), generator, 40, &"fingerprint")
	_time_sight()
	quit()


## `result` is the property of each level that must be the same on both sides.
func _time_levels(
	work: String, generator: DungeonGenerator, count: int, result: StringName
) -> void:
	var results: Array = []
	for level_seed: int in count:
		generator.generate(level_seed)
		results.append(generator.dungeon.get(result))
	var batch: Callable = func() -> void:
		for level_seed: int in count:
			generator.generate(level_seed)
	_report(work, batch, count, results)


func _time_sight() -> void:
	var generator: DungeonGenerator = DungeonGenerator.new()
	# A stored preset keeps its edition, so both sides look at the same cave.
	generator.settings = load(PRESETS + "cave.tres").copy()
	generator.settings.width = 256
	generator.settings.height = 256
	generator.generate(1)
	var dungeon: GeneratedDungeon = generator.dungeon
	var anchors: Array[Vector2i] = dungeon.room_anchors
	var results: Array = []
	for from: Vector2i in anchors:
		var cells: Array[Vector2i] = dungeon.get_visible_cells(from, SIGHT_RADIUS)
		cells.sort()
		results.append(cells)
	var batch: Callable = func() -> void:
		for from: Vector2i in anchors:
			dungeon.get_visible_cells(from, SIGHT_RADIUS)
	_report("Sight of radius %d in a cave" % SIGHT_RADIUS, batch, anchors.size(), results)


## Repeats a batch of `count` calls until the time is spent. The fastest counts, since a neighbour
## on a shared machine can add half to any one of them.
func _report(work: String, batch: Callable, count: int, results: Array) -> void:
	var fastest: float = INF
	var end: int = Time.get_ticks_msec() + _msec
	while fastest == INF or Time.get_ticks_msec() < end:
		var started: int = Time.get_ticks_usec()
		batch.call()
		fastest = minf(fastest, Time.get_ticks_usec() - started)
	print("%s\t%f\t%s" % [work, fastest / count, str(results).md5_text()])
