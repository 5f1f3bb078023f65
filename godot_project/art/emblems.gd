extends RefCounted
## Sets up the starter's `emblems.gd` on the art of a key, a lock, a switch or a cracked wall.

const Files := preload("files.gd")
const LockModels := preload("lock_models.gd")
const LockSprites := preload("lock_sprites.gd")

## For a kept key, a spent key and a switch.
const EMBLEMS: Dictionary[String, Array] = {
	"key": ["key", "small_key", "lever"],
	"lock": ["padlock", "keyhole", "cog"],
	"switch": ["lever", "lever", "lever"],
	"cracked_wall": ["crack", "crack", "crack"],
}
const DOORS: Array[String] = ["bars", "planks", "portcullis"]


static func add_to(art: Node, prop: String) -> void:
	art.set_script(Files.read("emblems.gd"))
	art.set(&"emblems", _art_of(EMBLEMS[prop], art is Node3D))
	if prop == "lock":
		art.set(&"bases", _art_of(DOORS, art is Node3D))
		if art is Node3D:
			art.set(&"faces", faces([0, 1, 2, 3], 0.9, 0.05, 0.92))


## On these sides of a block, and on its top unless [param top] is NAN.
static func faces(sides: Array[int], depth: float, height: float, top: float) -> Array[Transform3D]:
	var found: Array[Transform3D] = []
	for quarters: int in sides:
		var turn: Transform3D = Transform3D(Basis(Vector3.UP, quarters * PI / 2.0))
		found.append(turn.translated_local(Vector3(0, height, depth)))
	if not is_nan(top):
		found.append(Transform3D(Basis(Vector3.RIGHT, -PI / 2.0), Vector3(0, top, 0)))
	return found


static func one(drawing: String, is_3d: bool) -> Resource:
	if not is_3d:
		return LockSprites.texture(drawing)
	var mesh: ArrayMesh = LockModels.new().build(drawing)
	mesh.resource_scene_unique_id = drawing
	return mesh


static func _art_of(drawings: Array, is_3d: bool) -> Array[Resource]:
	var made: Dictionary[String, Resource] = {}
	var art: Array[Resource] = []
	for drawing: String in drawings:
		if drawing not in made:
			made[drawing] = one(drawing, is_3d)
		art.append(made[drawing])
	return art
