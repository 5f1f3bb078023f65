extends Node
## Makes its parent, a 2D or 3D light, waver like a flame.

@export var property: StringName = &"energy"

var _time: float = randf() * 100.0

@onready var _steady: float = get_parent().get(property)


func _process(delta: float) -> void:
	_time += delta
	get_parent().set(property, _steady * (1.0 + 0.1 * sin(_time * 7.0) * sin(_time * 11.3)))
