extends RefCounted
## Writes into the starter folder, with the same bytes on every run.

const ROOT: String = "res://addons/dungeon_generator/starter/"

static var failed: bool = false


static func save_image(image: Image, file: String, mipmaps: bool = false) -> void:
	var path: String = _prepare(file)
	_check(image.save_png(path), path)
	if FileAccess.file_exists(path + ".import"):
		return
	var options: ConfigFile = ConfigFile.new()
	options.set_value("remap", "importer", "texture")
	options.set_value("params", "mipmaps/generate", mipmaps)
	# Otherwise the editor switches to lossy compression on the first use in 3D.
	options.set_value("params", "detect_3d/compress_to", 0)
	_check(options.save(path + ".import"), path)


static func save(resource: Resource, file: String) -> void:
	var path: String = _prepare(file)
	var own_uid: String = _uid_in(path)
	_check(ResourceSaver.save(resource, path), path)
	# Node ids are random, and whether uids are written depends on the state of the import cache.
	var ids: RegEx = RegEx.create_from_string(' (unique_id=\\d+|uid="[^"]*")')
	var text: String = ids.sub(FileAccess.get_file_as_string(path), "", true)
	FileAccess.open(path, FileAccess.WRITE).store_string(text.insert(text.find("]"), own_uid))


static func read(file: String) -> Resource:
	var resource: Resource = load(ROOT + file)
	_check(OK if resource else ERR_CANT_OPEN, ROOT + file)
	return resource


## Users' scenes refer to a file by the uid in its first line, so that must stay.
static func _uid_in(path: String) -> String:
	if not FileAccess.file_exists(path):
		return ""
	var header: String = FileAccess.open(path, FileAccess.READ).get_line()
	var found: RegExMatch = RegEx.create_from_string(' uid="[^"]*"').search(header)
	return found.get_string() if found else ""


static func _prepare(file: String) -> String:
	DirAccess.make_dir_recursive_absolute((ROOT + file).get_base_dir())
	return ROOT + file


static func _check(error: Error, path: String) -> void:
	if error != OK:
		printerr("%s: %s" % [path, error_string(error)])
		failed = true
