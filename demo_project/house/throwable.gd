class_name Throwable
extends Usable
## A bottle to pick up and throw. It makes its noise where it breaks.

const SMASH := preload("res://sounds/bottle.wav")
## In metres a second, as the thrower sees it: ahead, and a little upward.
const THROW := Vector3(0.0, 2.0, -10.0)

@onready var _home := get_parent()
@onready var _glass: RigidBody3D = $Glass
@onready var _grip: Area3D = $Grip


func prompt() -> String:
	return "Take the bottle"


func use(user: Node3D) -> void:
	var visitor := user as Visitor
	if visitor.held == self:
		visitor.held = null
		_throw(visitor.camera.global_transform)
	elif not visitor.held:
		visitor.held = self
		_grip.collision_layer = 0
		reparent(visitor.hand)
		transform = Transform3D.IDENTITY


## It starts at the eye, since the hand may be in a wall.
func _throw(eye: Transform3D) -> void:
	reparent(_home)
	_glass.global_position = eye.origin
	_glass.freeze = false
	_glass.linear_velocity = eye.basis * THROW
	_glass.angular_velocity = eye.basis.x * -9.0
	_glass.body_entered.connect(_smash.unbind(1), CONNECT_ONE_SHOT)


func _smash() -> void:
	HammeriteAudio.play_one_shot(SMASH, &"bottle", _glass.global_position, self).max_db = -3.0
	queue_free()
