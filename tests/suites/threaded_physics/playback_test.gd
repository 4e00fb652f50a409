extends TestCase


func test_an_emitter_starts_and_finds_its_route_with_physics_on_a_thread():
	var level := TestLevel.two_rooms(self, [8.0]).bake()
	var camera := Camera3D.new()
	camera.position = Vector3(13, 1, 2)
	add_child(camera)
	var emitter := HammeriteAudioEmitter3D.new()
	emitter.stream = Tones.loop()
	emitter.position = Vector3(4, 1, 2)
	add_child(emitter)
	emitter.play()
	HammeriteAudio.play_at(emitter.stream, &"step", emitter.position)
	while emitter.get_playback_position() == 0.0:
		await ticks(1)
	await ticks(10)
	check_near(emitter.get_route().distance, 14.35, 0.1)
	check(level.manager.get_playback_stats().routes >= 2)
