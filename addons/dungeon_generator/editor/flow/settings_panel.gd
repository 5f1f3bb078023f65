@tool
extends MarginContainer
## The Flow tab on its own, for settings that are inspected without a builder.

const Subject: GDScript = preload("../subject.gd")
const Widgets: GDScript = preload("../widgets.gd")
const FlowTab: GDScript = preload("tab.gd")

var subject: Subject = Subject.new()


func _init(settings: DungeonSettings = null) -> void:
	name = "DungeonFlowPanel"
	custom_minimum_size = Widgets.scaled(0, 300)
	add_child(subject)
	if settings:
		subject.watch(settings)
		add_child(FlowTab.new(subject))
