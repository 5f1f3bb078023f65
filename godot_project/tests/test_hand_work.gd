extends "level_case.gd"
## What a scene would save of a user's work is noticed, and the editor's rules stay out of games.

const CHEST = """extends Node2D
@export var loot: Array[String] = ["gold"]
@export var prices: Dictionary = {"gold": [1]}
@export var luck: float = NAN
@export var look: Gradient = Gradient.new()
@export var lid: Node
"""


func painted_scene(is_3d = false):
	var top = level_scene(is_3d)
	top.get_node("Builder").regenerate()
	return top


func hand_work(top):
	return Array(top.get_node("Builder").get_hand_work())


func script_at(path, text):
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
	return load(path)


## With containers, a resource that is local to its scene, and a reference to its child.
func chest_scene():
	var chest = Node2D.new()
	chest.set_script(script_at("user://chest.gd", CHEST))
	chest.material = with(CanvasItemMaterial.new(), {resource_local_to_scene = true})
	chest.look.resource_local_to_scene = true
	chest.lid = add(Sprite2D.new(), {name = "Lid"}, chest)
	chest.lid.owner = chest
	chest.add_to_group("chests", true)
	chest.lid.hidden.connect(chest.hide, CONNECT_PERSIST)
	return load(save(chest, "user://chest.tscn"))


func edit_child(key):
	key.owner.set_editable_instance(key, true)
	key.lid.position.x += 4
	# Outside the editor the engine would save the instance's own connection a second time.
	key.lid.hidden.disconnect(key.hide)


func test_every_change_that_a_scene_saves_is_noticed_also_after_reopening():
	var other_script = script_at("user://other.gd", "extends Node2D")
	var edits = {
		"has another script": func(key): key.set_script(other_script),
		"has other metadata gold": func(key): key.set_meta("gold", 5),
		"was added to the group quest": func(key): key.add_to_group("quest", true),
		"has another material": func(key): key.material = ShaderMaterial.new(),
		"has another loot": func(key): key.loot = Array(["gem"], TYPE_STRING, "", null),
		"has another prices": func(key): key.prices = {"gold": [2]},
		"has another lid": func(key): key.lid = key.owner,
		"has another look": func(key): key.look = with(Gradient.new(), {interpolation_mode = 1}),
		"has a child Lid that has another position": edit_child,
		"was connected to the signal hidden":
		func(key): key.hidden.connect(key.owner.print_tree, CONNECT_PERSIST),
		"was connected to the signal renamed":
		func(key): key.owner.renamed.connect(key.hide, CONNECT_PERSIST),
	}
	var chest = chest_scene()
	for edit in edits:
		var top = level_scene()
		top.get_node("Builder/Spawner").key_scene = chest
		top.get_node("Builder").regenerate()
		check_equal(hand_work(top), [])
		edits[edit].call(top.get_node("Target/Key1"))
		check_equal(hand_work(top), ["Key1 %s." % edit])
		top = open(save(top, "user://edited.tscn"))
		check_equal(hand_work(top), ["Key1 %s." % edit], "reopened")
		top.free()


func test_what_a_scene_would_not_save_is_no_hand_work():
	var top = painted_scene()
	var key = top.get_node("Target/Key1")
	key.add_to_group("for_this_run")
	key.hidden.connect(top.print_tree)
	key.get_child(0).position.x += 4
	add(Node.new(), {}, key)
	check_equal(hand_work(top), [])


func test_a_node_that_was_only_made_taller_is_noticed():
	var top = painted_scene(true)
	check_equal(hand_work(top), [])
	top.get_node("Target/Boss1").scale.y *= 2
	check_equal(hand_work(top), ["Boss1 was moved."])


func test_cells_drawn_where_the_level_will_go_are_noticed():
	var drawn_by_hand = ["Target has cells that were drawn by hand where the level goes."]
	for is_3d in [false, true]:
		var top = level_scene(is_3d)
		var builder = top.get_node("Builder")
		var target = top.get_node("Target")
		var draw = func(x):
			if is_3d:
				target.set_cell_item(Vector3i(x, 0, 0), 0)
			else:
				target.set_cell(Vector2i(x, 0), 0, Vector2i.ZERO)
		draw.call(builder.settings.width)
		check_equal(hand_work(top), [], "beside the level")
		draw.call(builder.settings.width - 1)
		check_equal(hand_work(top), drawn_by_hand, "before the first painting")
		builder.regenerate()
		check_equal(hand_work(top), [], "painted")
		builder.settings.width += 1
		check_equal(hand_work(top), drawn_by_hand, "the level grows")
		builder.settings.width -= 1
		builder.get_node("Painter").origin.x = 1
		check_equal(hand_work(top), drawn_by_hand, "the level moves")


func test_cells_drawn_on_a_layer_of_the_samples_are_noticed():
	var builder = add(DungeonBuilder.new())
	var sample = load(ADDON + "starter/three_quarter/sample.tscn")
	var target = add(Node2D.new())
	add(DungeonSamplePainter.new(), {samples = [sample], target = target}, builder)
	check(builder.regenerate())
	check_equal(builder.get_hand_work(), PackedStringArray())
	builder.clear()
	target.get_node("Floor").set_cell(Vector2i(2, 2), 0, Vector2i.ZERO)
	check_equal(
		Array(builder.get_hand_work()),
		["Floor has cells that were drawn by hand where the level goes."]
	)


func test_a_carried_key_stays_with_the_player_and_the_next_level_has_its_own():
	for is_saved in [false, true]:
		var top = painted_scene()
		var player = add(Node2D.new(), {name = "Player"}, top)
		player.owner = top
		top.get_node("Target/Key1").reparent(player)
		if is_saved:
			top = open(save(top, "user://carried.tscn"), PackedScene.GEN_EDIT_STATE_DISABLED)
		check_equal(top.get_node("Builder/Spawner").get_spawned("key").size(), 2)
		top.get_node("Builder").regenerate()
		await frames(2)
		check(top.has_node("Player/Key1"))
		var keys = top.get_node("Builder/Spawner").get_spawned("key")
		check_equal(keys.map(top.get_path_to), [^"Target/Key1", ^"Target/Key2"])
		check_agreement(top)
		top.free()


func paths_by_id(top):
	var paths = {}
	for spawner in top.find_children("*", "DungeonSpawner", true, false):
		for node in spawner.get_spawned():
			var id = str(top.get_path_to(spawner), node.get_meta("dungeon_id"))
			paths[id] = top.get_path_to(node)
	return paths


func test_a_late_peer_has_the_paths_of_a_host_who_played_other_levels():
	var file = level_scene()
	add_builder(file, "Second").get_node("Painter").origin.x = 40
	file.get_node("Builder").apply_seed(7)
	file.get_node("Target/Crate2").set_meta("dungeon_keep", true)
	save(file, "user://co_op.tscn")
	var host = open("user://co_op.tscn", PackedScene.GEN_EDIT_STATE_DISABLED)
	host.get_node("Target/Crate2").free()
	for level_seed in [1, 2, 3, 3]:
		for builder in ["Second", "Builder"]:
			host.get_node(builder).apply_seed(level_seed)
		host.get_node("Target/Crate1").set_meta("dungeon_keep", true)
		host.get_node("Target/Boss1").set_meta("dungeon_keep", true)
	var guest = open("user://co_op.tscn", PackedScene.GEN_EDIT_STATE_DISABLED)
	for builder in ["Builder", "Second"]:
		guest.get_node(builder).apply_seed(3)
	check(paths_by_id(guest).size() > 10)
	check_equal(paths_by_id(host), paths_by_id(guest))
	check(host.has_node("Target/KeptBoss1"))
