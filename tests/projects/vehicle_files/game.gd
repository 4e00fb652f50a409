extends Node3D
## The exported game. It prints what it finds, and quits while the engine sounds.


func _ready():
	var capture := AudioEffectCapture.new()
	AudioServer.add_bus_effect(0, capture)
	$Engine.set_intensity(&"arm", 1.0)
	print("@file ", FileAccess.file_exists("res://digger.ini"))
	print("@volume %.2f" % $Engine.get_engine_volume())
	print("@tags ", HammeriteAudioEngineSound.list_tags("res://digger.ini"))
	print("@rotor ", HammeriteAudioEngineSound.load_ini("res://digger.ini", "rotor").stream.get_class())
	while Array(capture.get_buffer(capture.get_frames_available())).all(func(frame): return frame.x < 0.1):
		await get_tree().process_frame
	print("@audible")
	get_tree().quit()
