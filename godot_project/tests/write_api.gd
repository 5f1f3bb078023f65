extends SceneTree

const Api = preload("api.gd")


func _initialize():
	FileAccess.open(Api.PINNED, FileAccess.WRITE).store_line("\n".join(Api.lines()))
	quit()
