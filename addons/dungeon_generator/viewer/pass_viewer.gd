@tool
extends VBoxContainer
## Steps through the making of a level. It works in a game as well as in the editor.
##
## [codeblock]
## generator.record_steps = true
## generator.generate(214)
## $PassViewer.dungeon = generator.dungeon
## [/codeblock]

signal step_changed(step: int)

const Replay: GDScript = preload("pass_replay.gd")
const Canvas: GDScript = preload("pass_canvas.gd")
const SLOWEST_STEPS_PER_SECOND: float = 4.0
## A pass of thousands of steps plays faster, so that it takes no longer than this.
const LONGEST_PASS_SECONDS: float = 4.0

## A level that was made with [member DungeonGenerator.record_steps] on. Setting it shows its
## last step.
var dungeon: GeneratedDungeon:
	set = _set_dungeon
## The index in [member GeneratedDungeon.steps] that is shown.
var step: int = 0:
	set = _set_step
## Turning it on at the last step starts from the first.
var playing: bool = false:
	set = _set_playing

var _replay: Replay
var _steps_due: float = 0.0
var _canvas: Canvas = Canvas.new()
var _caption: Label = Label.new()
var _counter: Label = Label.new()
var _slider: HSlider = HSlider.new()
var _controls: HBoxContainer = HBoxContainer.new()
var _play_button: Button


func _init() -> void:
	_canvas.size_flags_vertical = SIZE_EXPAND_FILL
	add_child(_canvas)
	_caption.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	add_child(_caption)
	add_child(_controls)
	_add_button("|<", "Previous pass", previous_pass)
	_add_button("<", "Previous step", func() -> void: _pause_at(step - 1))
	_play_button = _add_button("Play", "Play or pause", func() -> void: playing = not playing)
	_add_button(">", "Next step", func() -> void: _pause_at(step + 1))
	_add_button(">|", "Next pass", next_pass)
	_slider.size_flags_horizontal = SIZE_EXPAND_FILL
	_slider.size_flags_vertical = SIZE_SHRINK_CENTER
	_slider.value_changed.connect(func(value: float) -> void: _pause_at(int(value)))
	_controls.add_child(_slider)
	_counter.horizontal_alignment = HORIZONTAL_ALIGNMENT_RIGHT
	_controls.add_child(_counter)
	dungeon = null


func _notification(what: int) -> void:
	if what == NOTIFICATION_THEME_CHANGED:
		# Fixed widths keep the slider still under the pointer while the texts change.
		var letter: int = get_theme_font_size(&"font_size", &"Label")
		_counter.custom_minimum_size.x = letter * 6.5
		_play_button.custom_minimum_size.x = letter * 4.5


func _process(delta: float) -> void:
	if not playing or not is_visible_in_tree():
		return
	var next: int = _replay.pass_ends.bsearch(step, false)
	var length: int = _replay.pass_ends[next] - (_replay.pass_ends[next - 1] if next > 0 else 0)
	_steps_due += delta * maxf(SLOWEST_STEPS_PER_SECOND, length / LONGEST_PASS_SECONDS)
	if _steps_due >= 1.0:
		step = mini(step + int(_steps_due), _replay.pass_ends[next])
		_steps_due = fmod(_steps_due, 1.0)


func get_step_count() -> int:
	return _replay.steps.size() if _replay else 0


func get_caption() -> String:
	return _caption.text


## Goes to the end of the pass that the next step belongs to.
func next_pass() -> void:
	if step < get_step_count() - 1:
		_pause_at(_replay.pass_ends[_replay.pass_ends.bsearch(step, false)])


## Goes to the end of the pass before this one.
func previous_pass() -> void:
	if _replay:
		var current: int = _replay.pass_ends.bsearch(step)
		_pause_at(_replay.pass_ends[current - 1] if current > 0 else 0)


## Shows a text, such as an error, in place of a level.
func show_message(text: String) -> void:
	dungeon = null
	_caption.text = text


func _set_dungeon(value: GeneratedDungeon) -> void:
	dungeon = value
	_replay = Replay.new(value) if value else null
	if _replay and _replay.steps.is_empty():
		_replay = null
	_controls.visible = _replay != null
	_caption.autowrap_mode = TextServer.AUTOWRAP_OFF if _replay else TextServer.AUTOWRAP_WORD_SMART
	_caption.text_overrun_behavior = (
		TextServer.OVERRUN_TRIM_ELLIPSIS if _replay else TextServer.OVERRUN_NO_TRIMMING
	)
	_caption.text = "This level has no steps; turn on record_steps." if value else ""
	_canvas.show_replay(null)
	_slider.set_value_no_signal(0)
	_slider.max_value = maxi(get_step_count() - 1, 0)
	_pause_at(get_step_count() - 1)


func _set_step(value: int) -> void:
	step = clampi(value, 0, maxi(get_step_count() - 1, 0))
	if _replay == null:
		return
	_replay.seek(step)
	_canvas.show_replay(_replay)
	_slider.set_value_no_signal(step)
	_caption.text = _replay.steps[step].caption
	_counter.text = "%d / %d" % [step + 1, get_step_count()]
	if step == get_step_count() - 1:
		playing = false
	step_changed.emit(step)


func _set_playing(value: bool) -> void:
	playing = value and get_step_count() > 1
	_play_button.text = "Pause" if playing else "Play"
	_steps_due = 0.0
	if playing and step == get_step_count() - 1:
		step = 0


func _pause_at(target: int) -> void:
	playing = false
	step = target


func _add_button(text: String, tooltip: String, action: Callable) -> Button:
	var button: Button = Button.new()
	button.text = text
	button.tooltip_text = tooltip
	button.pressed.connect(action)
	_controls.add_child(button)
	return button
