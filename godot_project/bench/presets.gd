extends SceneTree
## Prints each preset's microseconds and a hash of its levels, with two locks and crates.
##
## It also runs with the libraries of earlier releases, so it may use only what version 0.1 has.

const PRESETS: Array[String] = ["classic", "bsp", "cave", "maze", "prefab", "slots", "spread"]
## The fastest counts: a neighbour on a shared machine can add half to any one of them.
const RUNS: int = 5


func _initialize() -> void:
	for preset: String in PRESETS:
		var generator: DungeonGenerator = DungeonGenerator.new()
		generator.settings = load("res://addons/dungeon_generator/presets/%s.tres" % preset).copy()
		var crates: DungeonPropRule = DungeonPropRule.new()
		# A side view takes no lock and no solid prop.
		crates.solid = preset != "slots"
		generator.settings.props = [crates]
		generator.settings.lock_count = 0 if preset in ["classic", "slots"] else 2
		var count: int = 10000 if preset == "classic" else 400
		var levels: String = ""
		for level_seed: int in count:
			generator.generate(level_seed)
			levels += generator.dungeon.fingerprint
		var time: float = INF
		for run: int in RUNS:
			var started: int = Time.get_ticks_usec()
			for level_seed: int in count:
				generator.generate(level_seed)
			time = minf(time, float(Time.get_ticks_usec() - started) / count)
		print("%s\t%f\t%s" % [preset, time, levels.md5_text()])
	quit()
