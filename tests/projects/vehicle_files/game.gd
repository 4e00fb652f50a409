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
	await until_heard(capture)
	print("@audible")

	$Engine.stop()
	var car: HammeriteAudioEngineEmitter3D = $Car/Engine
	var sound := car.engine_sound
	var loops := (sound.layers + sound.coast_layers).map(func(layer): return layer.stream)
	var streams := loops + [sound.start_sound, sound.stop_sound]
	print("@streams ", streams.map(func(stream): return stream.resource_path.get_file()))
	for tick in 60:
		await get_tree().physics_frame
	print("@coasting %d %.2f" % [car.get_gear(), car.get_drive()])
	capture.clear_buffer()
	car.play()
	await until_heard(capture)
	print("@car audible")
	get_tree().quit()


func until_heard(capture: AudioEffectCapture):
	while Array(capture.get_buffer(capture.get_frames_available())).all(func(frame): return frame.x < 0.03):
		await get_tree().process_frame
