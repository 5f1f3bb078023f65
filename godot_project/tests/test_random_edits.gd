extends "random_edits.gd"

const ACTIONS = [
	"paint", "paint", "clear", "duplicate", "move", "keep", "cancel", "reopen", "inherit"
]


func _reopen(_builder, _slot):
	top = open(save(top, path))


func _inherit(_builder, _slot):
	generation += 1
	path = heir_of(save(top, path), "user://random_%d.tscn" % generation)
	top = open(path)


func test_tiles_nodes_and_dungeon_always_agree():
	for level_seed in 6:
		top = new_scene(level_seed % 2 == 1)
		path = "user://random_base_%d.tscn" % level_seed
		await play(level_seed, 30, ACTIONS)
		top.free()
