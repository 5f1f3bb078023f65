extends "case.gd"
## What the painters, the spawner and navigation make of each preset, as lines of hashes.

const PINNED = "res://tests/fixtures/painted.txt"
const HEADING = "preset variant dimension cells pieces nodes poses lock_poses navigation"
const PRESETS = ["bsp", "cave", "classic", "maze", "prefab", "slots", "spread"]
const KINDS = ["entrance", "boss", "door", "lock", "key", "stairs_up", "stairs_down"]
const TERRAINS = {
	floor_terrain = 0, wall_terrain = 1, door_tile = Vector2i(3, 0), ladder_tile = Vector2i(2, 0)
}
const PIECES = {
	straight_item = 2,
	inner_corner_item = 3,
	outer_corner_item = 4,
	end_item = 5,
	pillar_item = 6,
	thin_item = 7,
	door_item = 8,
	ceiling_item = 9,
	stairs_down_item = 10,
	stairs_up_item = 11,
	corridor_item = 12,
	wall_height = 2
}


func lines():
	var found = [HEADING]
	for preset_name in PRESETS:
		for width in [1, 2]:
			for dimension in ["2d", "3d"]:
				var hashes = _paint(_level(preset_name, width, dimension), dimension).map(_hash)
				found.append(" ".join([preset_name, "width_%d" % width, dimension] + hashes))
	return found


func _scene(dimension, kind):
	return load(ADDON + "starter/%s/%s.tscn" % [dimension, kind])


func _level(preset_name, width, dimension):
	var settings = with(preset(preset_name), {corridor_width = width})
	if preset_name != "slots":
		var crates = with(DungeonPropRule.new(), {scene = _scene(dimension, "crate")})
		var floors = 1 if preset_name == "classic" else 3
		with(settings, {lock_count = 2, floor_count = floors, props = [crates]})
	return generate(settings, 214, mini(1, settings.floor_count - 1))


func _paint(dungeon, dimension):
	var is_flat = dimension == "2d"
	var make = tile_painter if is_flat else grid_map_painter
	var place = {origin = Vector2i(-5, 3) if is_flat else Vector3i(-5, 1, 3)}
	var painters = [make.call(place), make.call(place.merged(TERRAINS if is_flat else PIECES))]
	var spawner = add(DungeonSpawner.new(), {painter = painters[0]})
	spawner.marker_scenes = {"torch": _scene(dimension, "torch")}
	for kind in KINDS:
		spawner.set(kind + "_scene", _scene(dimension, kind))
	for painter in painters + [spawner]:
		painter.paint(dungeon)
	var nodes = spawner.get_spawned()
	var is_lock = func(node): return node.get_meta("dungeon_kind") == "lock"
	return (
		painters.map(_cells)
		+ [
			nodes.map(_labels),
			nodes.filter(func(node): return not is_lock.call(node)).map(_pose),
			nodes.filter(is_lock).map(_pose),
			_vertices(painters[0], dungeon) if dungeon.lock_count > 0 else [],
		]
	)


func _cells(painter):
	var target = painter.layer if painter is DungeonTilePainter else painter.grid_map
	var cells = target.get_used_cells()
	cells.sort()
	if target is TileMapLayer:
		return cells.map(func(cell): return [cell, target.get_cell_atlas_coords(cell)])
	return cells.map(
		func(cell):
			return [cell, target.get_cell_item(cell), target.get_cell_item_orientation(cell)]
	)


func _labels(node):
	var metadata = ["dungeon_kind", "dungeon_cell", "lock_index"].filter(node.has_meta)
	return [node.name, node.scene_file_path, _whole(node.position), metadata.map(node.get_meta)]


func _pose(node):
	var axes = node.transform if node is Node2D else node.basis
	return [_whole(axes.x), _whole(axes.y)]


func _vertices(painter, dungeon):
	var navigation = add(DungeonNavigation.new(), {painter = painter})
	navigation.paint(dungeon)
	var is_flat = painter is DungeonTilePainter
	var mesh = navigation.region.get("navigation_polygon" if is_flat else "navigation_mesh")
	return Array(mesh.vertices).map(_whole)


## In hundredths, so that rounding and the sign of a zero do not count.
func _whole(vector):
	return (
		Vector2i((vector * 100).round()) if vector is Vector2 else Vector3i((vector * 100).round())
	)


func _hash(values):
	return str(values).md5_text().left(8)
