class_name Visitor
extends CharacterBody3D
## The player, in the first person. The camera is his ear. His steps and his breath are what the monster hunts.

const STEP := preload("res://sounds/footstep.wav")
const SPEED := 2.6
const RUNNING_SPEED := 4.2
const STRIDE := 1.2
const STANDING := 1.7
const CRAWLING := 0.6
## In radians for each pixel that the mouse moves.
const TURN := 0.003
## How far each gait's steps carry, as a share of their type's range.
const CRAWLING_LOUDNESS := 0.25
const RUNNING_LOUDNESS := 1.8
const SECONDS_TO_GET_WINDED := 3.0
const SECONDS_TO_RECOVER := 10.0

var has_key := false
## What he carries. He throws it by using it again.
var held: Usable
## While he is in it, or on his way in or out, it moves him.
var locker: Usable

var _walked := 0.0
## From 0 at rest to 1 when he pants.
var _winded := 0.0

@onready var camera: Camera3D = $Camera
@onready var hand: Node3D = $Camera/Hand
@onready var _shape: CollisionShape3D = $Shape
@onready var _gaze: RayCast3D = $Camera/Gaze
@onready var _breath: HammeriteAudioEmitter3D = $Camera/Breath


func _ready() -> void:
	Input.mouse_mode = Input.MOUSE_MODE_CAPTURED


func _exit_tree() -> void:
	Input.mouse_mode = Input.MOUSE_MODE_VISIBLE


func _unhandled_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	if motion:
		rotate_y(-motion.relative.x * TURN)
		camera.rotation.x = clampf(camera.rotation.x - motion.relative.y * TURN, -1.4, 1.4)
	elif event.is_action_pressed(&"use") and usable():
		usable().use(self)
	elif event.is_action_pressed(&"throw") and held and not locker:
		held.use(self)


func _physics_process(delta: float) -> void:
	var is_crawling := _take_stance(delta) < STANDING - 0.1
	var wish := Input.get_vector(&"move_left", &"move_right", &"move_up", &"move_down")
	var is_running := Input.is_action_pressed(&"run") and wish != Vector2.ZERO and not is_crawling and not locker
	_breathe(is_running, delta)
	if locker:
		return
	var speed := RUNNING_SPEED if is_running else SPEED * sqrt(camera.position.y / (STANDING - 0.1))
	velocity = basis * Vector3(wish.x, 0, wish.y) * speed + Vector3.UP * velocity.y + get_gravity() * delta
	move_and_slide()
	_walked += get_real_velocity().length() * delta if is_on_floor() else 0.0
	if _walked > STRIDE:
		_walked = 0.0
		_step(RUNNING_LOUDNESS if is_running else CRAWLING_LOUDNESS if is_crawling else 1.0)


## What the use key would act on, or null.
func usable() -> Usable:
	if locker:
		return locker
	var node := _gaze.get_collider() as Node
	while node and node is not Usable:
		node = node.get_parent()
	return node


func _step(loudness: float) -> void:
	var sound := HammeriteAudio.play_one_shot(STEP, &"footstep", global_position, self, loudness)
	sound.pitch_scale = randf_range(0.9, 1.1)
	sound.max_db = linear_to_db(0.25 * loudness)


func _breathe(is_running: bool, delta: float) -> void:
	_winded = clampf(_winded + delta / (SECONDS_TO_GET_WINDED if is_running else -SECONDS_TO_RECOVER), 0.0, 1.0)
	# `loudness` is for the monster, and the other two are for the player.
	_breath.loudness = lerpf(1.0, 2.5, _winded)
	_breath.pitch_scale = lerpf(1.0, 1.8, _winded)
	_breath.max_db = lerpf(-24.0, -12.0, _winded)


## Returns the body's new height. It rises only where there is room.
func _take_stance(delta: float) -> float:
	var capsule := _shape.shape as CapsuleShape3D
	var height := move_toward(capsule.height, CRAWLING if Input.is_action_pressed(&"sneak") else STANDING, 4.0 * delta)
	var rise := height - capsule.height
	if not is_zero_approx(rise) and (rise < 0.0 or not test_move(global_transform, Vector3.UP * (rise + 0.02))):
		capsule.height = height
		_shape.position.y = height / 2.0
		camera.position.y = height - 0.1
	return capsule.height
