extends Sprite2D
## Hides what the hero has not seen yet, which a camera above would give away. A pixel is a cell,
## and the first row lies above the map, since walls are two cells tall.

@export var tracker: DungeonTracker
@export var spawner: DungeonSpawner


func refresh() -> void:
	var dungeon: GeneratedDungeon = tracker.dungeon
	var known: Image = tracker.to_image()
	var seen: Rect2i = known.get_used_rect()
	var dark: Color = RenderingServer.get_default_clear_color()
	var size: Vector2i = known.get_size() + Vector2i.DOWN
	var veil: Image = Image.create_empty(size.x, size.y, false, Image.FORMAT_RGBA8)
	veil.fill(dark)
	for y: int in range(seen.position.y, seen.end.y):
		for x: int in range(seen.position.x, seen.end.x):
			if known.get_pixel(x, y).a > 0.0:
				veil.set_pixel(x, y + 1, Color(dark, 0.0))
				if y == 0 or dungeon.get_cell(Vector2i(x, y - 1)) != DungeonGenerator.FLOOR:
					veil.set_pixel(x, y, Color(dark, 0.0))
	texture = ImageTexture.create_from_image(veil)
	# Hidden, not only covered, so that no torch shines through a wall.
	for node: Node2D in spawner.get_spawned():
		node.visible = known.get_pixelv(node.get_meta(&"dungeon_cell")).a > 0.0
