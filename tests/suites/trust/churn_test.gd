extends TestCase


func test_a_level_that_is_loaded_50_times_gives_the_same_events_each_time():
	var scene: PackedScene = load("res://fixtures/0.1/level.tscn")
	var runs := []
	for _load in 50:
		var level := scene.instantiate()
		var events := []
		level.get_node("Guard/Ears").heard.connect(
			func(sound): events.append([sound.type, sound.strength, sound.direction, sound.estimated_position])
		)
		add_child(level)
		for step in 40:
			HammeriteAudio.report_sound(&"step", Vector3(7, 0, 1 + step * 0.2), level)
			await ticks(1)
		level.free()
		runs.append(events)
	check_between(runs[0].size(), 30, 50)
	check_eq(runs.count(runs[0]), 50)


## The suite ends straight after, so this also quits in mid-sound.
func test_10000_playing_emitters_can_be_freed():
	var level := TestLevel.open_ground(self)
	var ear := level.ear(Vector3.UP, [&"hum"])
	var hum := AudioStreamWAV.new()
	hum.data = PackedByteArray(range(2000))
	hum.loop_mode = AudioStreamWAV.LOOP_FORWARD
	hum.loop_end = 2000
	level.add_child(Camera3D.new())
	var objects := Performance.get_monitor(Performance.OBJECT_NODE_COUNT)
	for _batch in 10:
		var crowd := Node3D.new()
		level.add_child(crowd)
		for number in 1000:
			var emitter := HammeriteAudioEmitter3D.new()
			emitter.stream = hum
			emitter.sound_type = &"hum"
			emitter.position = Vector3(number % 40 - 20, 1, number / 40 - 12)
			crowd.add_child(emitter)
			emitter.play()
		await ticks(3)
		check(ear.get_noise_level() > 90)
		crowd.free()
	await ticks(2)
	check_eq([ear.get_noise_level(), Performance.get_monitor(Performance.OBJECT_NODE_COUNT)], [0.0, objects])
