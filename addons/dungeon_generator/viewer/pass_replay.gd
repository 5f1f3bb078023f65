@tool
extends RefCounted
## Replays a level's recorded steps into an image of one pixel a cell.

const ROCK: Color = Color("17121c")
const ROOM: Color = Color("d8c8a8")
const CARVED: Color = Color("b7a68c")
const CORRIDOR: Color = Color("94826e")
const REPAIR: Color = Color("ffa53d")
const LOOP: Color = Color("5fd4c4")
const WALL: Color = Color("4a4058")
const NEAR: Color = Color("a9e0d0")
const FAR: Color = Color("4f74c9")
const LOCK: Color = Color("c55cf0")
const KEY: Color = Color("ffe14d")
const SPENT_KEY: Color = Color("dfe6f2")
const SWITCH: Color = Color("ff8a3d")
const SECRET: Color = Color("ec6ebe")
const ONE_WAY: Color = Color("00c8c8")
const PROP: Color = Color("8a4b1c")
const WALKABLE_PROP: Color = Color("d9a066")
## Each feature of a level takes the next.
const FEATURES: Array[Color] = [
	Color("2446a8"), Color("8cd2f0"), Color("d08a3c"), Color("62a84a"), Color("e85a1e")
]
const ENTRANCE: Color = Color("4be06a")
const DANGER: Color = Color("f5424f")
const CELL_COLORS: Dictionary[int, Color] = {
	DungeonStep.KIND_ROOM: ROOM,
	DungeonStep.KIND_CARVE: CARVED,
	DungeonStep.KIND_CORRIDOR: CORRIDOR,
	DungeonStep.KIND_REPAIR: REPAIR,
	DungeonStep.KIND_LOOP: LOOP,
	DungeonStep.KIND_WALLS: WALL,
	DungeonStep.KIND_BOSS: DANGER,
	DungeonStep.KIND_LOCK: LOCK,
	DungeonStep.KIND_KEY: KEY,
	DungeonStep.KIND_SECRET: SECRET,
	DungeonStep.KIND_ONE_WAY: ONE_WAY,
}
## Kinds of step that take turns with another kind within one pass.
const SHARED_PASSES: Dictionary[int, int] = {
	DungeonStep.KIND_REJECTED: DungeonStep.KIND_ROOM,
	DungeonStep.KIND_KEY: DungeonStep.KIND_LOCK,
	DungeonStep.KIND_SECRET: DungeonStep.KIND_LOCK,
	DungeonStep.KIND_ONE_WAY: DungeonStep.KIND_LOCK,
}

var dungeon: GeneratedDungeon
var steps: Array[DungeonStep]
## The last step of each pass, in order.
var pass_ends: PackedInt32Array
## The map after step [member index].
var image: Image
var index: int = -1

var _steps_by_kind: Dictionary[int, PackedInt32Array]
# Going back starts from a copy of the image, so that it does not replay the whole level.
var _snapshots: Array[Image]
var _snapshot_steps: PackedInt32Array
var _cells_since_snapshot: int = 0


func _init(recorded: GeneratedDungeon) -> void:
	dungeon = recorded
	steps = dungeon.steps
	image = Image.create_empty(dungeon.width, dungeon.height, false, Image.FORMAT_RGB8)
	image.fill(ROCK)
	_take_snapshot()
	var last_pass: int = -1
	for step: int in steps.size():
		var kind: int = steps[step].kind
		if not _steps_by_kind.has(kind):
			_steps_by_kind[kind] = PackedInt32Array()
		_steps_by_kind[kind].append(step)
		var this_pass: int = SHARED_PASSES.get(kind, kind)
		if this_pass == last_pass:
			pass_ends[-1] = step
		else:
			pass_ends.append(step)
		last_pass = this_pass


func seek(target: int) -> void:
	var snapshot: int = _snapshot_steps.bsearch(target, false) - 1
	if target < index or _snapshot_steps[snapshot] > index:
		image.copy_from(_snapshots[snapshot])
		index = _snapshot_steps[snapshot]
		_cells_since_snapshot = 0
	while index < target:
		index += 1
		_apply(steps[index])
		var is_due: bool = _cells_since_snapshot * 8 > dungeon.width * dungeon.height
		if is_due and index > _snapshot_steps[-1]:
			_take_snapshot()


## The steps of one kind up to and including the current one.
func steps_so_far(kind: int) -> PackedInt32Array:
	var all: PackedInt32Array = _steps_by_kind.get(kind, PackedInt32Array())
	return all.slice(0, all.bsearch(index, false))


func _apply(step: DungeonStep) -> void:
	var cells: Array[Vector2i] = step.cells
	var filled: Array[Vector2i] = step.filled_cells
	_cells_since_snapshot += cells.size() + filled.size()
	_paint(filled, ROCK)
	match step.kind:
		DungeonStep.KIND_FLOOD:
			var rings: PackedInt32Array = _steps_by_kind[DungeonStep.KIND_FLOOD]
			_paint(cells, NEAR.lerp(FAR, float(index - rings[0]) / rings.size()))
		DungeonStep.KIND_FEATURE:
			var first: int = _steps_by_kind[DungeonStep.KIND_FEATURE][0]
			_paint(cells, FEATURES[(index - first) % FEATURES.size()])
		DungeonStep.KIND_PROPS:
			# By the finished level, so that a candle leaves its table solid.
			for cell: Vector2i in cells:
				image.set_pixelv(cell, WALKABLE_PROP if dungeon.is_walkable(cell) else PROP)
		DungeonStep.KIND_LOST:
			# A tint leaves the props visible, and one of them may be the cause.
			for cell: Vector2i in cells:
				image.set_pixelv(cell, image.get_pixelv(cell).lerp(DANGER, 0.55))
		_:
			_paint(cells, CELL_COLORS.get(step.kind, CARVED))


func _paint(cells: Array[Vector2i], color: Color) -> void:
	for cell: Vector2i in cells:
		image.set_pixelv(cell, color)


func _take_snapshot() -> void:
	_snapshots.append(image.duplicate())
	_snapshot_steps.append(index)
	_cells_since_snapshot = 0
