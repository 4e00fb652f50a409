extends AudioCase
## Every kind of stream plays, pauses and finishes.

const OGG := preload("res://fixtures/engine/hum.ogg")


## Notes how many frames it is asked for in each call.
class Counter:
	extends AudioStreamPlayback
	var sizes := {}

	func _start(_from):
		pass

	func _stop():
		pass

	func _is_playing():
		return true

	func _mix(_buffer, _rate, frames):
		sizes[frames] = true
		return frames


class Counted:
	extends AudioStream
	var counter := Counter.new()

	func _instantiate_playback():
		return counter


var emitter: HammeriteAudioEmitter3D
var finishes := 0


func before_each():
	emitter = place(HammeriteAudioEmitter3D.new(), Vector3(0, 0, -10))
	emitter.finished.connect(func(): finishes += 1)
	await silence()


func check_plays_once(stream: AudioStream, hertz: float, seconds: float):
	emitter.stream = stream
	emitter.play()
	check(emitter.playing)
	await emitter.finished
	check(not emitter.playing and not emitter.has_stream_playback())
	var heard := (await end_recording(0.1)).trimmed()
	check_near(heard.seconds(), seconds, 0.01)
	check_near(heard.part(0.02, seconds - 0.02).frequency(), hertz, 2.0)
	check_near(heard.part(0.02, seconds - 0.02).peak(), Tones.AMPLITUDE, 0.01)
	check_eq(finishes, 1)


func test_a_wav_plays_whole():
	await check_plays_once(Tones.wav([300], 0.3), 300, 0.3)


func test_ogg_vorbis_plays_whole():
	await check_plays_once(OGG, 440, 0.5)


func test_a_randomizer_plays_one_of_its_streams():
	var randomizer := AudioStreamRandomizer.new()
	randomizer.add_stream(0, Tones.wav([500], 0.2))
	await check_plays_once(randomizer, 500, 0.2)


func test_a_polyphonic_stream_takes_sounds_straight_after_play():
	emitter.stream = AudioStreamPolyphonic.new()
	emitter.play()
	var playback: AudioStreamPlaybackPolyphonic = emitter.get_stream_playback()
	playback.play_stream(Tones.loop([300]))
	await ticks(3)
	playback.play_stream(Tones.loop([700]))
	var heard := await steady()
	check_near(heard.amplitude(300), Tones.AMPLITUDE, 0.01)
	check_near(heard.amplitude(700), Tones.AMPLITUDE, 0.01)


func test_a_generator_plays_what_is_pushed():
	emitter.stream = AudioStreamGenerator.new()
	emitter.play()
	var playback: AudioStreamGeneratorPlayback = emitter.get_stream_playback()
	for index in 13230:
		playback.push_frame(Vector2.ONE * 0.1 * sin(TAU * 600.0 * index / 44100.0))
	var heard := (await end_recording(0.6)).trimmed()
	check_near(heard.seconds(), 0.3, 0.01)
	check_near(heard.frequency(), 600.0, 5.0)
	check(emitter.playing)


func test_stream_parameters_reach_the_playback():
	emitter.stream = OGG
	check(emitter.get_property_list().any(func(entry): return entry.name == "parameters/looping"))
	emitter.set("parameters/looping", true)
	emitter.play()
	check((await steady()).level() > 0.05)
	check_eq([finishes, emitter.get("parameters/looping")], [0, true])
	emitter.set("parameters/looping", false)
	await emitter.finished


func test_polyphony_keeps_the_newest_voices():
	var notes := AudioStreamRandomizer.new()
	notes.playback_mode = AudioStreamRandomizer.PLAYBACK_SEQUENTIAL
	for hertz in [300, 500, 700, 900]:
		notes.add_stream(-1, Tones.loop([hertz]))
	emitter.stream = notes
	emitter.max_polyphony = 2
	emitter.play()
	emitter.play()
	for expected in [[1, 1, 0, 0], [0, 1, 1, 0], [0, 0, 1, 1]]:
		var heard := await steady()
		check_eq([300, 500, 700, 900].map(func(hertz): return roundi(heard.amplitude(hertz) * 10.0)), expected)
		emitter.play()
	check_eq(finishes, 0)


func test_each_voice_finishes():
	emitter.stream = Tones.wav([300], 3.0)
	emitter.max_polyphony = 4
	emitter.play()
	emitter.play(2.9)
	await emitter.finished
	check(emitter.playing)
	await emitter.finished
	check(not emitter.playing)


func test_pausing_holds_the_sound_where_it_is():
	emitter.stream = Tones.wav([300], 20.0)
	emitter.play(5.0)
	check_eq(emitter.get_playback_position(), 5.0)
	for pause in [emitter.set_stream_paused, get_tree().set_pause]:
		check((await steady()).level() > 0.05)
		pause.call(true)
		check_eq((await steady()).peak(), 0.0)
		var held := emitter.get_playback_position()
		await end_recording(0.2)
		check_eq([emitter.get_playback_position(), emitter.stream_paused, emitter.playing], [held, true, false])
		pause.call(false)
		check((await steady()).level() > 0.05)
		check(emitter.playing and emitter.get_playback_position() > held)
	emitter.seek(1.0)
	check_eq([emitter.get_playback_position(), finishes], [1.0, 0])


func test_a_reparented_emitter_plays_on():
	emitter.stream = Tones.loop()
	emitter.play()
	await steady()
	emitter.reparent(place(Node3D.new(), Vector3(10, 0, 10)), false)
	check((await steady()).balance() > 5.0)


func test_stopping_and_restarting_do_not_click():
	emitter.stream = Tones.loop()
	emitter.play()
	var usual := (await steady()).largest_step()
	emitter.play()
	await ticks(20)
	emitter.stop()
	check((await end_recording(0.3)).largest_step() < 2.5 * usual)
	check_eq([(await steady()).peak(), finishes], [0.0, 0])


func test_playing_can_be_keyed_in_an_animation():
	emitter.stream = Tones.loop()
	var library := AnimationLibrary.new()
	for on in [true, false]:
		var animation := Animation.new()
		animation.track_set_path(animation.add_track(Animation.TYPE_VALUE), "%s:playing" % get_path_to(emitter))
		animation.value_track_set_update_mode(0, Animation.UPDATE_DISCRETE)
		animation.track_insert_key(0, 0.0, on)
		library.add_animation(str(on), animation)
	var animator := AnimationPlayer.new()
	animator.add_animation_library("", library)
	add_child(animator)
	animator.play("true")
	check((await steady()).level() > 0.05)
	animator.play("false")
	check_eq((await steady()).peak(), 0.0)


func test_an_audio_track_plays_through_it():
	var animation := Animation.new()
	animation.length = 600.0
	animation.track_set_path(animation.add_track(Animation.TYPE_AUDIO), get_path_to(emitter))
	animation.audio_track_insert_key(0, 0.0, Tones.loop([300]))
	var animator := AnimationPlayer.new()
	animator.add_animation_library("", AnimationLibrary.new())
	animator.get_animation_library("").add_animation("speech", animation)
	add_child(animator)
	animator.play("speech")
	check_near((await steady()).frequency(), 300.0, 1.0)


func test_a_finished_handler_may_play_again_or_free_the_emitter():
	emitter.stream = Tones.wav([300], 0.05)
	emitter.finished.connect(func(): emitter.call("play" if finishes < 3 else "queue_free"))
	emitter.play()
	await emitter.tree_exited
	check_eq(finishes, 3)


func test_with_no_camera_a_sound_is_silent_and_still_finishes():
	camera.free()
	emitter.stream = Tones.wav([300], 0.1)
	emitter.play()
	await emitter.finished
	check_eq((await end_recording(0.1)).peak(), 0.0)


func test_a_stream_is_read_once_for_each_mix():
	var counted := Counted.new()
	emitter.stream = counted
	emitter.volume_db = -INF
	emitter.play()
	await end_recording(0.2)
	emitter.stop()
	await end_recording(0.1)
	check_eq(counted.counter.sizes.keys(), [512])


func test_it_relies_on_neither_the_stream_nor_the_pitch_nor_the_defaults_of_its_hidden_player():
	# Godot 4.4's duplicate() copies the stream, before 4.5.2 the pitch does nothing, and 4.7 has no area_mask by default.
	var copy: HammeriteAudioEmitter3D = emitter.duplicate()
	var player: AudioStreamPlayer3D = copy.get_child(0, true)
	player.stream = emitter.get_child(0, true).stream
	player.area_mask = 0
	place(copy, emitter.position, {stream = Tones.loop()}).play()
	check((await steady()).level() > 0.05)
	check_eq(player.area_mask, 1)
	copy.pitch_scale = 2.0
	check_near((await steady()).frequency(), 440.0, 1.0)
	check_eq(player.pitch_scale, 1.0)


func test_quitting_in_mid_sound_leaks_nothing():
	# It outlives this test, and the suite fails on a leak or a crash at the end.
	emitter.reparent(get_tree().root)
	emitter.stream = Tones.loop()
	emitter.max_polyphony = 2
	emitter.play()
	emitter.play()
	check((await steady()).level() > 0.05)
