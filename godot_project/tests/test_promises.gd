extends "case.gd"
## What released programs and files rely on. Never change the files in `fixtures/release_*/`.

const Api = preload("api.gd")
const RELEASE = "res://tests/fixtures/release_1/"
const RELEASE_2 = "res://tests/fixtures/release_2/"


func test_no_public_name_or_default_has_changed():
	var pinned = Array(FileAccess.get_file_as_string(Api.PINNED).split("\n", false))
	var current = Api.lines()
	check_equal(pinned.filter(func(line): return line not in current), [], "gone or changed")
	check_equal(
		current.filter(func(line): return line not in pinned), [], "new; run cargo xtask catalog"
	)


func test_every_class_is_listed_and_has_its_icon():
	var extension = ConfigFile.new()
	extension.load(ADDON + "dungeon_generator.gdextension")
	for type in ClassDB.get_class_list():
		if (
			ClassDB.class_get_api_type(type) == ClassDB.API_EXTENSION
			and type not in ["DungeonEditorPlugin", "DungeonAddonSaver"]
		):
			check(load(ADDON + extension.get_value("icons", type, "")) is Texture2D, type)


func test_released_settings_open_to_the_same_levels():
	var pinned = FileAccess.get_file_as_string(RELEASE + "fingerprints.txt").split("\n", false)
	check(pinned.size() >= 8)
	for line in pinned:
		check_equal(
			generate(load(RELEASE + line.get_slice(" ", 0))).fingerprint,
			line.get_slice(" ", 1),
			line
		)


func test_the_released_scene_opens_whole_and_repaints_to_the_same_cells():
	var scene = add(load(RELEASE + "scene.tscn").instantiate())
	var builder = scene.get_node("Builder")
	var layer = scene.get_node("TileMapLayer")
	var grid_map = scene.get_node("GridMap")
	var snapshot = func():
		var tiles = layer.get_used_cells().map(
			func(cell): return [cell, layer.get_cell_atlas_coords(cell)]
		)
		var items = grid_map.get_used_cells().map(
			func(cell):
				return [
					cell, grid_map.get_cell_item(cell), grid_map.get_cell_item_orientation(cell)
				]
		)
		var nodes = layer.get_children().map(
			func(node): return [node.name, node.position, "%.3f" % node.rotation]
		)
		return [tiles.size(), items.size(), nodes.size(), Array(tiles + items + nodes)]
	var saved = snapshot.call()
	check_equal(builder.dungeon.fingerprint, scene.get_meta("fingerprint"))
	builder.clear()
	check_equal(snapshot.call(), [0, 0, 0, []])
	builder.regenerate()
	var repainted = snapshot.call()
	check_equal(repainted.slice(0, 3), saved.slice(0, 3))
	check(saved[3].all(repainted[3].has))


func test_the_second_releases_settings_and_presets_give_the_same_levels():
	var pinned = FileAccess.get_file_as_string(RELEASE_2 + "fingerprints.txt").split("\n", false)
	check(pinned.size() >= 40)
	for line in pinned:
		var words = line.split(" ")
		var dungeon = generate(load(words[0]), int(words[1]), int(words[2]))
		check_equal(dungeon.fingerprint, words[3], line)


func test_the_second_releases_scene_opens_whole_and_repaints_to_the_same():
	var scene = add(load(RELEASE_2 + "scene.tscn").instantiate())
	var builder = scene.get_node("Builder")
	var snapshot = func():
		var things = []
		for layer in scene.get_node("Flat").find_children("*", "TileMapLayer", false, false):
			things += layer.get_used_cells().map(
				func(it): return [it, layer.get_cell_atlas_coords(it)]
			)
		for node in builder.get_node("Spawner").get_spawned():
			things.append([node.get_meta("dungeon_id"), node.scene_file_path, node.position])
		# How many pieces of each mesh each room has, however they are grouped for lighting.
		var counts = {}
		for batch in scene.get_node("Solid").find_children("*", "MultiMeshInstance3D", true, false):
			var key = [batch.get_parent(), batch.multimesh.mesh]
			counts[key] = counts.get(key, 0) + batch.multimesh.instance_count
		things += counts.values()
		things = things.map(func(thing): return str(thing))
		things.sort()
		return [things.size(), "".join(things).md5_text()]
	check_equal(builder.dungeon.fingerprint, scene.get_meta("fingerprint"))
	check_equal(snapshot.call(), scene.get_meta("snapshot"))
	builder.clear()
	check_equal(snapshot.call()[0], 0)
	builder.regenerate()
	check_equal(snapshot.call(), scene.get_meta("snapshot"))
	check_equal(scene.get_node("Minimap").tracker.followed, scene.get_node("Hero"))


func test_all_source_passes_the_static_type_check():
	check_equal(ProjectSettings.get_setting("debug/gdscript/warnings/untyped_declaration"), 2)
	var folders = [ADDON, "res://art", "res://bench", "res://demos", "res://tools"]
	for folder in folders:
		folders.append_array(Array(DirAccess.get_directories_at(folder)).map(folder.path_join))
		for file in DirAccess.get_files_at(folder):
			if file.ends_with(".gd"):
				check(load(folder.path_join(file)).can_instantiate(), file)
	check(checks > 20)


func test_the_static_type_check_covers_the_addon():
	var script = with(
		GDScript.new(), {source_code = "var untyped = 1", resource_path = ADDON + "untyped.gd"}
	)
	check(script.reload() != OK)
	check_logged("has no static type")
