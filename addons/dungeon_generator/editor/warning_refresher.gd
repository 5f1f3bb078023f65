@tool
extends Timer
## Has the painters check themselves again after an edit. Their warnings also depend on other nodes
## and resources, such as a layer's TileSet, which do not tell them of a change.


func _ready() -> void:
	one_shot = true
	wait_time = 0.3
	timeout.connect(_refresh)
	EditorInterface.get_editor_undo_redo().history_changed.connect(start)
	EditorInterface.get_editor_undo_redo().version_changed.connect(start)


func _refresh() -> void:
	var scene: Node = EditorInterface.get_edited_scene_root()
	if scene == null:
		return
	for node: Node in scene.find_children("*"):
		if node.has_method(&"paint"):
			node.update_configuration_warnings()
