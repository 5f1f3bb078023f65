extends Control
## A map that uncovers as the player explores, drawn by [method GeneratedDungeon.to_image].

const SIGHT_IN_STEPS: int = 8
const FLOOR_COLOR: Color = Color("deceac")
const WALL_COLOR: Color = Color("4a465c")
const PLAYER_COLOR: Color = Color("18c8ff")

var texture: ImageTexture
## Where the player looks, or zero to draw no pointer.
var facing: Vector2:
	set(value):
		facing = value
		queue_redraw()

var _dungeon: GeneratedDungeon
## A byte for each cell, 1 once it has been seen.
var _explored: PackedByteArray
var _explored_by_floor: Dictionary[int, PackedByteArray] = {}
var _erased: Array[Vector2i] = []
## The cells of the secret doors that are still shut, which pass for wall.
var _secrets: Array[Vector2i] = []
var _player_cell: Vector2i


func _draw() -> void:
	if not texture:
		return
	var cells: Vector2 = texture.get_size()
	var zoom: float = maxf(1.0, floorf(minf(size.x / cells.x, size.y / cells.y)))
	draw_set_transform(((size - cells * zoom) / 2.0).floor(), 0.0, Vector2(zoom, zoom))
	draw_texture(texture, Vector2.ZERO)
	var centre: Vector2 = Vector2(_player_cell) + Vector2(0.5, 0.5)
	draw_line(centre, centre + facing * 3.0, PLAYER_COLOR, 0.7)
	draw_circle(centre, 1.4, Color.BLACK)
	draw_circle(centre, 1.0, PLAYER_COLOR)


## Call it for a new dungeon, but not for another floor of the same one.
func forget() -> void:
	_explored_by_floor.clear()


func show_level(dungeon: GeneratedDungeon) -> void:
	_dungeon = dungeon
	# Packed arrays are shared by reference, so the dictionary follows the exploring.
	_explored = _explored_by_floor.get_or_add(dungeon.floor_index, PackedByteArray())
	_explored.resize(dungeon.width * dungeon.height)
	_erased.clear()
	_secrets.clear()
	for door: GeneratedDoor in dungeon.doors:
		if door.kind == GeneratedDoor.KIND_SECRET:
			_secrets.append_array(door.cells)
	_player_cell = Vector2i(-1, -1)


func follow(cell: Vector2i) -> void:
	if cell != _player_cell:
		_player_cell = cell
		_uncover_around(cell)
		_refresh()


## A level never changes, so its image goes on showing a key that has been taken.
func erase(cell: Vector2i) -> void:
	_erased.append(cell)
	_secrets.erase(cell)
	_refresh()


## Spreads over the floor, so that nothing shows through a wall.
func _uncover_around(cell: Vector2i) -> void:
	var width: int = _dungeon.width
	var sides: Array[int] = [-1, 1, -width, width]
	var unseen: PackedInt32Array = _dungeon.grid
	for secret: Vector2i in _secrets:
		unseen[secret.y * width + secret.x] = DungeonGenerator.WALL
	var ring: Array[int] = [cell.y * width + cell.x]
	for step: int in SIGHT_IN_STEPS:
		var next_ring: Array[int] = []
		for index: int in ring:
			for side: int in sides:
				_explored[index + side] = 1
				if unseen[index + side] == DungeonGenerator.FLOOR:
					unseen[index + side] = DungeonGenerator.ROCK
					next_ring.append(index + side)
		ring = next_ring


func _refresh() -> void:
	var image: Image = _dungeon.to_image(_explored)
	for cell: Vector2i in _erased + _secrets:
		if image.get_pixelv(cell).a > 0.0:
			image.set_pixelv(cell, WALL_COLOR if cell in _secrets else FLOOR_COLOR)
	texture = ImageTexture.create_from_image(image)
	queue_redraw()
