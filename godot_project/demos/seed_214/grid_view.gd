extends "level_view.gd"
## The level on a GridMap, with a lamp in each room.

const CRATE: PackedScene = preload("res://addons/dungeon_generator/starter/3d/crate.tscn")
const LAMP_COLOR: Color = Color("ffb866")
const MOST_LAMPS: int = 24
const CAMERA_ANGLES: Vector3 = Vector3(-0.98, 0.12, 0.0)

@onready var _grid_map: GridMap = %GridMap
@onready var _camera: Camera3D = %Camera3D


func _project(point: Vector2) -> Vector2:
	return _camera.unproject_position(Vector3(point.x, 0.5, point.y) * _grid_map.cell_size)


# Backs the camera away until each corner of the level is in view.
func _fit() -> void:
	var box: AABB = AABB(
		Vector3.ZERO, Vector3(dungeon.width, 1, dungeon.height) * _grid_map.cell_size
	)
	var turn: Basis = Basis.from_euler(CAMERA_ANGLES)
	var slope: float = tan(deg_to_rad(_camera.fov) / 2.0)
	# Perspective enlarges the near edge, so the middle of the picture is nearer than the level's.
	var focus: Vector3 = box.get_center() + Vector3(0, 0, box.size.z * 0.05)
	var distance: float = 0.0
	for corner: int in 8:
		var seen: Vector3 = (box.get_endpoint(corner) - focus) * turn
		var reach: float = maxf(absf(seen.x) / size.aspect(), absf(seen.y))
		distance = maxf(distance, seen.z + reach / slope)
	_camera.transform = Transform3D(turn, focus + turn.z * distance)
	_camera.far = distance * 2.0


func _decorate() -> void:
	for cell: Vector2i in dungeon.solid_cells:
		_place(CRATE.instantiate(), cell, 0.0)
	var colors: Dictionary[int, Color] = {dungeon.entrance_room: ENTRANCE_COLOR}
	colors[dungeon.boss_room] = BOSS_COLOR
	var anchors: Array[Vector2i] = dungeon.room_anchors
	for room: int in mini(anchors.size(), MOST_LAMPS):
		var lamp: OmniLight3D = OmniLight3D.new()
		lamp.light_color = colors.get(room, LAMP_COLOR)
		lamp.light_energy = 3.0
		lamp.omni_range = 8.0
		_place(lamp, anchors[room], 2.0)


func _place(node: Node3D, cell: Vector2i, height: float) -> void:
	node.position = _grid_map.map_to_local(Vector3i(cell.x, 0, cell.y)) + Vector3.UP * height
	_add_decor(node, _grid_map)
