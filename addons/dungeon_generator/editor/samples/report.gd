@tool
extends VBoxContainer
## The inspector's account of what a sample painter has learnt: the floor of each sample, the shapes
## that are drawn in two ways, and those of the builder's level that are missing.

const LevelFeed: GDScript = preload("../level_feed.gd")
const SampleMaker: GDScript = preload("maker.gd")
const ShapePicture: GDScript = preload("shape_picture.gd")
const Subject: GDScript = preload("../subject.gd")
const Widgets: GDScript = preload("../widgets.gd")
const MAX_PICTURES: int = 24
const SHAPE_CELL: float = 12.0
const SAMPLE_SIDE: float = 112.0

var _painter: DungeonSamplePainter
var _level: GeneratedDungeon
var _findings: VBoxContainer = VBoxContainer.new()
## The painter's samples and tags when it was last asked.
var _asked: Array = []


func _init(painter: DungeonSamplePainter = null) -> void:
	name = "DungeonSampleReport"
	_painter = painter
	if painter == null:
		return
	add_child(SampleMaker.new(painter))
	add_child(_findings)
	var subject: Subject = Subject.new()
	add_child(subject)
	var feed: LevelFeed = LevelFeed.new(subject)
	feed.delivered.connect(_on_level)
	add_child(feed)
	var builder: DungeonBuilder = painter.get_parent() as DungeonBuilder
	if builder:
		subject.watch(builder)
	else:
		subject.watch(DungeonSettings.new())


# A painter has no signal for its properties.
func _process(_delta: float) -> void:
	if is_instance_valid(_painter) and not _asked.is_empty() and _asked != _question():
		_refresh()


func _question() -> Array:
	return [_painter.samples.duplicate(), _painter.tags.duplicate()]


func _on_level(level: GeneratedDungeon, _error: String) -> void:
	_level = level
	if is_instance_valid(_painter):
		_refresh()


func _refresh() -> void:
	_asked = _question()
	for child: Node in _findings.get_children():
		child.free()
	var study: Dictionary = _painter.call(&"_study", _level)
	if "error" in study:
		_add_text(study["error"], &"error_color")
		return
	var window: Rect2i = study["window"]
	var frame: Rect2i = study["frame"]
	_add_text("Tiles depend on %d by %d cells." % [window.size.x, window.size.y], &"font_color")
	_add_samples(study["samples"])
	_add_conflicts(study["conflicts"], -frame.position)
	if _level:
		_add_missing(study["missing"], -frame.position)


func _add_samples(samples: Array[Dictionary]) -> void:
	var shelf: Container = _add_shelf("Floors")
	var letters: String = ""
	for index: int in samples.size():
		var rows: PackedStringArray = samples[index]["rows"]
		var side: float = minf(6.0, SAMPLE_SIDE / maxi(rows.size(), rows[0].length()))
		var picture: ShapePicture = ShapePicture.new(rows, Widgets.scaled(side, 0).x)
		var source: String = "its Guide" if samples[index]["has_guide"] else "its collision"
		picture.tooltip_text = "The floor of %s, from %s." % [_name_of(index), source]
		shelf.add_child(picture)
		letters += "".join(rows)
	if "x" in letters:
		_add_text("Red is left out: an open doorway, or not drawn yet.", &"font_readonly_color")
	if "o" in letters:
		_add_text("Orange would block the floor; make it a prop.", &"font_readonly_color")


func _add_conflicts(conflicts: Array[Dictionary], centre: Vector2i) -> void:
	if conflicts.is_empty():
		return
	_add_text("Drawn in two ways: %d. The left tile wins." % conflicts.size(), &"warning_color")
	var shelf: Container = _add_shelf("Conflicts")
	for conflict: Dictionary in conflicts.slice(0, MAX_PICTURES):
		var card: HBoxContainer = HBoxContainer.new()
		var place: Array = [conflict["cell"], conflict["layer"], _name_of(conflict["sample"])]
		card.tooltip_text = "The other tile is at %s on %s in %s." % place
		card.add_child(_shape(conflict["rows"], centre))
		for key: String in ["usual", "odd"]:
			card.add_child(_tile(conflict[key]))
		shelf.add_child(card)


func _add_missing(missing: Array[Dictionary], centre: Vector2i) -> void:
	if missing.is_empty():
		_add_text("No shape of this seed's level is missing.", &"success_color")
		return
	_add_text("Missing for this seed: %d, commonest first." % missing.size(), &"warning_color")
	var shelf: Container = _add_shelf("Missing")
	for gap: Dictionary in missing.slice(0, MAX_PICTURES):
		var picture: ShapePicture = _shape(gap["rows"], centre)
		picture.tooltip_text = (
			"Draw the dotted cell in a sample; faint cells may be anything.\n"
			+ "Guessed cells: %d, such as %s." % [gap["count"], gap["cell"]]
		)
		shelf.add_child(picture)


func _shape(rows: PackedStringArray, centre: Vector2i) -> ShapePicture:
	return ShapePicture.new(rows, Widgets.scaled(SHAPE_CELL, 0).x, centre)


## Null is an empty cell, or a scene.
func _tile(texture: Texture2D) -> TextureRect:
	var picture: TextureRect = TextureRect.new()
	picture.texture = texture if texture else Widgets.icon(&"GuiClose")
	picture.expand_mode = TextureRect.EXPAND_IGNORE_SIZE
	picture.stretch_mode = TextureRect.STRETCH_KEEP_ASPECT_CENTERED
	picture.texture_filter = TEXTURE_FILTER_NEAREST
	picture.custom_minimum_size = Widgets.scaled(32, 32)
	return picture


func _name_of(index: int) -> String:
	var file: String = _painter.samples[index].resource_path.get_file()
	return file if file else "samples[%d]" % index


func _add_text(text: String, color_name: StringName) -> void:
	var label: Label = Widgets.add_label(_findings, text)
	label.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	Widgets.tint(label, color_name)


func _add_shelf(shelf_name: String) -> Container:
	var shelf: HFlowContainer = HFlowContainer.new()
	shelf.name = shelf_name
	for way: StringName in [&"h_separation", &"v_separation"]:
		shelf.add_theme_constant_override(way, int(Widgets.scaled(8, 0).x))
	_findings.add_child(shelf)
	return shelf
