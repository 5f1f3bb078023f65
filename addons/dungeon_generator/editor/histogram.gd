@tool
extends VBoxContainer
## The spread of one measure over a survey. A bar's tooltip gives its values and its count.

const Widgets: GDScript = preload("widgets.gd")
const MAX_BARS: int = 40

## How many seeds each bar stands for.
var bars: PackedInt32Array

var _title: String
var _least: int = 0
var _values_per_bar: int = 1
var _heading: Label
var _plot: Control = Control.new()


func _init(title: String = "") -> void:
	_title = title
	size_flags_vertical = SIZE_EXPAND_FILL
	add_theme_constant_override(&"separation", 0)
	_heading = Widgets.add_line(self)
	_plot.size_flags_vertical = SIZE_EXPAND_FILL
	_plot.custom_minimum_size = Widgets.scaled(0, 16)
	_plot.mouse_filter = MOUSE_FILTER_IGNORE
	_plot.draw.connect(_draw_bars)
	add_child(_plot)
	show_tally([])


func _get_tooltip(at_position: Vector2) -> String:
	if bars.is_empty():
		return ""
	var bar: int = clampi(int(at_position.x / size.x * bars.size()), 0, bars.size() - 1)
	var first: int = _least + bar * _values_per_bar
	var last: String = " to %d" % (first + _values_per_bar - 1) if _values_per_bar > 1 else ""
	return "%s %d%s: %d of the seeds" % [_title, first, last, bars[bar]]


## [param tally] gives, for each value, how many seeds have it. Its last entry is not 0.
func show_tally(tally: PackedInt32Array) -> void:
	bars = PackedInt32Array()
	_heading.text = _title
	_plot.queue_redraw()
	if tally.is_empty():
		return
	_least = 0
	while tally[_least] == 0:
		_least += 1
	var span: int = tally.size() - _least
	_values_per_bar = ceili(float(span) / MAX_BARS)
	bars.resize(ceili(float(span) / _values_per_bar))
	var seeds: int = 0
	var sum: float = 0.0
	for value: int in range(_least, tally.size()):
		bars[floori(float(value - _least) / _values_per_bar)] += tally[value]
		seeds += tally[value]
		sum += value * tally[value]
	_heading.text = "%s: %d to %d, mean %.1f" % [_title, _least, tally.size() - 1, sum / seeds]


func _draw_bars() -> void:
	var area: Vector2 = _plot.size
	_plot.draw_rect(Rect2(Vector2.ZERO, area), Color(Widgets.color(&"font_color"), 0.05))
	var tallest: int = Array(bars).max() if bars else 0
	for bar: int in bars.size():
		var width: float = area.x / bars.size()
		var height: float = ceilf(area.y * bars[bar] / tallest)
		var shape: Rect2 = Rect2(bar * width, area.y - height, width - 1.0, height)
		_plot.draw_rect(shape, Widgets.color(&"accent_color"))
