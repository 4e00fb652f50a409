class_name Door
extends Usable
## A swinging door or window. Sound follows the swing with no code here: in the heist by a portal, and in the house by
## the addon's finding the door.

const CREAK := preload("res://sounds/door.wav")

## What the prompt calls it.
@export var noun := "door"
@export var is_open := false

var _swing: Tween

@onready var _hinge: Node3D = $Hinge
@onready var _leaf: PhysicsBody3D = $Hinge/Leaf


func _ready() -> void:
	_hinge.rotation.y = PI / 2.0 if is_open else 0.0
	_leaf.set_collision_layer_value(2, not is_open)


func prompt() -> String:
	return ("Shut the " if is_open else "Open the ") + noun


func use(user: Node3D) -> void:
	is_open = not is_open
	var away_from_user := signf(to_local(user.global_position).z) * PI / 2.0
	if _swing:
		_swing.kill()
	_swing = create_tween()
	_swing.tween_property(_hinge, ^"rotation:y", away_from_user if is_open else 0.0, 0.3)
	# An open door is in nobody's way.
	_leaf.set_collision_layer_value(2, not is_open)
	HammeriteAudio.play_one_shot(CREAK, &"door", global_position + Vector3.UP, user).max_db = -6.0


func _on_someone_near(body: Node3D) -> void:
	if body is Guard and not is_open:
		use(body)
