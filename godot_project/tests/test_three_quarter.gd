extends "sample_case.gd"
## The starter's three-quarter sample, against the rule by which it was drawn.

const Rule = preload("../art/tall_sample.gd")
const Tall = preload("../art/tall_tiles.gd")
const PRESETS = ["classic", "bsp", "cave", "maze", "spread", "prefab", "slots", "temple"]


## What a face was before moss, a crack or a banner took its place.
func _plain(tile):
	if tile.y != Tall.Row.FACE or tile.x < Tall.MOSSY:
		return tile
	return Vector2i(Tall.UPPER if tile.x in [Tall.CRACKED, Tall.BANNER] else 0, tile.y)


func test_walls_and_lips_follow_the_rule_on_each_layout():
	var painter = sample_painter([load(STARTER_SAMPLE)])
	for preset_name in PRESETS:
		for level_seed in 4:
			var dungeon = generate(preset(preset_name), level_seed)
			painter.paint(dungeon)
			var rule = Rule.new(Array(floor_of(dungeon).keys(), TYPE_VECTOR2I, "", null))
			var layers = painter.target.get_children()
			var wrong = []
			for cell in cells_in(Rect2i(0, 0, dungeon.width, dungeon.height).grow(4)):
				var expected = rule.tiles_at(cell)
				var found = layers.map(func(layer): return layer.get_cell_atlas_coords(cell))
				var has_ground = found[0] != Rule.NONE
				if (
					[has_ground, _plain(found[1]), found[2]]
					!= [expected[0] != Rule.NONE] + Array(expected.slice(1))
				):
					wrong.append(cell)
			check_equal(wrong, [], "%s %d" % [preset_name, level_seed])


func test_each_feature_has_its_tiles_and_only_those_that_block_collide():
	var painter = sample_painter([load(STARTER_SAMPLE)])
	for id in Tall.FEATURES.slice(0, Tall.BLOCKING_COUNT):
		var lake = with(DungeonFeatureRule.new(), {id = id, min_count = 2, max_count = 2})
		var grass = {id = "grass", form = DungeonFeatureRule.FORM_PATCH, blocks = false}
		var features = [lake, with(DungeonFeatureRule.new(), grass)]
		var dungeon = generate(with(preset("bsp"), {features = features}))
		check(painter.paint(dungeon) and dungeon.get_feature_cells(id).size() > 0)
		var ground = painter.target.get_node("Floor")
		for cell in floor_of(dungeon):
			var tile = ground.get_cell_atlas_coords(cell)
			var shown = Tall.FEATURES[tile.x >> 1] if tile.y == Tall.Row.FEATURE else ""
			check_equal(shown, String(dungeon.get_feature_at(cell)), str(cell))
			var is_free = ground.get_cell_tile_data(cell).get_collision_polygons_count(0) == 0
			check_equal(is_free, dungeon.is_walkable(cell), str(cell))
