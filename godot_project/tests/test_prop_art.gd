extends "case.gd"
## A spawner's prop_scenes: which art each prop gets.


func _option(id, scene):
	return with(DungeonSceneOption.new(), {id = id, scene = scene})


func test_the_ids_of_a_preset_get_their_scenes():
	var builder = add(DungeonBuilder.new(), {settings = preset("furnished/castle")})
	tile_painter({}, builder)
	var spawner = add(DungeonSpawner.new(), {}, builder)
	builder.settings.lock_count = 0
	var ids = spawner._get_prop_ids()
	check({id = &"table", solid = true, has_scene = false} in ids)
	for it in ids:
		var scene = load(ADDON + "starter/furniture/2d/%s.tscn" % it.id)
		spawner.prop_scenes.append(_option(it.id, scene))
	check(spawner._get_prop_ids().all(func(it): return it.has_scene))
	spawner.prop_scenes[0].scene = null
	spawner.prop_scenes[0].art = load(ADDON + "starter/furniture/sprites.png")
	builder.regenerate()
	for it in ids:
		var count = builder.dungeon.get_prop_cells(it.id).size()
		check_equal(spawner.get_spawned(it.id).size(), count, it.id)
	check(spawner.get_spawned().size() > 50)
