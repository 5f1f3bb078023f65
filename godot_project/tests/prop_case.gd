extends "kit_case.gd"
## The base of tests of props' art: one furnished room, between the entrance's and the boss's.

const ROOM = Rect2i(6, 1, 9, 7)
const CELL = 4.0
## How far the face of the test kit's walls stands before a cell's edge.
const WALL = 0.5

var builder
var spawner


func rule(id, arrangement, properties = {}):
	var defaults = {id = id, arrangement = arrangement, min_per_room = 1, max_per_room = 1}
	return with(DungeonPropRule.new(), defaults.merged(properties, true))


func art(id, resource, properties = {}):
	var slot = "scene" if resource is PackedScene else "art"
	return with(DungeonSceneOption.new(), {"id": id, slot: resource}.merged(properties))


func box_art(id, size, properties = {}):
	return art(id, boxes_scene([AABB(Vector3(-size.x, 0, -size.z) / 2, size)]), properties)


func picture(width, height):
	return ImageTexture.create_from_image(Image.create_empty(width, height, false, Image.FORMAT_L8))


func room_settings(rules):
	var rows = ["#".repeat(21)]
	for y in range(1, 8):
		rows.append("#" + ".".repeat(19) + "#" if y == 4 else "#...##.........##...#")
	var settings = drawn(rows + [rows[0]])
	settings.layout.rooms = [Rect2i(1, 1, 3, 7), ROOM, Rect2i(17, 1, 3, 7)]
	settings.furnishings = [with(DungeonFurnishing.new(), {props = rules})]
	return settings


func big_kit():
	var kit = with(DungeonKit.new(), {spawn_height = 0.9})
	kit.floors = [option(boxes_scene([AABB(Vector3(-2, -0.1, -2), Vector3(4, 0.1, 4))]))]
	kit.walls = [option(boxes_scene([AABB(Vector3(-2, 0, -WALL), Vector3(4, 4, 2 * WALL))]))]
	return kit


## The spawner comes before the painter, which it must not depend on.
func set_up(rules, options):
	builder = add(DungeonBuilder.new())
	builder.settings = room_settings(rules)
	spawner = add(DungeonSpawner.new(), {prop_scenes = options}, builder)


func furnish_3d(rules, options, kit = big_kit()):
	set_up(rules, options)
	var painter = kit_painter({kit = kit}, builder)
	check(builder.regenerate(), builder.error)
	return painter


func furnish_2d(rules, options):
	set_up(rules, options)
	var painter = tile_painter({}, builder)
	check(builder.regenerate(), builder.error)
	return painter


## At least one.
func spawned(id):
	var nodes = spawner.get_spawned(id)
	check(not nodes.is_empty(), "no " + id)
	return nodes


func box_of(node):
	var meshes = node.find_children("*", "MeshInstance3D", true, false)
	if node is MeshInstance3D:
		meshes.append(node)
	var boxes = meshes.map(func(it): return it.global_transform * it.get_aabb())
	return boxes.reduce(func(all, box): return all.merge(box))


func rect_of(sprite):
	return sprite.global_transform * sprite.get_rect()


func facing_of(node):
	var facing = node.get_meta("dungeon_facing")
	return Vector3(facing.x, 0, facing.y)


## From a box to the face of the room's wall in that direction.
func gap_to_wall(box, way, cell = CELL, wall = WALL):
	var corner = Vector3(ROOM.position.x, 0, ROOM.position.y) * cell
	var inside = AABB(corner, Vector3(ROOM.size.x, 0, ROOM.size.y) * cell)
	return inside.get_support(way).dot(way) - wall - box.get_support(way).dot(way)


func check_near(found, expected, about = "", tolerance = 0.01):
	check(absf(found - expected) <= tolerance, "%s: %s is not %s" % [about, found, expected])
