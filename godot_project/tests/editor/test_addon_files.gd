@tool
extends "workbench_case.gd"
## What the editor makes and saves, when it starts from nothing or from the addon's resources.


func _editor_of(object, property):
	for editor in EditorInterface.get_inspector().find_children("*", "EditorProperty", true, false):
		if editor.get_edited_object() == object and editor.get_edited_property() == property:
			return editor
	return null


func _saved_scene():
	return ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE_DEEP).instantiate()


func test_settings_that_the_inspector_makes_have_edition_3():
	await _open_scene(null)
	var picker = (
		_editor_of(builder, "settings").find_children("*", "EditorResourcePicker", true, false)[0]
	)
	picker.find_children("*", "Button", true, false)[-1].pressed.emit()
	var menu = picker.find_children("*", "PopupMenu", true, false)[0]
	for item in menu.item_count:
		if menu.get_item_text(item).ends_with("DungeonSettings"):
			menu.id_pressed.emit(menu.get_item_id(item))
			break
	menu.hide()
	await frames(2)
	check_equal(builder.settings.edition, 3)
	EditorInterface.save_scene_as(path, false)
	var saved = _saved_scene()
	check_equal(saved.get_node("Builder").settings.edition, 3)
	saved.free()
	await _close()


func test_old_embedded_settings_with_no_property_keep_edition_1():
	DirAccess.make_dir_recursive_absolute(SCRATCH)
	var lines = [
		"[gd_scene format=3]",
		'[sub_resource type="DungeonSettings" id="DungeonSettings_y46r8"]',
		'[node name="Builder" type="DungeonBuilder"]',
		'settings = SubResource("DungeonSettings_y46r8")',
	]
	FileAccess.open(path, FileAccess.WRITE).store_string("\n".join(lines) + "\n")
	var saved = _saved_scene()
	check_equal(saved.settings.edition, 1)
	saved.free()
	DirAccess.remove_absolute(path)


## The editor compresses binary scenes by default. The padding spreads this one over several blocks.
func test_old_settings_with_no_property_keep_edition_1_in_a_compressed_scene():
	var old = "res://tests/fixtures/release_2_binary/compressed.scn"
	check_equal(FileAccess.get_file_as_bytes(old).slice(0, 4).get_string_from_ascii(), "RSCC")
	var saved = ResourceLoader.load(old, "", ResourceLoader.CACHE_MODE_IGNORE).instantiate()
	check_equal(saved.get_node("Builder").settings.edition, 1)
	saved.free()
	# As the inspector names a new resource in that scene.
	var made = with(DungeonSettings.new(), {resource_path = old + "::DungeonSettings_new00"})
	check_equal(made.edition, 3)


func test_a_changed_preset_and_tile_set_are_saved_outside_the_addon():
	var files = [ADDON + "presets/maze.tres", ADDON + "starter/tile_set.tres"]
	var copies = ["res://my_maze.tres", "res://my_tile_set.tres"]
	var before = files.map(FileAccess.get_file_as_string)
	await _open_scene(load(files[0]))
	var tile_set = load(files[1])
	for edit in [[builder.settings.layout, "room_max", 7], [tile_set, "uv_clipping", true]]:
		EditorInterface.inspect_object(edit[0], "", true)
		await frames(2)
		_editor_of(edit[0], edit[1]).emit_changed(edit[1], edit[2])
	EditorInterface.save_scene_as(path, false)
	var warnings = "".join(logged.take())
	check(copies.all(warnings.contains), warnings)
	check_equal(files.map(FileAccess.get_file_as_string), before)
	var saved = _saved_scene()
	var settings = saved.get_node("Builder").settings
	check_equal(
		[settings.resource_path, settings.layout.room_max, settings.edition], [copies[0], 7, 1]
	)
	check(saved.get_node("TileMapLayer").tile_set.uv_clipping)
	saved.free()
	await frames(2)
	check(load(files[0]).layout.room_max != 7 and not load(files[1]).uv_clipping)
	await _close()
	for copy in copies:
		# The editor still holds the resource, and would write the file again at a later save.
		load(copy).resource_path = ""
		DirAccess.remove_absolute(copy)


func test_saving_an_unchanged_preset_writes_nothing():
	var file = ADDON + "presets/halls.tres"
	var before = FileAccess.get_file_as_string(file)
	check_equal(ResourceSaver.save(load(file)), OK)
	check_equal(FileAccess.get_file_as_string(file), before)
	check(not FileAccess.file_exists("res://my_halls.tres"))
