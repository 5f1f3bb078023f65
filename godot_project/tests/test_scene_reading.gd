extends "scene_room_case.gd"
## Patterns that are read from meshes and collision.

const SIZE = Vector2(10, 6)
const DOORS = [Vector2(3, 0), Vector2(10, 3)]
const PLAIN = "##+####\n#.....#\n#.....+\n#.....#\n#######"


func test_a_room_reads_alike_from_shapes_meshes_and_csg_wherever_its_pivot_lies():
	for made_of in ["shapes", "meshes", "csg"]:
		for pivot in [Vector3.ZERO, Vector3(5, 1.5, 3), Vector3(-40.7, -9.1, 13.3)]:
			var template = read(scene_of(shell(SIZE, DOORS), door_markers(DOORS), made_of, pivot))
			check_equal(template.pattern, PLAIN, made_of)
			check(template.scene_offset.distance_to(Vector3(-1, 0, -1) - pivot) < 0.002, made_of)
			check_equal([template.scene_has_tiles, template.validate()], [true, ""])


func test_wall_to_wall_puts_the_walls_through_their_cells():
	var template = hall(Vector2(12, 8), {wall_to_wall = true})
	check_equal(template.pattern, "###+###\n#.....#\n+.....+\n#.....#\n###+###")


func test_pillars_and_pits_are_wall_but_rugs_and_beams_are_not():
	var boxes = walls(SIZE, DOORS) + [slab(Rect2(0, 0, 10, 4), 0), slab(Rect2(2, 4, 8, 2), 0)]
	boxes.append(AABB(Vector3(4.7, 0, 2.7), Vector3(0.6, 3, 0.6)))
	boxes += [slab(Rect2(6, 0.5, 3, 3), 0.1), slab(Rect2(0, 2, 10, 2), 2.6)]
	var markers = door_markers(DOORS).merged({Chest = Vector3(9.9, 0, 5.9), Anchor = Vector3.ONE})
	var template = read(scene_of(boxes, markers), {legend = {"$": &"chest"}})
	check_equal(template.pattern, "##+####\n#@....#\n#..#..+\n##...$#\n ######")


func test_a_hollowed_block_has_doors_where_its_cuts_are_named_so():
	var top = with(CSGBox3D.new(), {size = Vector3(10, 6, 10), use_collision = true})
	var cuts = {
		"Hollow": AABB(Vector3(-4.75, -2.75, -4.75), Vector3(9.5, 5.5, 9.5)),
		"DOOR_EAST": AABB(Vector3(4.5, -2.75, -1), Vector3(1, 4, 2)),
		"DOOR?_NORTH": AABB(Vector3(-1, -2.75, -5.5), Vector3(2, 4, 1)),
	}
	for id in cuts:
		var cut = {name = id, size = cuts[id].size, position = cuts[id].get_center()}
		add(with(CSGBox3D.new(), cut), {operation = CSGShape3D.OPERATION_SUBTRACTION}, top).owner = top
	var template = read(packed_and_freed(top), {scene_cell_size = 2.5, wall_to_wall = true})
	check_equal(template.pattern, "##+##\n#...#\n#...+\n#...#\n#####")
	check_equal(template.scene_offset, Vector3(-5, -2.75, -5))


func test_a_stair_room_reads_as_two_storeys():
	var template = stair_hall(Vector2(12, 6), [Vector2(1, 0)], Vector2(3, 3))
	check_equal(template.pattern, "#+######\n#......#\n#.>....#\n#......#\n########")
	check_equal(template.lower_pattern, "#+######\n#......#\n#....<.#\n#......#\n########")


func test_bad_scenes_are_named_and_leave_the_pattern():
	var whole = shell(SIZE, DOORS)
	var markers = door_markers(DOORS)
	var barred = whole + [AABB(Vector3(5.9, 0, 0), Vector3(0.2, 3, 6))]
	var loft = whole + [slab(Rect2(0, 0, 2, 6), 2)]
	var cases = {
		"scene has no door": [whole, {}, {}],
		"scene has no mesh": [[], markers, {}],
		"no clear floor leads from this door": [barred, markers, {}],
		"scene has a gap in its walls": [walls(SIZE, DOORS), door_markers([DOORS[0]]), {}],
		"keep its doors on one floor": [loft, markers.merged({DoorUp = Vector3(0, 2.2, 3)}), {}],
		"this marker has no free floor": [whole, markers.merged({Anchor = Vector3.ONE * 1e9}), {}],
		"one marker named StairsDown": [whole, markers, {role = DungeonRoomTemplate.ROLE_STAIRS}],
		"scene_cell_size is NaN": [whole, markers, {scene_cell_size = NAN}],
		"scene_cell_size is -2": [whole, markers, {scene_cell_size = -2.0}],
		"it must span 1 to 128 cells": [whole, markers, {scene_cell_size = 50.0}],
		"choose a size that divides that": [whole, markers, {scene_cell_size = 3.5}],
		"or set scene_cell_size": [whole, markers, {scene_cell_size = 0.0}],
	}
	for message in cases:
		var scene = scene_of(cases[message][0], cases[message][1])
		var template = template_of(scene, cases[message][2].merged({pattern = PLAIN}))
		check(not template.read_scene(), message)
		check_logged(message)
		check_equal(template.pattern, PLAIN)


func test_a_change_to_the_scene_or_its_cells_is_noticed():
	var template = read(scene_of(shell(SIZE, DOORS), door_markers(DOORS)))
	var scene = template.scene
	template.scene = scene_of(shell(SIZE, DOORS), door_markers(DOORS), "shapes", Vector3.RIGHT)
	check("has changed since" in template.validate())
	template.scene = scene
	check_equal(template.validate(), "")
	template.scene_cell_size = 1.0
	check("has changed since" in template.validate())


func scripted(node, source):
	var script = with(GDScript.new(), {source_code = source})
	script.reload()
	node.set_script(script)
	return node


func test_what_a_tool_script_makes_is_read_and_no_other_script_runs():
	var top = scene_of(shell(SIZE, DOORS), door_markers(DOORS)).instantiate()
	var pillar = "@tool\nextends Node3D\nfunc _ready() -> void:\n\tadd_child(CSGBox3D.new())"
	add(scripted(Node3D.new(), pillar), {position = Vector3(5, 1, 3)}, top).owner = top
	scripted(top, "extends Node3D\nfunc _ready() -> void:\n\tpush_error('the game has begun')")
	var nodes = get_tree().get_node_count()
	var template = read(packed_and_freed(top))
	check_equal(template.pattern, "##+####\n#.....#\n#..#..+\n#.....#\n#######")
	check_equal([template.validate(), get_tree().get_node_count()], ["", nodes])


## A room with a leaf in each of its doors, and one more that leans on its south wall.
func room_of_leaves():
	var top = scene_of(shell(SIZE, DOORS), {}, "meshes").instantiate()
	var places = {
		door_001 = Vector3(3, 1.1, 0.1),
		door_002 = Vector3(9.9, 1.1, 3),
		door_003 = Vector3(5, 1.1, 5.7)
	}
	for id in places:
		var leaf = {name = id, position = places[id], rotation = Vector3.ZERO}
		leaf.mesh = with(BoxMesh.new(), {size = Vector3(1.7, 2.2, 0.1)})
		leaf.rotation.y = PI / 2 if id == "door_002" else 0.0
		add(MeshInstance3D.new(), leaf, top).owner = top
	return packed_and_freed(top)


func test_a_mesh_named_as_a_door_is_one_only_where_the_wall_has_a_gap():
	check_equal(read(room_of_leaves()).pattern, "##+####\n#.....#\n#.....+\n#.....#\n#######")


func test_a_pattern_that_the_second_release_read_is_checked_as_it_was_read():
	var pattern = "##+####\n#.....#\n#.....+\n#.....#\n###+###"
	var template = template_of(room_of_leaves(), {pattern = pattern})
	template.set("_scene_digest", 425805285)
	check_equal(template.validate(), "")
	template.scene = scene_of(shell(SIZE, DOORS), door_markers(DOORS))
	check("has changed" in template.validate())


func test_a_room_whose_meshes_an_export_has_stripped_keeps_its_pattern():
	var template = read(scene_of(shell(SIZE, DOORS), door_markers(DOORS), "meshes"))
	var top = template.scene.instantiate()
	for node in top.find_children("*", "MeshInstance3D"):
		node.mesh = with(PlaceholderMesh.new(), {aabb = node.mesh.get_aabb()})
	template.scene = packed_and_freed(top)
	check_equal(template.validate(), "")
	check(not template.read_scene())
	check_logged("scene has a PlaceholderMesh")
