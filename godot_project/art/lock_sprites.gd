extends RefCounted
## The 2D art of keys and doors whose colour the game chooses. What is white here gets that colour.

const Files := preload("files.gd")
const Paint := preload("paint.gd")
const Sprites := preload("sprites.gd")

const FILE: String = "2d/locks.png"
const WHITES: Dictionary[String, Color] = {"W": Color.WHITE, "g": Color(0.62, 0.58, 0.6)}
const DRAWINGS: Dictionary[String, String] = {
	"bars":
	"""
	Lccccccccccccccs
	cddddddddddddddd
	ck.cd.cd.cd.cdks
	ck.cd.cd.cd.cdks
	ck.cd.cd.cd.cdks
	csssssssssssssss
	cdddddddddddddds
	ck.cd.cd.cd.cdks
	ck.cd.cd.cd.cdks
	csssssssssssssss
	cdddddddddddddds
	ck.cd.cd.cd.cdks
	ck.cd.cd.cd.cdks
	ck.cd.cd.cd.cdks
	csssssssssssssss
	dddddddddddddddd
	""",
	"planks":
	"""
	Lccccccccccccccs
	cbbbbbbbbbbbbbbd
	cpwwbpwwbpwwbpws
	cpwwbpwwbpwwbpws
	cssssssssssssssd
	cdcdddcddcdddcdd
	cpwwbpwwbpwwbpws
	cpwwbpwwbpwwbpws
	cpwwbpwwbpwwbpws
	cpwwbpwwbpwwbpws
	cpwwbpwwbpwwbpws
	cssssssssssssssd
	cdcdddcddcdddcdd
	cpwwbpwwbpwwbpws
	cbbbbbbbbbbbbbbs
	dddddddddddddddd
	""",
	"portcullis":
	"""
	Lccccccccccccccs
	cddddddddddddddd
	cksdksdksdksdkss
	cssssssssssssssd
	ckdkkdkkdkkdkkds
	cksdksdksdksdkss
	cssssssssssssssd
	ckdkkdkkdkkdkkds
	cksdksdksdksdkss
	cssssssssssssssd
	ckdkkdkkdkkdkkds
	cksdksdksdksdkss
	cssssssssssssssd
	ckdkkdkkdkkdkkds
	ckc.kc.kc.kc.kcs
	dk..k..k..k..kdd
	""",
	"padlock":
	"""
	.WWWW.
	.W..g.
	.W..g.
	WWWWWW
	WWkkWg
	WWkkWg
	WWWkWg
	WWWWWg
	gggggg
	......
	......
	......
	""",
	"keyhole":
	"""
	..WW..
	.WWWW.
	WWkkWg
	WWkkWg
	WWWkWg
	.WWWg.
	..gg..
	......
	......
	......
	......
	""",
	"cog":
	"""
	..WW..
	W.WW.W
	WWWWWW
	.WkkW.
	.WkkW.
	WWWWWg
	g.Wg.g
	..gg..
	......
	......
	......
	""",
	"key":
	"""
	.WWW........
	WW.WW.......
	W...WWWWWWWW
	Wg.WgggWggWg
	.ggg...W..W.
	.......g..g.
	............
	............
	............
	............
	""",
	"small_key":
	"""
	.WWW.
	WW.WW
	Wg.Wg
	.gWg.
	..W..
	..WW.
	..Wg.
	..WW.
	..gg.
	.....
	.....
	""",
	"lever_foot":
	"""
	...Lccccccs...
	..Lcdkkkkdcs..
	.Lcccccccccss.
	.sssssssssssd.
	""",
	"lever":
	"""
	.WWW..........
	WWWWg.........
	WWWWg.........
	.Wggg.........
	...Wg.........
	....Wg........
	.....Wg.......
	......Wg......
	..............
	..............
	..............
	""",
	"crack":
	"""
	......W...
	.W....W...
	..W..W....
	...WWW...W
	....WWW.W.
	...WWWWW..
	..W..WW...
	.W...W.W..
	W...W...W.
	....W.....
	..........
	..........
	""",
}


static func sheet() -> Image:
	var image: Image = Image.create_empty(16 * DRAWINGS.size(), 16, false, Image.FORMAT_RGBA8)
	for drawing: String in DRAWINGS:
		var colors: Dictionary = Sprites.COLORS.merged(WHITES)
		var pixels: Dictionary[Vector2i, Color] = Sprites.pixels_of(DRAWINGS[drawing], colors)
		Paint.fill(image, _cell(drawing), Sprites.outlined.bind(pixels, true))
	return image


static func texture(drawing: String) -> AtlasTexture:
	var result: AtlasTexture = AtlasTexture.new()
	result.resource_scene_unique_id = drawing
	result.atlas = Files.read(FILE)
	result.region = _cell(drawing)
	return result


static func _cell(drawing: String) -> Rect2i:
	return Rect2i(DRAWINGS.keys().find(drawing) * 16, 0, 16, 16)
