@tool
extends Sprite2D
## Stays upright in a door that is turned, since the starter's walls show their south face.
##
## The first frame is a wall that runs across the screen, and the second one that runs down it.


func _ready() -> void:
	var turn: float = (get_parent() as Node2D).rotation
	rotation = -turn
	# The spawner may have left the door unturned.
	var turned_facing: Vector2i = Vector2i(Vector2.DOWN.rotated(turn).round())
	var facing: Vector2i = get_parent().get_meta(&"dungeon_facing", turned_facing)
	frame = absi(facing.x)
