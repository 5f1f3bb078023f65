extends "../door.gd"
## A gate that lets bodies through towards +Y only, until its door is opened.


func _ready() -> void:
	_widen()


func _set_gate_shut(is_shut: bool) -> void:
	for shape: Node in _parts("Shape"):
		shape.set_deferred(&"disabled", not is_shut)
