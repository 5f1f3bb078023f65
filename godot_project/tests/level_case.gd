@tool
extends "case.gd"
## The base of tests that need a whole scene: a target, and a builder with its three children.

const BOX = "###+###\n#.....#\n+.....+\n#.....#\n###+###"


func starter(kind, is_3d = false):
	return load(ADDON + "starter/%s/%s.tscn" % ["3d" if is_3d else "2d", kind])


## A root with `Target` and `Builder`, whose level has two locks and crates.
func level_scene(is_3d = false):
	var top = add(Node.new(), {name = "Level"})
	var target = GridMap.new() if is_3d else TileMapLayer.new()
	target.set("mesh_library", load(ADDON + "starter/mesh_library.tres"))
	target.set("tile_set", load(ADDON + "starter/tile_set.tres"))
	add(target, {name = "Target"}, top).owner = top
	add_builder(top, "Builder")
	return top


func add_builder(top, builder_name):
	var target = top.get_node("Target")
	var is_3d = target is GridMap
	var crates = with(DungeonPropRule.new(), {scene = starter("crate", is_3d)})
	var settings = with(DungeonSettings.new(), {lock_count = 2, props = [crates]})
	var builder = add(DungeonBuilder.new(), {name = builder_name, settings = settings}, top)
	var painter = DungeonGridMapPainter.new() if is_3d else DungeonTilePainter.new()
	add(painter, {"name": "Painter", "grid_map" if is_3d else "layer": target}, builder)
	var spawner = add(DungeonSpawner.new(), {name = "Spawner"}, builder)
	for kind in ["key", "lock", "boss"]:
		spawner.set(kind + "_scene", starter(kind, is_3d))
	add(DungeonNavigation.new(), {name = "Navigation"}, builder)
	own(builder, top)
	return builder


func own(builder, top):
	for node in [builder] + builder.get_children():
		node.owner = top


func packed(node):
	var scene = PackedScene.new()
	scene.pack(node)
	return scene


## Saves and frees a scene's root.
func save(top, path):
	ResourceSaver.save(packed(top), path)
	top.free()
	return path


func open(path, edit_state = PackedScene.GEN_EDIT_STATE_MAIN):
	return add(
		ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_REPLACE).instantiate(edit_state)
	)


## Writes a scene that inherits another and changes nothing.
func heir_of(base_path, path):
	var text = (
		'[gd_scene format=3]\n[ext_resource type="PackedScene" path="%s" id="1"]\n' % base_path
	)
	FileAccess.open(path, FileAccess.WRITE).store_string(
		text + '[node name="Level" instance=ExtResource("1")]\n'
	)
	return path


## Each cell of the target, seen from above, with FLOOR or WALL.
func painted_cells(target):
	var cells = {}
	for cell in target.get_used_cells():
		if target is GridMap:
			cells[Vector2i(cell.x, cell.z)] = target.get_cell_item(cell) + 1
		else:
			cells[cell] = target.get_cell_atlas_coords(cell).x + 1
	return cells


## The target's cells and nodes are exactly what the builders' levels say.
func check_agreement(top, about = ""):
	var target = top.get_node("Target")
	var cells = {}
	var claimed = []
	for builder in top.get_children().filter(func(node): return node is DungeonBuilder):
		var dungeon = builder.dungeon
		var origin = builder.get_node("Painter").get_meta("painted_at", Vector2i.ZERO)
		var things = []
		if dungeon:
			for cell in cells_of(dungeon).filter(dungeon.get_cell):
				cells[cell + origin] = dungeon.get_cell(cell)
			things = _things_of(dungeon)
		var nodes = builder.get_node("Spawner").get_spawned()
		var found = nodes.map(_label_of)
		found.sort()
		check_equal(found, things, "%s: the nodes of %s" % [about, builder.name])
		check_equal(builder.get_node("Navigation").region != null, dungeon != null, about)
		claimed += nodes
	check(painted_cells(target) == cells, "%s: the cells differ" % about)
	var is_stray = func(node): return node not in claimed and not node.has_meta("dungeon_keep")
	check_equal(target.get_children().filter(is_stray), [], "%s: strays" % about)


func _label_of(node):
	var scene = node.scene_file_path.get_file().get_basename()
	return str(scene, node.get_meta("dungeon_cell"))


func _things_of(dungeon):
	var things = [str("boss", dungeon.boss_cell)]
	for cell in dungeon.solid_cells:
		things.append(str("crate", cell))
	for lock in dungeon.lock_count:
		things.append(str("key", dungeon.get_key_cell(lock)))
		for cell in dungeon.get_lock_cells(lock):
			things.append(str("lock", cell))
	for placed in dungeon.templates:
		if placed.template and placed.template.scene:
			var scene = placed.template.scene.resource_path.get_file().get_basename()
			things.append(str(scene, placed.pattern_to_map(Vector2i.ZERO)))
	things.sort()
	return things


## Has a builder paint beside the others from now on.
func move_and_paint(builder, x, level_seed):
	var painter = builder.get_node("Painter")
	painter.origin = Vector2i(x, 0) if painter is DungeonTilePainter else Vector3i(x, 0, 0)
	painter.set_meta("painted_at", Vector2i(x, 0))
	return builder.apply_seed(level_seed)
