extends RefCounted
## The level of the manual's flow with keys and switches, as the Flow tab's marks show it.

const GateMarks: GDScript = preload("res://addons/dungeon_generator/viewer/gate_marks.gd")
const Replay: GDScript = preload("res://addons/dungeon_generator/viewer/pass_replay.gd")
const CELL: int = 18


func draw(root: Window) -> Image:
	var level: GeneratedDungeon = _level()
	var image: Image = level.to_image()
	var shown: Rect2i = image.get_used_rect().grow(1)
	var view: SubViewport = SubViewport.new()
	view.size = shown.size * CELL
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	var canvas: Control = Control.new()
	canvas.position = -shown.position * CELL
	canvas.size = image.get_size() * CELL
	canvas.texture_filter = CanvasItem.TEXTURE_FILTER_NEAREST
	canvas.theme = Theme.new()
	canvas.theme.default_font_size = 22
	var texture: ImageTexture = ImageTexture.create_from_image(image)
	canvas.draw.connect(_draw_level.bind(canvas, texture, GateMarks.new(level)))
	view.add_child(canvas)
	root.add_child(view)
	for frame: int in 4:
		await RenderingServer.frame_post_draw
	var picture: Image = view.get_texture().get_image()
	view.free()
	return picture


func _level() -> GeneratedDungeon:
	var page: String = ProjectSettings.globalize_path("res://") + "../docs/flows.md"
	var block: String = FileAccess.get_file_as_string(page).get_slice("```mermaid", 2)
	var layout: DungeonFlowLayout = DungeonFlowLayout.new()
	layout.flow = block.get_slice("```", 0)
	layout.room_min = 6
	var generator: DungeonGenerator = DungeonGenerator.new()
	generator.settings.width = 50
	generator.settings.height = 28
	generator.settings.layout = layout
	generator.generate(214)
	return generator.dungeon


func _draw_level(canvas: Control, texture: ImageTexture, marks: GateMarks) -> void:
	canvas.draw_rect(Rect2(Vector2.ZERO, canvas.size).grow(CELL), Replay.ROCK)
	canvas.draw_texture_rect(texture, Rect2(Vector2.ZERO, canvas.size), false)
	marks.draw_all(canvas, Transform2D.IDENTITY.scaled(Vector2.ONE * CELL))
