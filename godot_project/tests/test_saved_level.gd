extends "level_case.gd"
## A scene saves its level, so `dungeon` never depends on what the settings do later.

const RANDOM_PASS = """@tool
extends DungeonPass
func _apply(draft: DungeonDraft) -> void:
	for room: int in draft.rooms.size():
		draft.fill(draft.get_room_cells(room).pick_random())
"""


func painted_scene():
	var top = level_scene()
	top.get_node("Builder").regenerate()
	return top


func test_a_level_outlives_a_pass_that_never_repeats_itself_and_its_script():
	FileAccess.open("user://random_pass.gd", FileAccess.WRITE).store_string(RANDOM_PASS)
	var top = level_scene()
	var builder = top.get_node("Builder")
	builder.settings.passes = [load("user://random_pass.gd").new()]
	check(builder.regenerate())
	var painted = [builder.dungeon.grid, builder.dungeon.fingerprint, builder.dungeon.main_path]
	builder.settings.passes = []
	var path = save(top, "user://passed.tscn")
	check("random_pass" not in FileAccess.get_file_as_string(path))
	top = open(path)
	var dungeon = top.get_node("Builder").dungeon
	check_equal([dungeon.grid, dungeon.fingerprint, dungeon.main_path], painted)
	check_agreement(top)


func test_a_saved_level_spawns_its_own_props_and_knows_whether_it_is_current():
	var top = open(save(painted_scene(), "user://level.scn"))
	var builder = top.get_node("Builder")
	check(builder._is_current())
	builder.settings.props = []
	check(not builder._is_current())
	check(builder.get_node("Spawner").paint(builder.dungeon))
	check_agreement(top)


func test_a_damaged_record_is_named_and_saved_again_as_it_was():
	var whole = painted_scene().get_node("Builder")._painted
	var bytes = whole[0]
	var flipped = bytes.duplicate()
	flipped[flipped.size() / 2] ^= 255
	for damaged in [bytes.slice(0, bytes.size() / 2), flipped, PackedByteArray(), "text"]:
		var top = painted_scene()
		var cells = painted_cells(top.get_node("Target"))
		top.get_node("Builder")._painted = [damaged] + whole.slice(1)
		top = open(save(top, "user://damaged.tscn"))
		var builder = top.get_node("Builder")
		check_equal(builder.dungeon, null)
		check_logged("dungeon could not be read from the scene")
		check("regenerate" in builder.error, builder.error)
		check_equal(builder._painted[0], damaged)
		check(painted_cells(top.get_node("Target")) == cells)
		check(builder.regenerate())
		check_agreement(top)
		top.free()


func test_a_record_of_a_later_release_asks_for_an_update_and_is_kept():
	var top = painted_scene()
	var cells = painted_cells(top.get_node("Target"))
	var record = top.get_node("Builder")._painted.duplicate()
	var later = record[0].duplicate()
	later[0] += 1
	record[0] = later
	top.get_node("Builder")._painted = record
	for saving in 2:
		top = open(save(top, "user://later.tscn"))
		var builder = top.get_node("Builder")
		check_equal(builder.dungeon, null)
		check_logged("The saved level has version %d" % later[0])
		check("update Dungeon Generator" in builder.error, builder.error)
		check_equal(builder._painted[0], later)
		check(painted_cells(top.get_node("Target")) == cells)
	check(top.get_node("Builder").regenerate())
	check_agreement(top)


func test_a_level_opens_though_the_settings_saved_with_it_do_not():
	var builder = painted_scene().get_node("Builder")
	var fingerprint = builder.dungeon.fingerprint
	var record = builder._painted.duplicate()
	record[1].width = 0
	builder._painted = record
	check_equal(builder.dungeon.fingerprint, fingerprint)
	check_logged("has lost the scenes of its props and templates")


func test_the_scenes_of_earlier_releases_are_saved_again_with_their_level():
	for release in ["release_1", "release_2"]:
		var scene = open("res://tests/fixtures/%s/scene.tscn" % release)
		check(scene.get_node("Builder").dungeon != null)
		var path = save(scene, "user://converted.tscn")
		var text = FileAccess.get_file_as_string(path)
		check("_painted = [PackedByteArray(" in text, release)
		check("_painted_area" not in text and "_painted_boxes" not in text, release)
		scene = open(path)
		var builder = scene.get_node("Builder")
		check_equal(builder.dungeon.fingerprint, scene.get_meta("fingerprint"), release)
		builder.clear()
		for target in scene.find_children("*", "", true, false):
			if target is TileMapLayer or target is GridMap:
				check_equal(target.get_used_cells().size(), 0, release)
		scene.free()


func test_a_scene_that_inherits_a_level_goes_on_following_its_base():
	var bases = [
		"res://tests/fixtures/release_2/scene.tscn", save(painted_scene(), "user://b.tscn")
	]
	for base in bases:
		var heir = open(heir_of(base, "user://follower.tscn"))
		check(heir.get_node("Builder").dungeon != null)
		var text = FileAccess.get_file_as_string(save(heir, "user://follower.tscn"))
		check("_painted =" not in text, base)
