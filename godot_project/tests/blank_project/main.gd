extends Node2D


func _ready():
	$Builder.regenerate_async()
	await $Builder.built
	print("painted %d cells" % $Layer.get_used_cells().size())
	var workbench = "res://third party/dungeons/editor/workbench.gd"
	print("editor scripts: ", ResourceLoader.exists(workbench))
	get_tree().quit()
