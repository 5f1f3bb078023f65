extends "sample_case.gd"
## What is learnt from a made sample is reproduced cell for cell on levels that it has not seen.

const LAYOUTS = ["classic", "bsp", "cave", "maze", "spread", "prefab", "slots", "temple"]
## Make a sample looks at seeds from 0 up.
const UNSEEN_SEEDS = [-1, -2]
const RING = [
	Vector2i(1, 0),
	Vector2i(1, 1),
	Vector2i(0, 1),
	Vector2i(-1, 1),
	Vector2i(-1, 0),
	Vector2i(-1, -1),
	Vector2i(0, -1),
	Vector2i(1, -1),
]


## The 47 shapes of a terrain for the walls, which stand on floor, and a shadow.
func blob_style(cell, floor_cells):
	var mask = mask_at(cell, floor_cells, RING)
	if cell in floor_cells:
		var shadow = mask_at(cell, floor_cells, [Vector2i.UP, Vector2i.LEFT, -Vector2i.ONE])
		return {"Floor": 1} if shadow == 7 else {"Floor": 1, "Shadows": 256 + shadow}
	var sides = mask & 0xaa
	var shape = mask & ~(sides >> 1 | (sides << 1) & 0xff | sides >> 7)
	return {"Floor": 1, "Walls": 512 + shape} if mask else {}


## Each tile lies on the corner of four cells, and the rock is drawn too.
func dual_style(cell, floor_cells):
	return {"Ground": 16 + mask_at(cell, floor_cells, cells_in(Rect2i(-1, -1, 2, 2)))}


func _check_levels(painter, style, settings, margin):
	for level_seed in UNSEEN_SEEDS:
		var dungeon = generate(settings, level_seed)
		var about = "%s on %s" % [style.get_method(), settings.resource_name]
		check(painter.paint(dungeon), about)
		var rect = Rect2i(0, 0, dungeon.width, dungeon.height).grow(margin)
		var expected = picture_in(rect, style, floor_of(dungeon))
		check(picture_on(painter.target) == expected, about)
		check_equal(painter.get_guessed_cells(dungeon), [], about)


func _check_style(style, settings, floor_cells, margin = 4):
	var painter = sample_painter([sample_of(picture_of(style, floor_cells), floor_cells)])
	_check_levels(painter, style, settings, margin)
	check_equal(painter.call("_study", null).conflicts, [], style.get_method())
	painter.target.free()
	painter.free()


func test_flat_styles_are_reproduced_on_each_layout():
	for layout in LAYOUTS:
		var floor_cells = made_floor(preset(layout), 1)
		_check_style(blob_style, preset(layout), floor_cells)
		_check_style(dual_style, preset(layout), floor_cells, 0)


func test_tall_walls_are_reproduced_on_each_layout():
	for layout in LAYOUTS:
		_check_style(tall_style, preset(layout), made_floor(preset(layout), 2))


func test_a_made_sample_is_little_larger_than_its_shapes_are_many():
	var floor_cells = made_floor(preset("cave"), 1)
	var picture = picture_of(dual_style, floor_cells, 0).Ground
	var shapes = {}
	for cell in picture:
		shapes[mask_at(cell, floor_cells, cells_in(Rect2i(-1, -1, 3, 3)))] = true
	var packed_part = picture.keys().filter(func(cell): return cell.y >= 16)
	check(shapes.size() > 300 and packed_part.size() < shapes.size() * 1.5, str(packed_part.size()))
