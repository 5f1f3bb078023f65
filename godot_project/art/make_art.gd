extends SceneTree
## Draws the addon's starter art. Resources refer to imported images, hence the two stages:
## [codeblock]
## godot --headless -s art/make_art.gd -- images
## godot --headless --import
## godot --headless -s art/make_art.gd -- resources
## [/codeblock]

const Blocks := preload("blocks.gd")
const Files := preload("files.gd")
const Furniture := preload("furniture/scenes.gd")
const Gates := preload("gates.gd")
const Kit := preload("kit.gd")
const LockSprites := preload("lock_sprites.gd")
const Materials := preload("materials.gd")
const Models := preload("models.gd")
const Paint := preload("paint.gd")
const Props := preload("props.gd")
const SideTiles := preload("side_tiles.gd")
const Sprites := preload("sprites.gd")
const TallSample := preload("tall_sample.gd")
const TallTiles := preload("tall_tiles.gd")
const TileSets := preload("tile_sets.gd")
const TopTiles := preload("top_tiles.gd")


func _init() -> void:
	match " ".join(OS.get_cmdline_user_args()):
		"images":
			_save_images()
		"resources":
			_save_resources()
		_:
			printerr("Usage: godot --headless -s art/make_art.gd -- images|resources")
			Files.failed = true
	quit(1 if Files.failed else 0)


func _save_images() -> void:
	Files.save_image(TileSets.sheet(TopTiles.plain, [TopTiles.ground, TopTiles.wall]), "tiles.png")
	var side: Image = TileSets.sheet(SideTiles.plain, [SideTiles.background, SideTiles.ground])
	Files.save_image(side, "side_tiles.png")
	Files.save_image(TallTiles.sheet(), TallTiles.FOLDER + "tiles.png")
	Files.save_image(TileSets.feature_sheet(), "feature_tiles.png")
	Files.save_image(Sprites.sheet(), "2d/sprites.png")
	Files.save_image(LockSprites.sheet(), LockSprites.FILE)
	Files.save_image(Gates.cracked_walls(), "2d/cracked_walls.png")
	Furniture.save_image()
	for kind: String in Materials.TEXTURED:
		Files.save_image(Materials.image(kind), "materials/%s.png" % kind, true)


func _save_resources() -> void:
	Files.save(TileSets.top_down(), "tile_set.tres")
	Files.save(TileSets.side_view(), "side_tile_set.tres")
	Files.save(TallTiles.tile_set(), TallTiles.FOLDER + "tile_set.tres")
	Files.save(TallSample.new().scene(), TallTiles.FOLDER + "sample.tscn")
	for kind: String in Materials.TEXTURED + Materials.UNTEXTURED:
		Files.save(Materials.material(kind), "materials/%s.tres" % kind)
	Files.save(Blocks.library(), "mesh_library.tres")
	for dimension: String in ["2D", "3D"]:
		Files.save(Gates.bars(dimension), dimension.to_lower() + "/bars.tscn")
		Files.save(Gates.switch(dimension), dimension.to_lower() + "/switch.tscn")
	Kit.save()
	Furniture.save()
	Files.save(Props.hero(), "2d/hero.tres")
	for prop: String in Props.BODIES + Props.AREAS + Props.DECORATIONS:
		Files.save(Props.scene_2d(prop), "2d/%s.tscn" % prop)
		Files.save(Props.scene_3d(prop, Models.new().build(prop)), "3d/%s.tscn" % prop)
	for prop: String in Sprites.DYED:
		for color: String in Paint.KEY_COLORS:
			var file: String = "%s_%s.tscn" % [color, prop]
			Files.save(Props.scene_2d(prop, color), "2d/" + file)
			Files.save(Props.scene_3d(prop, Models.new().build(prop, color), color), "3d/" + file)
	Files.save(Gates.secret_door_2d(), "2d/secret_door.tscn")
	Files.save(Gates.secret_door_3d(), "3d/secret_door.tscn")
	Files.save(Gates.cracked_wall_2d(), "2d/cracked_wall.tscn")
	Files.save(Gates.cracked_wall_3d(), "3d/cracked_wall.tscn")
	Files.save(Gates.one_way_door_2d(), "2d/one_way_door.tscn")
	Files.save(Gates.one_way_door_3d(), "3d/one_way_door.tscn")
