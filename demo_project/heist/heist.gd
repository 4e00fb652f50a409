extends Node3D
## The heist's rules, and its camera: crack the safe upstairs and get back to the van.

signal ended(won: bool)

const UPSTAIRS := 1.7
const CAMERA_OFFSET := Vector3(0.0, 20.0, 9.0)
## The camera follows only part of the way, so that most of the house stays in view.
const CAMERA_FOLLOW := Vector3(0.4, 1.0, 0.4)
## The sounds that the thief makes, each with the colour of its ring.
const RINGS: Dictionary[StringName, Color] = {
	&"footstep": Color(1.0, 1.0, 1.0, 0.6),
	&"door": Color(1.0, 1.0, 1.0, 0.6),
	&"bottle": Color.PALE_GREEN,
	&"drill": Color.ORANGE,
}

var has_jewels := false

var _trinkets := 0
var _alarms := 0

@onready var _thief: Thief = $Thief
@onready var _camera: Camera3D = $Camera
@onready var _manager: HammeriteAudioManager = $HammeriteAudioManager
@onready var _ending: Ending = $Hud/Ending
@onready var _goal: Label = %Goal
@onready var _all_trinkets := get_tree().get_node_count_in_group(&"trinkets")


func _ready() -> void:
	_camera.position = _thief.position * CAMERA_FOLLOW + CAMERA_OFFSET
	_manager.hearing.sound_made.connect(_on_sound_made)


func _physics_process(_delta: float) -> void:
	_camera.position = _camera.position.lerp(_thief.position * CAMERA_FOLLOW + CAMERA_OFFSET, 0.07)
	var is_upstairs := _thief.position.y > UPSTAIRS
	$House/Upstairs.visible = is_upstairs
	for guard: Guard in $Guards.get_children():
		guard.visible = is_upstairs or guard.position.y < UPSTAIRS


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"show_routes"):
		_manager.debug_draw = not _manager.debug_draw


func _on_sound_made(type: StringName, at: Vector3, emitter: Node, loudness: float) -> void:
	if type in RINGS and emitter is not Guard:
		Ripple.spawn(self, _manager.hearing.get_earshot(type, at, emitter, loudness), at.y, RINGS[type])


func _on_safe_cracked() -> void:
	has_jewels = true
	_goal.text = "Get back to the van"
	$Chime.play()


func _on_trinket_taken() -> void:
	_trinkets += 1
	$Chime.play()


func _on_guard_alarmed() -> void:
	_alarms += 1


func _on_guard_caught_thief() -> void:
	_ending.announce("Caught", "Guards go where they think a sound was. Give them one to think about.")
	ended.emit(false)


func _on_van_reached(_body: Node3D) -> void:
	if has_jewels:
		var seen := "Never seen" if _alarms == 0 else "Alarms raised: %d" % _alarms
		_ending.announce("Away with the jewels", "Gold: %d of %d. %s." % [_trinkets, _all_trinkets, seen])
		ended.emit(true)
