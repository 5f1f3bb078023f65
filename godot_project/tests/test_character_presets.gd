extends "case.gd"
## The presets with features and room rules have what the manual says of them.

const SEEDS = 1000
const FEATURES = {
	flooded_ruin = [&"water", &"shallows", &"grass"],
	lava_cave = [&"lava", &"chasm"],
	catacomb = [&"chasm", &"water"],
	keep = [&"water"],
	halls = [&"chasm"],
	grotto = [&"water", &"grass"],
	sewers = [&"water"],
	warren = [&"water"],
	manor = [],
	mine = [],
}


func test_keys_cost_a_walk_and_the_boss_has_a_large_room():
	for preset_name in FEATURES:
		var generator = with(DungeonGenerator.new(), {settings = preset(preset_name)})
		var counts = {large = 0, keys_at_the_entrance = 0, featured = 0}
		for level_seed in SEEDS:
			generator.generate(level_seed)
			var dungeon = generator.dungeon
			var key_rooms = range(dungeon.lock_count).map(dungeon.get_key_cell).map(
				dungeon.get_room_at
			)
			counts.keys_at_the_entrance += key_rooms.count(dungeon.entrance_room)
			counts.featured += int(FEATURES[preset_name].all(dungeon.get_feature_cells))
		var survey = generator.survey(0, SEEDS)
		for index in SEEDS:
			counts.large += int(survey.boss_room_areas[index] > survey.median_room_areas[index])
		var about = "%s: %s" % [preset_name, counts]
		check_equal([generator.settings.edition, survey.failed_seeds.size()], [2, 0], about)
		check_equal(counts.keys_at_the_entrance, 0, about)
		check(mini(counts.large, counts.featured) >= 0.95 * SEEDS, about)
		check_equal(
			survey.key_detours.count(-1), 0 if generator.settings.lock_count else SEEDS, about
		)


func test_the_catacomb_has_zones_a_secret_a_vault_and_a_shortcut():
	for level_seed in 50:
		var dungeon = generate(preset("catacomb"), level_seed)
		var sizes = [&"crypt", &"garden", &"vault"].map(dungeon.get_rooms_tagged).map(len)
		check_equal(sizes, [6, 4, 1])
		var kinds = dungeon.doors.map(func(door): return door.kind)
		check(GeneratedDoor.KIND_SECRET in kinds and GeneratedDoor.KIND_ONE_WAY in kinds)
