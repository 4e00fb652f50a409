extends CharacterBody3D
## Drives the excavator, and tells its engine about the tracks.
##
## The arm needs no such code: the Engine node follows the house and the boom by itself (see Follows in its inspector).

const TOP_SPEED := 5.0
const TOP_TURN := deg_to_rad(50.0)
const TOP_ARM_TURN := deg_to_rad(30.0)
const BOOM_LOWEST := 0.45
const BOOM_HIGHEST := 1.2

## Whether the keys work this vehicle.
var is_driven := true

var _speed := 0.0
var _turn := 0.0
## How fast the house swings and the boom lifts. Hydraulics are heavy, so both run on after the key is let go.
var _arm_turn := Vector2.ZERO

@onready var _engine: HammeriteAudioEngineEmitter3D = $Engine
@onready var _house: Node3D = $House
@onready var _boom: Node3D = $House/Boom


func _unhandled_input(event: InputEvent) -> void:
	if is_driven and event.is_action_pressed(&"use"):
		_engine.playing = not _engine.playing


func _physics_process(delta: float) -> void:
	var stick := Vector2(Input.get_axis(&"move_right", &"move_left"), Input.get_axis(&"move_down", &"move_up"))
	if not is_driven or not _engine.playing:
		stick = Vector2.ZERO
	var works_arm := Input.is_action_pressed(&"run")
	_drive(Vector2.ZERO if works_arm else stick, delta)
	_move_arm(stick if works_arm else Vector2.ZERO, delta)


func _drive(stick: Vector2, delta: float) -> void:
	_speed = move_toward(_speed, stick.y * TOP_SPEED, 4.0 * delta)
	_turn = move_toward(_turn, stick.x * TOP_TURN, 3.0 * delta)
	rotate_y(_turn * delta)
	velocity = -basis.z * _speed
	move_and_slide()

	_engine.set_throttle(&"acc", stick.y)
	_engine.set_intensity(&"acc", absf(_speed) / TOP_SPEED)
	_engine.set_throttle(&"turn", stick.x)
	_engine.set_intensity(&"turn", absf(_turn) / TOP_TURN)


func _move_arm(stick: Vector2, delta: float) -> void:
	_arm_turn = _arm_turn.move_toward(stick * TOP_ARM_TURN, 0.7 * delta)
	_house.rotate_y(_arm_turn.x * delta)
	_boom.rotation.x = clampf(_boom.rotation.x + _arm_turn.y * delta, BOOM_LOWEST, BOOM_HIGHEST)
