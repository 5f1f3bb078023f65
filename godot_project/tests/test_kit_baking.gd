extends "height_case.gd"
## The engine's own navigation bake, with its default agent, on what a kit painter builds.


func test_the_default_bake_leads_from_the_entrance_to_the_last_boss():
	build_navigation_in_step()
	for level_seed in int(OS.get_environment("SEEDS")) if OS.has_environment("SEEDS") else 2:
		var settings = tower_settings({edition = 3, lock_count = 0})
		if level_seed % 2 == 1:
			with(settings, {width = 44, height = 34, stair_length = 5})
			with(settings, {elevation_range = 1, max_ceiling = 2})
		var builder = add(DungeonBuilder.new(), {settings = settings, floors_to_build = 3})
		var region = add(NavigationRegion3D.new())
		var painter = kit_painter({target = region}, builder)
		builder.seed = level_seed
		builder.regenerate()
		# The bake's voxels start at the corner of all that it finds, so this shifts them.
		var stray = add(StaticBody3D.new(), {position = -Vector3.ONE * 0.07 * level_seed}, region)
		add(CollisionShape3D.new(), {shape = with(BoxShape3D.new(), {size = Vector3.ONE})}, stray)
		stray.position.y -= 40
		var mesh = NavigationMesh.new()
		mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
		region.navigation_mesh = mesh
		region.bake_navigation_mesh(false)
		await physics_frames(4)
		var start = painter.get_cell_position(builder.dungeon.entrance_cell)
		var goal = painter.get_cell_position_on(builder.get_dungeon(2).boss_cell, 2)
		var path = NavigationServer3D.map_get_path(region.get_navigation_map(), start, goal, true)
		check(path[0].distance_to(start) < 1, "seed %d starts at %s" % [level_seed, path[0]])
		check(path[-1].distance_to(goal) < 1, "seed %d ends at %s" % [level_seed, path[-1]])
		builder.free()
		region.free()
