extends "../case.gd"
## Each of these must fail the run; `cargo xtask test` checks that it does.


func test_error():
	check(true)
	push_error("nobody expected this")


func test_panic():
	check(true)
	# An internal method that takes only an untyped array, called the way that makes gdext panic.
	var spawner: DungeonSpawner = add(DungeonSpawner.new())
	var typed: Array[int] = [1]
	spawner._set_nodes(typed)


func test_leak():
	check(Object.new() != null)


func test_growth():
	var before = memory()
	var kept = PackedByteArray()
	kept.resize(64 << 20)
	kept.fill(1)
	check_no_growth(before)


func test_silent():
	pass


func test_hang():
	check(true)
	await renamed
