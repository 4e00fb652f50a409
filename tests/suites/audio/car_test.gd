extends AudioCase
## A car's gears, layers, and start and stop sounds, measured.

## At a pitch of 1. The car's pitch runs from 1 to 3.
const HERTZ := 200.0
const START_HERTZ := 500.0
const STOP_HERTZ := 700.0
const MANUAL := "res://addons/hammerite_audio/docs/engine-sound.md"
const WINDOW_SECONDS := 0.04

var engine: HammeriteAudioEngineEmitter3D
var sound := HammeriteAudioEngineSound.new()


func before_each():
	sound.engines = [HammeriteAudioEngine.new()]
	sound.engines[0].engine_name = &"acc"
	sound.pitch_high = 3.0
	sound.volume_high = 1.0
	sound.coast = 1.0
	engine = place(HammeriteAudioEngineEmitter3D.new(), Vector3(0, 0, -1), {engine_sound = sound})
	await silence()


## Three loops, recorded at drives of 0, 0.5 and 1, that at a pitch of 1 sound at [param notes].
func set_layers(notes: Array):
	for index in 3:
		var layer := HammeriteAudioEngineLayer.new()
		layer.drive = index / 2.0
		layer.stream = Tones.wav([notes[index] * (1 + index)], 0.1)
		sound.layers.append(layer)


## A tone that starts and ends at its peak, as a recording that was cut anywhere may.
func cut_tone(hertz: float) -> AudioStreamWAV:
	var stream := Tones.wav([hertz], 0.6)
	var first := 2 * roundi(0.25 * Tones.RATE / hertz)
	stream.data = stream.data.slice(first, first + Tones.RATE)
	return stream


## Raises the intensity from 0 to 1. The mixer takes a tenth of a second at a time, so each step waits for it.
func sweep(steps: int):
	for step in steps:
		engine.set_intensity(&"acc", (step + 1.0) / steps)
		await wait_for_mixer(0.08)


func windows(heard: Recording, seconds := WINDOW_SECONDS) -> Array:
	return range(int(heard.seconds() / seconds)).map(func(at): return heard.part(at * seconds, (at + 1) * seconds))


## Of the start sound, the idle and the stop sound, as shares of a whole tone.
func shares(heard: Recording) -> Vector3:
	var amplitudes := Vector3(heard.amplitude(START_HERTZ), heard.amplitude(HERTZ), heard.amplitude(STOP_HERTZ))
	return amplitudes / (Tones.AMPLITUDE * db_to_linear(engine.max_db))


func test_the_pitch_rises_in_each_gear_and_drops_at_each_change():
	set_layers([HERTZ, HERTZ, HERTZ])
	sound.gears = [0.25, 0.5, 0.75, 1]
	engine.set_throttle(&"acc", 1.0)
	engine.play()
	await steady(0.1)
	await wait_for_mixer(2.0 * WINDOW_SECONDS)
	await sweep(36)
	var pitches := windows(await end_recording(0.3)).map(func(window): return window.frequency() / HERTZ)
	# A turn is a top or a bottom from which the pitch then moves by a tenth.
	var turns := [pitches[0]]
	var extreme: float = pitches[0]
	for pitch in pitches:
		var direction := 1.0 if turns.size() % 2 == 1 else -1.0
		if (pitch - extreme) * direction > 0.0:
			extreme = pitch
		elif absf(pitch / extreme - 1.0) > 0.1:
			turns.append(extreme)
			extreme = pitch
	if check_eq(turns.size(), 7, str(turns)):
		check_near(Vector2(turns[0], pitches[-1]), Vector2(1, 3), 0.03)
		for change in 3:
			var in_new_gear: float = 1.0 + 2.0 * sound.gears[change] / sound.gears[change + 1]
			check_between(turns[1 + 2 * change], 2.75, 3.03, "the top of gear %d" % (change + 1))
			# How much of the dip is heard depends on when the mixer runs.
			var highest_bottom := (in_new_gear + 3.0) / 2.0
			check_between(turns[2 + 2 * change], 0.75 * in_new_gear, highest_bottom, "after gear %d" % (change + 1))


func test_two_layers_share_the_power_and_are_bent_to_one_pitch():
	var notes := [200.0, 330.0, 470.0]
	set_layers(notes)
	engine.play()
	for row in [[0.25, Vector3(1, 1, 0).normalized()], [0.5, Vector3(0, 1, 0)], [0.75, Vector3(0, 1, 1).normalized()]]:
		engine.set_intensity(&"acc", row[0])
		var heard := await steady(0.2)
		var found := notes.map(func(note): return heard.amplitude(note * (1.0 + 2.0 * row[0])))
		check_near(Vector3(found[0], found[1], found[2]) / (Tones.AMPLITUDE * db_to_linear(3.0)), row[1], 0.02)


func add_coast_layer(note: float, drive: float):
	sound.coast_layers.append(HammeriteAudioEngineLayer.new())
	sound.coast_layers[-1].drive = drive
	sound.coast_layers[-1].stream = Tones.wav([note * (1.0 + 2.0 * drive)], 0.1)


## Of three notes at [param pitch], as shares of a whole tone.
func check_notes(notes: Array, pitch: float, expected: Vector3, message: String):
	var heard := await steady(0.2, 30)
	var found := notes.map(func(note): return heard.amplitude(note * pitch))
	check_near(Vector3(found[0], found[1], found[2]) / (Tones.AMPLITUDE * db_to_linear(3.0)), expected, 0.02, message)


func test_lifting_the_throttle_keeps_the_pitch_and_changes_the_tone():
	var notes := [200.0, 330.0, 470.0]
	set_layers([notes[0], notes[1], notes[1]])
	add_coast_layer(notes[2], 0.5)
	add_coast_layer(notes[2], 1.0)
	sound.coast = 0.0
	sound.coast_volume = 0.5
	engine.play()
	await check_notes(notes, 1.0, Vector3(0.5, 0, 0), "idling")
	engine.set_intensity(&"acc", 1.0)
	for row in [[1.0, Vector3(0, 1, 0)], [0.5, 0.75 * Vector3(0, 1, 1).normalized()], [0.0, Vector3(0, 0, 0.5)]]:
		engine.set_throttle(&"acc", row[0])
		await check_notes(notes, 3.0, row[1], "at a throttle of %s" % row[0])


func test_one_stream_gives_way_to_a_coasting_loop_in_tune():
	var notes := [200.0, 330.0, 470.0]
	sound.pitch_low = 0.5
	sound.stream = Tones.loop([notes[0]])
	add_coast_layer(notes[1], 1.0)
	engine.set_intensity(&"acc", 1.0)
	engine.set_throttle(&"acc", 1.0)
	engine.play()
	await check_notes(notes, 3.0, Vector3(1, 0, 0), "pulling")
	engine.set_throttle(&"acc", 0.0)
	await check_notes(notes, 3.0, Vector3(0, 1, 0), "coasting")
	engine.stream = Tones.loop([notes[2]])
	engine.play()
	await check_notes(notes, 3.0, Vector3(0, 0, 1), "the emitter's own stream replaces both")


## Saves the manual's file number [param index], from 1, with a recording of [param copies] tones for each name in it.
func load_from_manual(index: int, copies: int) -> HammeriteAudioEngineSound:
	var folder := DirAccess.create_temp("car")
	var manual := FileAccess.get_file_as_string(MANUAL)
	var text := manual.get_slice("```ini", index).get_slice("```", 0)
	var path := folder.get_current_dir().path_join("car.ini")
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
	for found in RegEx.create_from_string("(\\w+)\\.wav").search_all(text):
		var notes := range(copies).map(func(_copy): return 40.0 + 10.0 * found.get_string(1).length())
		Tones.wav(notes, 0.4).save_to_wav(path.replace("car.ini", found.get_string()))
	return HammeriteAudioEngineSound.load_ini(path)


func test_the_manuals_shortest_file_follows_a_vehicle():
	var car: VehicleBody3D = place(VehicleBody3D.new(), Vector3(0, 0, -1), {freeze = true})
	engine.reparent(car)
	engine.engine_sound = load_from_manual(1, 1)
	engine.follows = [HammeriteAudioEngineFollow.new()]
	engine.play()
	var idle := await steady(0.4)
	car.engine_force = 100.0
	car.linear_velocity.z = engine.follows[0].full_speed
	check_near((await steady(0.4, 60)).frequency() / idle.frequency(), 2.0, 0.05)


func test_there_is_no_step_between_layers():
	set_layers([200.0, 330.0, 470.0])
	engine.attenuation_filter_db = 0.0
	engine.play()
	var idle := await steady(0.2)
	await sweep(15)
	engine.set_intensity(&"acc", 0.0)
	var heard := await end_recording(0.3)
	for window in windows(heard):
		check_near(window.decibels(), idle.decibels(), 0.5)
	# A click is a bend sharper than two of the highest tone can make.
	var sharpest := sqrt(2.0) * idle.peak() * pow(TAU * 3.0 * 470.0 / heard.rate, 2.0)
	check_between(heard.sharpest_bend(), 0.0, sharpest)


func test_it_starts_runs_and_runs_down_without_a_click():
	set_layers([HERTZ, HERTZ, HERTZ])
	sound.start_sound = cut_tone(START_HERTZ)
	sound.stop_sound = cut_tone(STOP_HERTZ)
	engine.finished.connect(func(): check(false, "stop() emits no finished"))
	engine.play()
	await wait_for_mixer(1.0)
	engine.stop()
	check(not engine.playing)
	var whole := await end_recording(0.8)
	var heard := whole.trimmed()
	var end := heard.seconds()
	check_near(shares(heard.part(0.05, 0.3)), Vector3(1, 0, 0), 0.02, "starting")
	check_near(shares(heard.part(0.55, 0.75)), Vector3(0, 1, 0), 0.02, "idling")
	check_near(shares(heard.part(end - 0.3, end - 0.05)), Vector3(0, 0, 1), 0.02, "stopping")
	for window in windows(heard.part(0.02, end - 0.02)):
		check_near(shares(window).length(), 1.0, 0.06, "no gap and no bump")
	var sharpest := 1.5 * heard.peak() * pow(TAU * STOP_HERTZ / heard.rate, 2.0)
	check_between(whole.sharpest_bend(), 0.0, sharpest)
	check_eq([whole.frames[-1], engine.has_stream_playback()], [Vector2.ZERO, false])


func test_layers_alone_come_and_go_without_a_click():
	sound.layers = [HammeriteAudioEngineLayer.new()]
	sound.layers[0].stream = cut_tone(HERTZ)
	await wait_for_mixer(0.01)
	engine.play()
	await wait_for_mixer(0.2)
	engine.stop()
	var heard := await end_recording(0.3)
	check_between(heard.largest_step() / heard.peak(), 0.01, 1.1 * TAU * HERTZ / heard.rate)
	check_eq(heard.frames[-1], Vector2.ZERO)


func test_the_stop_sound_moves_with_the_car_and_guards_no_longer_hear_it():
	sound.stream = Tones.loop([HERTZ])
	sound.stop_sound = Tones.wav([STOP_HERTZ], 4.0)
	var level := TestLevel.open_ground(self)
	var ear := level.ear(Vector3(3, 0, 0), [&"engine"])
	engine.sound_type = &"engine"
	engine.report_interval = 0.05
	engine.position.x = -3.0
	engine.play()
	while ear.sounds.is_empty():
		await ticks(1)
	await end_recording(0.2, 30)
	engine.stop()
	await ticks(2)
	ear.sounds.clear()
	engine.position.x = 3.0
	var heard := await steady(0.1)
	check(heard.balance() > 5.0 and absf(heard.frequency() - STOP_HERTZ) < 10.0)
	check_eq(ear.sounds, [])
	remove_child(engine)
	add_child(engine)
	check_eq((await steady(0.1)).peak(), 0.0, "leaving the tree ends it")


func test_only_play_from_the_beginning_plays_the_start_sound():
	sound.stream = Tones.loop([HERTZ])
	sound.start_sound = Tones.wav([START_HERTZ], 3.0)
	sound.stop_sound = Tones.wav([STOP_HERTZ], 3.0)
	engine.play(0.05)
	check_near(shares(await steady(0.1)), Vector3(0, 1, 0), 0.02, "already running")
	sound.stream = Tones.loop([HERTZ])
	check_near(shares(await steady(0.1)), Vector3(0, 1, 0), 0.02, "another loop")
	engine.stop()
	await wait_for_mixer(0.1)
	engine.play()
	check_near(shares(await steady(0.1)), Vector3(1, 0, 0), 0.02, "started again while it ran down")


func test_the_manuals_car_does_not_clip_with_recordings_at_full_scale():
	# One tone ten times over is at full scale.
	engine.engine_sound = load_from_manual(2, 10)
	engine.position = Vector3(1, 0, 0)
	engine.set_throttle(&"acc", 1.0)
	engine.play()
	await sweep(15)
	# Here four loops sound at once.
	engine.set_throttle(&"acc", 0.7)
	engine.set_intensity(&"acc", 0.75)
	await wait_for_mixer(0.6)
	engine.stop()
	var peak := 0.0
	for frame in (await end_recording(0.5)).frames:
		peak = maxf(peak, maxf(absf(frame.x), absf(frame.y)))
	check_between(peak, 0.4, 1.0)


func test_ogg_layers_and_a_randomizer_as_start_sound_play_too():
	sound.layers = [HammeriteAudioEngineLayer.new(), HammeriteAudioEngineLayer.new()]
	sound.layers[1].drive = 0.5
	for layer in sound.layers:
		layer.stream = load("res://fixtures/engine/hum.ogg")
	sound.start_sound = AudioStreamRandomizer.new()
	sound.start_sound.add_stream(0, Tones.wav([START_HERTZ], 0.3))
	engine.set_intensity(&"acc", 1.0)
	engine.play()
	var heard := (await end_recording(1.4)).trimmed()
	check_near(heard.part(0.02, 0.14).frequency(), START_HERTZ, 3.0)
	check_near(heard.part(0.4, 1.2).frequency(), 440.0 * 3.0 / 2.0, 3.0)
	check(heard.part(0.4, 1.2).largest_jump(660) < 0.1, "the loop has a gap")
