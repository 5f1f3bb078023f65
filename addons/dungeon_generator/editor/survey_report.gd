@tool
extends VBoxContainer
## A survey's histograms, and its failures by kind.

## [param kind] is empty when the user goes back to the playable seeds.
signal failure_chosen(kind: String)

const Histogram: GDScript = preload("histogram.gd")
const Widgets: GDScript = preload("widgets.gd")

var _rooms: Histogram = Histogram.new("Rooms")
var _boss_steps: Histogram = Histogram.new("Boss steps")
var _dead_ends: Histogram = Histogram.new("Dead ends")
var _failures: HFlowContainer = HFlowContainer.new()
var _kinds: ButtonGroup = ButtonGroup.new()


func _init() -> void:
	custom_minimum_size = Widgets.scaled(250, 0)
	for part: Control in [_rooms, _boss_steps, _dead_ends, _failures]:
		add_child(part)
	_kinds.allow_unpress = true


func show_tallies(
	rooms: PackedInt32Array, boss_steps: PackedInt32Array, dead_ends: PackedInt32Array
) -> void:
	_rooms.show_tally(rooms)
	_boss_steps.show_tally(boss_steps)
	_dead_ends.show_tally(dead_ends)


## Null empties the report. The histograms wait for [method show_tallies].
func show_survey(survey: DungeonSurvey) -> void:
	show_tallies([], [], [])
	for child: Node in _failures.get_children():
		child.free()
	if survey == null:
		return
	var kinds: PackedStringArray = survey.failure_kinds
	Widgets.add_label(_failures, "Failed:" if kinds else "No seed failed.")
	for kind: String in kinds:
		var text: String = "%s: %d" % [kind, survey.get_seeds_failed_by(kind).size()]
		var button: Button = Widgets.add_button(
			_failures, text, "Show the seeds that failed in this way.", _on_kind_pressed.bind(kind)
		)
		button.toggle_mode = true
		button.button_group = _kinds


func release_failure() -> void:
	if _kinds.get_pressed_button():
		_kinds.get_pressed_button().set_pressed_no_signal(false)


func _on_kind_pressed(kind: String) -> void:
	failure_chosen.emit(kind if _kinds.get_pressed_button() else "")
