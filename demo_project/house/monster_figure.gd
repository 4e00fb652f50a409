extends Node3D
## The monster's looks and its voice, by which the player tells its mood.

const GROWL := preload("res://sounds/growl.wav")
const SNIFF := preload("res://sounds/sniff.wav")

var _lean := 0.09

@onready var _feet: HammeriteAudioEmitter3D = $Feet
@onready var _head: Node3D = $Head
@onready var _voice: HammeriteAudioEmitter3D = $Head/Voice


func _on_stepped() -> void:
	_lean = -_lean
	create_tween().tween_property(self, ^"rotation:z", _lean, 0.25)
	_feet.play()


func _on_mood_changed(mood: Monster.Mood) -> void:
	create_tween().tween_property(_head, ^"rotation:z", 0.5 if mood == Monster.Mood.LISTENING else 0.0, 0.2)
	if mood in [Monster.Mood.LISTENING, Monster.Mood.SEARCHING]:
		_utter(SNIFF, &"sniff")
	elif mood != Monster.Mood.PROWLING:
		_utter(GROWL, &"growl")


## Its mood can change twice a second, as when it hears a prey that it cannot get at. It does not stutter then.
func _utter(sound: AudioStream, type: StringName) -> void:
	if _voice.playing and _voice.stream in [sound, GROWL]:
		return
	_voice.stream = sound
	_voice.sound_type = type
	_voice.play()
