extends CharacterBody2D
## Makes every move that [constant DungeonSettings.MOVE_PLATFORMER] counts on: it walks, climbs,
## drops through platforms, and jumps as high and as far as the settings say.

const RUN_SPEED: float = 96.0
const CLIMB_SPEED: float = 72.0
const FALL_SPEED: float = 300.0
const GRAVITY: float = 900.0
## From the hero's centre to just inside its soles.
const LEFT_FOOT: Vector2 = Vector2(-5.0, 7.9)
const RIGHT_FOOT: Vector2 = Vector2(5.0, 7.9)
const FEET: Vector2 = Vector2(0.0, 7.9)
## Deeper than a one-way platform's margin, so that it lets go.
const DROP: Vector2 = Vector2(0.0, 2.0)

@export var tiles: TileMapLayer

var is_climbing: bool = false

var _dungeon: GeneratedDungeon
var _ladders: Array[Vector2i]
var _jump_speed: float
var _jump_reach: float
var _reach_left: float = 0.0


func _physics_process(delta: float) -> void:
	var run: float = Input.get_axis(&"move_left", &"move_right")
	var climb: float = Input.get_axis(&"move_up", &"move_down")
	velocity.x = run * RUN_SPEED
	if climb > 0.5 and is_on_floor() and _is_open(LEFT_FOOT + DROP) and _is_open(RIGHT_FOOT + DROP):
		position += DROP
	_hold_or_leave_ladder(climb)
	if Input.is_action_just_pressed(&"jump") and (is_on_floor() or is_climbing):
		is_climbing = false
		velocity.y = -_jump_speed
		_reach_left = _jump_reach
	elif is_climbing:
		_climb(climb, delta)
	else:
		_fall(delta)
	move_and_slide()
	_reach_left = 0.0 if is_on_floor() else _reach_left - absf(get_position_delta().x)


func start(dungeon: GeneratedDungeon, settings: DungeonSettings) -> void:
	_dungeon = dungeon
	_ladders = dungeon.get_marker_cells(&"ladder")
	var cell_size: Vector2 = tiles.tile_set.tile_size
	# Whole physics steps overshoot this height by a pixel or two, which clears the ledge.
	_jump_speed = sqrt(2.0 * GRAVITY * settings.jump_height * cell_size.y)
	_jump_reach = settings.jump_reach * cell_size.x
	position = tiles.map_to_local(dungeon.entrance_cell)
	# The last level's walls stay solid until the end of this frame, and would push the hero.
	stop()
	set_physics_process.call_deferred(true)


func stop() -> void:
	velocity = Vector2.ZERO
	set_physics_process(false)


func _hold_or_leave_ladder(climb: float) -> void:
	# Not while a jump outruns a climb, or holding up would undo every jump from a ladder.
	var grabs: bool = absf(climb) > 0.5 and velocity.y > -CLIMB_SPEED
	var holds: bool = is_climbing and (climb < 0.0 or not is_on_floor())
	is_climbing = (grabs or holds) and _cell_at(FEET) in _ladders


func _climb(climb: float, delta: float) -> void:
	_reach_left = 0.0
	velocity.y = climb * CLIMB_SPEED
	if climb != 0.0 and velocity.x == 0.0:
		# Lines the hero up with holes that are one cell wide.
		var gap: float = tiles.map_to_local(_cell_at(FEET)).x - position.x
		velocity.x = clampf(gap / delta, -RUN_SPEED, RUN_SPEED)


func _fall(delta: float) -> void:
	if not Input.is_action_pressed(&"jump"):
		velocity.y = maxf(velocity.y, 0.0)
	velocity.y = minf(velocity.y + GRAVITY * delta, FALL_SPEED)
	if velocity.y <= 0.0:
		return
	# The generator's jump goes up and then across, even under a low ceiling. So a jump stays at
	# its top while it is steered, until it has gone its reach.
	if _reach_left > 0.0 and velocity.x != 0.0 and not is_on_wall():
		velocity.y = 0.0
	else:
		_reach_left = 0.0


func _is_open(offset: Vector2) -> bool:
	return _dungeon.get_cell(_cell_at(offset)) == DungeonGenerator.FLOOR


func _cell_at(offset: Vector2) -> Vector2i:
	return tiles.local_to_map(position + offset)
