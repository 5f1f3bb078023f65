extends "gate_case.gd"
## The base of tests in which a body plays a flow with every kind of gate, and no script helps it.

const OPEN = DungeonPlaythrough.DOOR_OPEN
const SHUT = DungeonPlaythrough.DOOR_SHUT
const BARRED = DungeonPlaythrough.DOOR_BARRED
const ONE_WAY = DungeonPlaythrough.DOOR_ONE_WAY
const PUZZLE = """
entrance --- hub --- store[key red, key bomb, key small] --- pump[switch tide]
hub ---|spend small| pantry
hub ---|tide| sluice
entrance ---|!tide| cellar
entrance -.-|bomb| cave
store -->|red| drop --- ledge
ledge -.-> pump
ledge --> store
pump ---|tide, red| boss
"""

var builder
var spawner
var tracker
var playthrough
var hero


func start(is_3d = false, properties = {}, whole_doors = false):
	builder = gated(is_3d, 1, {props = []})
	spawner = with(builder.get_node("Spawner"), {key_scenes = {}, lock_scenes = {}})
	spawner.whole_doors = whole_doors
	for kind in ["switch", "cracked_wall"]:
		spawner.set(kind + "_scene", starter(kind, is_3d))
	builder.settings.layout.flow = PUZZLE
	with(builder.settings, {edition = 3, width = 64, height = 64}.merged(properties, true))
	hero = add_body(builder, Vector2i.ZERO)
	tracker = add(DungeonTracker.new(), {followed = hero}, builder)
	playthrough = add(DungeonPlaythrough.new(), {}, builder)
	check(builder.regenerate(), builder.error)


## The gate between two rooms of the flow.
func gate(from_tag, to_tag):
	var ends = [from_tag, to_tag].map(func(tag): return builder.dungeon.get_rooms_tagged(tag)[0])
	for door in builder.dungeon.doors:
		if door.kind != door.KIND_OPEN and door.from_room in ends and door.to_room in ends:
			return door
	return null


func key(key_name):
	return builder.dungeon.keys.filter(func(it): return it.name == key_name)[0]


func state_of(door):
	return playthrough.get_door_state(door.cells[0])


func in_hand():
	var names = playthrough.get_keys_in_hand().map(func(it): return String(it))
	names.sort()
	return names


func put(cell, body = hero):
	body.position = centre_of(builder, cell)
	await physics_frames(3)


## Walks at a door from the cell before it, or behind it, and returns whether the hero gets through.
func passes(door, is_behind = false, lane = 0):
	var way = -door.facing if is_behind else door.facing
	await put(door.cells[lane] - way)
	return await push(builder, hero, door.cells[lane] + way, 45) == door.cells[lane] + way


## From the room's middle, since a switch flips only for one who comes to it.
func visit(key_name):
	await put(builder.dungeon.entrance_cell)
	await put(key(key_name).cell)
