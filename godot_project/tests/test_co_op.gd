extends "case.gd"
## Two engines that share only a seed, over the loopback address.


func test_a_guest_has_the_same_nodes_and_opens_the_hosts_chest():
	var peer = ENetMultiplayerPeer.new()
	peer.set_bind_ip("127.0.0.1")
	check_equal(peer.create_server(0), OK)
	get_tree().set_multiplayer(with(SceneMultiplayer.new(), {multiplayer_peer = peer}), get_path())
	var game = add(preload("fixtures/co_op_game.gd").new(), {name = "Game"})
	multiplayer.peer_connected.connect(func(_id): game.start.rpc(214))
	var port = str(peer.host.get_local_port())
	var guest = OS.create_process.callv(second_engine("tests/fixtures/co_op_guest.gd", [port]))
	# Frames run without pause here, and would take the core that the guest needs.
	var has_reported = func():
		OS.delay_msec(5)
		return game.guest_saw != null
	await until(has_reported, "the guest")
	check_equal(game.guest_saw, game.seen())
	var opened = game.spawner.get_spawned(&"crate").filter(func(chest): return chest.opened_by > 1)
	check_equal(opened, [game.spawner.get_spawned(&"crate")[2]])
	OS.kill(guest)
	game.free()
	peer.close()
	get_tree().set_multiplayer(null, get_path())
