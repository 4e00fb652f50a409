class_name Locker
extends Usable
## A place to hide. The monster has no rule for it: the addon finds the locker's door as it finds any other, and a
## breath does not carry through a shut door.

const SWING_SECONDS := 0.2
const STEP_SECONDS := 0.35
const OUTSIDE := Vector3(0.0, 0.0, 0.9)

var _is_taken := false
var _moving: Tween

@onready var _hinge: Node3D = $Hinge


func prompt() -> String:
	if _moving and _moving.is_running():
		return ""
	return "Come out" if _is_taken else "Hide in the locker"


func use(user: Node3D) -> void:
	if prompt().is_empty():
		return
	var visitor := user as Visitor
	_is_taken = not _is_taken
	visitor.locker = self
	HammeriteAudio.play_one_shot(Door.CREAK, &"door", _hinge.global_position + Vector3.UP, visitor, 0.5).max_db = -6.0
	var place := global_position if _is_taken else to_global(OUTSIDE)
	var facing_out := visitor.rotation.y + angle_difference(visitor.rotation.y, global_rotation.y + PI)
	_moving = create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	_moving.tween_property(_hinge, ^"rotation:y", -PI / 2.0, SWING_SECONDS)
	_moving.tween_property(visitor, ^"global_position", place, STEP_SECONDS)
	_moving.parallel().tween_property(visitor, ^"rotation:y", facing_out, STEP_SECONDS)
	_moving.tween_property(_hinge, ^"rotation:y", 0.0, SWING_SECONDS)
	_moving.tween_callback(func() -> void: visitor.locker = self if _is_taken else null)
