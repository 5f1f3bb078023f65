extends SceneTree
## Runs the engine tests. After `--` it takes `--only=TEXT`, `--except=A,B`, `--folder=PATH` and
## `--shard=1/2`, which runs the first of every two tests.

const Runner = preload("runner.gd")


func _initialize():
	var runner = Runner.new()
	root.add_child(runner)
	await process_frame
	quit(await runner.run(Runner.argument("--folder", "res://tests")))
