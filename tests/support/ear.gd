class_name TestEar
extends HammeriteAudioReceiver3D
## A receiver that keeps what its signals bring.

var sounds: Array[HammeriteAudioHeard] = []
var drowned_sounds: Array[HammeriteAudioHeard] = []


func _init():
	heard.connect(func(sound): sounds.append(sound))
	drowned.connect(func(sound): drowned_sounds.append(sound))


func types() -> Array:
	return sounds.map(func(sound): return sound.type)


## To the nearest whole number.
func strengths() -> Array:
	return sounds.map(func(sound): return roundi(sound.strength))
