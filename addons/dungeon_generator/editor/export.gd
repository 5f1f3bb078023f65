@tool
extends EditorExportPlugin
## Puts the library into every exported game, and keeps the editor's scripts out.

const AUTOLOAD: String = "autoload/_dungeon_generator_export"

var _addon: String = (get_script() as Script).resource_path.get_base_dir().get_base_dir()


## Plugins run by name, and this one must come before "GDScript" to keep a script from it.
func _get_name() -> String:
	return "DungeonGenerator"


## An export of selected scenes takes their dependencies, of which an extension is never one, and
## the autoloads. So the extension poses as an autoload until the files have been chosen.
func _export_begin(_features: PackedStringArray, _debug: bool, _path: String, _flags: int) -> void:
	ProjectSettings.set_setting(AUTOLOAD, _addon.path_join("dungeon_generator.gdextension"))


func _export_file(path: String, _type: String, _features: PackedStringArray) -> void:
	_stop_posing()
	if path.begins_with(_addon.path_join("editor/")):
		skip()


func _export_end() -> void:
	_stop_posing()


func _stop_posing() -> void:
	if ProjectSettings.has_setting(AUTOLOAD):
		ProjectSettings.set_setting(AUTOLOAD, null)
