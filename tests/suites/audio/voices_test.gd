extends AudioCase
## What a monster hears of a voice, on a server that has no camera.

## The root mean square of the default full_signal_db.
const FULL := 0.1

var level: TestLevel
var monster: TestEar
var voice: HammeriteAudioEmitter3D


func before_each():
	camera.free()
	level = TestLevel.open_ground(self)
	monster = level.ear(Vector3(-2, 1.6, 0), [&"voice", &"step"])
	var stream := AudioStreamGenerator.new()
	stream.buffer_length = 0.15
	voice = place(HammeriteAudioEmitter3D.new(), Vector3(0, 1.6, 0), {stream = stream, sound_type = &"voice"})
	voice.play()


## Returns the strongest that the monster has heard of it, and 0 for nothing. Silence follows.
func say(rms: float, seconds := 0.3) -> float:
	monster.sounds.clear()
	var end := Time.get_ticks_msec() + 1000 * seconds
	while Time.get_ticks_msec() < end:
		Sources.speak(voice.get_stream_playback(), rms)
		await ticks(1)
	await end_recording(0.35)
	await ticks(30)
	return monster.sounds.reduce(func(most, sound): return maxf(most, sound.strength), 0.0)


## With the type's defaults, at 2 m.
func strength_at(loudness: float) -> float:
	return 100.0 * loudness * (1.0 - 2.0 / (20.0 * loudness))


func test_silence_is_not_heard_and_drowns_no_step_but_any_word_has_the_whole_loudness():
	check_eq(await say(0.0005), 0.0)
	check_eq(monster.get_noise_level(), 0.0)
	HammeriteAudio.report_sound(&"step", Vector3(12, 0, 0))
	await ticks(2)
	check_eq(monster.types(), [&"step"])
	check_near(await say(0.01), strength_at(1.0), 0.01)
	check(not monster.sounds[0].is_repeat and monster.sounds[0].emitter == voice)
	check_eq(monster.get_noise_level(), 0.0, "it has fallen silent again")


func test_a_monster_hears_a_voice_as_loudly_as_it_speaks():
	voice.loudness_follows_signal = true
	voice.volume_db = -80.0
	check_eq(await say(0.05 * FULL), 0.0, "a whisper carries 1 m")
	check_near(await say(0.3 * FULL), strength_at(0.3), 1.0)
	voice.loudness = 2.0
	check_near(await say(3.0 * FULL), strength_at(2.0), 0.01)
	voice.full_signal_db = -14.0
	check_near(await say(FULL), strength_at(1.0), 2.0)


func test_a_shout_over_a_hiss_is_heard_at_once_as_a_new_sound_with_the_player_far_away():
	place(Camera3D.new(), Vector3(5000, 0, 0))
	voice.loudness_follows_signal = true
	voice.report_interval = 100.0
	for tick in 20:
		Sources.speak(voice.get_stream_playback(), 0.02 * FULL)
		await ticks(1)
	check(monster.sounds.is_empty())
	var noise := 0.0
	for tick in 45:
		Sources.speak(voice.get_stream_playback(), 2.0 * FULL)
		await ticks(1)
		noise = maxf(noise, monster.get_noise_level())
	check(monster.sounds.any(func(sound): return sound.strength >= strength_at(0.5) and not sound.is_repeat))
	check_near(noise, strength_at(1.0), 0.01, "it masks while it lasts")


func test_a_recording_follows_its_signal_too_and_an_emitter_with_no_stream_has_its_loudness():
	voice.loudness_follows_signal = true
	voice.stream = Tones.loop()
	voice.play()
	await end_recording(0.3)
	check_near(monster.get_noise_level(), strength_at(Tones.AMPLITUDE / sqrt(2.0) / FULL), 1.0)
	voice.stream = null
	voice.play()
	check_near(monster.get_noise_level(), strength_at(1.0), 0.01)


func test_a_voice_that_is_swapped_or_leaves_keeps_its_stream_until_the_mixer_is_done_with_it():
	for end in [voice.set_stream.bind(null), voice.queue_free]:
		voice.stream = AudioStreamGenerator.new()
		voice.play()
		var generator = weakref(voice.stream)
		await end_recording(0.1)
		AudioServer.lock()
		end.call()
		await get_tree().process_frame
		await get_tree().process_frame
		check(generator.get_ref() != null, "it has yet to fade out")
		AudioServer.unlock()
		await end_recording(0.2)
		await ticks(4)
		check(generator.get_ref() == null, "it is let go")


func test_a_microphone_that_brings_nothing_is_not_heard():
	# The dummy driver has no input, and Godot says so.
	allow_messages("audio/driver/enable_input")
	voice.stream = AudioStreamMicrophone.new()
	voice.play()
	await end_recording(0.3, 20)
	check(monster.sounds.is_empty())
