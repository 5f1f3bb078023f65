extends SceneTree

const Api = preload("api.gd")
const Painted = preload("painted.gd")


func _initialize():
	FileAccess.open(Api.PINNED, FileAccess.WRITE).store_line("\n".join(Api.lines()))
	await process_frame
	var painted = Painted.new()
	root.add_child(painted)
	FileAccess.open(Painted.PINNED, FileAccess.WRITE).store_line("\n".join(painted.lines()))
	quit()
