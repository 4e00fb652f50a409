extends CharacterBody3D
## The player, in the first person. The camera is the ear.

signal stepped(feet: HammeriteAudioEmitter3D)

const SPEED := 2.6
const STRIDE := 1.2
const STANDING := 1.7
const CRAWLING := 0.6
## In radians for each pixel that the mouse moves.
const TURN := 0.003

var _walked := 0.0

@onready var _shape: CollisionShape3D = $Shape
@onready var _camera: Camera3D = $Camera
@onready var _hand: RayCast3D = $Camera/Hand
@onready var _feet: HammeriteAudioEmitter3D = $Feet


func _ready() -> void:
	Input.mouse_mode = Input.MOUSE_MODE_CAPTURED


func _exit_tree() -> void:
	Input.mouse_mode = Input.MOUSE_MODE_VISIBLE


func _unhandled_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	if motion:
		rotate_y(-motion.relative.x * TURN)
		_camera.rotation.x = clampf(_camera.rotation.x - motion.relative.y * TURN, -1.4, 1.4)
	elif event.is_action_pressed(&"use") and _hand.is_colliding():
		var door := (_hand.get_collider() as Node).owner as Door
		if door:
			door.use(self)


func _physics_process(delta: float) -> void:
	var height := _take_stance(delta)
	var wish := Input.get_vector(&"move_left", &"move_right", &"move_up", &"move_down")
	var fall := velocity.y + get_gravity().y * delta
	velocity = basis * Vector3(wish.x, 0, wish.y) * SPEED * sqrt(height / STANDING) + Vector3.UP * fall
	move_and_slide()
	_walked += get_real_velocity().length() * delta if is_on_floor() else 0.0
	if _walked > STRIDE:
		_walked = 0.0
		stepped.emit(_feet)


## Returns the body's new height. It rises only where there is room.
func _take_stance(delta: float) -> float:
	var capsule := _shape.shape as CapsuleShape3D
	var height := move_toward(capsule.height, CRAWLING if Input.is_action_pressed(&"sneak") else STANDING, 4.0 * delta)
	if height < capsule.height or not test_move(global_transform, Vector3.UP * (height - capsule.height + 0.02)):
		capsule.height = height
	_shape.position.y = capsule.height / 2.0
	_camera.position.y = capsule.height - 0.1
	return capsule.height
