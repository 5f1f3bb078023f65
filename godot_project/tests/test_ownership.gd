extends "level_case.gd"
## Painters and spawners know what is theirs.


func rooms_with_scenes():
	var templates = []
	for kind in ["chest", "torch", "entrance"]:
		var properties = {pattern = BOX, scene = starter(kind)}
		templates.append(with(DungeonRoomTemplate.new(), properties))
	var layout = with(DungeonPrefabLayout.new(), {max_rooms = 9, templates = templates})
	return {width = 40, height = 40, layout = layout}


func saved_base():
	var base = level_scene()
	with(base.get_node("Builder").settings, rooms_with_scenes())
	base.get_node("Builder").regenerate()
	return save(base, "user://base.tscn")


func test_an_inherited_scene_reopens_with_only_its_own_level():
	var heir = open(heir_of(saved_base(), "user://heir.tscn"))
	heir.get_node("Builder").apply_seed(9)
	var path = save(heir, "user://heir.tscn")
	for edit_state in [PackedScene.GEN_EDIT_STATE_DISABLED, PackedScene.GEN_EDIT_STATE_MAIN]:
		heir = open(path, edit_state)
		check_equal(heir.get_node("Builder").dungeon.seed, 9)
		check_agreement(heir)
	heir.get_node("Builder").clear()
	check_agreement(open(save(heir, path)))
	check_agreement(open("user://base.tscn"))


func test_editable_children_reopen_with_only_their_own_level():
	var outer = add(Node.new())
	var inner = load(saved_base()).instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE)
	add(inner, {}, outer).owner = outer
	outer.set_editable_instance(inner, true)
	inner.get_node("Builder").apply_seed(9)
	inner = open(save(outer, "user://outer.tscn")).get_node("Level")
	check_equal(inner.get_node("Builder").dungeon.seed, 9)
	check_agreement(inner)


func test_a_duplicate_has_painted_nothing_and_leaves_the_original():
	for is_3d in [false, true]:
		var top = level_scene(is_3d)
		top.get_node("Builder").regenerate()
		var twin = add(top.get_node("Builder").duplicate(), {}, top)
		check_equal(twin.dungeon, null)
		twin.clear()
		check_agreement(top)
		move_and_paint(twin, 40, 5)
		check_agreement(top)
		check_agreement(add(top.duplicate()))


func test_a_duplicate_in_a_scene_of_the_first_release_leaves_the_original():
	var scene = add(load("res://tests/fixtures/release_1/scene.tscn").instantiate())
	var counts = func():
		var layer = scene.get_node("TileMapLayer")
		var cubes = scene.get_node("GridMap").get_used_cells()
		return [layer.get_used_cells().size(), layer.get_child_count(), cubes.size()]
	var before = counts.call()
	add(scene.get_node("Builder").duplicate(), {}, scene).clear()
	check_equal(counts.call(), before)


func test_two_builders_on_one_layer_keep_their_own_nodes():
	var top = level_scene()
	var builders = [top.get_node("Builder"), add_builder(top, "Second")]
	builders[0].regenerate()
	builders[0].get_node("Spawner").get_spawned("key").map(func(key): key.free())
	move_and_paint(builders[1], 30, 5)
	builders[0].clear()
	check_agreement(top)


func test_a_level_over_another_builders_is_named_and_takes_only_the_cells_that_it_paints():
	var top = level_scene()
	top.get_node("Builder").regenerate()
	var before = painted_cells(top.get_node("Target"))
	var second = add_builder(top, "Second")
	move_and_paint(second, 10, 5)
	check_logged("over the one that ../../Builder/Painter has painted")
	second.clear()
	check(painted_cells(top.get_node("Target")).keys().all(func(cell): return cell in before))
	check_equal(top.get_node("Target").get_used_cells().size(), before.size())


func test_a_floor_painter_and_a_wall_painter_share_a_target():
	for is_3d in [false, true]:
		var top = level_scene(is_3d)
		var builder = top.get_node("Builder")
		var walls = add(builder.get_node("Painter").duplicate(), {}, builder)
		walls.owner = top
		var nothing = -1 if is_3d else Vector2i(-1, -1)
		builder.get_node("Painter").set("wall_item" if is_3d else "wall_tile", nothing)
		walls.set("floor_item" if is_3d else "floor_tile", nothing)
		for level_seed in 3:
			top.get_node("Builder").apply_seed(level_seed)
			check_agreement(top)
			top = open(save(top, "user://shared.tscn"))


func test_a_layer_that_was_swapped_before_saving_keeps_the_users_cells():
	var top = level_scene()
	top.get_node("Builder").regenerate()
	var other = add(
		TileMapLayer.new(), {name = "Other", tile_set = top.get_node("Target").tile_set}, top
	)
	other.owner = top
	other.set_cell(Vector2i(5, 10), 0, Vector2i.ZERO)
	top.get_node("Builder/Painter").layer = other
	top = open(save(top, "user://swapped.tscn"))
	top.get_node("Builder").clear()
	check_agreement(top)
	check_equal(top.get_node("Other").get_used_cells(), [Vector2i(5, 10)])


func test_stacked_floors_go_when_their_settings_or_their_place_change():
	var changes = [
		["settings", "floor_count", 2], ["settings", "width", 30], ["", "wall_height", 3]
	]
	for change in changes:
		var builder = level_scene(true).get_node("Builder")
		var painter = with(builder.get_node("Painter"), {stack_floors = true})
		with(builder.settings, {floor_count = 3, lock_count = 1})
		for floor_index in [2, 1, 0]:
			builder.floor_index = floor_index
			builder.regenerate()
		check_equal(builder.get_node("Spawner").get_spawned("boss").size(), 3)
		(builder.settings if change[0] else painter).set(change[1], change[2])
		builder.regenerate()
		check_equal(builder.get_node("Spawner").get_spawned("boss").size(), 1, change[1])
		check(painter.grid_map.get_used_cells().all(func(cell): return cell.y >= 0), change[1])


func test_a_kept_node_stays_and_gets_no_twin():
	var top = level_scene()
	top.get_node("Builder").regenerate()
	var nodes = top.get_node("Target").get_child_count()
	top.get_node("Target/Boss1").name = "Dragon"
	top.get_node("Target/Crate1").set_meta("dungeon_keep", true)
	top.get_node("Target/Crate1").position.x += 5
	top = open(save(top, "user://kept.tscn"))
	var kept = ["Target/Dragon", "Target/Crate1"].map(top.get_node)
	var builder = top.get_node("Builder")
	builder.regenerate()
	check_equal(top.get_node("Target").get_child_count(), nodes)
	check(kept.all(builder.get_node("Spawner").get_spawned().has))
	builder.apply_seed(5)
	check(kept.all(func(node): return node.is_inside_tree()))
	check_equal(
		builder.get_node("Spawner").get_spawned("boss").map(str),
		[str(top.get_node("Target/Boss1"))]
	)
	kept[1].remove_meta("dungeon_keep")
	builder.clear()
	check_equal(top.get_node("Target").get_children(), [kept[0]])


func test_hand_work_is_listed_also_after_reopening():
	var top = level_scene()
	top.get_node("Builder").regenerate()
	top = open(save(top, "user://plain.tscn"))
	check_equal(top.get_node("Builder").get_hand_work(), PackedStringArray())
	top.get_node("Target/Crate1").position.x += 3
	add(Node.new(), {}, top.get_node("Target/Crate2")).owner = top
	top.get_node("Target/Boss1").modulate = Color.RED
	top = open(save(top, "user://edited.tscn"))
	var expected = [
		"Crate1 was moved.", "Crate2 was given children.", "Boss1 has another modulate."
	]
	check_equal(Array(top.get_node("Builder").get_hand_work()), expected)
	check_equal(top.get_node("Builder/Spawner").get_edited().size(), 3)


func test_a_reopened_level_has_the_users_own_templates():
	var top = level_scene()
	var settings = with(top.get_node("Builder").settings, rooms_with_scenes())
	ResourceSaver.save(settings.layout.templates[0], "user://hall.tres")
	var hall = load("user://hall.tres")
	settings.layout.templates[0] = hall
	top.get_node("Builder").regenerate()
	var builder = open(save(top, "user://rooms.tscn")).get_node("Builder")
	for placed in builder.dungeon.templates:
		check(placed.template == builder.settings.layout.templates[placed.template_index])
	check(builder.dungeon.templates.any(func(placed): return placed.template == hall))
