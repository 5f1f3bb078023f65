extends Sprite2D
## Turns the hero to face the way that it goes, and makes it waddle.

var _stride: float = 0.0

@onready var _body: CharacterBody2D = get_parent()


func _process(delta: float) -> void:
	if not is_zero_approx(_body.velocity.x):
		flip_h = _body.velocity.x < 0.0
	_stride = 0.0 if _body.velocity.is_zero_approx() else _stride + delta * 18.0
	rotation = sin(_stride) * 0.14
