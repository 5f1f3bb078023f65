extends SceneTree
## Loads each resource of the moved addon, and runs its examples. A broken path logs an error.

const ADDON = "res://third party/dungeons"


func _initialize():
	var folders = [ADDON]
	for folder in folders:
		folders.append_array(Array(DirAccess.get_directories_at(folder)).map(folder.path_join))
		for file in DirAccess.get_files_at(folder):
			if file.get_extension() in ["tres", "tscn", "gd"]:
				load(folder.path_join(file))
	if await _hero_walks("2d") and await _hero_walks("3d"):
		print("both examples ran")
	quit()


func _hero_walks(kind):
	var example = load(ADDON + "/examples/dungeon_%s.tscn" % kind).instantiate()
	root.add_child(example)
	for frame in 5:
		await physics_frame
	var start = example.get_node("Hero").position
	Input.action_press("ui_right")
	for frame in 10:
		await physics_frame
	Input.action_release("ui_right")
	var has_walked = example.get_node("Hero").position.x > start.x
	var has_level = example.get_node("DungeonBuilder").dungeon != null
	example.free()
	return has_walked and has_level
