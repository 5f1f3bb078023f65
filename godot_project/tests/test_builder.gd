extends "case.gd"


class OwnPainter:
	extends Node

	var calls = []

	func paint(dungeon):
		calls.append(get_parent().dungeon == dungeon)

	func clear():
		calls.append("clear")


func test_one_level_feeds_every_painter():
	var builder = add(DungeonBuilder.new())
	var targets = [tile_painter({}, builder).layer, grid_map_painter({}, builder).grid_map]
	var own = add(OwnPainter.new(), {}, builder)
	var built = []
	builder.built.connect(built.append)
	check(builder.dungeon == null and builder.regenerate())
	check_equal(built, [builder.dungeon])
	check_equal(targets.map(func(target): return target.get_used_cells().size()), [369, 369])
	builder.clear()
	check_equal(targets.map(func(target): return target.get_used_cells().size()), [0, 0])
	check_equal([own.calls, builder.dungeon], [[true, "clear"], null])


func test_each_level_follows_and_saves_the_settings_as_they_then_are():
	var builder = add(DungeonBuilder.new(), {name = "Builder", settings = DungeonSettings.new()})
	var rule = with(DungeonPropRule.new(), {min_per_room = 1})
	var edits = [
		func(): pass,
		func(): builder.settings.props.append(rule),
		func(): rule.id = &"barrel",
		func(): builder.settings = with(DungeonSettings.new(), {width = 30}),
	]
	for edit in edits:
		edit.call()
		check(builder.regenerate() and builder.regenerate())
		check_equal(builder.dungeon.fingerprint, generate(builder.settings).fingerprint)
		var saved = builder._painted[1]
		check_equal(generate(saved).fingerprint, builder.dungeon.fingerprint)
		check_equal(
			saved.props.map(func(it): return it.id),
			builder.settings.props.map(func(it): return it.id)
		)


func test_a_failed_regenerate_leaves_the_painted_level():
	var builder = add(DungeonBuilder.new(), {settings = DungeonSettings.new()})
	var layer = tile_painter({}, builder).layer
	var second = grid_map_painter({name = "Walls"}, builder)
	builder.regenerate()
	var before = [layer.tile_map_data, builder.dungeon, 214]
	var errors = []
	builder.failed.connect(errors.append)
	builder.settings.width = 2
	check(not builder.apply_seed(1))
	check_logged("width is 2")
	builder.settings.width = 30
	second.grid_map.free()
	check(not builder.apply_seed(1))
	check_logged("Walls.grid_map was freed")
	check_equal([layer.tile_map_data, builder.dungeon, builder.seed], before)
	check_equal([errors.size(), errors[-1]], [2, builder.error])


func test_a_reopened_scene_knows_its_level_without_painting_even_if_the_settings_moved_on():
	var builder = add(DungeonBuilder.new(), {name = "Builder", settings = preset("cave")})
	var layer = tile_painter({}, builder).layer
	builder.regenerate()
	layer.clear()
	builder.seed = 1
	builder.settings.layout.fill_share = 0.4
	var copy = reopened().get_node("Builder")
	check_equal(copy.dungeon.fingerprint, builder.dungeon.fingerprint)
	check(copy.get_child(0).layer.get_used_cells().is_empty())


func test_extreme_seeds_survive_a_saved_scene():
	var builder = add(DungeonBuilder.new(), {name = "Builder"})
	for level_seed in [0, -1, (1 << 53) + 1, 9223372036854775807, -9223372036854775807 - 1]:
		builder.apply_seed(level_seed)
		var scene = reopened()
		var copy = scene.get_node("Builder")
		check_equal([copy.seed, copy.dungeon.seed], [level_seed, level_seed])
		check_equal(copy.dungeon.grid, builder.dungeon.grid)
		scene.free()


func test_new_seeds_are_short_and_varied():
	var seeds = {}
	for draw in 1000:
		seeds[DungeonBuilder.random_seed()] = true
	check(seeds.size() > 950 and seeds.keys().min() >= 1 and seeds.keys().max() <= 999999)


func test_generating_at_the_start_also_under_its_own_target():
	var layer = with(TileMapLayer.new(), {tile_set = load(ADDON + "starter/tile_set.tres")})
	var builder = add(DungeonBuilder.new(), {on_start = DungeonBuilder.START_GENERATE}, layer)
	add(DungeonTilePainter.new(), {layer = layer}, builder)
	add(DungeonSpawner.new(), {boss_scene = load(ADDON + "starter/2d/boss.tscn")}, builder)
	add(DungeonNavigation.new(), {}, builder)
	add(layer)
	check_equal([layer.get_used_cells().size(), layer.has_node("Boss1")], [369, true])
	var random = add(DungeonBuilder.new(), {seed = -5, on_start = DungeonBuilder.START_NEW_SEED})
	check(random.seed > 0 and random.dungeon.seed == random.seed)


func test_1000_regenerations_leak_nothing():
	var crates = with(DungeonPropRule.new(), {scene = load(ADDON + "starter/2d/crate.tscn")})
	var builder = add(
		DungeonBuilder.new(), {settings = with(DungeonSettings.new(), {props = [crates]})}
	)
	tile_painter({floor_terrain = 0}, builder)
	grid_map_painter({}, builder)
	add(DungeonSpawner.new(), {}, builder)
	add(DungeonNavigation.new(), {}, builder)
	var regenerate = func(count):
		for index in count:
			builder.apply_seed(index % 50)
			await frames(1)
		await frames(20)
	for warm_up in 2:
		await regenerate.call(100)
	var before = memory()
	await regenerate.call(1000)
	check_no_growth(before)
