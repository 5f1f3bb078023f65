extends "shaper.gd"
## The meshes of the thin-walled kit, one method a piece. Each lies as [DungeonKit] asks.

const Paint := preload("paint.gd")

const CELL: float = 2.0
const HEIGHT: float = 3.0
## Walls start within the floor and end within the one above, so that no slit shows.
const FOOT: float = -0.05
const STEPS: int = 12
const CORRIDOR_STEPS: int = 5
const DARK_TRIM: Color = Color(0.7, 0.68, 0.72)


func build(piece: String) -> ArrayMesh:
	call("_" + piece)
	return commit()


func _floor() -> void:
	use("floor")
	_slab(0.0)


func _worn_floor() -> void:
	use("floor", Color(0.86, 0.9, 0.84))
	_slab(0.0)
	for stone: int in 3:
		turn(stone * 1.3 + 0.2)
		box(Vector3(0.25 + stone * 0.2, 0, 0.1), Vector3(0.2, 0.04, 0.14 + stone * 0.03))


func _cobbles() -> void:
	use("cobbles")
	_slab(0.0)


func _water() -> void:
	use("plain", Paint.NAVY)
	_slab(-0.04)
	use("plain", Paint.NAVY.lerp(Paint.MAGIC, 0.35))
	for ripple: Vector2 in [Vector2(-0.5, -0.6), Vector2(0.4, 0.1), Vector2(-0.3, 0.65)]:
		box(Vector3(ripple.x, -0.04, ripple.y), Vector3(0.5, 0.01, 0.05))


func _shallows() -> void:
	use("cobbles", Color(0.75, 1.0, 1.0).lerp(Paint.MAGIC, 0.4))
	_slab(-0.01)


func _bridge() -> void:
	use("wood")
	_slab(0.0)


func _lava() -> void:
	use("flame", Paint.WINE)
	_slab(-0.04)


func _chasm() -> void:
	use("plain", Paint.INK.darkened(0.7))
	_slab(-0.08)


func _grass() -> void:
	use("plain", Paint.MOSS)
	_slab(0.0)
	use("plain", Paint.LEAF)
	for tuft: int in 5:
		turn(tuft * 0.8)
		prism(Vector3(0.2 + tuft * 0.14, 0, 0), 0.16, 0.05, 0.0, 3)


func _wall() -> void:
	_masonry(FOOT)
	_skirting()
	_cornice()


func _braced_wall() -> void:
	_wall()
	use("trim", Color(0.85, 0.83, 0.83))
	box(Vector3(0, 0.3, 0), Vector3(0.36, 2.2, 0.42))


func _middle_wall() -> void:
	_masonry(FOOT)


func _top_wall() -> void:
	_masonry(FOOT)
	_cornice()


func _post() -> void:
	use("trim")
	box(Vector3(0, FOOT, 0), Vector3(0.46, HEIGHT + 0.02, 0.46))
	use("trim", DARK_TRIM)
	box(Vector3(0, FOOT, 0), Vector3(0.5, 0.45, 0.5))


func _doorway() -> void:
	_masonry(2.3)
	_cornice()
	use("trim")
	for x: float in [-0.875, 0.875]:
		box(Vector3(x, FOOT, 0), Vector3(0.25, 2.35, 0.36))
	box(Vector3(0, 2.2, 0), Vector3(CELL, 0.24, 0.38))
	box(Vector3(0, 2.18, 0), Vector3(0.3, 0.32, 0.44))


func _wide_doorway() -> void:
	for x: float in [-1.0, 1.0]:
		place = Transform3D(Basis.IDENTITY, Vector3.RIGHT * x * CELL / 2.0)
		_masonry(2.3)
		_cornice()
		box(Vector3(x * 0.875, FOOT, 0), Vector3(0.25, 2.35, 0.36))
		box(Vector3(0, 2.2, 0), Vector3(CELL, 0.24, 0.38))
	place = Transform3D.IDENTITY
	box(Vector3(0, 2.18, 0), Vector3(0.3, 0.32, 0.44))


## Every face looks down, so that a camera above sees into the rooms.
func _ceiling() -> void:
	use("cap")
	_underside(Vector2(-1, -0.2), Vector2(1, -0.2))
	use("wood", Color(0.6, 0.6, 0.6))
	_underside(Vector2(-0.22, -0.2), Vector2(-0.08, -0.27))
	_underside(Vector2(-0.08, -0.27), Vector2(0.08, -0.27))
	_underside(Vector2(0.08, -0.27), Vector2(0.22, -0.2))


func _torch() -> void:
	use("plain", Paint.SLATE)
	box(Vector3(0, 1.5, 0.17), Vector3(0.14, 0.3, 0.04))
	box(Vector3(0, 1.62, 0.26), Vector3(0.05, 0.05, 0.18))
	prism(Vector3(0, 1.5, 0.35), 0.4, 0.025, 0.07)
	use("flame", Paint.GOLD)
	prism(Vector3(0, 1.9, 0.35), 0.08, 0.05, 0.09, 5)
	prism(Vector3(0, 1.98, 0.35), 0.22, 0.09, 0.0, 5)


func _banner() -> void:
	use("plain", Paint.BARK)
	box(Vector3(0, 2.35, 0.19), Vector3(1.0, 0.06, 0.08))
	use("plain", Paint.WINE)
	box(Vector3(0, 0.95, 0.17), Vector3(0.8, 1.4, 0.04))
	use("plain", Paint.GOLD)
	box(Vector3(0, 1.05, 0.175), Vector3(0.8, 0.06, 0.05))
	place = Transform3D(Basis(Vector3.BACK, PI / 4.0), Vector3(0, 1.75, 0.175))
	box(Vector3(0, -0.15, 0), Vector3(0.3, 0.3, 0.05))


## Two cells long. The collision's ramp passes through the middle of each tread.
func _stairs() -> void:
	var tread: float = 2.0 * CELL / STEPS
	for step: int in STEPS:
		var z: float = CELL - tread * (step + 0.5)
		var top: float = HEIGHT * (step + 0.5) / STEPS
		use("cap")
		box(Vector3(0, 0, z), Vector3(CELL - 0.3, top, tread), "trim")
		use("brick")
		for x: float in [-0.925, 0.925]:
			box(Vector3(x, 0, z), Vector3(0.15, minf(top + 0.8, HEIGHT - 0.03), tread), "trim")


## One cell long. Dark risers keep the treads apart under flat light.
func _corridor_stairs() -> void:
	var tread: float = CELL / CORRIDOR_STEPS
	for step: int in CORRIDOR_STEPS:
		var z: float = CELL / 2.0 - tread * (step + 0.5)
		use("cap")
		box(Vector3(0, 0, z), Vector3(CELL, (step + 1.0) / CORRIDOR_STEPS, tread), "trim")


func _railing() -> void:
	use("trim", DARK_TRIM)
	box(Vector3(0, -0.35, 0), Vector3(CELL, 0.45, 0.16))
	use("wood")
	box(Vector3(0, 0.9, 0), Vector3(CELL, 0.1, 0.12))
	for x: float in [-0.8, -0.4, 0.0, 0.4, 0.8]:
		box(Vector3(x, 0.1, 0), Vector3(0.07, 0.8, 0.07))


## Both ends of a cell, drawn from the floor.
func _cracked_walls() -> void:
	for quarters: int in [0, 2]:
		turn(quarters)
		place = place.translated_local(Vector3(0, 0, CELL / 2.0))
		_wall()
		use("plain", Paint.INK)
		for crack: int in 5:
			box(
				Vector3(0.06 * (crack % 2) + 0.03 * crack, 0.6 + 0.25 * crack, 0.15),
				Vector3(0.04, 0.26, 0.01)
			)


func _rubble() -> void:
	use("brick")
	for stone: int in 6:
		turn(stone * 0.7)
		box(Vector3(0.55 + 0.04 * stone, 0, 0), Vector3(0.3, 0.08 + 0.02 * stone, 0.2))


func _slab(top: float) -> void:
	box(Vector3(0, -0.1, 0), Vector3(CELL, 0.1 + top, CELL))


## A strip along X, between two points that are each a Z and a height.
func _underside(back: Vector2, front: Vector2) -> void:
	var along: Vector3 = Vector3.RIGHT * CELL / 2.0
	var a: Vector3 = Vector3(0, back.y, back.x)
	var b: Vector3 = Vector3(0, front.y, front.x)
	face([a - along, b - along, b + along, a + along])


func _masonry(bottom: float) -> void:
	use("brick")
	box(Vector3(0, bottom, 0), Vector3(CELL, HEIGHT + FOOT - bottom, 0.3), "cap")


func _skirting() -> void:
	use("trim", DARK_TRIM)
	box(Vector3(0, FOOT, 0), Vector3(CELL, 0.35, 0.38))


func _cornice() -> void:
	use("trim")
	box(Vector3(0, 2.5, 0), Vector3(CELL, 0.14, 0.38))
