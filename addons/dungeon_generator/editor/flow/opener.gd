@tool
extends EditorPlugin
## Opens a Flow panel while settings with a flow are inspected without their builder.

const FlowTab: GDScript = preload("tab.gd")
const SettingsPanel: GDScript = preload("settings_panel.gd")

var _settings: DungeonSettings
var _panel: SettingsPanel


func _enter_tree() -> void:
	EditorInterface.get_inspector().edited_object_changed.connect(_follow_inspector)
	_follow_inspector.call_deferred()


func _exit_tree() -> void:
	EditorInterface.get_inspector().edited_object_changed.disconnect(_follow_inspector)
	_follow(null)


func _follow_inspector() -> void:
	var edited: Object = EditorInterface.get_inspector().get_edited_object()
	if _settings and edited and edited == _settings.layout:
		return
	var selected: Array[Node] = EditorInterface.get_selection().get_selected_nodes()
	var builder: DungeonBuilder = selected[0] as DungeonBuilder if selected.size() == 1 else null
	var is_shown_by_builder: bool = builder != null and builder.settings == edited
	_follow(null if is_shown_by_builder else edited as DungeonSettings)


func _follow(settings: DungeonSettings) -> void:
	if settings == _settings:
		return
	if _settings:
		_settings.changed.disconnect(_offer_panel)
	_discard_panel()
	_settings = settings
	if _settings:
		_settings.changed.connect(_offer_panel, CONNECT_DEFERRED)
		_offer_panel()


func _offer_panel() -> void:
	if not FlowTab.has_flow(_settings):
		_discard_panel()
	elif _panel == null:
		_panel = SettingsPanel.new(_settings)
		add_control_to_bottom_panel(_panel, "Flow")
		make_bottom_panel_item_visible(_panel)


func _discard_panel() -> void:
	if _panel == null:
		return
	if _panel.is_visible_in_tree():
		# Or the editor would open the panel beside it.
		hide_bottom_panel()
	remove_control_from_bottom_panel(_panel)
	_panel.free()
	_panel = null
