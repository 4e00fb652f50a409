extends AudioCase
## With headphones on, the two ears get what a head would leave of a sound.

const EAR := Vector3(5, 1.5, 4)

var level: TestLevel


func before_each():
	level = TestLevel.new(self)
	level.slab(Rect2(-1, -1, 2, 2), -100.0)
	camera.position = EAR
	HammeriteAudio.set_headphones(true)
	await silence()


func after_each():
	HammeriteAudio.set_headphones(false)


func emitter(offset: Vector3, stream: AudioStream, properties := {}) -> HammeriteAudioEmitter3D:
	return place(HammeriteAudioEmitter3D.new(), EAR + offset, properties.merged({stream = stream, attenuation_model = 3}))


func click_from(offset: Vector3, seconds := 0.01) -> Recording:
	await silence()
	var shot := emitter(offset, Tones.click(), {autoplay = true})
	await shot.finished
	return (await end_recording(seconds + 0.05)).trimmed()


## In dB, in thirds of an octave from 500 Hz to 12 kHz.
func colour(click: Recording) -> Array:
	var silent := PackedVector2Array()
	silent.resize(1000)
	var padded := Recording.new(silent + click.frames + silent)
	return range(15).map(func(third): return linear_to_db(padded.amplitude(500.0 * 2.0 ** (third / 3.0))))


## The root mean square, once their mean difference is taken out.
func difference(a: Array, b: Array) -> float:
	var gaps := range(a.size()).map(func(index): return a[index] - b[index])
	var mean: float = gaps.reduce(func(sum, gap): return sum + gap) / gaps.size()
	return sqrt(gaps.reduce(func(sum, gap): return sum + (gap - mean) ** 2, 0.0) / gaps.size())


func test_at_the_side_the_far_ear_is_late_and_quieter_however_the_head_is_turned():
	for case in [[Vector3.RIGHT, 0.0, 1.0], [Vector3.LEFT, 0.0, -1.0], [Vector3.FORWARD, PI / 2, 1.0]]:
		camera.rotation.y = case[1]
		var click := await click_from(3.0 * case[0])
		check_between(click.octave(700.0).lag_of_left() * case[2], 600e-6, 800e-6, str(case))
		check(click.balance() * case[2] > 6.0)
	var ahead := await click_from(Vector3.LEFT * 3.0)
	check_eq(ahead.lag_of_left(), 0.0)
	check_near(ahead.balance(), 0.0, 0.1)


func test_ahead_differs_from_behind_and_above_from_below_but_not_on_speakers():
	for is_on in [true, false]:
		HammeriteAudio.set_headphones(is_on)
		check_eq(HammeriteAudio.is_using_headphones(), is_on)
		for pair in [[Vector3.FORWARD, Vector3.BACK], [Vector3.UP, Vector3.DOWN], [Vector3(0, 2, -3), Vector3(0, -2, -3)]]:
			var found := difference(colour(await click_from(pair[0])), colour(await click_from(pair[1])))
			check(found >= 3.0 if is_on else found < 0.1, "%s: %f dB" % [pair, found])


func test_a_sound_round_a_corner_comes_from_its_doorway():
	level.room(Rect2(0, -10, 10, 20))
	level.wall(Vector2(0, 3), Vector2(10, 3), [9.0])
	check((await click_from(Vector3.FORWARD * 6.0)).octave(700.0).lag_of_left() > 450e-6)


func test_it_changes_while_a_sound_plays_with_no_click_and_at_about_the_same_volume():
	emitter(Vector3(2, 0, -2), Tones.loop()).play()
	for is_on in [false, true]:
		var before := await steady()
		start_recording()
		await ticks(1)
		HammeriteAudio.set_headphones(is_on)
		check((await end_recording(0.3)).sharpest_bend() < 0.001)
		var after := await steady()
		check_near(after.decibels(), before.decibels(), 1.5)
		check_eq(after.lag_of_left() > 200e-6, is_on)


func test_a_tone_that_circles_once_a_second_gets_no_other_note():
	var tone := emitter(Vector3.FORWARD, Tones.loop([1000]), {autoplay = true})
	await steady(0.05)
	start_recording()
	var mixed := 0
	while mixed < 1.5 * AudioServer.get_mix_rate():
		mixed = await wait_for_mixer(0.0, 1)
		tone.position = EAR + Vector3.FORWARD.rotated(Vector3.UP, TAU * mixed / AudioServer.get_mix_rate())
	var heard := (await end_recording(0.0, 0)).part(0.4, 1.4)
	check(heard.part(0, 0.25).balance() * heard.part(0.5, 0.75).balance() < 0.0, "it goes round")
	# The test's driver mixes in bursts, so the tone goes round in eleven strides. Those widen the note.
	for offset in [-900, -600, -350, -200, -130, 130, 200, 350, 600, 1000, 1756, 2756, 5000]:
		check(linear_to_db(heard.amplitude(1000 + offset) / Tones.AMPLITUDE) < -50.0, str(offset))


func test_a_tail_from_a_doorway_is_late_at_the_far_ear_too():
	level.manager.room_reverb = 1.0
	level.manager.absorption = 0.05
	for y in [0.0, TestLevel.STOREY]:
		level.slab(Rect2(8, -1, 10, 10), y)
	level.wall(Vector2(8, -1), Vector2(8, 9), [5.0])
	for wall in [[Vector2(18, -1), Vector2(18, 9)], [Vector2(8, -1), Vector2(18, -1)], [Vector2(8, 9), Vector2(18, 9)]]:
		level.wall(wall[0], wall[1])
	var tail := (await click_from(Vector3(8, 0, 3), 0.6)).part(0.2, 0.6)
	check_between(tail.octave(700.0).lag_of_left(), 500e-6, 800e-6)
	check(tail.balance() > 4.0, "a balance of %f" % tail.balance())


func test_a_panning_strength_of_zero_leaves_a_sound_alone():
	emitter(Vector3.RIGHT, Tones.chord(), {panning_strength = 0.0}).play()
	var heard := await steady()
	check_near(heard.balance(), 0.0, 0.01)
	check_near(heard.brightness(), 0.0, 0.6)
