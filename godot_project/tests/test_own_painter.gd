extends "level_case.gd"
## A user's own painter, with a spawner and navigation beside it.


class Flat:
	extends Node2D

	func paint(_dungeon):
		pass

	func get_cell_position(cell):
		return Vector2(100, 50) + Vector2(cell) * 24


class Solid:
	extends Node

	var target

	func paint(_dungeon):
		pass

	func get_cell_position(cell):
		return Vector3(cell.x * 3, 7, cell.y * 3)


## As a C# script spells them.
class Sharp:
	extends Node2D

	var painted

	# gdlint: disable=function-name
	func Paint(dungeon):
		painted = dungeon

	func Clear():
		painted = null

	func GetCellPosition(cell):
		return Vector2(cell) * 24


class Wrong:
	extends Node2D

	func get_cell_position(_cell):
		return "here"


func builder_with(painter, is_3d):
	var builder = level_scene(is_3d).get_node("Builder")
	builder.get_node("Painter").free()
	add(painter, {}, builder)
	return builder


func test_nodes_and_paths_lie_where_it_says():
	var solid = with(Solid.new(), {target = add(Node3D.new())})
	for painter in [Flat.new(), solid]:
		var builder = builder_with(painter, painter == solid)
		check(builder.regenerate())
		var nodes = builder.get_node("Spawner").get_spawned()
		check(nodes.size() > 5)
		for node in nodes:
			check_equal(node.position, painter.get_cell_position(node.get_meta("dungeon_cell")))
			check_equal(node.get_parent(), solid.target if painter == solid else painter)
		var navigation = builder.get_node("Navigation")
		var cell = builder.dungeon.boss_cell
		var centre = painter.get_cell_position(cell)
		var point = navigation.astar_grid.get_point_position(cell)
		check_equal(point, Vector2(centre.x, centre.z) if painter == solid else centre)
		check_equal(navigation.region.get_parent(), nodes[0].get_parent())
	check_equal(
		solid.target.get_child(-1, true).navigation_mesh.vertices[0].y, Vector3(0, 7.1, 0).y
	)


func test_a_painter_may_be_spelt_as_in_c_sharp():
	var painter = Sharp.new()
	var builder = builder_with(painter, false)
	check(builder.regenerate() and painter.painted == builder.dungeon)
	var boss = builder.get_node("Spawner").get_spawned(&"boss")[0]
	check_equal(boss.position, Vector2(builder.dungeon.boss_cell) * 24)
	builder.clear()
	check_equal(painter.painted, null)


func test_an_answer_of_another_type_is_refused_by_name():
	check(not builder_with(Wrong.new(), false).regenerate())
	check_logged("painter.get_cell_position gave a String; return a finite Vector2")


func test_our_painters_answer_the_same_question():
	check_equal(
		tile_painter({origin = Vector2i(2, 1)}).get_cell_position(Vector2i.ONE), Vector2(56, 40)
	)
	var painter = grid_map_painter({origin = Vector3i(2, 1, 0)})
	check_equal(painter.get_cell_position(Vector2i.ONE), Vector3(7, 3, 3))
