@tool
extends VBoxContainer
## A small room built from a [DungeonKit], which a drag turns, and what is wrong with the kit.
## Models that are dropped on it are sorted into the kit's lists.

const ROOM: Array[String] = [
	"#########",
	"#....####",
	"#.......#",
	"#....##.#",
	"#########",
]
const ROOM_AREA: Rect2i = Rect2i(1, 1, 4, 3)
const RADIANS_PER_PIXEL: float = 0.01
const DROP_HINT: String = "Drop a folder of models here, from the FileSystem dock."
## The metadata of the editor's main control: the last kit that had a drop, and what it left out.
## The inspector makes a new preview whenever a list changes.
const LAST_DROP: StringName = &"_dungeon_kit_drop"

var _kit: DungeonKit
var _dungeon: GeneratedDungeon
var _is_stale: bool = false
var _painter: DungeonKitPainter = DungeonKitPainter.new()
var _pivot: Node3D = Node3D.new()
var _camera: Camera3D = Camera3D.new()
var _verdict: Label = Label.new()
var _left_out: TextEdit = TextEdit.new()


func _init(kit: DungeonKit) -> void:
	_kit = kit
	_dungeon = _small_level()
	var view: SubViewportContainer = SubViewportContainer.new()
	view.stretch = true
	view.custom_minimum_size.y = 200 * EditorInterface.get_editor_scale()
	view.tooltip_text = "Drag to turn. Ceilings are left out."
	view.gui_input.connect(_on_view_input)
	view.add_child(_stage())
	add_child(view)
	_verdict.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	add_child(_verdict)
	_left_out.editable = false
	_left_out.wrap_mode = TextEdit.LINE_WRAPPING_BOUNDARY
	_left_out.custom_minimum_size.y = 140 * EditorInterface.get_editor_scale()
	add_child(_left_out)
	for control: Control in [view, _left_out]:
		control.set_drag_forwarding(Callable(), _can_drop_data, _drop_data)
	_kit.changed.connect(_refresh_later)
	_refresh_later()


func _can_drop_data(_at: Vector2, data: Variant) -> bool:
	return data is Dictionary and data.get("type") in ["files", "files_and_dirs"]


func _drop_data(_at: Vector2, data: Variant) -> void:
	var lines: PackedStringArray = _kit.call(&"_drop_models", PackedStringArray(data["files"]))
	EditorInterface.get_base_control().set_meta(LAST_DROP, [_kit.get_instance_id(), lines])
	_refresh_later()


func _show_left_out() -> void:
	var last: Array = EditorInterface.get_base_control().get_meta(LAST_DROP, [0, []])
	var lines: PackedStringArray = last[1]
	_left_out.visible = last[0] == _kit.get_instance_id() and not lines.is_empty()
	_left_out.text = "Not placed (%d):\n%s" % [lines.size(), "\n".join(lines)]


static func _small_level() -> GeneratedDungeon:
	var grid: PackedInt32Array = []
	for letter: String in "".join(ROOM):
		grid.append(int(letter == "."))
	var layout: DungeonGivenLayout = DungeonGivenLayout.new()
	layout.grid = grid
	layout.rooms = [ROOM_AREA]
	var generator: DungeonGenerator = DungeonGenerator.new()
	generator.settings.layout = layout
	generator.settings.width = ROOM[0].length()
	generator.settings.height = ROOM.size()
	generator.generate(214)
	return generator.dungeon


func _stage() -> SubViewport:
	var viewport: SubViewport = SubViewport.new()
	viewport.own_world_3d = true
	viewport.msaa_3d = Viewport.MSAA_4X
	_painter.target = Node3D.new()
	_painter.collision = DungeonKitPainter.COLLISION_NONE
	_painter.occluders = false
	_camera.projection = Camera3D.PROJECTION_ORTHOGONAL
	_camera.environment = Environment.new()
	_camera.environment.background_mode = Environment.BG_COLOR
	_camera.environment.background_color = Color(0.1, 0.1, 0.13)
	_camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	_camera.environment.ambient_light_color = Color(0.6, 0.6, 0.6)
	_camera.add_child(DirectionalLight3D.new())
	_pivot.rotation = Vector3(-0.95, 0.35, 0)
	_pivot.add_child(_camera)
	for node: Node in [_painter.target, _painter, _pivot]:
		viewport.add_child(node)
	return viewport


func _refresh_later() -> void:
	if not _is_stale:
		_is_stale = true
		_refresh.call_deferred()


func _refresh() -> void:
	_is_stale = false
	_show_left_out()
	var fault: String = _kit.validate()
	_verdict.text = (fault + "\n" + DROP_HINT).strip_edges()
	_painter.clear()
	if not fault.is_empty():
		return
	var roofless: DungeonKit = _kit.duplicate()
	roofless.ceilings = []
	if not roofless.validate().is_empty():
		return
	# A room this small might otherwise show none.
	roofless.hanging_share = maxf(_kit.hanging_share, 0.3)
	_painter.kit = roofless
	_painter.paint(_dungeon)
	var extent: Vector3 = Vector3(_dungeon.width, 0, _dungeon.height) * _kit.cell_size
	_pivot.position = (extent + Vector3.UP * _kit.wall_height) / 2.0
	_camera.size = extent.z + _kit.wall_height
	_camera.position.z = extent.length() + _kit.wall_height
	_camera.far = 2.0 * _camera.position.z


func _on_view_input(event: InputEvent) -> void:
	var motion: InputEventMouseMotion = event as InputEventMouseMotion
	if motion and motion.button_mask & MOUSE_BUTTON_MASK_LEFT:
		_pivot.rotation.y -= motion.relative.x * RADIANS_PER_PIXEL
		var tilt: float = _pivot.rotation.x - motion.relative.y * RADIANS_PER_PIXEL
		_pivot.rotation.x = clampf(tilt, -1.5, 0.0)
