extends RefCounted
## The 2D props and the hero, one letter a pixel.

const Paint := preload("paint.gd")

const COLORS: Dictionary[String, Color] = {
	"k": Paint.INK,
	"d": Paint.SLATE,
	"s": Paint.STONE,
	"c": Paint.CAP,
	"L": Paint.BONE,
	"b": Paint.BARK,
	"w": Paint.WOOD,
	"p": Paint.PINE,
	"G": Paint.GOLD,
	"o": Paint.FIRE,
	"r": Paint.WINE,
	"R": Paint.RED,
	"n": Paint.NAVY,
	"M": Paint.MAGIC,
	"f": Paint.SKIN,
}
## These lie flat on the floor, so they get no outline.
const FLAT: Array[String] = ["entrance"]
const DRAWINGS: Dictionary[String, String] = {
	"crate":
	"""
	cppppppppppppc
	pwwwbwwwwbwwwp
	pwwwbwwwwbwwwp
	pppppppppppppp
	bbbbbbbbbbbbbb
	cppppppppppppc
	pbbbbbbbbbpppw
	pbwwbwwbpppbbw
	pbwwbwpppbbwbw
	pbwwpppbbwwwbw
	pbpppbbwbwwwbw
	pppbbwwwbwwwbw
	swwwwwwwwwwwws
	bbbbbbbbbbbbbb
	""",
	"torch":
	"""
	....o...
	...oo...
	...oGo.o
	.ooGGo..
	.oGGLGo.
	.oGLLGo.
	.RoGGoR.
	cccccccs
	.ssssdd.
	..sddd..
	...wb...
	...wb...
	...wb...
	..ssdd..
	""",
	"chest":
	"""
	.pGppppppppGp.
	wwGwwwwwwwwGww
	wwGwwwwwwwwGww
	bbpbbbbbbbbpbb
	GGGGGGLLGGGGGG
	kkkkkGkkGkkkkk
	wwGwwGkkGwwGww
	wwGwwpGGpwwGww
	bbpbbbbbbbbpbb
	wwpwwwwwwwwpww
	pppppppppppppp
	""",
	"door":
	"""
	.pw..........pw.
	.sd..........sd.
	.pw..........pw.
	.pw..........pw.
	LLc..........LLc
	LccLccsLLcsLcLcc
	LcccccscccsccLcc
	ccsssssssssssccs
	sss..........sss
	................
	................
	................
	................
	................
	""",
	"lock":
	"""
	Lccccccccccccccs
	cddddddddddddddd
	ck.cd.cd.cd.cdks
	ck.cd.cd.cd.cdks
	ck.cdLGGGGp.cdks
	cssssGGkkGpsssss
	cddddGkkkkpdddds
	ck.cdGkkkkp.cdks
	ck.cdGGkkGp.cdks
	cssssGGkkGpsssss
	cddddppppppdddds
	ck.cd.cd.cd.cdks
	ck.cd.cd.cd.cdks
	ck.cd.cd.cd.cdks
	csssssssssssssss
	dddddddddddddddd
	""",
	"key":
	"""
	.LGG........
	LG.GG.......
	G...GLLGGGGG
	Gp.GpppGppGp
	.ppp...G..G.
	.......p..p.
	............
	............
	............
	............
	""",
	"boss":
	"""
	L............L
	Lc..RRRRRR..cL
	.LcRooRRRRRcL.
	..RRRRRRRRRr..
	..RkkRRRRkkr..
	..RGGkRRkGGr..
	.rRRRRRRRRRrr.
	RRrRLkLLkLrrRR
	RRrRkkkkkkrrRr
	RRkrRLRRLrrkRr
	LLkRrrrrrrrkLL
	...bbbGGbbb...
	...RRr..RRr...
	..rrrr..rrrr..
	""",
	"entrance":
	"""
	....nMMMMn....
	..nMn....nMn..
	.nM...MM...Mn.
	.M...MnnM...M.
	nn..Mn..nM..nn
	M..Mn....nM..M
	M.Mn..LM..nM.M
	M.Mn..MM..nM.M
	M..Mn....nM..M
	nn..Mn..nM..nn
	.M...MnnM...M.
	.nM...MM...Mn.
	..nMn....nMn..
	....nMMMMn....
	""",
	"stairs_up":
	"""
	..........LLLL
	..........Lccs
	..........cccs
	.......LLLssss
	.......Lcccscs
	.......ccccscs
	....LLLssssssd
	....Lccscccssd
	....cccscccssd
	.LLLsssssssddd
	.Lccccscccsssd
	.cccccscccsssd
	.ssssssssddddd
	""",
	"stairs_down":
	"""
	LLLLLLLLLLLLLc
	cdddddddddddds
	cLckkkkkkkkkks
	cLckkkkkkkkkks
	cLcdcskkkkkkks
	cLcdcskkkkkkks
	cLcdcsksdkkkks
	cLcdcsksdkkkks
	cLcdcsksdkdkks
	cLcdcsksdkdkks
	cLcdcsksdkdkks
	cLcdcsksdkdkks
	cccccccccccccs
	ssssssssssssss
	""",
	"hero":
	"""
	...RRR..
	..LLLcR.
	.LLLccs.
	.cccsss.
	.bfkfkf.
	.bfffff.
	.RRRRRr.
	RnMMMnnf
	fnMMnnn.
	.bbGGbb.
	.nn..nn.
	.ww..ww.
	""",
	"shut_door":
	"""
	................
	................
	................
	LcppppppppppppLc
	ccwwbwwwbwwwbwcc
	csddddddddddddcs
	cswwbwwwbwGGbwcs
	cswwbwwwbwppbwcs
	csddddddddddddcs
	ssbbbbbbbbbbbbss
	................
	................
	................
	................
	................
	""",
	"coin":
	"""
	..GGG..
	.GLLGp.
	GLGGpGp
	GLGGpGp
	GGGGpGp
	.GppGp.
	..ppp..
	.......
	.......
	.......
	""",
	"one_way_door":
	"""
	................
	.....M....M.....
	.....nM..Mn.....
	......nMMn......
	.......nn.......
	LLc..........LLc
	Lcccs......sccLc
	ccsscs....scsccs
	sss.scs..scs.sss
	.....ss..ss.....
	................
	.....M....M.....
	.....nM..Mn.....
	......nMMn......
	.......nn.......
	""",
	"rubble":
	"""
	.Lc..........c..
	.cs.........Lcs.
	.............s..
	c...............
	s...............
	................
	..............Lc
	Lcc...........cs
	ccs.............
	.ss.............
	.............c..
	...c.........s..
	...s............
	................
	""",
}
## These come in each of the palette's KEY_COLORS too, as "red_key" and so on.
const DYED: Array[String] = ["key", "lock"]


static func sheet() -> Image:
	var image: Image = Image.create_empty(16 * _names().size(), 16, false, Image.FORMAT_RGBA8)
	for sprite: String in _names():
		var pixels: Dictionary[Vector2i, Color] = _pixels(sprite)
		Paint.fill(image, cell(sprite), outlined.bind(pixels, sprite not in FLAT))
	return image


static func cell(sprite: String) -> Rect2i:
	return Rect2i(_names().find(sprite) * 16, 0, 16, 16)


static func _names() -> Array[String]:
	var names: Array[String] = DRAWINGS.keys()
	for drawing: String in DYED:
		for color: String in Paint.KEY_COLORS:
			names.append("%s_%s" % [color, drawing])
	return names


## The gold takes the colour, and the iron a little of it.
static func _dyed(color: Color) -> Dictionary[String, Color]:
	var colors: Dictionary[String, Color] = COLORS.duplicate()
	colors["G"] = color
	colors["p"] = Paint.lit(color, -0.4)
	for iron: String in ["c", "s"]:
		colors[iron] = colors[iron].lerp(color, 0.3)
	return colors


## Drawings rest on the bottom of the cell, so that they also stand on the ground in a side view.
static func _pixels(sprite: String) -> Dictionary[Vector2i, Color]:
	var colors: Dictionary[String, Color] = COLORS
	if sprite not in DRAWINGS:
		colors = _dyed(Paint.KEY_COLORS[sprite.get_slice("_", 0)])
		sprite = sprite.get_slice("_", 1)
	return pixels_of(DRAWINGS[sprite], colors)


static func pixels_of(drawing: String, colors: Dictionary) -> Dictionary[Vector2i, Color]:
	var rows: PackedStringArray = drawing.replace("\t", "").split("\n", false)
	var corner: Vector2i = Vector2i((16 - rows[0].length()) >> 1, maxi(0, 15 - rows.size()))
	var pixels: Dictionary[Vector2i, Color] = {}
	for y: int in rows.size():
		for x: int in rows[y].length():
			if rows[y][x] != ".":
				pixels[corner + Vector2i(x, y)] = colors[rows[y][x]]
	return pixels


static func outlined(p: Vector2i, pixels: Dictionary[Vector2i, Color], outline: bool) -> Color:
	if p in pixels:
		return pixels[p]
	for step: Vector2i in [Vector2i.UP, Vector2i.DOWN, Vector2i.LEFT, Vector2i.RIGHT]:
		if outline and p + step in pixels:
			return Paint.INK
	return Color(Paint.INK, 0.0)
