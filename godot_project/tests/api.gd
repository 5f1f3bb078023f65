@tool
extends RefCounted
## The public API as lines of text: each name, with its types and defaults.

const PINNED = "res://tests/fixtures/api.txt"
const ADDON = "res://addons/dungeon_generator/"


static func classes():
	var extension = ConfigFile.new()
	extension.load(ADDON + "dungeon_generator.gdextension")
	return extension.get_section_keys("icons")


static func lines():
	var found = []
	for type in classes():
		var members = _properties(type)
		for constant in ClassDB.class_get_integer_constant_list(type, true):
			members.append(
				"const %s = %d" % [constant, ClassDB.class_get_integer_constant(type, constant)]
			)
		for info in ClassDB.class_get_signal_list(type, true):
			members.append("signal " + _signature(info))
		var accessors = []
		for property in ClassDB.class_get_property_list(type, true):
			accessors += ["get_" + property.name, "set_" + property.name]
		for info in ClassDB.class_get_method_list(type, true):
			if not info.name.begins_with("_") and info.name not in accessors:
				members.append("func %s -> %s" % [_signature(info), _type(info.return)])
		members.sort()
		found.append("%s extends %s" % [type, ClassDB.get_parent_class(type)])
		found += members.map(func(member): return "%s %s" % [type, member])
	for file in DirAccess.get_files_at(ADDON + "presets"):
		var generator = DungeonGenerator.new()
		generator.settings = load(ADDON + "presets/" + file)
		generator.generate(214)
		found.append("presets/%s %s" % [file, generator.dungeon.fingerprint])
	return found


static func _properties(type):
	var instance = ClassDB.instantiate(type) if ClassDB.can_instantiate(type) else null
	var found = []
	for property in ClassDB.class_get_property_list(type, true):
		if property.type != TYPE_NIL and property.type != TYPE_CALLABLE:
			var value = instance.get(property.name) if instance else null
			var default = (
				value.get_class() if value is Object else var_to_str(value).replace("\n", "")
			)
			found.append("var %s: %s = %s" % [property.name, _type(property), default])
	if instance is Node:
		instance.free()
	return found


static func _signature(info):
	var arguments = info.args.map(
		func(argument): return "%s: %s" % [argument.name, _type(argument)]
	)
	return (
		"%s(%s)%s"
		% [info.name, ", ".join(arguments), info.default_args if info.default_args else ""]
	)


static func _type(info):
	return info.class_name if info.class_name else type_string(info.type)
