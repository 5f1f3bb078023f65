extends "../door.gd"
## A gate that lets bodies through towards +Y only, until its door is opened.


func _set_gate_shut(is_shut: bool) -> void:
	$Shape.set_deferred(&"disabled", not is_shut)
