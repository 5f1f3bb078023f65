extends "carver.gd"
## The meshes of creatures, floor coverings, litter and small things, one method an id.

const THREAD: Color = Color("d9a24c")
## How far each layer of a flat thing lies above the last, so that they do not flicker.
const LAYER: float = 0.004


func _shopkeeper() -> void:
	paint(Paint.MOSS)
	lathe(0, 0.2, 0, [0.36, 0, 0.42, 0.5, 0.33, 1.05, 0.1, 1.2])
	for x: float in BOTH:
		paint(Paint.BARK)
		block(x * 0.16, 0, 0.07, 0.2, 0.22, 0.38, 0.8)
		paint(Paint.MOSS)
		rod(Vector3(x * 0.3, 1.25, 0), Vector3(x * 0.52, 0.92, 0.1), 0.12, 1.0, 5)
		rod(Vector3(x * 0.52, 0.94, 0.06), Vector3(x * 0.36, 0.95, 0.4), 0.1, 1.0, 5)
		paint(Paint.SKIN)
		ball(x * 0.34, 0.96, 0.45, 0.09, 5)
		paint(Paint.INK)
		decal(x * 0.075, 1.58, 0.215, 0.045, 0.055)
	paint(Paint.BONE)
	block(0, 0.3, 0.36, 0.46, 0.5, 0.1, 0.85)
	lathe(0, 1.12, 0.17, [0.02, 0, 0.18, 0.24, 0.17, 0.38], 6)
	paint(Paint.BARK)
	lathe(0, 0.76, 0, [0.43, 0, 0.415, 0.1])
	paint(Paint.SKIN)
	ball(0, 1.57, 0, 0.225, 8)
	block(0, 1.49, 0.24, 0.08, 0.09, 0.1, 0.6)
	paint(BRASS)
	block(0, 0.74, 0.41, 0.14, 0.14, 0.05)
	lathe(0, 1.68, 0, [0.25, 0, 0.25, 0.06])
	rod(Vector3(0.2, 1.75, 0.1), Vector3(0.36, 2.12, 0), 0.06, 0.2)
	paint(PLUM)
	lathe(0, 1.74, 0, [0.25, 0, 0.33, 0.09, 0.14, 0.22])


func _rat() -> void:
	paint(Paint.STONE)
	pose(0, 0.24, -0.35, Vector3(90, 0, 0))
	lathe(0, 0, 0, [0.08, 0, 0.22, 0.16, 0.22, 0.42, 0.13, 0.62, 0.16, 0.72, 0.03, 1.02], 6)
	pose(0, 0, 0)
	paint(Paint.SKIN.lerp(Paint.RED, 0.25))
	ball(0, 0.24, 0.68, 0.04, 4)
	rod(Vector3(0, 0.22, -0.33), Vector3(0.12, 0.06, -0.68), 0.04, 0.7)
	rod(Vector3(0.12, 0.06, -0.67), Vector3(0.48, 0.04, -0.8), 0.03, 0.3)
	for x: float in BOTH:
		ball(x * 0.13, 0.42, 0.33, 0.075, 5)
		for z: float in [-0.15, 0.22]:
			block(x * 0.16, 0, z, 0.09, 0.12, 0.16, 0.6)
	use("red_glow", Paint.RED)
	for x: float in BOTH:
		block(x * 0.075, 0.3, 0.48, 0.045, 0.045, 0.045)


func _skeleton() -> void:
	skull(0, 1.66, 0.02, Paint.WINE)
	paint(Paint.BONE)
	block(0, 0.85, -0.05, 0.06, 0.65, 0.06)
	block(0, 0.78, 0, 0.22, 0.14, 0.13, 1.5)
	for rib: int in 4:
		block(0, 1.06 + rib * 0.1, 0, 0.26 + rib * 0.06, 0.05, 0.22)
	for x: float in BOTH:
		rod(Vector3(x * 0.11, 0.82, 0), Vector3(x * 0.18, 0.45, 0.08), 0.04, 1.4)
		rod(Vector3(x * 0.18, 0.45, 0.08), Vector3(x * 0.18, 0.04, 0), 0.045, 0.7)
		block(x * 0.18, 0, 0.06, 0.11, 0.06, 0.26)
		rod(Vector3(x * 0.23, 1.4, 0), Vector3(x * 0.37, 1.08, 0), 0.05, 0.7)
		rod(Vector3(x * 0.37, 1.08, 0), Vector3(x * 0.42, 1.05, 0.32), 0.04)
	pose(-0.42, 1.0, 0.32, Vector3(20, 0, 10))
	paint(STEEL)
	plate([0.05, 0.15, -0.05, 0.15, -0.05, 0.85, 0, 0.98, 0.05, 0.85], 0.015, 0.03)
	paint(BRASS)
	block(0, 0.11, 0, 0.28, 0.05, 0.06)
	pose(0.42, 1.02, 0.32, Vector3(90, 20, 0))
	paint(Paint.WOOD)
	lathe(0, 0, 0, [0.3, 0, 0.3, 0.05])
	paint(STEEL)
	lathe(0, 0.05, 0, [0.1, 0, 0.04, 0.07], 6)


func _ogre() -> void:
	var hide: Color = Paint.LEAF.lerp(Paint.MOSS, 0.35)
	paint(hide)
	lathe(0, 0.85, 0, [0.46, 0, 0.6, 0.35, 0.52, 0.75, 0.56, 1.0, 0.22, 1.25])
	ball(0, 2.18, 0.2, 0.29, 8)
	block(0, 1.93, 0.36, 0.42, 0.17, 0.32)
	for x: float in BOTH:
		paint(hide)
		lathe(x * 0.28, 0.1, 0, [0.17, 0, 0.25, 0.7], 6)
		block(x * 0.29, 0, 0.1, 0.36, 0.17, 0.55, 0.8)
		ball(x * 0.6, 1.8, 0, 0.29)
		rod(Vector3(x * 0.66, 1.75, 0), Vector3(x * 0.78, 1.25, 0.05), 0.18, 0.9, 6)
		rod(Vector3(x * 0.78, 1.32, 0.02), Vector3(x * 0.72, 1.0, 0.35), 0.17, 1.0, 6)
		ball(x * 0.72, 0.97, 0.4, 0.2)
		rod(Vector3(x * 0.24, 2.2, 0.18), Vector3(x * 0.46, 2.34, 0.12), 0.08, 0.0)
		paint(Paint.BONE)
		lathe(x * 0.15, 2.08, 0.5, [0.045, 0, 0, 0.16], 4)
		paint(Paint.GOLD)
		block(x * 0.1, 2.22, 0.45, 0.08, 0.05, 0.05)
		paint(Paint.INK)
		rod(Vector3(x * 0.03, 2.28, 0.47), Vector3(x * 0.18, 2.34, 0.42), 0.03)
	decal(0, 2.04, 0.525, 0.26, 0.035)
	paint(Paint.WOOD)
	lathe(0, 0.55, 0, [0.6, 0, 0.52, 0.38])
	rod(Vector3(-0.72, 0.78, 0.33), Vector3(-0.72, 2.0, 0.76), 0.06, 3.2, 6)
	paint(Paint.BARK)
	lathe(0, 0.9, 0, [0.54, 0, 0.57, 0.14])
	paint(IRON)
	lathe(0.6, 1.88, 0, [0.35, 0, 0.2, 0.22, 0.07, 0.24, 0, 0.48], 6)
	paint(BRASS)
	block(0, 0.87, 0.52, 0.2, 0.2, 0.06)


func _rug() -> void:
	paint(Paint.CAP)
	for tassel: int in 14:
		patch(0, 0.012, (tassel - 6.5) * 0.24, 5.6, 0.09)
	var bands: Array[Color] = [Paint.WINE, THREAD, CRIMSON, THREAD, Paint.NAVY.darkened(0.3)]
	for band: int in bands.size():
		var inset: float = [0.0, 0.2, 0.34, 0.85, 0.97][band]
		paint(bands[band])
		patch(0, 0.016 + band * LAYER, 0, 5.25 - inset, 3.4 - inset)
	for x: float in [-1.65, 0.0, 1.65]:
		for band: int in 4:
			paint([THREAD, Paint.WINE, CRIMSON, Paint.BONE][band])
			_diamond(x, 0.036 + band * LAYER, [1.0, 0.88, 0.55, 0.2][band] * (0.42 if x else 1.05))


## It lies above a rug that it crosses.
func _carpet() -> void:
	for band: int in 3:
		paint([Paint.WINE, THREAD, CRIMSON][band])
		patch(0, 0.052 + band * LAYER, 0, [1.7, 1.52, 1.38][band], 2.0)
	paint(CRIMSON.lerp(THREAD, 0.6))
	_diamond(0, 0.064, 0.36)
	paint(Paint.WINE)
	_diamond(0, 0.068, 0.26)


func _grass() -> void:
	paint(Paint.MOSS.darkened(0.1))
	lathe(0, 0, 0, [1.0, 0, 0.8, 0.03], 11)
	for tuft: int in 9:
		var jitter: float = Paint.noise(Vector2i(tuft, 0))
		var x: float = (tuft % 3 - 1) * 0.58 + jitter * 0.3 - 0.15
		var z: float = (floori(tuft / 3.0) - 1) * 0.58 + Paint.noise(Vector2i(tuft, 1)) * 0.3 - 0.15
		pose(x, 0.03, z, Vector3(0, jitter * 360, 0))
		for blade: int in 4:
			paint(Paint.MOSS.lerp(Paint.LEAF, 0.4 + blade * 0.2))
			var lean: Vector3 = _spoke(blade, 4)
			rod(lean * 0.04, lean * 0.17 + Vector3.UP * (0.16 + blade * 0.04), 0.07, 0.0, 3)
		if tuft % 2 == 0:
			paint([Paint.BONE, Paint.RED, Paint.GOLD][tuft % 3])
			lathe(0, 0.2, 0, [0, 0, 0.08, 0.08], 5)


func _bones() -> void:
	pose(-0.3, 0, -0.2, Vector3(0, 25, 0))
	skull(0, 0.2, 0)
	paint(Paint.BONE.darkened(0.08))
	for bone: Vector3 in [
		Vector3(0.35, 40, -0.3), Vector3(-0.3, -20, 0.42), Vector3(-0.2, 60, 0.4)
	]:
		pose(bone.x, 0.06, bone.z, Vector3(0, bone.y, 90))
		lathe(0, -0.32, 0, [0.075, 0, 0.035, 0.1, 0.035, 0.54, 0.075, 0.64], 4)
	pose(0.42, 0.02, 0.32, Vector3(0, -25, 0))
	for rib: int in 3:
		for x: float in BOTH:
			var z: float = rib * 0.13 - 0.13
			rod(Vector3(0, 0.18, z), Vector3(x * 0.2, 0.01, z), 0.028, 0.6, 3)
	block(0, 0.16, 0, 0.05, 0.05, 0.44)


func _gold() -> void:
	paint(Paint.GOLD)
	lathe(0, 0, 0, [0.66, 0, 0.42, 0.17, 0.2, 0.38, 0, 0.46], 9)
	for coin: int in 14:
		var reach: float = 0.16 + coin * 0.05
		var at: Vector3 = Vector3.RIGHT.rotated(Vector3.UP, coin * 2.4) * reach
		pose(at.x, maxf(0.02, 0.52 - reach * 0.75), at.z, Vector3(0, coin * 70, 12))
		paint([Paint.GOLD.lightened(0.35), BRASS][coin % 2])
		lathe(0, 0, 0, [0.08, 0, 0.08, 0.03], 5)
	pose(0, 0, 0)
	paint(BRASS)
	lathe(0.5, 0, 0.45, [0.11, 0, 0.03, 0.07, 0.03, 0.2, 0.13, 0.28, 0.14, 0.42], 6)
	for x: float in BOTH:
		paint(Paint.RED if x < 0 else Paint.MAGIC)
		lathe(x * 0.25, 0.18, 0.1 - x * 0.18, [0, 0, 0.1, 0.12, 0, 0.22], 4)


## Strands fan out from the top of the corner to a line between the two walls.
func _cobweb() -> void:
	paint(Color("d8d8e0"))
	var hub: Vector3 = Vector3(-0.55, 2.75, -0.55)
	var tips: Array[Vector3] = [
		Vector3(-0.95, 2.65, 0.95),
		Vector3(-0.95, 1.85, 0.55),
		Vector3(-0.9, 1.2, -0.25),
		Vector3(-0.25, 1.2, -0.9),
		Vector3(0.55, 1.85, -0.95),
		Vector3(0.95, 2.65, -0.95),
	]
	for index: int in tips.size():
		rod(hub, tips[index], 0.02, 1.0, 3)
		if index == 0:
			continue
		for share: float in [0.28, 0.52, 0.76]:
			rod(hub.lerp(tips[index - 1], share), hub.lerp(tips[index], share), 0.016, 1.0, 3)


func _candle() -> void:
	paint(BRASS)
	lathe(0, 0, 0, [0.14, 0, 0.04, 0.05, 0.04, 0.12, 0.1, 0.16], 6)
	paint(Paint.BONE)
	lathe(0, 0.16, 0, [0.055, 0, 0.055, 0.24], 6)
	flame(0, 0.41, 0, 0.16)


func _book() -> void:
	paint(Paint.NAVY)
	block(0, 0, 0, 0.7, 0.025, 0.5)
	for x: float in BOTH:
		pose(x * 0.16, 0.02, 0, Vector3(0, 0, x * 6))
		paint(Paint.BONE)
		block(0, 0, 0, 0.31, 0.05, 0.44)
		paint(Paint.STONE)
		for line: int in 4:
			patch(0, 0.054, line * 0.09 - 0.135, 0.21, 0.025)
	pose(0, 0, 0)
	paint(Paint.RED)
	patch(0, 0.062, 0.05, 0.035, 0.52)


func _dish() -> void:
	paint(STEEL.lightened(0.3))
	lathe(-0.1, 0, 0.02, [0.2, 0, 0.3, 0.05, 0.22, 0.03])
	paint(CLAY)
	ball(-0.15, 0.13, 0, 0.125)
	paint(Paint.BONE)
	rod(Vector3(-0.1, 0.13, 0), Vector3(0.1, 0.18, -0.08), 0.02, 1.7)
	lathe(0.32, 0.22, -0.12, [0.1, 0, 0.06, 0.05], 6)
	paint(Paint.LEAF)
	ball(-0.02, 0.08, 0.14, 0.06, 5)
	paint(Paint.WOOD)
	lathe(0.32, 0, -0.12, [0.11, 0, 0.095, 0.22], 6)
	paint(IRON)
	block(0.45, 0.05, -0.12, 0.08, 0.13, 0.03)


func _potion() -> void:
	use("red_glow", Paint.RED)
	lathe(0, 0, 0, [0.08, 0, 0.16, 0.1, 0.15, 0.2], 6)
	paint(Paint.MAGIC.lerp(Color.WHITE, 0.6))
	lathe(0, 0.2, 0, [0.15, 0, 0.05, 0.09, 0.05, 0.17, 0.07, 0.19], 6)
	paint(Paint.WOOD)
	lathe(0, 0.39, 0, [0.04, 0, 0.05, 0.06], 5)


func _diamond(x: float, y: float, radius: float) -> void:
	var at: Vector3 = Vector3(x, y, 0)
	var across: Vector3 = Vector3.RIGHT * radius
	var deep: Vector3 = Vector3.BACK * radius
	face([at + across, at + deep, at - across, at - deep])
