@tool
extends "level_case.gd"
## The base of tests of the sample painter, with styles that are made by rule.
##
## A style is a function of a cell and the floor, which gives a tile number for each layer's name.

const STARTER_SAMPLE = ADDON + "starter/three_quarter/sample.tscn"
const SIDES = [Vector2i.RIGHT, Vector2i.DOWN, Vector2i.LEFT, Vector2i.UP]
## Tiles from this number on collide all over, but for the lip, which does only at its foot.
const SOLID = 768
const LIP = 1023

var tile_set = _numbered_tiles()


func _numbered_tiles():
	var tiles = with(TileSet.new(), {tile_size = Vector2i(4, 4)})
	tiles.add_physics_layer()
	var texture = ImageTexture.create_from_image(Image.create_empty(64, 64, false, Image.FORMAT_L8))
	for source in 4:
		var atlas = with(TileSetAtlasSource.new(), {use_texture_padding = false, texture = texture})
		atlas.texture_region_size = Vector2i(4, 4)
		tiles.add_source(atlas, source)
		for index in 256:
			atlas.create_tile(Vector2i(index % 16, index >> 4))
			if source == SOLID >> 8:
				var top = 1 if index == LIP % 256 else -2
				var data = atlas.get_tile_data(Vector2i(index % 16, index >> 4), 0)
				data.add_collision_polygon(0)
				var points = [Vector2(-2, top), Vector2(2, top), Vector2(2, 2), Vector2(-2, 2)]
				data.set_collision_polygon_points(0, 0, points)
	return tiles


func put(layer, cell, number):
	layer.set_cell(cell, number >> 8, Vector2i(number % 16, number % 256 >> 4))


func numbers_on(layer):
	var numbers = {}
	for cell in layer.get_used_cells():
		var atlas = layer.get_cell_atlas_coords(cell)
		numbers[cell] = layer.get_cell_source_id(cell) * 256 + atlas.y * 16 + atlas.x
	return numbers


## By the names of the layers that have any.
func picture_on(target):
	var picture = {}
	for layer in target.get_children():
		if layer is TileMapLayer and layer.get_used_cells():
			picture[String(layer.name)] = numbers_on(layer)
	return picture


func cells_in(rect):
	var cells = []
	for y in range(rect.position.y, rect.end.y):
		for x in range(rect.position.x, rect.end.x):
			cells.append(Vector2i(x, y))
	return cells


func set_of(cells):
	var found = {}
	for cell in cells:
		found[cell] = true
	return found


func floor_of(dungeon):
	var is_floor = func(cell): return dungeon.get_cell(cell) == DungeonGenerator.FLOOR
	return set_of(cells_of(dungeon).filter(is_floor))


## What a style draws on a floor, and `margin` cells round it.
func picture_of(style, floor_cells, margin = 4):
	var bounds = Rect2i(floor_cells.keys()[0], Vector2i.ONE)
	for cell in floor_cells:
		bounds = bounds.merge(Rect2i(cell, Vector2i.ONE))
	return picture_in(bounds.grow(margin), style, floor_cells)


func picture_in(rect, style, floor_cells):
	var picture = {}
	for cell in cells_in(rect):
		var tiles = style.call(cell, floor_cells)
		for layer_name in tiles:
			picture.get_or_add(layer_name, {})[cell] = tiles[layer_name]
	return picture


## The root of a sample. With no floor it has no guide.
func sample_root(picture, floor_cells = {}, marks = {}):
	var root = with(Node2D.new(), {name = "Sample"})
	var names = picture.keys()
	names.sort()
	for layer_name in names:
		var layer = add(TileMapLayer.new(), {name = layer_name, tile_set = tile_set}, root)
		for cell in picture[layer_name]:
			put(layer, cell, picture[layer_name][cell])
	if floor_cells:
		var guide = _flat_layer("Guide", floor_cells, root)
		for mark in marks:
			_flat_layer(mark, marks[mark], guide)
	return root


func _flat_layer(layer_name, cells, parent):
	var layer = add(TileMapLayer.new(), {name = layer_name, tile_set = tile_set}, parent)
	for cell in cells:
		put(layer, cell, 0)
	return layer


func scene_of(root):
	for node in root.find_children("*", "", true, false):
		if node.get_parent().get_class() != "TileMap":
			node.owner = root
	var scene = packed(root)
	root.free()
	return scene


func sample_of(picture, floor_cells = {}, marks = {}):
	return scene_of(sample_root(picture, floor_cells, marks))


func sample_painter(samples, properties = {}, parent = self):
	var defaults = {samples = samples, target = properties.get("target")}
	if defaults.target == null:
		defaults.target = add(Node2D.new(), {name = "Target"})
	return add(DungeonSamplePainter.new(), defaults.merged(properties), parent)


## The floor of the guide that Make a sample gives.
func made_floor(settings, wall_height):
	var root = sample_painter([]).make_sample(settings, wall_height).instantiate()
	var cells = set_of(root.get_node("Guide").get_used_cells())
	root.free()
	return cells


## An L, which has both kinds of corner, round a block.
func room_floor():
	var cells = set_of(cells_in(Rect2i(0, 0, 16, 14)))
	for cell in cells_in(Rect2i(13, 0, 3, 3)) + cells_in(Rect2i(4, 4, 4, 5)):
		cells.erase(cell)
	return cells


func mask_at(cell, floor_cells, offsets):
	var mask = 0
	for offset in offsets:
		mask = mask * 2 + int(cell + offset in floor_cells)
	return mask


func plain_style(cell, floor_cells):
	if cell in floor_cells:
		return {"Floor": 1}
	return {"Floor": SOLID} if mask_at(cell, floor_cells, cells_in(Rect2i(-1, -1, 3, 3))) else {}


## A face with a cap above it, thin side walls, and a lip over the floor in front.
func tall_style(cell, floor_cells):
	var has = func(x, y): return cell + Vector2i(x, y) in floor_cells
	if has.call(0, 0):
		var ground = {"Floor": 1 if has.call(0, -1) else 2}
		return ground if has.call(0, 1) else ground.merged({"Lips": LIP})
	var ends = mask_at(cell, floor_cells, [Vector2i.LEFT, Vector2i.RIGHT])
	if has.call(0, 1):
		return {"Walls": SOLID + ends}
	if has.call(0, 2):
		return {"Walls": SOLID + 4 + ends}
	var east = int(has.call(1, 0) or has.call(1, 1) or has.call(1, 2))
	var west = int(has.call(-1, 0) or has.call(-1, 1) or has.call(-1, 2))
	return {"Walls": SOLID + 8 + east + 2 * west} if east or west else {}
