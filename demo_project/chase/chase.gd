extends Node3D
## A turn-based chase. Nobody hears between turns: both receivers are in LISTEN_MANUAL mode, and wait for listen().

signal ended(won: bool)

const FOOTSTEP := preload("res://sounds/footstep.wav")
const FALL := preload("res://sounds/fall.wav")
const GLASS := preload("res://sounds/bottle.wav")
const MOVES: Dictionary[StringName, Vector2i] = {
	&"move_left": Vector2i.LEFT,
	&"move_right": Vector2i.RIGHT,
	&"move_up": Vector2i.UP,
	&"move_down": Vector2i.DOWN,
	&"wait": Vector2i.ZERO,
}
const STEP_LOUDNESS := 0.5
const DASH_LOUDNESS := 1.8
const LAMPLIGHT := 6.5

## Decides where the two chainsaws start. With 0, each game is different.
@export var story := 0

var turn := 0
var has_key := false
var is_over := false

@onready var _board: Board = $Board
@onready var _billy: Piece = $Billy
@onready var _killer: Killer = $Killer
@onready var _spare_saw: Node3D = $SpareSaw
@onready var _news: Label = %News


func _ready() -> void:
	var random := RandomNumberGenerator.new()
	if story != 0:
		random.seed = story
	var rooms := $Rooms.get_children()
	var first := random.randi_range(1, rooms.size() - 1)
	for index: int in rooms.size():
		_killer.haunts.append(rooms[(first + index) % rooms.size()].position)
	_killer.position = _killer.haunts[0]
	_spare_saw.position = _killer.haunts[random.randi_range(1, rooms.size() - 1)]
	_show_what_billy_sees()


func _unhandled_input(event: InputEvent) -> void:
	for action: StringName in MOVES:
		if event.is_action_pressed(action):
			play_turn(MOVES[action], Input.is_action_pressed(&"run"))


## Billy steps one square, dashes two, or waits. Then the killer moves, and Billy listens.
func play_turn(way: Vector2i, dash := false) -> void:
	if is_over or (way != Vector2i.ZERO and not _board.can_step(_billy.square, way)):
		return
	turn += 1
	_news.text = "Turn %d" % turn
	$Billy/Figure/Body.rotation.x = 0.0
	var fell := way != Vector2i.ZERO and _move_billy(way, dash)
	HammeriteAudio.report_sound(&"chainsaw", _spare_saw.position, _spare_saw)
	for move: int in 2 if fell else 1:
		if not is_over:
			_killer.take_turn(_billy)
			_judge()
	HammeriteAudio.report_sound(&"chainsaw", _killer.position, _killer)
	$Billy/Hunches.point_at(_billy.ears.listen())
	_show_what_billy_sees()


## True when he falls.
func _move_billy(way: Vector2i, dash: bool) -> bool:
	var start := _billy.position
	var took_stairs := _board.is_stairs(_billy.square)
	for step: int in 2 if dash else 1:
		if _board.can_step(_billy.square, way) and not is_over:
			_billy.step_to(_board.place(_billy.square + way))
			took_stairs = took_stairs or _board.is_stairs(_billy.square)
			_judge()
	if dash and took_stairs and _billy.position.y < start.y:
		HammeriteAudio.play_at(FALL, &"fall", _billy.position, _billy)
		_show_noise(&"fall", 1.0, Color.TOMATO)
		$Billy/Figure/Body.rotation.x = -1.3
		_news.text = "Billy falls down the stairs, and loses a turn!"
		return true
	var loudness := DASH_LOUDNESS if dash else STEP_LOUDNESS
	HammeriteAudio.play_at(FOOTSTEP, &"footstep", _billy.position, _billy, loudness)
	_show_noise(&"footstep", loudness, Color.WHITE)
	return false


func _judge() -> void:
	if _billy.square == _killer.square:
		_end(false, "That was the other chainsaw", "One of them moves. Wait a turn, and listen for which.")
	elif not has_key and _billy.square == _board.square_at($Key.position):
		has_key = true
		$Key.hide()
		HammeriteAudio.play_at(GLASS, &"bottle", _billy.position, _billy, 1.5)
		_show_noise(&"bottle", 1.5, Color.TOMATO)
		_news.text = "Billy smashes the glass and takes the key. That was loud."
		%Goal.text = "Get out by the gate"
	elif has_key and _billy.square == _board.square_at($Gate.position):
		_end(true, "Billy gets away", "It took %d turns." % turn)


func _show_noise(type: StringName, loudness: float, color: Color) -> void:
	var earshot := HammeriteAudio.get_manager(self).hearing.get_earshot(type, _billy.position, _billy, loudness)
	Ripple.spawn(self, earshot, _billy.position.y, color)


func _end(won: bool, title: String, text: String) -> void:
	is_over = true
	$Hud/Ending.announce(title, text)
	ended.emit(won)


func _show_what_billy_sees() -> void:
	_killer.figure.visible = _board.in_sight(_billy.position, _killer.position, LAMPLIGHT)
	if not _spare_saw.visible and _board.in_sight(_billy.position, _spare_saw.position, LAMPLIGHT):
		_spare_saw.show()
		_news.text = "Somebody left a chainsaw running. Near it, the killer cannot hear a thing."
