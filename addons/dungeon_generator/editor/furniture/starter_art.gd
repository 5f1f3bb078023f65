@tool
extends RefCounted
## The starter's scenes of furniture, by the id that each is named after.

const Self: GDScript = preload("starter_art.gd")
## The cells that the art was drawn for, in pixels and in metres.
const CELL_2D: float = 16.0
const CELL_3D: float = 2.0
const SPAWNED_KINDS: Array[String] = [
	"entrance", "boss", "lock", "key", "secret_door", "one_way_door", "stairs_up", "stairs_down"
]

var _starter: String
var _dimension: String
var _folder: String
var _files: PackedStringArray
var _scenes: Dictionary[String, PackedScene] = {}


func _init(is_3d: bool = false) -> void:
	var own_folder: String = (Self as Script).resource_path.get_base_dir()
	_starter = own_folder.path_join("../../starter").simplify_path()
	_dimension = "3d" if is_3d else "2d"
	_folder = _starter.path_join("furniture").path_join(_dimension)
	# A project may have deleted the starter art.
	if DirAccess.dir_exists_absolute(_folder):
		_files = DirAccess.get_files_at(_folder)


## An id is looked up among the files' names, so that it is never read as a path.
func has(id: String) -> bool:
	return id + ".tscn" in _files


## Null for an id that the starter lacks.
func scene_of(id: String) -> PackedScene:
	if has(id) and id not in _scenes:
		_scenes[id] = load(_folder.path_join(id + ".tscn"))
	return _scenes.get(id)


## With the starter's locks, keys and so on, without which a spawner warns of most levels.
func new_spawner(is_for_kit: bool) -> DungeonSpawner:
	var spawner: DungeonSpawner = DungeonSpawner.new()
	for kind: String in SPAWNED_KINDS:
		var folder: String = "kit" if is_for_kit and kind == "secret_door" else _dimension
		var path: String = _starter.path_join("%s/%s.tscn" % [folder, kind])
		if ResourceLoader.exists(path):
			spawner.set(kind + "_scene", load(path))
	return spawner
