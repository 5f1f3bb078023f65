extends "case.gd"
## The starter furniture: every id has both scenes, and they keep to their cells.

const Catalog = preload("res://art/furniture/catalog.gd")
const FOLDER = ADDON + "starter/furniture/"


func _spawn(dimension, id):
	return add(load(FOLDER + "%s/%s.tscn" % [dimension, id]).instantiate())


## What the current frame covers, counted from the scene's origin.
func _drawn_area(sprite):
	var size = Vector2i(sprite.get_rect().size)
	var corner = Vector2i(sprite.region_rect.position) + Vector2i(size.x * sprite.frame, 0)
	var used = Rect2(sprite.texture.get_image().get_region(Rect2i(corner, size)).get_used_rect())
	used.position += sprite.offset
	return sprite.global_transform * used


func test_every_id_has_both_scenes():
	for dimension in ["2d", "3d"]:
		var ids = Array(DirAccess.get_files_at(FOLDER + dimension)).map(
			func(it): return it.get_basename()
		)
		var expected = Array(Catalog.ids())
		expected.sort()
		ids.sort()
		check_equal(ids, expected, dimension)
		for id in ids:
			var node = _spawn(dimension, id)
			check_equal(node.is_class("StaticBody" + dimension.to_upper()), id in Catalog.SOLID, id)


func test_sprites_keep_to_their_footprints_however_they_are_turned():
	for id in Catalog.ids():
		var node = _spawn("2d", id)
		var size = Vector2(Catalog.footprint(id) * 16)
		var footprint = Rect2(-size / 2, size).grow(0.01)
		if id in Catalog.SOLID:
			var shape = node.get_node("Shape")
			check(footprint.encloses(shape.transform * shape.shape.get_rect()), id)
		for quarters in 4:
			node.rotation = quarters * PI / 2
			await frames(2)
			# A tall thing may rise over the cell behind it.
			var allowed = (node.transform * footprint).grow_side(SIDE_TOP, 12)
			var area = _drawn_area(node.get_node("Sprite"))
			check(
				area.has_area() and allowed.encloses(area),
				"%s, turned %d: %s" % [id, quarters, area]
			)


func test_a_turned_sprite_stays_upright_and_shows_its_side():
	var throne = _spawn("2d", "throne")
	var sprite = throne.get_node("Sprite")
	var frame_for = {Vector2.RIGHT: 1, Vector2.UP: 2, Vector2.LEFT: 3, Vector2.DOWN: 0}
	for front in frame_for:
		throne.rotation = Vector2.DOWN.angle_to(front)
		await frames(2)
		check_equal(sprite.frame, frame_for[front], str(front))
		check(sprite.global_transform.is_equal_approx(Transform2D.IDENTITY), str(front))


func test_models_keep_to_their_footprints():
	for id in Catalog.ids():
		var node = _spawn("3d", id)
		var cells = Catalog.footprint(id)
		var allowed = AABB(Vector3(-cells.x, 0, -cells.y), Vector3(cells.x * 2, 3, cells.y * 2))
		var box = (node.get_node("Model") if id in Catalog.SOLID else node).get_aabb()
		check(box.has_volume() and allowed.grow(0.03).encloses(box), "%s: %s" % [id, box])
		if id in Catalog.SOLID:
			var shape = node.get_node("Shape")
			var body = AABB(shape.position - shape.shape.size / 2, shape.shape.size)
			check(allowed.grow(0.001).encloses(body), "%s's body: %s" % [id, body])
