@tool
extends OptionButton
## Picks a terrain by its name and colour, or a GridMap's item by its name and picture.

const Look: GDScript = preload("look.gd")
const Widgets: GDScript = preload("../widgets.gd")
const ICON_SIDE: int = 32

## Rendering takes a while, and every picker of a painter shows the same meshes.
static var _previews: Dictionary[int, Texture2D] = {}

var _look: Look


func _init(look: Look = null) -> void:
	_look = look
	fit_to_longest_item = false
	clip_text = true
	size_flags_horizontal = SIZE_EXPAND_FILL
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	add_theme_constant_override(&"icon_max_width", int(Widgets.scaled(20, 0).x))
	get_popup().add_theme_constant_override(&"icon_max_width", int(Widgets.scaled(ICON_SIDE, 0).x))
	get_popup().about_to_popup.connect(_show_choices)
	item_selected.connect(func(index: int) -> void: _look.write(get_item_metadata(index)))


func refresh() -> void:
	clear()
	if _look.key:
		_add("By its name", null, null)
	if _look.painter is DungeonGridMapPainter:
		_add("No floor" if _look.key else "None", -1, null)
		_add_items()
	else:
		if not _look.key:
			_add("None", -1, null)
		_add_terrains()
	var value: Variant = _look.read()
	for index: int in item_count:
		if is_same(get_item_metadata(index), value):
			select(index)
			return
	_add("None" if value == -1 else "%d (missing)" % value, value, null)
	select(item_count - 1)


func _show_choices() -> void:
	var library: MeshLibrary = _library()
	if library and DisplayServer.get_name() != "headless":
		var meshes: Array[Mesh] = []
		for item: int in library.get_item_list():
			if library.get_item_mesh(item) and _preview(library, item) == null:
				meshes.append(library.get_item_mesh(item))
		var made: Array[Texture2D] = EditorInterface.make_mesh_previews(meshes, 2 * ICON_SIDE)
		for index: int in made.size():
			_previews[meshes[index].get_instance_id()] = made[index]
	refresh()


func _library() -> MeshLibrary:
	var grid_map: GridMap = _look.painter.get(&"grid_map")
	return grid_map.mesh_library if grid_map else null


func _preview(library: MeshLibrary, item: int) -> Texture2D:
	var mesh: Mesh = library.get_item_mesh(item)
	if library.get_item_preview(item) or mesh == null:
		return library.get_item_preview(item)
	return _previews.get(mesh.get_instance_id())


func _add_items() -> void:
	var library: MeshLibrary = _library()
	for item: int in library.get_item_list() if library else PackedInt32Array():
		_add("%s (%d)" % [library.get_item_name(item), item], item, _preview(library, item))


func _add_terrains() -> void:
	var tiles: TileSet = _look.tile_set()
	var terrain_set: int = _look.painter.terrain_set
	if tiles == null or terrain_set < 0 or terrain_set >= tiles.get_terrain_sets_count():
		return
	for terrain: int in tiles.get_terrains_count(terrain_set):
		var swatch: Image = Image.create_empty(12, 12, false, Image.FORMAT_RGB8)
		swatch.fill(tiles.get_terrain_color(terrain_set, terrain))
		var label: String = "%s (%d)" % [tiles.get_terrain_name(terrain_set, terrain), terrain]
		_add(label, terrain, ImageTexture.create_from_image(swatch))


func _add(label: String, value: Variant, picture: Texture2D) -> void:
	add_icon_item(picture, label)
	set_item_metadata(item_count - 1, value)
