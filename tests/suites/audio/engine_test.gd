extends AudioCase
## An engine's pitch and volume, measured.

const DIGGER := "res://fixtures/engine/digger.ini"

var engine: HammeriteAudioEngineEmitter3D


func before_each():
	engine = place(HammeriteAudioEngineEmitter3D.new(), Vector3(0, 0, -1), {engine_sound = load(DIGGER)})
	await silence()


func run(engine_name: StringName, throttle: float, intensity: float):
	engine.set_throttle(engine_name, throttle)
	engine.set_intensity(engine_name, intensity)


func check_sounds(idle: Recording, pitch: float, volume: float):
	var heard := await steady(0.4, 60)
	check_near(Vector2(engine.get_engine_pitch(), engine.get_engine_volume()), Vector2(pitch, volume), 0.0001)
	check_near(heard.frequency() / idle.frequency(), pitch, 0.005 * pitch)
	check_near(heard.level() / idle.level(), volume, 0.02 * volume)


func test_the_excavator_idles_revs_and_digs():
	engine.play()
	var idle := await steady(0.4)
	check_near(idle.frequency(), 440.0, 1.0)
	check_near(idle.peak(), 0.1 * db_to_linear(3.0), 0.005)
	await check_sounds(idle, 1.0, 1.0)
	run(&"acc", 1.0, 1.0)
	await check_sounds(idle, 2.0, 5.0)
	run(&"acc", 0.0, 0.0)
	run(&"arm", 0.0, 1.0)
	await check_sounds(idle, 1.12, 1.48)


func test_full_throttle_is_five_times_the_idle_far_away_too():
	engine.position.z = -40.0
	engine.attenuation_filter_db = 0.0
	engine.play()
	var idle := await steady(0.4)
	run(&"acc", -1.0, 1.0)
	await check_sounds(idle, 2.0, 5.0)


func test_any_stream_loops_and_keeps_its_import_settings():
	var randomizer := AudioStreamRandomizer.new()
	randomizer.add_stream(0, Tones.wav([440], 0.1))
	var ogg: AudioStream = load("res://fixtures/engine/hum.ogg")
	for stream in [null, ogg, randomizer]:
		engine.stream = stream
		engine.play()
		var heard := await steady(0.6)
		check(engine.playing and heard.largest_jump(440) < 0.1, "%s has a gap" % stream)
		check_near(heard.level(), 0.1, 0.01)
	check(not ogg.loop and engine.engine_sound.stream.loop_mode == AudioStreamWAV.LOOP_DISABLED)


func test_a_stream_with_no_loop_of_its_own_is_started_again():
	var layers := AudioStreamSynchronized.new()
	layers.stream_count = 1
	layers.set_sync_stream(0, Tones.wav([440], 0.1))
	engine.stream = layers
	engine.play()
	check_near((await steady(0.6)).level(), 0.1, 0.01)


func test_pitch_and_volume_glide():
	engine.stream = Tones.loop()
	engine.play()
	run(&"acc", 1.0, 0.0)
	await steady(0.1, 60)
	run(&"acc", 1.0, 1.0)
	var change := await end_recording(0.5)
	check(change.largest_step() < 1.1 * (await steady()).largest_step())
	check(change.largest_jump(110) < 0.2)


func test_a_pitch_of_zero_is_silent_and_a_volume_of_forty_is_forty():
	engine.tag = "rotor"
	engine.volume_db = -40.0
	engine.max_db = -40.0
	engine.attenuation_filter_db = 0.0
	engine.play()
	check_eq([(await steady()).peak(), engine.get_engine_pitch(), engine.playing], [0.0, 0.0, true])
	engine.set_intensity(&"rotor", 1.0)
	var heard := await steady()
	check_near(heard.frequency(), 3 * 440.0, 10.0)
	check_near(heard.level(), 40.0 * 0.01 * 0.1 / sqrt(2.0), 0.002)


func test_an_engine_in_a_thread_group_revs_too():
	engine.process_thread_group = PROCESS_THREAD_GROUP_SUB_THREAD
	engine.play()
	var idle := await steady(0.4)
	run(&"acc", 1.0, 1.0)
	await check_sounds(idle, 2.0, 5.0)


func test_the_sound_sits_on_the_part_that_the_file_names():
	var part := place(Node3D.new(), Vector3(-10, 0, 0), {name = "digger_phys_body"})
	engine.play()
	check((await steady()).balance() < -5.0)
	part.position.x = 10.0
	check((await steady()).balance() > 5.0)
	part.free()
	check_near((await steady()).balance(), 0.0, 0.1)
