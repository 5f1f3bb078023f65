@tool
extends Node
## Counts and filters a survey's measures a little each frame, since it may have a million seeds.

## Each tally gives, for a value of its measure, how many seeds have it.
signal tallied(rooms: PackedInt32Array, boss_steps: PackedInt32Array, dead_ends: PackedInt32Array)
signal filtered(seeds: PackedInt64Array)

const FRAME_BUDGET_USEC: int = 6000
const SEEDS_PER_SLICE: int = 2048

var _first_seed: int = 0
var _rooms: PackedInt32Array
var _boss_steps: PackedInt32Array
var _dead_ends: PackedInt32Array
var _failed_seeds: PackedInt64Array

var _tallies: Array[PackedInt32Array] = []
var _tallied_count: int = 0

var _least_rooms: int = 0
var _least_boss_steps: int = 0
var _most_dead_ends: int = -1
var _matches: PackedInt64Array
var _filtered_count: int = 0


func _process(_delta: float) -> void:
	var deadline: int = Time.get_ticks_usec() + FRAME_BUDGET_USEC
	while Time.get_ticks_usec() < deadline:
		if _filtered_count < _rooms.size():
			_filter_slice()
		elif _tallied_count < _rooms.size():
			_tally_slice()
		else:
			return


## Null drops the survey, and all work on it.
func sift(survey: DungeonSurvey) -> void:
	_first_seed = survey.first_seed if survey else 0
	_rooms = survey.room_counts if survey else PackedInt32Array()
	_boss_steps = survey.boss_steps if survey else PackedInt32Array()
	_dead_ends = survey.dead_end_counts if survey else PackedInt32Array()
	_failed_seeds = survey.failed_seeds if survey else PackedInt64Array()
	_tallies = [PackedInt32Array(), PackedInt32Array(), PackedInt32Array()]
	_tallied_count = 0
	filter(_least_rooms, _least_boss_steps, _most_dead_ends)


## A negative [param most_dead_ends] allows any number. A failed seed never matches.
func filter(least_rooms: int, least_boss_steps: int, most_dead_ends: int) -> void:
	_least_rooms = least_rooms
	_least_boss_steps = least_boss_steps
	_most_dead_ends = most_dead_ends
	_matches = PackedInt64Array()
	_filtered_count = 0


func _filter_slice() -> void:
	var end: int = mini(_filtered_count + SEEDS_PER_SLICE, _rooms.size())
	var failure: int = _failed_seeds.bsearch(_first_seed + _filtered_count)
	for index: int in range(_filtered_count, end):
		if failure < _failed_seeds.size() and _failed_seeds[failure] == _first_seed + index:
			failure += 1
		elif _rooms[index] >= _least_rooms and _boss_steps[index] >= _least_boss_steps:
			if _most_dead_ends < 0 or _dead_ends[index] <= _most_dead_ends:
				_matches.append(_first_seed + index)
	_filtered_count = end
	if end == _rooms.size():
		filtered.emit(_matches)


func _tally_slice() -> void:
	var end: int = mini(_tallied_count + SEEDS_PER_SLICE, _rooms.size())
	_count(_rooms.slice(_tallied_count, end), _tallies[0])
	_count(_boss_steps.slice(_tallied_count, end), _tallies[1])
	_count(_dead_ends.slice(_tallied_count, end), _tallies[2])
	_tallied_count = end
	if end == _rooms.size():
		tallied.emit(_tallies[0], _tallies[1], _tallies[2])


func _count(values: PackedInt32Array, tally: PackedInt32Array) -> void:
	for value: int in values:
		if value >= tally.size():
			tally.resize(value + 1)
		if value >= 0:
			tally[value] += 1
