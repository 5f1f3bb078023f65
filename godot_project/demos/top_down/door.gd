extends Area2D
## An ordinary door, which stands open while the hero is near.


func _on_hero_moved(_hero: Node2D, is_near: bool) -> void:
	($Open as Node2D).visible = is_near
	($Shut as Node2D).visible = not is_near
