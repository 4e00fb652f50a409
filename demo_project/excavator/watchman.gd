extends Node3D
## Stands just beyond the idling engine's reach, and says what he hears.

@onready var _ears: HammeriteAudioReceiver3D = $Ears
@onready var _words: Label3D = $Words


func _process(_delta: float) -> void:
	var sounds := _ears.get_remembered()
	_words.text = "All quiet." if sounds.is_empty() else "An engine! (%d)" % ceili(sounds[0].strength)
