@tool
extends VBoxContainer
## Shows a furnishing in several rooms as it is edited, and why it does not fit one.
##
## No slider changes its height, or that slider would jump away in the middle of a drag.

const LevelSummary: GDScript = preload("../level_summary.gd")
const SampleRoom: GDScript = preload("sample_room.gd")
const StarterArt: GDScript = preload("starter_art.gd")
const ThingBox: GDScript = preload("thing_box.gd")
const Widgets: GDScript = preload("../widgets.gd")
const HEIGHT: int = 300
const MAX_LEGEND_LETTERS: int = 18
const SEEDS_TRIED: int = 12

## One for all previews, so that a rule's shows the same rooms as its furnishing's.
static var level_seed: int = 1

var rooms: Array[SampleRoom] = []

var _furnishing: DungeonFurnishing
var _rule: DungeonPropRule
var _art: StarterArt = StarterArt.new()
var _colors: Dictionary[String, Color] = {}
var _is_stale: bool = true
var _shown_seed: int
var _grid: GridContainer = GridContainer.new()
var _legend: HFlowContainer = HFlowContainer.new()
var _error: Label
var _verdict: Label


## With a [param rule] of the furnishing, it outlines that rule's things and speaks of them.
func _init(furnishing: DungeonFurnishing = null, rule: DungeonPropRule = null) -> void:
	name = "DungeonFurnishingPreview"
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	_furnishing = furnishing
	_rule = rule
	var ground: ColorRect = ColorRect.new()
	ground.color = LevelSummary.GROUND
	ground.custom_minimum_size = Widgets.scaled(0, HEIGHT)
	ground.clip_contents = true
	ground.mouse_filter = MOUSE_FILTER_PASS
	add_child(ground)
	_grid.columns = 2
	_grid.set_anchors_preset(PRESET_FULL_RECT)
	ground.add_child(_grid)
	_error = Widgets.add_error(ground)
	add_child(_legend)
	var row: HBoxContainer = HBoxContainer.new()
	add_child(row)
	_verdict = Widgets.add_line(row)
	Widgets.add_button(row, "New seed", "Shows other choices. The seed is not saved.", _next_seed)
	if furnishing:
		furnishing.changed.connect(_outdate)


func _process(_delta: float) -> void:
	if (_is_stale or _shown_seed != level_seed) and is_visible_in_tree():
		_is_stale = false
		_shown_seed = level_seed
		_refresh()


func _outdate() -> void:
	_is_stale = true


func _next_seed() -> void:
	level_seed += 1


func _refresh() -> void:
	var samples: Variant = _furnishing.call(&"_get_samples", level_seed)
	_grid.visible = samples is Array
	_error.visible = samples is String
	_error.text = samples if samples is String else ""
	_error.tooltip_text = _error.text
	if samples is String:
		_say("", &"font_color")
		return
	_fill_legend()
	for index: int in samples.size():
		if index == rooms.size():
			_add_room()
		rooms[index].marked_rule = _furnishing.props.find(_rule)
		rooms[index].show_sample(samples[index], _furnishing.props, _colors)
	_judge(samples)


func _add_room() -> void:
	var room: SampleRoom = SampleRoom.new(_art)
	room.clicked.connect(_toggle_alone.bind(room))
	rooms.append(room)
	_grid.add_child(room)


func _toggle_alone(chosen: SampleRoom) -> void:
	_grid.columns = 1 if _grid.columns == 2 else 2
	for room: SampleRoom in rooms:
		room.visible = room == chosen or _grid.columns == 2


## From the rules and not from what was placed, so that a count changes neither it nor a colour.
func _fill_legend() -> void:
	_colors = {}
	for entry: Node in _legend.get_children():
		entry.free()
	for rule: DungeonPropRule in _furnishing.props:
		var id: String = rule.id
		if _art.has(id) or id in _colors:
			continue
		_colors[id] = ThingBox.color_at(_colors.size())
		var entry: HBoxContainer = HBoxContainer.new()
		entry.tooltip_text = "%s has no starter art, so it is a box. The tip is its front." % id
		var swatch: ColorRect = ColorRect.new()
		swatch.color = _colors[id]
		swatch.custom_minimum_size = Widgets.scaled(12, 12)
		swatch.size_flags_vertical = SIZE_SHRINK_CENTER
		swatch.mouse_filter = MOUSE_FILTER_IGNORE
		entry.add_child(swatch)
		var is_long: bool = id.length() > MAX_LEGEND_LETTERS
		Widgets.add_label(entry, id.left(MAX_LEGEND_LETTERS - 1) + "…" if is_long else id)
		_legend.add_child(entry)
	_legend.visible = not _colors.is_empty()


func _judge(samples: Array) -> void:
	var rules: Array[DungeonPropRule] = _furnishing.props
	var fitting: int = samples.filter(func(room: Dictionary) -> bool: return not room.misfit).size()
	var idle: Array = _idle_rules(samples)
	var own: int = rules.find(_rule)
	if rules.is_empty():
		_say("Add a rule to Props.", &"font_color")
	elif own >= 0 and own not in idle:
		_say("%d placed, outlined" % _rules_of_things(samples).count(own), &"font_color")
	elif own >= 0 or (idle and fitting > 0):
		_say("No room gets %s" % rules[own if own >= 0 else idle[0]].id, &"warning_color")
	else:
		var color_name: StringName = &"success_color" if fitting > 0 else &"warning_color"
		_say("Fits %d of %d rooms" % [fitting, samples.size()], color_name)


## The rules that place nothing. One may draw a count of 0 by chance, so more seeds are tried.
func _idle_rules(samples: Array) -> Array:
	var idle: Array = range(_furnishing.props.size())
	for extra: int in SEEDS_TRIED:
		var tried: Array = (
			_furnishing.call(&"_get_samples", level_seed + extra) if extra else samples
		)
		var busy: PackedInt32Array = _rules_of_things(tried)
		idle = idle.filter(func(rule: int) -> bool: return rule not in busy)
		if idle.is_empty():
			break
	return idle


func _rules_of_things(samples: Array) -> PackedInt32Array:
	var rules: PackedInt32Array = []
	for sample: Dictionary in samples:
		for thing: Dictionary in sample.things:
			rules.append(thing.rule)
	return rules


func _say(text: String, color_name: StringName) -> void:
	_verdict.text = text
	_verdict.tooltip_text = text
	Widgets.tint(_verdict, color_name)
