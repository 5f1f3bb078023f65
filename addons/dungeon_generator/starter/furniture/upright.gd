@tool
extends Sprite2D
## Stays upright when its parent is turned, and shows the side that then faces the viewer.
##
## The frames show the thing facing south, east, north and west. A round thing has only one frame.


func _ready() -> void:
	set_notify_transform(true)
	_stand_up()


func _notification(what: int) -> void:
	if what == NOTIFICATION_TRANSFORM_CHANGED:
		_stand_up()


func _stand_up() -> void:
	var parent: Transform2D = (get_parent() as Node2D).global_transform
	var upright: Transform2D = Transform2D(parent.x.normalized(), parent.y.normalized(), Vector2())
	upright = upright.inverse()
	# Setting the transform notifies this node again, so an unchanged one is left alone.
	if not transform.is_equal_approx(upright):
		transform = upright
	frame = posmod(roundi(atan2(parent.y.x, parent.y.y) / (PI / 2.0)), hframes)
	# The engine reports the next change only after the global transform has been read.
	get_global_transform()
