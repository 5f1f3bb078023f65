extends Node
## Reaching the boss starts another level. It serves 2D and 3D alike.
##
## Keys, switches and doors need no script: the builder's [DungeonPlaythrough] works them for the
## hero, whom the [DungeonTracker] follows.

@onready var _builder: DungeonBuilder = $DungeonBuilder
@onready var _spawner: DungeonSpawner = $DungeonBuilder/Spawner
@onready var _hero: Node = $Hero


func _ready() -> void:
	_builder.regenerate()


func _on_spawned(node: Node, kind: StringName, _cell: Vector2i) -> void:
	if kind == &"boss":
		node.connect(&"body_entered", _on_boss_touched)


func _on_built(_dungeon: GeneratedDungeon) -> void:
	var entrance: Node = _spawner.get_spawned(&"entrance")[0]
	_hero.set(&"global_position", entrance.get(&"global_position"))


func _on_boss_touched(body: Node) -> void:
	if body == _hero:
		# Bodies may not be added or removed during a physics callback.
		_builder.apply_seed.call_deferred(DungeonBuilder.random_seed())
