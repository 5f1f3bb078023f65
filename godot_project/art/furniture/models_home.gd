extends "carver.gd"
## The meshes of tables, seats, shelves and containers, one method an id. Whatever carries small
## things has nothing higher than its top.

const COVERS: Array[Color] = [
	CRIMSON, Paint.NAVY, Paint.MOSS, Paint.PINE, PLUM, Paint.WINE, Paint.CAP
]


func _table() -> void:
	for plank: int in 4:
		paint(OAK.darkened([0.0, 0.1, 0.03, 0.13][plank]))
		block(0, 0.76, (plank - 1.5) * 0.4, 3.6, 0.12, 0.385)
	paint(Paint.BARK)
	block(0, 0.64, 0, 3.2, 0.13, 1.3)
	block(0, 0.22, 0, 2.9, 0.1, 0.14)
	for x: float in BOTH:
		block(x * 1.45, 0.2, 0, 0.12, 0.14, 1.1)
		for z: float in BOTH:
			block(x * 1.45, 0, z * 0.55, 0.16, 0.66, 0.16, 1.4)


func _bench() -> void:
	paint(OAK)
	block(0, 0.4, 0.05, 3.3, 0.08, 0.75)
	block(0, 1.05, -0.36, 3.3, 0.1, 0.14)
	paint(Paint.WOOD)
	block(0, 0.55, -0.36, 3.3, 0.5, 0.07)
	paint(CRIMSON)
	block(0, 0.48, 0.07, 3.2, 0.07, 0.6, 0.97)
	paint(Paint.BARK)
	for x: float in BOTH:
		block(x * 1.7, 0, 0.08, 0.12, 0.72, 0.78)
		block(x * 1.7, 0, -0.36, 0.16, 1.25, 0.2)
		block(x * 1.7, 1.25, -0.36, 0.16, 0.12, 0.2, 0.0)
		block(x * 0.55, 0, -0.38, 0.1, 1.05, 0.1)


func _chair() -> void:
	paint(Paint.WOOD)
	for x: float in BOTH:
		block(x * 0.28, 0, 0.28, 0.09, 0.44, 0.09)
		block(x * 0.28, 0, -0.28, 0.09, 1.25, 0.09)
		block(x * 0.1, 0.5, -0.28, 0.1, 0.52, 0.04)
	paint(OAK)
	block(0, 0.43, 0, 0.7, 0.08, 0.7)
	block(0, 1.0, -0.28, 0.5, 0.18, 0.06)
	paint(CRIMSON)
	block(0, 0.51, 0.04, 0.56, 0.05, 0.54, 0.88)


func _bed() -> void:
	pose(0, 0, -0.3)
	paint(Paint.BARK)
	for x: float in BOTH:
		block(x * 0.7, 0, -1.53, 0.16, 1.3, 0.34)
		block(x * 0.7, 0, 1.5, 0.16, 0.85, 0.16)
	use("wood")
	block(0, 0.2, 0, 1.44, 0.2, 3.0)
	plate([0.62, 0.4, -0.62, 0.4, -0.62, 1.05, 0, 1.3, 0.62, 1.05], -1.42, 0.26)
	block(0, 0.4, 1.5, 1.26, 0.32, 0.08)
	paint(Paint.BONE)
	block(0, 0.4, 0, 1.34, 0.16, 2.84)
	block(0, 0.33, -0.45, 1.5, 0.31, 0.3, 0.95)
	paint(Color.WHITE)
	block(0, 0.56, -1.05, 1.0, 0.17, 0.55, 0.8)
	paint(Paint.NAVY)
	block(0, 0.3, 0.53, 1.5, 0.32, 1.8, 0.95)
	paint(BRASS)
	patch(0, 0.625, 1.1, 1.42, 0.08)


func _counter() -> void:
	use("wood")
	block(0, 0, 0, 5.6, 0.95, 1.0)
	paint(Paint.BARK)
	block(0, 0, 0, 5.7, 0.14, 1.1)
	for post: int in 5:
		block((post - 2) * 1.38, 0.14, 0, 0.18, 0.81, 1.1)
	paint(OAK)
	block(0, 0.95, 0, 5.9, 0.1, 1.3)
	paint(OAK.darkened(0.2))
	for z: float in BOTH:
		patch(0, 1.054, z * 0.22, 5.9, 0.02)
	for stripe: int in 13:
		var x: float = (stripe - 6) * 0.45
		paint(Paint.BONE if stripe % 2 else CRIMSON)
		plate(
			[x, 0.52, x - 0.225, 0.66, x - 0.225, 0.97, x + 0.225, 0.97, x + 0.225, 0.66],
			0.66,
			0.02
		)
	paint(Paint.GOLD)
	for coin: Vector2 in [
		Vector2(0.9, 0.2), Vector2(1.08, 0.05), Vector2(1.12, 0.3), Vector2(-1, 0.1)
	]:
		lathe(coin.x, 1.05, coin.y, [0.07, 0, 0.07, 0.012], 6)


func _bookshelf() -> void:
	_case([0.14, 0.66, 1.18, 1.7])
	for row: int in 4:
		var x: float = -0.9
		for book: int in 12:
			var chance: float = Paint.noise(Vector2i(book, row), 7)
			var width: float = 0.12 + Paint.noise(Vector2i(book, row), 2) * 0.1
			if x + width > 0.92:
				break
			if chance > 0.1:
				paint(COVERS[(book * 3 + row * 2 + int(chance * 3)) % COVERS.size()])
				block(
					x + width / 2,
					0.14 + row * 0.52,
					-0.56,
					width - 0.015,
					0.26 + chance * 0.15,
					0.34
				)
				paint(BRASS)
				decal(x + width / 2, 0.3 + row * 0.52 + chance * 0.1, -0.385, width - 0.03, 0.03)
			x += width


func _shelf() -> void:
	_case([0.14, 0.98, 1.6])
	for sack: int in 3:
		paint(Paint.CAP.darkened(sack % 2 * 0.15))
		lathe(sack * 0.58 - 0.58, 0.14, -0.52, [0.24, 0, 0.29, 0.25, 0.07, 0.54, 0.14, 0.66], 6)
	for jar: int in 4:
		var x: float = jar * 0.44 - 0.66
		paint([CLAY, MARBLE, CLAY, Paint.NAVY][jar])
		lathe(x, 0.98, -0.52, [0.1, 0, 0.19, 0.2, 0.08, 0.34, 0.12, 0.4 + jar % 2 * 0.05], 6)
		paint([Paint.LEAF, Paint.RED, Paint.MAGIC, BRASS][jar])
		lathe(x, 1.6, -0.5, [0.12, 0, 0.12, 0.2, 0.04, 0.27, 0.04, 0.42 - jar % 2 * 0.1], 5)


func _weapon_rack() -> void:
	paint(Paint.BARK)
	block(0, 0, -0.65, 2.0, 0.18, 0.7)
	for x: float in BOTH:
		block(x * 0.94, 0.18, -0.8, 0.12, 1.4, 0.4)
	paint(OAK)
	for y: float in [0.6, 1.3]:
		block(0, y, -0.68, 2.0, 0.12, 0.1)
	for x: float in [-0.68, 0.1]:
		rod(Vector3(x, 0.18, -0.5), Vector3(x, 1.95, -0.6), 0.035)
	paint(STEEL)
	lathe(-0.68, 1.9, -0.6, [0.03, 0, 0.11, 0.12, 0, 0.48], 4)
	plate([0.13, 1.68, 0.13, 1.8, 0.42, 1.98, 0.48, 1.74, 0.42, 1.5], -0.57, 0.04)
	plate([0.07, 1.8, 0.07, 1.68, -0.12, 1.58, -0.16, 1.74, -0.12, 1.9], -0.57, 0.04)
	plate([-0.32, 0.18, -0.39, 0.35, -0.39, 1.25, -0.25, 1.25, -0.25, 0.35], -0.54, 0.04)
	paint(BRASS)
	block(-0.32, 1.25, -0.56, 0.36, 0.06, 0.08)
	block(-0.32, 1.31, -0.56, 0.05, 0.28, 0.05, 1.6)
	pose(0.53, 0.8, -0.62, Vector3(90, 0, 0))
	paint(STEEL)
	lathe(0, 0, 0, [0.36, 0, 0.36, 0.05])
	lathe(0, 0.07, 0, [0.1, 0, 0.04, 0.08], 6)
	paint(CRIMSON)
	lathe(0, 0.05, 0, [0.31, 0, 0.1, 0.04])


func _barrel() -> void:
	use("wood")
	lathe(0, 0, 0, [0.48, 0, 0.6, 0.4, 0.6, 0.85, 0.48, 1.25, 0.43, 1.25, 0.43, 1.19], 10)
	paint(IRON)
	_hoop(0.18, 0.55, 0.58)
	_hoop(0.97, 0.58, 0.55)


func _crate() -> void:
	use("wood")
	block(0, 0, 0, 1.14, 1.14, 1.14)
	paint(OAK)
	for quarters: int in 4:
		turn(quarters)
		block(0.54, 0, 0.54, 0.16, 1.2, 0.16)
		block(0, 0, 0.54, 0.92, 0.16, 0.13)
		block(0, 1.03, 0.54, 0.92, 0.16, 0.13)
		plate([-0.46, 0.1, -0.46, 0.3, 0.46, 1.1, 0.46, 0.9], 0.59)


func _chest() -> void:
	use("wood")
	block(0, 0, 0, 1.2, 0.52, 0.78)
	paint(BRASS)
	block(0, 0.46, 0, 1.26, 0.07, 0.84)
	block(0, 0.32, 0.42, 0.22, 0.3, 0.06)
	for x: float in BOTH:
		block(x * 0.42, 0, 0, 0.12, 0.46, 0.83)
	paint(Paint.INK)
	decal(0, 0.38, 0.455, 0.06, 0.12)
	pose(0, 0.53, 0, Vector3(0, 90, 0))
	var lid: Array[float] = [0.39, 0, -0.39, 0, -0.32, 0.2, -0.13, 0.32, 0.13, 0.32, 0.32, 0.2]
	use("wood")
	plate(lid, 0.6, 1.2)
	paint(BRASS)
	place = place.scaled_local(Vector3(1.07, 1.07, 1))
	for z: float in [-0.36, 0.48]:
		plate(lid, z, 0.12)


func _anvil() -> void:
	use("wood")
	lathe(0, 0, 0, [0.52, 0, 0.44, 0.15, 0.43, 0.45])
	paint(IRON)
	block(0, 0.45, 0, 0.62, 0.2, 0.44, 0.5)
	block(0, 0.65, 0, 0.32, 0.15, 0.2, 1.9)
	paint(IRON.lerp(STEEL, 0.45))
	block(0.08, 0.8, 0, 0.86, 0.16, 0.38)
	rod(Vector3(-0.34, 0.85, 0), Vector3(-0.8, 0.93, 0), 0.13, 0.1, 6)
	paint(STEEL)
	block(0.2, 0.96, 0, 0.12, 0.1, 0.24)
	paint(OAK)
	rod(Vector3(0.2, 1.0, 0), Vector3(-0.25, 0.98, 0.12), 0.03)


func _forge() -> void:
	use("brick", Color(0.8, 0.8, 0.85))
	block(0, 0, -0.25, 3.4, 0.75, 1.5)
	block(0, 0.85, -0.83, 2.0, 0.9, 0.34)
	block(0, 2.25, -0.55, 1.1, 0.7, 0.9)
	for x: float in BOTH:
		block(x * 0.95, 0.85, -0.4, 0.3, 0.8, 0.9)
	use("trim")
	block(0, 0.75, -0.22, 3.55, 0.1, 1.56)
	block(0, 1.65, -0.35, 2.4, 0.16, 1.3)
	use("cap")
	block(0, 1.81, -0.42, 2.2, 0.45, 1.15, 0.55)
	paint(Paint.INK)
	decal(0, 0.85, -0.65, 1.6, 0.8)
	plate([0.35, 0.05, -0.35, 0.05, -0.35, 0.38, 0, 0.55, 0.35, 0.38], 0.505)
	block(0, 0.85, -0.12, 1.55, 0.06, 1.0, 0.9)
	paint(STEEL)
	for bar: int in 3:
		block(1.3 + bar % 2 * 0.24, 0.85, bar * 0.3 - 0.4, 0.16, 0.1, 0.4, 0.8)
	paint(Paint.BARK)
	lathe(-1.42, 0.85, 0, [0.18, 0, 0.24, 0.34, 0.2, 0.34, 0.2, 0.26])
	use("flame", Paint.WINE)
	patch(0, 0.915, -0.12, 1.25, 0.75)
	decal(0, 0.08, 0.51, 0.55, 0.15)
	for x: float in [-0.42, 0.0, 0.42]:
		fire(x, 0.91, -0.1, 0.62 - absf(x) * 0.4)


## An open cupboard with a board below each of [param heights].
func _case(heights: Array[float]) -> void:
	use("wood")
	block(0, 0, (WALL_Z - 1.0) / 2.0, 1.86, 2.2, 1.0 + WALL_Z)
	paint(Paint.BARK.darkened(0.35))
	decal(0, 0, WALL_Z + 0.01, 1.86, 2.2)
	paint(Paint.WOOD)
	for x: float in BOTH:
		block(x * 0.965, 0, -0.65, 0.07, 2.2, 0.7)
	block(0, 2.2, -0.62, 2.0, 0.12, 0.76)
	paint(OAK)
	for y: float in heights:
		block(0, y - 0.07, -0.53, 1.86, 0.07, 0.42)


func _hoop(y: float, radius: float, top_radius: float) -> void:
	lathe(0, y, 0, [radius, 0, top_radius, 0.1], 10)
