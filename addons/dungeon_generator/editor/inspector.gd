@tool
extends EditorInspectorPlugin
## Puts a preview above builders, settings and kits, a verdict under a template's pattern, and a
## report under a sample painter's properties.

const KitPreview: GDScript = preload("kit_preview.gd")
const LookProperty: GDScript = preload("pickers/look_property.gd")
const Preview: GDScript = preload("preview.gd")
const SampleReport: GDScript = preload("samples/report.gd")
const SeedProperty: GDScript = preload("seed_property.gd")
const TemplateCheck: GDScript = preload("template_check.gd")
const CONTROLS_GROUP: StringName = &"_dungeon_inspector_controls"


func _can_handle(object: Object) -> bool:
	if object is DungeonTilePainter or object is DungeonGridMapPainter:
		return true
	if object is DungeonSamplePainter or object is DungeonKit:
		return true
	return object is DungeonBuilder or object is DungeonSettings or object is DungeonRoomTemplate


func _parse_begin(object: Object) -> void:
	if object is DungeonKit:
		var room: KitPreview = KitPreview.new(object)
		room.add_to_group(CONTROLS_GROUP)
		add_custom_control(room)
	var builder: DungeonBuilder = (
		EditorInterface.get_inspector().get_edited_object() as DungeonBuilder
	)
	var is_shown_by_builder: bool = builder != null and builder.settings == object
	if (object is DungeonBuilder or object is DungeonSettings) and not is_shown_by_builder:
		var preview: Preview = Preview.new(object)
		preview.add_to_group(CONTROLS_GROUP)
		add_custom_control(preview)


func _parse_property(
	object: Object,
	_type: Variant.Type,
	property: String,
	_hint: PropertyHint,
	_hint_text: String,
	_usage: int,
	_wide: bool
) -> bool:
	if object is DungeonRoomTemplate and property == "pattern":
		var check: TemplateCheck = TemplateCheck.new(object, _level_source())
		check.add_to_group(CONTROLS_GROUP)
		add_property_editor(property, check, true)
	if object is DungeonSamplePainter and property == "tags":
		var report: SampleReport = SampleReport.new(object)
		report.add_to_group(CONTROLS_GROUP)
		add_property_editor(property, report, true)
	if LookProperty.suits(object, property):
		var look: LookProperty = LookProperty.new()
		look.add_to_group(CONTROLS_GROUP)
		add_property_editor(property, look)
		return true
	if object is DungeonBuilder and property == "seed":
		var field: SeedProperty = SeedProperty.new()
		field.add_to_group(CONTROLS_GROUP)
		add_property_editor(property, field)
		return true
	return object is DungeonBuilder and property in Preview.BUTTONS


## An inspector keeps its controls when their plugin goes, and they would outlive the extension.
func free_controls() -> void:
	var tree: SceneTree = Engine.get_main_loop()
	for control: Node in tree.get_nodes_in_group(CONTROLS_GROUP):
		control.queue_free()


## What a template that is being edited makes a level for, or null.
func _level_source() -> Object:
	var edited: Object = EditorInterface.get_inspector().get_edited_object()
	if edited is DungeonBuilder or edited is DungeonSettings:
		return edited
	var selected: Array[Node] = EditorInterface.get_selection().get_selected_nodes()
	return selected[0] as DungeonBuilder if selected.size() == 1 else null
