@tool
extends EditorPlugin


func _ready():
	if "--run-tests" not in OS.get_cmdline_user_args():
		return
	for frame in 30:
		await get_tree().process_frame
	while EditorInterface.get_resource_filesystem().is_scanning():
		await get_tree().process_frame
	var runner = load("res://tests/runner.gd").new()
	add_child(runner)
	get_tree().quit(await runner.run("res://tests/editor"))
