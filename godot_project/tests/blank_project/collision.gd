extends Node3D
## Builds from a kit and a room of meshes, and prints a digest of all that a body can meet.

const KIT = "res://third party/dungeons/starter/kit.tres"


func _ready():
	var room = DungeonRoomTemplate.new()
	room.scene = load("res://room.tscn")
	room.scene_cell_size = 2.0
	room.rotations = DungeonRoomTemplate.ROTATE_ALL
	room.tags = [&"boss"]
	room.read_scene()
	var builder = DungeonBuilder.new()
	builder.settings = DungeonSettings.new()
	builder.settings.width = 60
	builder.settings.height = 60
	builder.settings.layout = DungeonFlowLayout.new()
	builder.settings.layout.flow = "entrance --- hall --- boss"
	builder.settings.layout.templates = [room]
	var painter = DungeonKitPainter.new()
	painter.kit = load(KIT)
	painter.target = self
	builder.add_child(painter)
	builder.add_child(DungeonSpawner.new())
	add_child(builder)
	for collision in [DungeonKitPainter.COLLISION_BOXES, DungeonKitPainter.COLLISION_PIECES]:
		painter.collision = collision
		var is_built = builder.regenerate()
		var shapes = _shapes()
		if is_built and shapes.size() > 20 and builder.dungeon.templates.size() == 1:
			print(
				"collision %d: %d shapes, %s" % [collision, shapes.size(), str(shapes).md5_text()]
			)
	var material = load(KIT.get_base_dir() + "/materials/plain.tres")
	print("stripped: ", material is PlaceholderMaterial)
	get_tree().quit()


func _shapes():
	var shapes = []
	for body in find_children("*", "StaticBody3D", true, false):
		for holder in body.get_shape_owners():
			var data = PhysicsServer3D.shape_get_data(body.shape_owner_get_shape(holder, 0))
			var place = body.global_transform * body.shape_owner_get_transform(holder)
			shapes.append([get_path_to(body), place, hash(data)])
	return shapes
