extends RefCounted
## The 3D materials. A texture covers one cell face, and vertex colours tint it.

const FeatureTiles := preload("feature_tiles.gd")
const Files := preload("files.gd")
const Paint := preload("paint.gd")

const TEXTURED: Array[String] = [
	"brick", "cap", "trim", "floor", "cobbles", "wood", "water", "shallows", "lava", "grass"
]
const UNTEXTURED: Array[String] = [
	"plain", "flame", "rune", "red_glow", "green_glow", "blue_glow", "chasm"
]
const EMISSION: Dictionary[String, Color] = {
	"flame": Color("e0601c"),
	"rune": Color("2f9fb8"),
	"red_glow": Color("b01828"),
	"green_glow": Color("209030"),
	"blue_glow": Color("1858c8"),
}
const SIZE: int = 32


static func image(kind: String) -> Image:
	var result: Image = Image.create_empty(SIZE, SIZE, false, Image.FORMAT_RGB8)
	Paint.fill(result, Rect2i(0, 0, SIZE, SIZE), _pattern.bind(kind))
	return result


static func material(kind: String) -> StandardMaterial3D:
	var result: StandardMaterial3D = StandardMaterial3D.new()
	result.vertex_color_use_as_albedo = true
	result.vertex_color_is_srgb = true
	result.metallic_specular = 0.1
	if kind in TEXTURED:
		result.albedo_texture = Files.read("materials/%s.png" % kind)
		result.texture_filter = BaseMaterial3D.TEXTURE_FILTER_NEAREST_WITH_MIPMAPS
	if kind in ["lava", "chasm"]:
		result.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	if kind in EMISSION:
		result.emission_enabled = true
		result.emission = EMISSION[kind]
	return result


static func _pattern(p: Vector2i, kind: String) -> Color:
	if kind in FeatureTiles.NAMES:
		return FeatureTiles.surface(p, kind, (p.x >> 4) + (p.y >> 4) * 2)
	match kind:
		"brick":
			return Paint.masonry(p, Vector2i(8, 4), SIZE, Paint.BRICK.lerp(Paint.STONE, 0.2), 0.45)
		"cap":
			return Paint.masonry(p, Vector2i(8, 8), SIZE, Paint.SLATE.lerp(Paint.FLOOR, 0.3), 0.3)
		"trim":
			return Paint.masonry(p, Vector2i(16, 16), SIZE, Paint.lit(Paint.CAP, -0.1), 0.3)
		"floor":
			return Paint.masonry(p, Vector2i(16, 16), SIZE, Paint.lit(Paint.FLOOR, 0.14), 0.35)
		"cobbles":
			return Paint.cobbles(p, 4, SIZE, Paint.lit(Paint.PATH, 0.08), 0.35)
	return Paint.masonry(Vector2i(p.y, p.x), Vector2i(SIZE, 4), SIZE, Paint.WOOD, 0.4)
