extends "res://addons/dungeon_generator/starter/door.gd"
## An ordinary door, which stands open while the hero is near. Its base bars it for a fight.


func _on_hero_moved(_hero: Node2D, is_near: bool) -> void:
	($Open as Node2D).visible = is_near
	($Shut as Node2D).visible = not is_near
