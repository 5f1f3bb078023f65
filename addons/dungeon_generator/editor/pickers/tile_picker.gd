@tool
extends Button
## Shows a tile, and opens the TileSet's sources to pick another from.

const AtlasView: GDScript = preload("atlas_view.gd")
const Look: GDScript = preload("look.gd")
const Widgets: GDScript = preload("../widgets.gd")

var _look: Look
var _popup: PopupPanel = PopupPanel.new()
var _sources: OptionButton = OptionButton.new()
var _atlas: AtlasView = AtlasView.new()
var _scenes: VBoxContainer = VBoxContainer.new()


func _init(look: Look = null) -> void:
	_look = look
	clip_text = true
	alignment = HORIZONTAL_ALIGNMENT_LEFT
	size_flags_horizontal = SIZE_EXPAND_FILL
	texture_filter = TEXTURE_FILTER_NEAREST
	add_theme_constant_override(&"icon_max_width", int(Widgets.scaled(24, 0).x))
	pressed.connect(_open)
	add_child(_popup)
	var page: VBoxContainer = VBoxContainer.new()
	_popup.add_child(page)
	var row: HBoxContainer = HBoxContainer.new()
	page.add_child(row)
	_sources.size_flags_horizontal = SIZE_EXPAND_FILL
	_sources.item_selected.connect(_show_source.unbind(1))
	row.add_child(_sources)
	Widgets.add_button(row, "None", "Paints no tile of its own.", _choose.bind(AtlasView.NO_TILE))
	if look and look.key:
		Widgets.add_button(row, "Unset", "Leaves it to the terrain.", _choose.bind(null))
	var scroll: ScrollContainer = ScrollContainer.new()
	scroll.custom_minimum_size = Widgets.scaled(420, 360)
	page.add_child(scroll)
	scroll.add_child(_atlas)
	scroll.add_child(_scenes)
	_atlas.tile_chosen.connect(_choose)


func refresh() -> void:
	var coords: Variant = _look.read()
	icon = null
	if coords == null or coords == AtlasView.NO_TILE:
		text = "No tile" if coords == null else "Empty" if _look.key else "None"
		return
	text = "%s of source %d" % [coords, _own_source_id()]
	var atlas: TileSetAtlasSource = _source(_own_source_id()) as TileSetAtlasSource
	if atlas and atlas.has_tile(coords):
		var picture: AtlasTexture = AtlasTexture.new()
		picture.atlas = atlas.texture
		picture.region = atlas.get_tile_texture_region(coords)
		icon = picture


func _source_key() -> StringName:
	return _look.key if _look.key else _look.property


func _own_source_id() -> int:
	return _look.painter.tile_sources.get(_source_key(), _look.painter.source_id)


func _source(id: int) -> TileSetSource:
	var tiles: TileSet = _look.tile_set()
	return tiles.get_source(id) if tiles and tiles.has_source(id) else null


func _open() -> void:
	_sources.clear()
	var tiles: TileSet = _look.tile_set()
	for index: int in tiles.get_source_count() if tiles else 0:
		var id: int = tiles.get_source_id(index)
		var texture: Texture2D = _source(id).get(&"texture")
		var title: String = _source(id).resource_name
		if title.is_empty():
			title = texture.resource_path.get_file() if texture else "Source"
		_sources.add_item("%s (%d)" % [title, id], id)
		if id == _own_source_id():
			_sources.select(index)
	_show_source()
	_popup.popup(Rect2i(get_screen_position() + Vector2(0, size.y), Vector2i.ZERO))


func _show_source() -> void:
	var id: int = _sources.get_selected_id()
	var is_own: bool = id == _own_source_id() and _look.read() != null
	_atlas.show_atlas(
		_source(id) as TileSetAtlasSource, _look.read() if is_own else AtlasView.NO_TILE
	)
	for button: Node in _scenes.get_children():
		button.free()
	var scenes: TileSetScenesCollectionSource = _source(id) as TileSetScenesCollectionSource
	_scenes.visible = scenes != null
	for index: int in scenes.get_scene_tiles_count() if scenes else 0:
		var scene: PackedScene = scenes.get_scene_tile_scene(scenes.get_scene_tile_id(index))
		var path: String = scene.resource_path if scene else ""
		Widgets.add_button(_scenes, path.get_file(), path, _choose.bind(Vector2i(index, 0)))


func _choose(coords: Variant) -> void:
	_popup.hide()
	var id: int = _sources.get_selected_id()
	var is_usual: bool = coords in [null, AtlasView.NO_TILE] or id == _look.painter.source_id
	var source: Variant = null if is_usual else id
	_look.write(coords, {&"tile_sources": _look.with_entry(&"tile_sources", _source_key(), source)})
