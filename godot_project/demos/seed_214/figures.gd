extends HBoxContainer
## A level's figures in a row, each a large value beside its small name.


static func of(dungeon: GeneratedDungeon) -> Dictionary[String, int]:
	var grid: PackedInt32Array = dungeon.grid
	return {
		"rooms": dungeon.rooms.size(),
		"rejected tries": dungeon.rejected_tries,
		"floor cells": grid.count(DungeonGenerator.FLOOR),
		"walls": grid.count(DungeonGenerator.WALL),
		"corridor length": dungeon.corridor_length,
		"steps to the boss in room %d" % dungeon.boss_room: dungeon.boss_steps,
	}


static func as_text(dungeon: GeneratedDungeon) -> String:
	var figures: Dictionary[String, int] = of(dungeon)
	var lines: PackedStringArray = []
	for figure: String in figures:
		lines.append("%d %s" % [figures[figure], figure])
	return "\n".join(lines)


func show_level(dungeon: GeneratedDungeon) -> void:
	for child: Node in get_children():
		child.free()
	var figures: Dictionary[String, int] = of(dungeon)
	for figure: String in figures:
		_add_label(str(figures[figure]), &"Figure")
		_add_label(figure, &"Muted").size_flags_horizontal = SIZE_EXPAND_FILL


func _add_label(text: String, variation: StringName) -> Label:
	var label: Label = Label.new()
	label.text = text
	label.theme_type_variation = variation
	add_child(label)
	return label
