extends RefCounted
## The furniture ids, by how they stand, and their footprints.

const SOLID: Array[String] = [
	"table",
	"bench",
	"bed",
	"coffin",
	"altar",
	"counter",
	"fountain",
	"forge",
	"bookshelf",
	"shelf",
	"weapon_rack",
	"armor",
	"barrel",
	"crate",
	"chest",
	"throne",
	"statue",
	"column",
	"cage",
	"anvil",
	"plant",
	"brazier",
	"shopkeeper"
]
const LOOSE: Array[String] = ["chair", "bones", "gold", "cobweb", "rat", "skeleton", "ogre"]
const FLAT: Array[String] = ["rug", "carpet", "grass"]
const ON_WALLS: Array[String] = ["torch", "banner", "chains"]
const ON_TABLES: Array[String] = ["candle", "book", "dish", "potion"]
## These fill their cell's width, so that a run of them shows no gap.
const RUNS: Array[String] = ["bookshelf", "shelf", "weapon_rack"]
const FOOTPRINTS: Dictionary[String, Vector2i] = {
	"table": Vector2i(2, 1),
	"bench": Vector2i(2, 1),
	"bed": Vector2i(1, 2),
	"coffin": Vector2i(1, 2),
	"altar": Vector2i(2, 1),
	"counter": Vector2i(3, 1),
	"fountain": Vector2i(2, 2),
	"forge": Vector2i(2, 1),
	"rug": Vector2i(3, 2),
}


static func ids() -> Array[String]:
	return SOLID + LOOSE + FLAT + ON_WALLS + ON_TABLES


## In cells, across by deep, for a thing that faces south.
static func footprint(id: String) -> Vector2i:
	return FOOTPRINTS.get(id, Vector2i.ONE)
