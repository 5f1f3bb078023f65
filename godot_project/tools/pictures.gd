extends SceneTree
## Draws the manual's pictures of the demos and of the layouts.

const FlowPicture: GDScript = preload("flow_picture.gd")
const PRESETS: String = "res://addons/dungeon_generator/presets/%s.tres"
const LAYOUTS: Array[String] = [
	"flooded_ruin",
	"lava_cave",
	"catacomb",
	"keep",
	"halls",
	"grotto",
	"sewers",
	"warren",
	"manor",
	"mine",
	"temple",
	"arenas",
	"cellar",
]
const DEMOS: Array[String] = ["top_down", "first_person", "side_view"]
const SEEDS: int = 4
const THUMBNAIL: Vector2 = Vector2(260, 180)


func _initialize() -> void:
	await process_frame
	_save(await FlowPicture.new().draw(root), "flow")
	await _draw_demos()
	await _draw_gallery()
	quit()


func _save(image: Image, picture: String) -> void:
	image.convert(Image.FORMAT_RGB8)
	image.save_png(ProjectSettings.globalize_path("res://") + "../docs/images/%s.png" % picture)


func _settle() -> void:
	for frame: int in 12:
		await process_frame
	await RenderingServer.frame_post_draw


func _photograph(demo: String) -> Image:
	change_scene_to_file("res://demos/%s/%s.tscn" % [demo, demo])
	await _settle()
	if demo == "top_down":
		await _walk_into_a_fight()
	return root.get_texture().get_image()


func _walk_into_a_fight() -> void:
	var tracker: DungeonTracker = current_scene.get_node("%Tracker")
	var level: GeneratedDungeon = tracker.dungeon
	var goal: Vector2i = level.room_anchors[level.get_rooms_tagged(&"cloister")[0]]
	for cell: Vector2i in level.find_path(level.entrance_cell, goal):
		(tracker.followed as Node2D).position = tracker.cell_to_world_2d(cell)
		await physics_frame
	await create_timer(1.0).timeout
	await _settle()


func _draw_demos() -> void:
	var size: Vector2i = Vector2i(512, 288)
	var strip: Image = Image.create_empty(size.x * DEMOS.size(), size.y, false, Image.FORMAT_RGB8)
	for index: int in DEMOS.size():
		var shot: Image = await _photograph(DEMOS[index])
		shot.convert(Image.FORMAT_RGB8)
		shot.resize(size.x, size.y, Image.INTERPOLATE_LANCZOS)
		strip.blit_rect(shot, Rect2i(Vector2i.ZERO, size), Vector2i(index * size.x, 0))
	unload_current_scene()
	_save(strip, "demos")


func _draw_gallery() -> void:
	var table: GridContainer = GridContainer.new()
	table.columns = SEEDS + 1
	for layout: String in LAYOUTS:
		var label: Label = Label.new()
		label.text = "  " + layout
		table.add_child(label)
		for level_seed: int in SEEDS:
			table.add_child(_thumbnail(layout, level_seed + 1))
	var sheet: SubViewport = SubViewport.new()
	sheet.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	sheet.add_child(table)
	root.add_child(sheet)
	sheet.size = table.get_combined_minimum_size()
	await _settle()
	_save(sheet.get_texture().get_image(), "gallery")


func _thumbnail(layout: String, level_seed: int) -> TextureRect:
	var generator: DungeonGenerator = DungeonGenerator.new()
	generator.settings = load(PRESETS % layout)
	generator.generate(level_seed)
	var image: Image = generator.dungeon.to_image()
	var room: Vector2 = THUMBNAIL / Vector2(image.get_size())
	var size: Vector2i = image.get_size() * int(minf(room.x, room.y))
	image.resize(size.x, size.y, Image.INTERPOLATE_NEAREST)
	var picture: TextureRect = TextureRect.new()
	picture.texture = ImageTexture.create_from_image(image)
	picture.stretch_mode = TextureRect.STRETCH_KEEP_CENTERED
	picture.custom_minimum_size = THUMBNAIL
	return picture
