extends RefCounted
## What hangs on a wall. The format is described in sheet.gd.

const DRAWINGS: Dictionary[String, String] = {
	"torch":
	"""
	> 0 -14
	...o..
	..oo..
	.ooGo.
	.oGGoo
	oGLLGo
	RoGLoR
	.hiij.
	..wb..
	.iijj.
	..wb..
	""",
	"torch/east":
	"""
	> -4 -3
	....o..
	...oo..
	..ooGo.
	..oGGoo
	.oGLLGo
	.RoGLoR
	..hiij.
	j..wb..
	iijwb..
	j.wb...
	""",
	"torch/north":
	"""
	> 0 1
	...o..
	..oo..
	.ooGo.
	.oGGoo
	oGLLGo
	RoGLoR
	.hiij.
	.jjdd.
	""",
	"banner":
	"""
	> 0 -11
	GwwwwwwwwwwG
	.rrrrrrrrrr.
	.GRRRRRRRrp.
	.GRGRGRGRrp.
	.GRGGGGGRrp.
	.GRGGLGGRrp.
	.GRpppppRrp.
	.GRRRRRRRrp.
	.GRRRrrRRrp.
	.GRRr..rRrp.
	.GRr....rrp.
	.Gp......pp.
	""",
	"banner/east":
	"""
	> -4 -1
	G.......
	wGGGGGGG
	wrRRRRR.
	wrRGGR..
	wrGGR...
	wrGGR...
	wrRGGR..
	wrRRRRr.
	wppppppp
	G.......
	""",
	"banner/north":
	"""
	> 0 1
	.Gp......pp.
	.GRRRGGRRrp.
	.GRRGGGGRrp.
	.rrrrrrrrrr.
	GwwwwwwwwwwG
	""",
	"chains":
	"""
	> 0 -10
	kkkk....kkkk
	kijk....kijk
	.hk......hk.
	i.j.....i.j.
	ikjk....ikjk
	.hk......hk.
	i.j.....i.j.
	ikjk....hiik
	.hk....hk.kj
	hiik...ik.kj
	h..jk...jjjk
	ikkjk...kkk.
	.jjk........
	.kk.........
	""",
	"chains/east":
	"""
	> -3 0
	ik........
	jhk...hii.
	.kiih.ikkj
	..jjkhi..j
	..kk.kjjjk
	......kkk.
	..........
	ik........
	jhk.hii...
	.kihikkj..
	..kki..j..
	....kjjk..
	.....kk...
	""",
	"chains/north":
	"""
	> 0 1
	.hii........
	hkkkj.......
	i...j...hii.
	kjjjk..hkkkj
	.khk...i...j
	.i.j...kjjjk
	.ikj....khk.
	kihjk..kihjk
	""",
}
