@tool
extends TabContainer
## The bottom panel of a builder: the seed browser, and the passes of the builder's seed.

const Subject: GDScript = preload("subject.gd")
const LevelFeed: GDScript = preload("level_feed.gd")
const SeedBrowser: GDScript = preload("seed_browser.gd")
const Widgets: GDScript = preload("widgets.gd")
const PassViewer: GDScript = preload("../viewer/pass_viewer.gd")

var _subject: Subject = Subject.new()
var _viewer: PassViewer = PassViewer.new()


func _init(builder: DungeonBuilder = null) -> void:
	name = "DungeonPanel"
	custom_minimum_size = Widgets.scaled(0, 300)
	add_child(_subject)
	var browser: SeedBrowser = SeedBrowser.new(_subject)
	browser.name = "Seeds"
	add_child(browser)
	_viewer.name = "Passes"
	add_child(_viewer)
	var feed: LevelFeed = LevelFeed.new(_subject, true)
	feed.delivered.connect(_show_passes)
	_viewer.add_child(feed)
	if builder:
		_subject.watch(builder)


func _show_passes(dungeon: GeneratedDungeon, error: String) -> void:
	if dungeon:
		_viewer.dungeon = dungeon
	else:
		_viewer.show_message(error)
