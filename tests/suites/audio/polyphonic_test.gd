extends AudioCase
## Guards hear the sounds in a polyphonic stream, such as the keys of an audio track, and not the silence between them.

var guard: TestEar
var feet: HammeriteAudioEmitter3D
var step := Tones.wav([300], 0.1)


func before_each():
	var level := TestLevel.new(self)
	level.slab(Rect2(-30, -30, 60, 60))
	guard = level.ear(Vector3(3, 1.6, 0))
	feet = place(HammeriteAudioEmitter3D.new(), Vector3.UP, {sound_type = &"step"})


func repeats() -> Array:
	return guard.sounds.map(func(sound): return sound.is_repeat)


func test_two_keys_on_an_audio_track_are_two_sounds():
	var animation := Animation.new()
	animation.length = 2.5
	animation.track_set_path(animation.add_track(Animation.TYPE_AUDIO), get_path_to(feet))
	for time in [0.1, 1.3]:
		animation.audio_track_insert_key(0, time, step)
	var animator := AnimationPlayer.new()
	animator.add_animation_library("", AnimationLibrary.new())
	animator.get_animation_library("").add_animation("walk", animation)
	add_child(animator)
	animator.play("walk")
	await animator.animation_finished
	check_eq(repeats(), [false, false])


func test_a_silent_stream_is_not_reported_and_a_loop_in_it_repeats_until_it_is_stopped():
	feet.stream = AudioStreamPolyphonic.new()
	feet.play()
	await ticks(40)
	check_eq(repeats(), [])
	var playback: AudioStreamPlaybackPolyphonic = feet.get_stream_playback()
	var id := playback.play_stream(Tones.loop())
	await ticks(40)
	playback.play_stream(step)
	await ticks(5)
	playback.stop_stream(id)
	await ticks(70)
	check_eq(repeats(), [false, true, false])


func test_sounds_that_came_and_went_between_two_ticks_hide_no_later_one():
	feet.stream = AudioStreamPolyphonic.new()
	feet.report_interval = 0.0
	feet.play()
	await ticks(3)
	var playback: AudioStreamPlaybackPolyphonic = feet.get_stream_playback()
	# The emitter starts in a tick once its route is found, and the loop below lets no tick pass.
	var first := playback.play_stream(step)
	while playback.is_stream_playing(first):
		await ticks(1)
	guard.sounds.clear()
	for index in 10:
		var id := playback.play_stream(step)
		playback.stop_stream(id)
		while playback.is_stream_playing(id):
			OS.delay_msec(1)
	playback.play_stream(Tones.loop())
	await ticks(40)
	check_eq(repeats(), [false])
