extends Node2D


func _ready():
	$Builder.regenerate_async()
	await $Builder.built
	print("painted %d cells" % $Layer.get_used_cells().size())
	get_tree().quit()
