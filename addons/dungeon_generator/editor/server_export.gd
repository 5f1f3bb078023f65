@tool
extends EditorExportPlugin
## Keeps static meshes in the export of a dedicated server, which would replace them with empty
## placeholders. A kit's collision is measured from its meshes, and must be that of the clients.
##
## A script can make a kit from any scene, so no mesh is known to be unused. Textures, materials
## and the meshes of characters are stripped as usual.


## Plugins run by name, and the first to answer has its way. The engine's is "DedicatedServer".
func _get_name() -> String:
	return "CollisionOfDungeonGenerator"


func _begin_customize_resources(
	_platform: EditorExportPlatform, _features: PackedStringArray
) -> bool:
	# The features do not list "dedicated_server" yet.
	return get_export_preset().is_dedicated_server()


func _get_customization_configuration_hash() -> int:
	return 1


func _customize_resource(resource: Resource, _path: String) -> Resource:
	var mesh: Mesh = resource as Mesh
	return mesh if mesh and not _has_bones(mesh) else null


func _has_bones(mesh: Mesh) -> bool:
	var imported: ArrayMesh = mesh as ArrayMesh
	if not imported or imported.get_surface_count() == 0:
		return false
	return imported.surface_get_format(0) & Mesh.ARRAY_FORMAT_BONES != 0
