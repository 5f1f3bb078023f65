extends HBoxContainer
## Two classic ways to lose rooms, each with a switch for its cure.

signal changed

@onready var _nearest: CheckButton = $Nearest
@onready var _repair: CheckButton = $Repair
@onready var _crates: CheckButton = $Crates
@onready var _safe: CheckButton = $Safe


func _ready() -> void:
	for switch: CheckButton in [_nearest, _repair, _crates, _safe]:
		switch.toggled.connect(_on_toggled.unbind(1))


## Returns a copy of the settings, changed as the switches say.
func applied_to(recipe: DungeonSettings) -> DungeonSettings:
	var settings: DungeonSettings = recipe.copy()
	if _nearest.button_pressed:
		if settings.layout is not DungeonScatterLayout:
			settings.layout = DungeonScatterLayout.new()
		(settings.layout as DungeonScatterLayout).connection = DungeonScatterLayout.CONNECT_NEAREST
		settings.repair_islands = _repair.button_pressed
	if _crates.button_pressed:
		var crates: DungeonPropRule = DungeonPropRule.new()
		if not _safe.button_pressed:
			crates.placement = DungeonPropRule.PLACE_ANYWHERE
		settings.props = [crates]
	return settings


func _on_toggled() -> void:
	_repair.disabled = not _nearest.button_pressed
	_safe.disabled = not _crates.button_pressed
	changed.emit()
