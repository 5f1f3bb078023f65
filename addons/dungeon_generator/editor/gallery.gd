@tool
extends VBoxContainer
## Pages of thumbnails, which are generated in the background one after another.

signal seed_chosen(level_seed: int)

const Subject: GDScript = preload("subject.gd")
const LevelSummary: GDScript = preload("level_summary.gd")
const Widgets: GDScript = preload("widgets.gd")
const PAGE_SIZE: int = 24
const THUMBNAIL_SIDE: int = 88
const IDLE: int = -1

var _subject: Subject
var _generator: DungeonGenerator = DungeonGenerator.new()
var _seeds: PackedInt64Array
var _page: int = 0
var _next_item: int = 0
var _item_in_work: int = IDLE
var _list: ItemList = ItemList.new()
var _caption: Label
var _page_label: Label
var _previous: Button
var _next: Button


func _init(subject: Subject = null) -> void:
	_subject = subject
	_generator.log_errors = false
	_generator.generated.connect(_on_generated)
	size_flags_horizontal = SIZE_EXPAND_FILL
	_list.size_flags_vertical = SIZE_EXPAND_FILL
	_list.icon_mode = ItemList.ICON_MODE_TOP
	_list.max_columns = 0
	_list.fixed_icon_size = Widgets.scaled(THUMBNAIL_SIDE, THUMBNAIL_SIDE)
	_list.fixed_column_width = _list.fixed_icon_size.x
	_list.texture_filter = TEXTURE_FILTER_NEAREST
	_list.allow_reselect = true
	_list.allow_search = false
	_list.item_selected.connect(func(item: int) -> void: seed_chosen.emit(_seed_of(item)))
	add_child(_list)
	var footer: HBoxContainer = HBoxContainer.new()
	add_child(footer)
	_caption = Widgets.add_line(footer)
	_previous = Widgets.add_button(footer, "", "Previous page", _turn_page.bind(-1))
	_previous.icon = Widgets.icon(&"Back")
	_page_label = Widgets.add_label(footer)
	_next = Widgets.add_button(footer, "", "Next page", _turn_page.bind(1))
	_next.icon = Widgets.icon(&"Forward")
	if subject:
		subject.seed_changed.connect(select_current_seed)


func _exit_tree() -> void:
	_item_in_work = IDLE
	_generator.cancel()


func _process(_delta: float) -> void:
	if _item_in_work == IDLE and _next_item < _list.item_count and is_visible_in_tree():
		_generator.settings = _subject.settings
		_generator.generate_async(_seed_of(_next_item), _subject.floor_index)
		_item_in_work = _next_item


## The page stays if the seeds are the same, so that a page can be watched while settings change.
func show_seeds(seeds: PackedInt64Array, caption: String) -> void:
	_caption.text = caption
	_caption.tooltip_text = caption
	if seeds != _seeds:
		_seeds = seeds
		_page = 0
	_turn_page(0)


func select_current_seed() -> void:
	_list.deselect_all()
	for item: int in _list.item_count:
		if _seed_of(item) == _subject.level_seed:
			_list.select(item)


func _turn_page(pages: int) -> void:
	var page_count: int = maxi(ceili(float(_seeds.size()) / PAGE_SIZE), 1)
	_page = clampi(_page + pages, 0, page_count - 1)
	_page_label.text = "%d / %d" % [_page + 1, page_count]
	_previous.disabled = _page == 0
	_next.disabled = _page == page_count - 1
	_item_in_work = IDLE
	_next_item = 0
	_list.clear()
	if pages != 0:
		_list.get_v_scroll_bar().value = 0
	var blank: ImageTexture = LevelSummary.blank()
	for level_seed: int in _seeds.slice(_page * PAGE_SIZE, (_page + 1) * PAGE_SIZE):
		_list.add_item(str(level_seed), blank)
	select_current_seed()


func _seed_of(item: int) -> int:
	return _seeds[_page * PAGE_SIZE + item]


func _on_generated(dungeon: GeneratedDungeon) -> void:
	var item: int = _item_in_work
	if item == IDLE:
		return
	_item_in_work = IDLE
	_next_item = item + 1
	var lines: PackedStringArray = ["Seed %d" % _seed_of(item)]
	if dungeon:
		_list.set_item_icon(item, LevelSummary.picture(dungeon, _list.fixed_icon_size.x))
		lines.append(LevelSummary.details(dungeon))
		lines.append_array(dungeon.problems.slice(0, 4))
	else:
		_list.set_item_text(item, "%d failed" % _seed_of(item))
		_list.set_item_selectable(item, false)
		lines.append(_generator.error)
	_list.set_item_tooltip(item, "\n".join(lines))
	if dungeon == null or not dungeon.is_playable():
		_list.set_item_custom_fg_color(item, Widgets.color(&"error_color"))
