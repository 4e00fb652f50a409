class_name Guard
extends CharacterBody3D
## Looks towards a sound, walks to where he thinks it was, searches, and gives up. All his hearing is _on_heard().

signal caught_thief
signal alarmed

enum State { ON_DUTY, LOOKING, WALKING_OVER, SEARCHING, CHASING }

const SIGNS: Array[String] = ["", "?", "?", "…", "!"]
const COLORS: Array[Color] = [Color.KHAKI, Color.ORANGE, Color.ORANGE, Color.ORANGE, Color.RED]
## What arrives weaker than this earns only a look.
const WORTH_A_WALK := 9.0
const SECONDS_TO_RECOGNISE := 0.4

@export var thief: Thief
## The places that he walks between. With none, he stands where he starts.
@export var patrol: PackedVector3Array

var state := State.ON_DUTY

var _seconds_in_state := 0.0
var _seconds_seen := 0.0
var _noise: HammeriteAudioHeard
var _stop := 0
var _since_step := 0.0

@onready var _post := global_transform
@onready var _agent: NavigationAgent3D = $Agent
@onready var _figure: Figure = $Figure
@onready var _sight: Sight = $Figure/Sight
@onready var _sign: Label3D = $Sign
@onready var _guess: Node3D = $Guess
@onready var _steps: HammeriteAudioEmitter3D = $Steps


func _ready() -> void:
	_enter(State.ON_DUTY)


func _physics_process(delta: float) -> void:
	_seconds_in_state += delta
	velocity = Vector3(0.0, velocity.y, 0.0) + get_gravity() * delta
	_watch(delta)
	match state:
		State.ON_DUTY:
			_do_rounds()
		State.LOOKING:
			_figure.face(_noise.direction, 0.1)
			if _seconds_in_state > 0.9 and _noise.strength > WORTH_A_WALK:
				_enter(State.WALKING_OVER)
			elif _seconds_in_state > 2.5:
				_enter(State.ON_DUTY)
		State.WALKING_OVER:
			if _walk(2.3):
				_enter(State.SEARCHING)
		State.SEARCHING:
			_figure.rotate_y(1.3 * cos(_seconds_in_state * 1.4) * delta)
			if _seconds_in_state > 5.0:
				_enter(State.ON_DUTY)
		State.CHASING:
			if global_position.distance_to(thief.global_position) < 1.0:
				caught_thief.emit()
			elif _walk(4.8) and _seconds_seen == 0.0:
				_enter(State.SEARCHING)
	move_and_slide()


func _on_heard(sound: HammeriteAudioHeard) -> void:
	# Sounds come strongest first: the one that has his attention keeps it for a moment.
	var is_busy := _noise != null and _noise.age < 2.0 and _noise.strength > sound.strength
	if is_busy or _seconds_seen > 0.0:
		return
	_noise = sound
	if state in [State.ON_DUTY, State.SEARCHING]:
		_enter(State.LOOKING)
	_agent.target_position = sound.estimated_position
	_guess.global_position = sound.estimated_position


func _watch(delta: float) -> void:
	_seconds_seen = _seconds_seen + delta if _sight.sees(thief.global_position) else 0.0
	if _seconds_seen > SECONDS_TO_RECOGNISE and state != State.CHASING:
		_enter(State.CHASING)
		$Whistle.play()
		# His comrades ignore the noises of the group "guards", so this is reported as nobody's.
		HammeriteAudio.report_sound(&"whistle", global_position)
		alarmed.emit()
	if _seconds_seen > 0.0 and state == State.CHASING:
		_agent.target_position = thief.global_position


func _do_rounds() -> void:
	if not _walk(1.5):
		_seconds_in_state = 0.0
	elif patrol.is_empty():
		_figure.face(-_post.basis.z, 0.05)
	elif _seconds_in_state > 2.5:
		_stop = (_stop + 1) % patrol.size()
		_enter(State.ON_DUTY)


## Takes a step towards the agent's target. True once he is there.
func _walk(speed: float) -> bool:
	if _agent.is_navigation_finished():
		return true
	var way := (_agent.get_next_path_position() - global_position).slide(Vector3.UP).normalized()
	velocity += way * speed
	_figure.face(way, 0.12)
	_since_step += speed * get_physics_process_delta_time()
	if _since_step > 1.0:
		_since_step = 0.0
		_steps.play()
	return false


func _enter(next: State) -> void:
	state = next
	_seconds_in_state = 0.0
	_sign.text = SIGNS[state]
	_sign.modulate = COLORS[state]
	_sight.color = COLORS[state]
	_guess.visible = state in [State.LOOKING, State.WALKING_OVER]
	if state == State.ON_DUTY:
		_agent.target_position = _post.origin if patrol.is_empty() else patrol[_stop]
