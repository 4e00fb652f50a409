extends "picture.gd"
## The heist with debug_draw on, just after a bottle and a step.


func pose():
	width = 1100
	var heist := open("res://heist/heist.tscn")
	heist.get_node("Hud").hide()
	heist.get_node("Thief").position = Vector3(2, 0, 0.5)
	heist.get_node("Thief").collision_layer = 0
	await seconds(1.0)
	heist.get_node("HammeriteAudioManager").debug_draw = true
	HammeriteAudio.report_sound(&"bottle", Vector3(-2, 0.3, 2.5), null, 0.8)
	HammeriteAudio.report_sound(&"footstep", Vector3(2, 0, 0.5))
	await seconds(0.1)
