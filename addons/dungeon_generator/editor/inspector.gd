@tool
extends EditorInspectorPlugin
## Puts a preview above builders and settings, and a verdict under a template's pattern.

const Preview: GDScript = preload("preview.gd")
const SampleReport: GDScript = preload("samples/report.gd")
const SeedProperty: GDScript = preload("seed_property.gd")
const TemplateCheck: GDScript = preload("template_check.gd")
const CONTROLS_GROUP: StringName = &"_dungeon_inspector_controls"


func _can_handle(object: Object) -> bool:
	if object is DungeonSamplePainter:
		return true
	return object is DungeonBuilder or object is DungeonSettings or object is DungeonRoomTemplate


func _parse_begin(object: Object) -> void:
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
		var check: TemplateCheck = TemplateCheck.new(object)
		check.add_to_group(CONTROLS_GROUP)
		add_property_editor(property, check, true)
	if object is DungeonSamplePainter and property == "tags":
		var report: SampleReport = SampleReport.new(object)
		report.add_to_group(CONTROLS_GROUP)
		add_property_editor(property, report, true)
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
