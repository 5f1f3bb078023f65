@tool
extends Control
## An atlas's picture, in which a click chooses a tile.

signal tile_chosen(coords: Vector2i)

const Widgets: GDScript = preload("../widgets.gd")
const NO_TILE: Vector2i = Vector2i(-1, -1)

var _atlas: TileSetAtlasSource
var _chosen: Vector2i
var _hovered: Vector2i = NO_TILE
var _zoom: float = 1.0


func _init() -> void:
	name = "Atlas"
	texture_filter = TEXTURE_FILTER_NEAREST


func _draw() -> void:
	if _atlas == null or _atlas.texture == null:
		return
	draw_texture_rect(_atlas.texture, Rect2(Vector2.ZERO, custom_minimum_size), false)
	for index: int in _atlas.get_tiles_count():
		draw_rect(place_of(_atlas.get_tile_id(index)), Color(0, 0, 0, 0.35), false)
	if _atlas.has_tile(_hovered):
		draw_rect(place_of(_hovered), Color.WHITE, false, 2.0)
	if _atlas.has_tile(_chosen):
		draw_rect(place_of(_chosen), Widgets.color(&"accent_color"), false, 3.0)


func _gui_input(event: InputEvent) -> void:
	var mouse: InputEventMouse = event as InputEventMouse
	if mouse == null or _atlas == null:
		return
	var pitch: Vector2 = _atlas.texture_region_size + _atlas.separation
	var cell: Vector2i = ((mouse.position / _zoom - Vector2(_atlas.margins)) / pitch).floor()
	_hovered = _atlas.get_tile_at_coords(cell)
	queue_redraw()
	var click: InputEventMouseButton = event as InputEventMouseButton
	if click and click.pressed and click.button_index == MOUSE_BUTTON_LEFT and _hovered != NO_TILE:
		tile_chosen.emit(_hovered)


## Small tiles are enlarged, and large ones shrunk, to about the size of a button.
func show_atlas(atlas: TileSetAtlasSource, chosen: Vector2i) -> void:
	_atlas = atlas
	_chosen = chosen
	custom_minimum_size = Vector2.ZERO
	if atlas and atlas.texture:
		var fit: float = Widgets.scaled(32, 0).x / atlas.texture_region_size.x
		_zoom = floorf(fit) if fit >= 1.0 else minf(fit * 2.0, 1.0)
		custom_minimum_size = atlas.texture.get_size() * _zoom
	queue_redraw()


func place_of(coords: Vector2i) -> Rect2:
	var region: Rect2 = _atlas.get_tile_texture_region(coords)
	return Rect2(region.position * _zoom, region.size * _zoom)
