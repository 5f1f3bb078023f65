extends "gate_case.gd"
## The scenes in the addon's `examples/` can be played to their end.


func _is_solid(lock):
	var shapes = lock.get_children().filter(func(part): return "disabled" in part)
	return shapes.any(func(shape): return not shape.disabled)


func test_keys_open_their_locks_and_the_boss_starts_another_level():
	for kind in ["2d", "3d"]:
		var example = add(load(ADDON + "examples/dungeon_%s.tscn" % kind).instantiate())
		var builder = example.get_node("DungeonBuilder")
		var spawner = builder.get_node("Spawner")
		var hero = example.get_node("Hero")
		await physics_frames(3)
		var keys = spawner.get_spawned(&"key")
		check(not keys.is_empty(), kind)
		for key in keys:
			var index = key.get_meta("lock_index")
			var locks = spawner.get_spawned(&"lock").filter(
				func(lock): return lock.get_meta("lock_index") == index
			)
			check(not locks.is_empty() and locks.all(_is_solid), kind)
			hero.global_position = key.global_position
			await physics_frames(5)
			check(not is_instance_valid(key) and locks.all(_is_solid), kind)
			var door = builder.dungeon.doors[locks[0].get_meta("dungeon_door")]
			var tracker = builder.get_node("Tracker")
			hero.global_position = tracker.call(
				"cell_to_world_" + kind, door.cells[0] - door.facing
			)
			await physics_frames(5)
			check(not locks.any(_is_solid), kind)

		var first = builder.dungeon
		hero.global_position = spawner.get_spawned(&"boss")[0].global_position
		await physics_frames(5)
		check(builder.dungeon != first, kind)
		check(spawner.get_spawned(&"lock").all(_is_solid), kind)
		var entrance = spawner.get_spawned(&"entrance")[0]
		check(hero.global_position.distance_to(entrance.global_position) < 1.0, kind)
		example.free()
