@tool
extends VBoxContainer
## Surveys a range of seeds, filters them, and applies the one that is clicked to the builder.

const Subject: GDScript = preload("subject.gd")
const Gallery: GDScript = preload("gallery.gd")
const HandWorkDialog: GDScript = preload("hand_work_dialog.gd")
const SurveyReport: GDScript = preload("survey_report.gd")
const SurveySifter: GDScript = preload("survey_sifter.gd")
const SeedField: GDScript = preload("seed_field.gd")
const Widgets: GDScript = preload("widgets.gd")
const MAX_SEEDS: int = 1_000_000
## Without a survey the gallery lists no more than this, since each change lists them anew.
const MAX_UNSURVEYED_SEEDS: int = 2400

var _subject: Subject
var _generator: DungeonGenerator = DungeonGenerator.new()
var _survey: DungeonSurvey
var _is_surveying: bool = false
var _sifter: SurveySifter = SurveySifter.new()
var _report: SurveyReport = SurveyReport.new()
var _progress: ProgressBar = ProgressBar.new()
var _gallery: Gallery
var _first_seed: SeedField
var _count: SpinBox
var _least_rooms: SpinBox
var _least_boss_steps: SpinBox
var _most_dead_ends: SpinBox
var _survey_button: Button
var _status: Label


func _init(subject: Subject = null) -> void:
	_subject = subject
	_add_survey_row()
	_add_filter_row()
	var results: HBoxContainer = HBoxContainer.new()
	results.size_flags_vertical = SIZE_EXPAND_FILL
	add_child(results)
	_gallery = Gallery.new(subject)
	_gallery.seed_chosen.connect(_on_seed_chosen)
	results.add_child(_gallery)
	_report.failure_chosen.connect(_show_failures)
	results.add_child(_report)
	_sifter.tallied.connect(_report.show_tallies)
	_sifter.filtered.connect(_show_matches)
	add_child(_sifter)
	_generator.log_errors = false
	_generator.progressed.connect(_on_progressed)
	_generator.surveyed.connect(_on_surveyed)
	if subject:
		subject.recipe_changed.connect(_outdate.bind("The settings changed; survey again."))


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		_generator.cancel()


func _add_survey_row() -> void:
	var row: HBoxContainer = HBoxContainer.new()
	add_child(row)
	_first_seed = Widgets.add_seed(row, "First seed", 1)
	_count = Widgets.add_number(row, "Count", 1, MAX_SEEDS, 1000)
	_count.custom_minimum_size = Widgets.scaled(100, 0)
	for changed: Signal in [_first_seed.value_changed, _count.value_changed]:
		changed.connect(_outdate.bind("The range changed; survey again.").unbind(1))
	_survey_button = Widgets.add_button(
		row, "Survey", "Measure every seed of the range in the background.", _on_survey_pressed
	)
	_progress.size_flags_horizontal = SIZE_EXPAND_FILL
	_progress.size_flags_vertical = SIZE_SHRINK_CENTER
	row.add_child(_progress)
	_status = Widgets.add_line(row)


func _add_filter_row() -> void:
	var row: HFlowContainer = HFlowContainer.new()
	add_child(row)
	_least_rooms = Widgets.add_number(row, "Least rooms", 0, 1_000_000, 0)
	_least_boss_steps = Widgets.add_number(row, "Least boss steps", 0, 1_000_000, 0)
	_most_dead_ends = Widgets.add_number(row, "Most dead ends", -1, 1_000_000, -1)
	_most_dead_ends.tooltip_text = "Rooms with one opening. -1 allows any number."
	for field: SpinBox in [_least_rooms, _least_boss_steps, _most_dead_ends]:
		field.value_changed.connect(_apply_filter.unbind(1))


func _on_survey_pressed() -> void:
	if _is_surveying:
		_drop_survey()
		_say("The survey was cancelled.")
	else:
		_start_survey()


func _start_survey() -> void:
	_drop_survey()
	_generator.settings = _subject.settings
	_generator.survey_async(_first_seed.value, int(_count.value), _subject.floor_index)
	_set_surveying(true)


## Results of other settings would mislead, so they go, and the user is told.
func _outdate(reason: String) -> void:
	var had_results: bool = _is_surveying or _survey != null or _status.text == reason
	_drop_survey()
	var error: String = _subject.settings.validate()
	if error:
		_say(error, &"error_color")
	elif had_results:
		_say(reason, &"warning_color")
	else:
		_say("Click a level to paint it.")


func _drop_survey() -> void:
	_set_surveying(false)
	_generator.cancel()
	_set_survey(null)
	var seeds: PackedInt64Array = []
	for offset: int in mini(int(_count.value), MAX_UNSURVEYED_SEEDS):
		seeds.append(_first_seed.value + offset)
	_gallery.show_seeds(seeds, "Seeds %d to %d, not filtered" % [seeds[0], seeds[-1]])


func _set_surveying(is_surveying: bool) -> void:
	_is_surveying = is_surveying
	_survey_button.text = "Cancel" if is_surveying else "Survey"
	_survey_button.icon = Widgets.icon(&"Stop" if is_surveying else &"Search")
	_progress.value = 0.0
	_progress.visible = is_surveying
	_status.visible = not is_surveying


func _set_survey(survey: DungeonSurvey) -> void:
	_survey = survey
	_sifter.sift(survey)
	_report.show_survey(survey)
	_report.visible = survey != null


func _on_progressed(done: int, count: int) -> void:
	_progress.ratio = float(done) / count


func _on_surveyed(survey: DungeonSurvey) -> void:
	if not _is_surveying:
		return
	_set_surveying(false)
	_set_survey(survey)
	if survey:
		_say("%d surveyed, %d failed." % [survey.count, survey.failed_seeds.size()])
	else:
		_say(_generator.error, &"error_color")


func _apply_filter() -> void:
	_report.release_failure()
	_sifter.filter(
		int(_least_rooms.value), int(_least_boss_steps.value), int(_most_dead_ends.value)
	)
	if _survey == null and not _is_surveying:
		_start_survey()


func _show_matches(seeds: PackedInt64Array) -> void:
	_report.release_failure()
	_gallery.show_seeds(seeds, "%d of %d seeds match" % [seeds.size(), _survey.count])


func _show_failures(kind: String) -> void:
	if kind.is_empty():
		_apply_filter()
		return
	var seeds: PackedInt64Array = _survey.get_seeds_failed_by(kind)
	_gallery.show_seeds(seeds, "%d of %d seeds failed by %s" % [seeds.size(), _survey.count, kind])


func _on_seed_chosen(level_seed: int) -> void:
	var builder: DungeonBuilder = _subject.get_builder()
	if builder:
		HandWorkDialog.guard(builder, self, _apply_seed.bind(builder, level_seed))


func _apply_seed(builder: DungeonBuilder, level_seed: int) -> void:
	if not builder.apply_seed(level_seed):
		_say(builder.error, &"error_color")
		_gallery.select_current_seed()
	elif builder.get_children().any(func(child: Node) -> bool: return child.has_method(&"paint")):
		_say("Painted seed %d." % level_seed)
	else:
		_say("Add a painter under the builder to see seed %d." % level_seed, &"warning_color")


func _say(text: String, color_name: StringName = &"font_color") -> void:
	_status.text = text
	_status.tooltip_text = text
	Widgets.tint(_status, color_name)
