extends Node3D
## A house to listen to. Each emitter gets a plain AudioStreamPlayer3D as its twin, so that one can hear the difference.
##
## The sound itself takes no code: the manager has `room_reverb` and `wall_bleed` on, and the two doors have portals.

const SILENT_DB := -80.0

var is_plain := false:
	set(value):
		is_plain = value
		_apply()

var _twins: Dictionary[HammeriteAudioEmitter3D, AudioStreamPlayer3D] = {}
var _volumes: Dictionary[HammeriteAudioEmitter3D, float] = {}

@onready var _mode: Label = $Hud/Mode


func _ready() -> void:
	for emitter: HammeriteAudioEmitter3D in find_children("*", "HammeriteAudioEmitter3D"):
		var twin := AudioStreamPlayer3D.new()
		for property: StringName in [&"stream", &"unit_size", &"max_db", &"max_polyphony", &"autoplay"]:
			twin.set(property, emitter.get(property))
		emitter.add_child(twin)
		_twins[emitter] = twin
		_volumes[emitter] = emitter.volume_db
	_apply()


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"wait"):
		is_plain = not is_plain


func _apply() -> void:
	_mode.text = "Plain audio players" if is_plain else "Hammerite Audio"
	for emitter: HammeriteAudioEmitter3D in _twins:
		emitter.volume_db = SILENT_DB if is_plain else _volumes[emitter]
		_twins[emitter].volume_db = _volumes[emitter] if is_plain else SILENT_DB


func _on_stepped(feet: HammeriteAudioEmitter3D) -> void:
	feet.pitch_scale = randf_range(0.9, 1.1)
	_twins[feet].pitch_scale = feet.pitch_scale
	feet.play()
	_twins[feet].play()
