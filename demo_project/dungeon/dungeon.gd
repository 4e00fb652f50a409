extends Node2D
## A roguelike: find the stairs in the dark, with a killer that you know only by ear.

const DIG := preload("res://sounds/fall.wav")
const MOVES: Dictionary[StringName, Vector2i] = {
	&"move_left": Vector2i.LEFT,
	&"move_right": Vector2i.RIGHT,
	&"move_up": Vector2i.UP,
	&"move_down": Vector2i.DOWN,
	&"wait": Vector2i.ZERO,
}
const FOG := Vector2i(3, 0)
const SIGHT := 6
const SOFT_STEP := 0.5

## 0 for another dungeon each time.
@export var dungeon_seed := 0

var cell: Vector2i
var outcome := ""

var _random := RandomNumberGenerator.new()

@onready var caves: Caves = $Caves
@onready var stalker: Stalker = $Stalker
@onready var _fog: TileMapLayer = $Fog
@onready var _ring: Ring = $Ring
@onready var _hearing: HammeriteAudioHearing2D = $HammeriteAudioManager2D.hearing
@onready var _hero: Node2D = $Hero
@onready var _ears: HammeriteAudioReceiver2D = $Hero/Ears
@onready var _hunch: Label = $Hunch
@onready var _news: Label = $Hud/News
@onready var _captions: HammeriteAudioCaptions = $Hud/Captions


func _ready() -> void:
	if dungeon_seed:
		_random.seed = dungeon_seed
	caves.generate(_random)
	for dark: Vector2i in caves.get_used_cells():
		_fog.set_cell(dark, 0, FOG)
	stalker.cell = caves.rooms[-2].get_center()
	stalker.position = caves.map_to_local(stalker.cell)
	_move_to(caves.rooms[0].get_center())


func _unhandled_input(event: InputEvent) -> void:
	for action: StringName in MOVES:
		if event.is_action_pressed(action, true) and outcome.is_empty():
			take_turn(MOVES[action])


## Walks, waits, or digs a wall away. No frame passes within a turn, and the sound still takes the new hole.
func take_turn(move: Vector2i) -> void:
	_ring.earshot = null
	if caves.tile_at(cell + move) != Caves.WALL:
		_move_to(cell + move)
		if move:
			HammeriteAudio2D.report_sound(&"footstep", _hero.global_position, _hero, SOFT_STEP)
			_show_noise(&"footstep", SOFT_STEP)
	elif caves.can_dig(cell + move):
		caves.put(cell + move, Caves.FLOOR)
		_move_to(cell)
		HammeriteAudio2D.play_at(DIG, &"drill", _hero.global_position, _hero)
		_show_noise(&"drill", 1.0)
	var has_met := stalker.cell == cell
	stalker.take_turn(caves, _random)
	_listen()
	if has_met or stalker.cell == cell:
		outcome = "He has found you."
	elif caves.tile_at(cell) == Caves.STAIRS:
		outcome = "You got out."
	if outcome:
		_news.text = outcome + "  R: again"


## As far as the killer would hear it, whose ears are keen.
func _show_noise(type: StringName, loudness: float) -> void:
	_ring.earshot = _hearing.get_earshot(type, _hero.global_position, _hero, loudness * stalker.ears.sensitivity)


func _listen() -> void:
	_captions.clear()
	var sounds: Array[HammeriteAudioHeard2D] = _ears.listen()
	_hunch.visible = not sounds.is_empty()
	if sounds:
		_hunch.position = sounds[0].estimated_position - _hunch.size / 2.0
		_hunch.modulate.a = lerpf(0.35, 1.0, sounds[0].clarity)


func _move_to(next: Vector2i) -> void:
	for y: int in range(-SIGHT - 1, SIGHT + 2):
		for x: int in range(-SIGHT - 1, SIGHT + 2):
			var other := next + Vector2i(x, y)
			if other.distance_to(next) < SIGHT and caves.is_in_sight(next, other):
				_fog.erase_cell(other)
			elif _fog.get_cell_source_id(other) < 0 and caves.get_cell_source_id(other) >= 0:
				# What was seen stays on the map, dimmed.
				_fog.set_cell(other, 0, FOG, 1)
	cell = next
	_hero.position = caves.map_to_local(cell)
