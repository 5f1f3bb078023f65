extends "case.gd"
## Users' scripts on the nodes, and calls back from their signals.

## Of seed 214: two keys, the boss and the cells of two locks.
const NODES = 7

var builder
var spawner
var navigation
var layer
var events = []


func script_of(source):
	var script = with(GDScript.new(), {source_code = source})
	script.resource_path = "res://tests/user_%d.gd" % script.get_instance_id()
	script.reload()
	return script


func set_up(key = load(ADDON + "starter/2d/key.tscn")):
	builder = add(DungeonBuilder.new(), {settings = with(DungeonSettings.new(), {lock_count = 2})})
	layer = tile_painter({}, builder).layer
	var scenes = {key_scene = key, boss_scene = load(ADDON + "starter/2d/boss.tscn")}
	scenes.lock_scene = load(ADDON + "starter/2d/lock.tscn")
	spawner = add(DungeonSpawner.new(), scenes, builder)
	navigation = add(DungeonNavigation.new(), {}, builder)
	builder.built.connect(func(dungeon): events.append(dungeon.seed))
	builder.failed.connect(func(_error): events.append("failed"))
	builder.finished.connect(func(dungeon): events.append("done" if dungeon else "nothing"))
	builder.settings.edition = 1


func on_next_spawn(action):
	spawner.spawned.connect(func(_node, _kind, _cell): action.call(), CONNECT_ONE_SHOT)


func test_a_script_with_its_own_ready_still_generates_on_start_and_hears_of_it():
	var scripted = with(DungeonBuilder.new(), {on_start = DungeonBuilder.START_GENERATE})
	(
		scripted
		. set_script(
			script_of(
				"""extends DungeonBuilder
var heard = []
func _enter_tree(): pass
func _ready(): built.connect(heard.append)"""
			)
		)
	)
	add(scripted)
	check_equal(scripted.heard.map(func(dungeon): return dungeon.boss_steps), [43])


func test_navigation_with_its_own_ready_makes_its_region_in_a_reopened_scene():
	set_up()
	builder.regenerate()
	navigation.free()
	navigation = DungeonNavigation.new()
	navigation.set_script(script_of("extends DungeonNavigation\nfunc _ready(): pass"))
	await frames(2)
	var before = layer.get_child_count(true)
	builder.add_child(navigation)
	await frames(2)
	check_equal(layer.get_child_count(true), before + 1)


func test_a_saved_key_gets_its_lock_index_back_without_an_export():
	var script = script_of("extends Node2D\nvar lock_index: int = -1")
	ResourceSaver.save(script, "user://key.gd")
	var key = add(Node2D.new(), {script = load("user://key.gd")})
	var scene = PackedScene.new()
	scene.pack(key)
	set_up(scene)
	builder.regenerate()
	var keys = reopened().get_node("DungeonBuilder/DungeonSpawner").get_spawned("key")
	check_equal(keys.map(func(node): return node.lock_index), [0, 1])


func test_a_spawned_scene_finds_its_own_levels_paths():
	set_up()
	builder.regenerate()
	on_next_spawn(func(): [0, 1].map(navigation.open_lock))
	builder.apply_seed(5)
	var dungeon = builder.dungeon
	var path = navigation.astar_grid.get_id_path(dungeon.entrance_cell, dungeon.boss_cell)
	check_equal(path.size(), dungeon.boss_steps + 1)


func test_painting_again_in_mid_paint_is_refused():
	set_up()
	for action in [
		builder.regenerate,
		builder.regenerate_async,
		builder.clear,
		builder.apply_seed.bind(5),
		spawner.clear
	]:
		events.clear()
		on_next_spawn(action)
		check(builder.regenerate())
		check_logged("call_deferred")
		check_equal([events, builder.seed, layer.get_child_count()], [[214, "done"], 214, NODES])


func test_a_cancel_from_any_signal_finishes_with_nothing_and_is_no_failure():
	set_up()
	var at_the_end = func(fraction):
		if fraction == 1.0:
			builder.clear()
	for arrange in [
		on_next_spawn.bind(builder.cancel), func(): builder.progressed.connect(at_the_end)
	]:
		events.clear()
		arrange.call()
		builder.regenerate_async()
		check_equal(await emitted(builder.finished), null)
		await frames(3)
		check_equal(events, ["nothing"])


func test_a_restart_and_a_failure_each_finish():
	set_up()
	builder.regenerate_async()
	builder.seed = 5
	builder.regenerate_async()
	await emitted(builder.finished)
	builder.floor_index = 9
	builder.regenerate()
	check_logged("floor_index is 9")
	check_equal(events, ["nothing", 5, "done", "failed", "nothing"])


func test_navigation_can_be_read_while_its_region_enters_the_tree():
	set_up()
	var grids = []
	layer.child_entered_tree.connect(func(_node): grids.append(navigation.astar_grid))
	builder.regenerate()
	check(grids.size() == NODES + 1 and null not in grids)


func test_a_misdeclared_painter_changes_nothing_and_one_that_returns_false_fails():
	set_up()
	builder.regenerate()
	var cells = layer.get_used_cells()
	var painter = add(Node.new(), {name = "Mine"}, builder)
	for arguments in ["", "_dungeon, _more"]:
		painter.set_script(script_of("extends Node\nfunc paint(%s): pass" % arguments))
		check(not builder.apply_seed(5))
		check_logged("Mine.paint could not be called")
		check_equal([layer.get_used_cells(), builder.dungeon.seed], [cells, 214])
	painter.set_script(script_of("extends Node\nfunc paint(_dungeon, _more = 1): return false"))
	check(not builder.regenerate())
	check_logged("Mine.paint returned false")


func test_a_class_without_its_new_is_refused_by_name():
	set_up()
	for case in [
		[builder.settings, "layout", DungeonCaveLayout],
		[builder, "settings", DungeonSettings],
		[DungeonGenerator.new(), "settings", DungeonSettings],
		[spawner, "boss_scene", PackedScene],
	]:
		var before = case[0].get(case[1])
		case[0].set(case[1], case[2])
		check_logged(case[1] + " cannot be a class without its .new()")
		check_equal(case[0].get(case[1]), before)


func test_a_prop_cannot_pass_for_a_key():
	set_up()
	builder.settings.props = [with(DungeonPropRule.new(), {id = "key", scene = spawner.key_scene})]
	check(not builder.regenerate())
	check_logged('a kind "key" of its own')
