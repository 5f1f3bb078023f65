extends RefCounted
## Makes a starter scene of one cell span a whole door; see [member DungeonSpawner.whole_doors].

## The side of a cell of the starter art, in pixels and in metres.
const CELL_2D: float = 16.0
const CELL_3D: float = 2.0


## From the middle of a door to each of its cells, as a [Vector2] or a [Vector3] in its own space.
static func offsets(door: Node) -> Array:
	var width: int = door.get_meta(&"door_width", 1)
	# The spawner may have left this door unturned, so its own x need not lie across the passage.
	var facing: Vector2i = door.get_meta(&"dungeon_facing", Vector2i.UP)
	var found: Array = []
	for index: int in width:
		var across: Vector2 = Vector2(facing).orthogonal() * (index - (width - 1) / 2.0)
		if door is Node2D:
			found.append(across.rotated(-(door as Node2D).rotation) * CELL_2D)
		else:
			var turn: Quaternion = (door as Node3D).quaternion
			found.append(turn.inverse() * Vector3(across.x, 0.0, across.y) * CELL_3D)
	return found


## Repeats each child on each cell. A copy's name begins as its original's does.
static func repeat_parts(door: Node) -> void:
	if door.get_meta(&"door_width", 1) > 1:
		_repeat_children(door, offsets(door))


static func _repeat_children(parent: Node, places: Array) -> void:
	for part: Node in parent.get_children():
		if part.is_class("Area2D") or part.is_class("Area3D"):
			# One area with several shapes tells of each body only once.
			_repeat_children(part, places)
		elif part is Node2D or part is Node3D:
			var middle: Variant = part.get(&"position")
			part.set(&"position", middle + places[0])
			for place: Variant in places.slice(1):
				var copy: Node = part.duplicate()
				copy.set(&"position", middle + place)
				parent.add_child(copy, true)
