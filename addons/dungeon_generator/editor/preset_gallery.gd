@tool
extends VBoxContainer
## The addon's presets as thumbnails, the furnished ones first. A click gives one to the builder.

const ArtHint: GDScript = preload("furniture/art_hint.gd")
const LevelSummary: GDScript = preload("level_summary.gd")
const Subject: GDScript = preload("subject.gd")
const Widgets: GDScript = preload("widgets.gd")
const THUMBNAIL_SIDE: int = 136
const IDLE: int = -1

var _subject: Subject
var _generator: DungeonGenerator = DungeonGenerator.new()
var _list: ItemList = ItemList.new()
var _status: Label
var _is_listed: bool = false
var _next_item: int = 0
var _item_in_work: int = IDLE


func _init(subject: Subject = null) -> void:
	name = "Presets"
	_subject = subject
	_generator.log_errors = false
	_generator.generated.connect(_on_generated)
	_status = Widgets.add_line(self)
	_list.size_flags_vertical = SIZE_EXPAND_FILL
	_list.icon_mode = ItemList.ICON_MODE_TOP
	_list.max_columns = 0
	_list.fixed_icon_size = Widgets.scaled(THUMBNAIL_SIDE, THUMBNAIL_SIDE * 0.75)
	_list.fixed_column_width = _list.fixed_icon_size.x
	_list.texture_filter = TEXTURE_FILTER_NEAREST
	_list.allow_search = false
	_list.item_selected.connect(_choose)
	add_child(_list)
	var hint: ArtHint = ArtHint.new(subject)
	hint.vertical = false
	add_child(hint)
	if subject:
		subject.recipe_changed.connect(_select_current)


func _exit_tree() -> void:
	_item_in_work = IDLE
	_generator.cancel()


func _process(_delta: float) -> void:
	if not is_visible_in_tree():
		return
	if not _is_listed:
		_list_presets()
	if _item_in_work == IDLE and _next_item < _list.item_count:
		_generator.settings = load(_list.get_item_metadata(_next_item))
		_generator.generate_async(Subject.CLASSIC_SEED)
		_item_in_work = _next_item


func _list_presets() -> void:
	_is_listed = true
	var addon: String = (get_script() as Script).resource_path.get_base_dir().get_base_dir()
	_list_folder(addon.path_join("presets/furnished"), "★ %s")
	_list_folder(addon.path_join("presets"), "%s")
	_select_current()


func _list_folder(folder: String, caption: String) -> void:
	# A project may have deleted the presets.
	if not DirAccess.dir_exists_absolute(folder):
		return
	var blank: ImageTexture = LevelSummary.blank()
	for file: String in DirAccess.get_files_at(folder):
		if file.get_extension() == "tres":
			var item: int = _list.add_item(caption % file.get_basename().capitalize(), blank)
			_list.set_item_metadata(item, folder.path_join(file))


func _select_current() -> void:
	_list.deselect_all()
	_status.text = "Click a preset to use it. Those with a ★ are furnished."
	for item: int in _list.item_count:
		if _list.get_item_metadata(item) == _subject.settings.resource_path:
			_list.select(item)
			_status.text = "The builder uses %s. Regenerate paints it." % _name_of(item)


func _name_of(item: int) -> String:
	return _list.get_item_text(item).trim_prefix("★ ")


func _choose(item: int) -> void:
	var builder: DungeonBuilder = _subject.get_builder()
	var settings: DungeonSettings = load(_list.get_item_metadata(item)) as DungeonSettings
	if builder == null or settings == null:
		return
	var history: EditorUndoRedoManager = EditorInterface.get_editor_undo_redo()
	history.create_action("Use Preset", UndoRedo.MERGE_DISABLE, builder)
	history.add_do_property(builder, &"settings", settings)
	history.add_undo_property(builder, &"settings", builder.settings)
	history.commit_action()


func _on_generated(dungeon: GeneratedDungeon) -> void:
	var item: int = _item_in_work
	if item == IDLE:
		return
	_item_in_work = IDLE
	_next_item = item + 1
	if dungeon:
		_list.set_item_icon(item, LevelSummary.picture(dungeon, _list.fixed_icon_size.x))
	_list.set_item_tooltip(item, LevelSummary.details(dungeon) if dungeon else _generator.error)
