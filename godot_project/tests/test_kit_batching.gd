extends "kit_case.gd"
## A piece looks and collides as its scene does, on every renderer and every peer.

const SLAB = AABB(Vector3(-1, -0.1, -1), Vector3(2, 0.1, 2))
const GROWER = """
@tool
extends Node3D
func _ready() -> void:
	var part := MeshInstance3D.new()
	part.mesh = BoxMesh.new()
	part.scale = Vector3(3, 5, 0.5)
	add_child(part)
"""


func small_level():
	return generate(drawn(["#####", "#...#", "#...#", "#####"]))


## A mesh named Mesh, and a body named Body.
func solid_tile():
	var top = Node3D.new()
	var mesh = with(BoxMesh.new(), {size = SLAB.size})
	add(MeshInstance3D.new(), {name = "Mesh", mesh = mesh}, top).owner = top
	var body = add(StaticBody3D.new(), {name = "Body"}, top)
	body.owner = top
	add(CollisionShape3D.new(), {shape = mesh.create_trimesh_shape()}, body).owner = top
	return top


func floored_with(scene, collision = DungeonKitPainter.COLLISION_PIECES):
	var kit = with(DungeonKit.new(), {cell_size = 2.0, floors = [option(scene)]})
	return kit_painter({kit = kit, collision = collision})


func box_of(batch):
	var boxes = _places_in(batch).map(func(place): return place * batch.multimesh.mesh.get_aabb())
	return boxes.reduce(func(all, box): return all.merge(box))


func test_what_a_batch_would_lose_makes_a_scene_whole():
	var cases = [
		["Mesh", "visibility_range_end", 15.0],
		["Mesh", "sorting_offset", 2.0],
		["Mesh", "metadata/surface", "ice"],
		["Body", "collision_layer", 4],
		["Body", "physics_material_override", PhysicsMaterial.new()],
		["Body", "constant_linear_velocity", Vector3.RIGHT],
		["Body", "metadata/surface", "ice"],
	]
	for case in cases:
		var top = solid_tile()
		top.get_node(case[0]).set(case[1], case[2])
		var scene = packed_and_freed(top)
		ResourceSaver.save(scene, "user://tile.tscn")
		var outer = Node3D.new()
		var inner = ResourceLoader.load("user://tile.tscn", "", ResourceLoader.CACHE_MODE_REPLACE)
		add(inner.instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE), {}, outer).owner = outer
		for piece in [scene, packed_and_freed(outer)]:
			var painter = floored_with(piece)
			painter.paint(small_level())
			var nodes = painter.target.find_children(case[0], "", true, false)
			check_equal(nodes.filter(func(it): return it.get(case[1]) != null).size(), 6, case[1])
			check(case[2] is Resource or nodes.all(func(it): return it.get(case[1]) == case[2]))
			check_equal(built(painter.target, "MultiMeshInstance3D"), [], case[1])
	var plain = floored_with(packed_and_freed(solid_tile()))
	plain.paint(small_level())
	check_equal(built(plain.target, "MeshInstance3D"), [])
	check_equal(drawing(plain.target).size(), 6)


func test_an_instance_uniform_is_kept():
	var code = "shader_type spatial; instance uniform float wear; void fragment() { METALLIC = wear; }"
	var material = with(ShaderMaterial.new(), {shader = with(Shader.new(), {code = code})})
	var tile = with(MeshInstance3D.new(), {mesh = PlaneMesh.new(), material_override = material})
	tile.set_instance_shader_parameter(&"wear", 0.5)
	var painter = floored_with(packed_and_freed(tile))
	painter.paint(small_level())
	var tiles = built(painter.target, "GeometryInstance3D")
	check_equal(tiles.map(func(it): return it.get_instance_shader_parameter(&"wear")).count(0.5), 6)


func test_a_scaled_mesh_gets_the_level_of_detail_of_its_true_size():
	var mesh = with(PlaneMesh.new(), {size = Vector2(0.02, 0.02)})
	var tile = with(MeshInstance3D.new(), {mesh = mesh, scale = Vector3.ONE * 100, lod_bias = 2.0})
	var painter = floored_with(packed_and_freed(tile))
	painter.paint(small_level())
	check_equal(roundi(built(painter.target, "MultiMeshInstance3D")[0].lod_bias), 200)


func test_a_mirrored_floor_carries_a_body():
	for has_shape in [false, true]:
		var tile = with(MeshInstance3D.new(), {mesh = PlaneMesh.new(), scale = Vector3(-1, 1, 1)})
		if has_shape:
			tile.create_trimesh_collision()
			for node in tile.find_children("*", "", true, false):
				node.owner = tile
		var painter = floored_with(packed_and_freed(tile))
		painter.paint(small_level())
		var ball = add(RigidBody3D.new(), {position = Vector3(3.2, 1, 3.1)})
		add(CollisionShape3D.new(), {shape = SphereShape3D.new()}, ball)
		await physics_frames(60)
		check(absf(ball.position.y - 0.5) < 0.1, "%s at %s" % [has_shape, ball.position])
		ball.free()
		painter.clear()


func test_no_batch_meets_more_lights_than_its_pieces_must():
	var tower = with(preset("bsp"), {floor_count = 2, stair_length = 2})
	for settings in [preset("maze"), preset("cave"), tower]:
		var builder = add(DungeonBuilder.new(), {settings = settings})
		builder.floors_to_build = settings.floor_count
		var target = kit_painter({}, builder).target
		check(builder.regenerate())
		var lights = built(target, "OmniLight3D").map(
			func(it): return it.global_transform * it.get_aabb()
		)
		check(lights.size() > 20)
		var meeting = func(box): return lights.filter(box.intersects).size()
		for batch in built(target, "MultiMeshInstance3D"):
			var box = box_of(batch)
			check(maxf(box.size.x, box.size.z) < 13.0, "six cells, and the walls")
			if meeting.call(box) > 8:
				for place in _places_in(batch):
					check(meeting.call(place * batch.multimesh.mesh.get_aabb()) > 8, str(place))


func test_paths_are_those_of_a_peer_that_has_built_other_levels():
	var paths = []
	for earlier in [0, 3]:
		var top = add(Node3D.new())
		var painters = []
		for tag in [&"main_path", &"!main_path"]:
			painters.append(with(DungeonKitPainter.new(), {kit = starter_kit(), target = top}))
			top.add_child(with(painters[-1], {tags = [tag]}))
		for level_seed in range(earlier) + [9]:
			for painter in painters:
				painter.paint(generate(preset("temple"), level_seed))
			painters.reverse()
		var own = built(top, "Node3D").map(func(node): return str(top.get_path_to(node)))
		own.sort()
		check(own.any(func(path): return path.ends_with("/Light")))
		paths.append(own)
	check(paths[0] == paths[1])


func test_a_mesh_without_faces_is_refused_where_collision_needs_them():
	var mesh = with(PlaceholderMesh.new(), {aabb = SLAB})
	var painter = floored_with(packed_and_freed(with(MeshInstance3D.new(), {mesh = mesh})))
	check(not painter.paint(small_level()))
	check_logged("kit.floors[0].scene has a PlaceholderMesh")
	check(with(painter, {collision = DungeonKitPainter.COLLISION_BOXES}).paint(small_level()))


func test_a_wall_that_a_tool_script_makes_is_fitted_and_collides():
	var script = with(GDScript.new(), {source_code = GROWER})
	script.reload()
	var wall = Node3D.new()
	wall.set_script(script)
	var kit = with(DungeonKit.new(), {walls = [option(packed_and_freed(wall))]})
	check(kit.fit())
	check_equal([kit.cell_size, kit.wall_height, kit.walls[0].offset.y], [3.0, 5.0, 2.5])
	kit_painter({kit = kit}).paint(small_level())
	await physics_frames(2)
	check_equal(snappedf(ray(Vector3(5, 1, 5), Vector3(0, 1, 5)).position.x, 0.01), 3.25)
