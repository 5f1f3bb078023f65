extends "../door.gd"
## A gate that lets bodies through towards +Z only, until its door is opened.
##
## Shapes in 3D have no one-way mode. It ignores each body that is in the area behind it, which ends
## where its own shape begins. So it goes on stopping a body in front, even while another passes.

const SWING_SECONDS: float = 0.15

var _passing: int = 0
var _is_shut: bool = true
var _swing: Tween


func _ready() -> void:
	_widen()
	var behind: Area3D = $Behind
	behind.body_entered.connect(_let_pass.bind(true))
	behind.body_exited.connect(_let_pass.bind(false))


func _set_gate_shut(is_shut: bool) -> void:
	_is_shut = is_shut
	for shape: Node in _parts("Shape"):
		shape.set_deferred(&"disabled", not is_shut)
	_swing_leaf()


func _let_pass(node: Node3D, may_pass: bool) -> void:
	if node is not CharacterBody3D and node is not RigidBody3D:
		return
	var body: PhysicsBody3D = node
	if may_pass:
		body.add_collision_exception_with(self)
	else:
		body.remove_collision_exception_with(self)
	_passing += 1 if may_pass else -1
	_swing_leaf()


func _swing_leaf() -> void:
	var angle: float = 0.0 if _is_shut and _passing == 0 else -PI / 2.0
	if _swing:
		_swing.kill()
	_swing = create_tween().set_parallel()
	for leaf: Node in _parts("Leaf"):
		_swing.tween_property(leaf, ^"rotation:y", angle, SWING_SECONDS)
