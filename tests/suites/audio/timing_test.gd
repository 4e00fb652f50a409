extends AudioCase
## When the player hears a sound, and at which pitch: starts, flight and the Doppler shift.

var level: TestLevel


func before_each():
	level = TestLevel.two_rooms(self, [8.0])
	await silence()


func emitter(where: Vector3, properties := {}) -> HammeriteAudioEmitter3D:
	return place(HammeriteAudioEmitter3D.new(), where, properties.merged({stream = Tones.loop(), attenuation_model = 3}))


## The times at which bursts begin and end, in seconds from the first.
func edges(heard: Recording) -> Array:
	var times := []
	var last := -100000
	for index in heard.frames.size():
		if heard.frames[index].length() > 0.002:
			if index - last > 1000:
				times += [index, index]
			last = index
			times[-1] = index
	return times.map(func(frame): return (frame - times[0]) / heard.rate)


func test_emitters_that_are_played_in_one_frame_are_in_step():
	camera.position = Vector3(13, 1.6, 2)
	var stream := Tones.wav([Tones.LOW], 20.0)
	for count in [30, 250]:
		var speakers := []
		for index in count:
			speakers.append(emitter(Vector3(1 + index * 18.0 / count, 2.5, 1), {stream = stream, volume_db = -50.0}))
		speakers.map(func(speaker): speaker.play())
		for tick in 30:
			camera.position.z += 0.01
			await wait_for_mixer(0.01, 1)
		AudioServer.lock()
		var places := speakers.map(func(speaker): return speaker.get_playback_position())
		AudioServer.unlock()
		check(places.min() > 0.0)
		check_eq(places.min(), places.max(), str(count))
		speakers.map(func(speaker): speaker.free())


func test_more_sounds_than_a_tick_has_time_for_start_on_one_sample():
	camera.position = Vector3(13, 1.6, 2)
	var peaks := []
	for count in [1, 60]:
		var settings := {stream = Tones.click(), volume_db = -40.0, occlusion = 0.0}
		var speakers := range(count).map(func(_index): return emitter(Vector3(15, 1.6, 2), settings))
		await silence()
		speakers.map(func(speaker): speaker.play())
		await speakers[-1].finished
		peaks.append((await end_recording(0.2)).peak())
	check_near(peaks[1] / peaks[0], 60.0, 0.5)


func test_no_tick_waits_for_a_mix_that_is_under_way():
	var nodes := [emitter(Vector3(4, 1, 2)), emitter(Vector3(5, 1, 2)), HammeriteAudioEmitter2D.new()]
	var stream := Tones.wav([Tones.LOW], 9.0)
	nodes.map(func(node): node.stream = stream)
	add_child(nodes[2])
	var state := {is_mixing = false, is_done = false}
	var mix_for_long := func():
		AudioServer.lock()
		state.is_mixing = true
		var until := Time.get_ticks_msec() + 20_000
		while not state.is_done and Time.get_ticks_msec() < until:
			OS.delay_msec(1)
		state.is_mixing = false
		AudioServer.unlock()
	var thread := Thread.new()
	thread.start(mix_for_long)
	while not state.is_mixing:
		OS.delay_msec(1)
	nodes.map(func(node): node.play())
	for tick in 30:
		nodes[2].position.x += 1.0
		# Whole frames would not do, since the test runner waits for the mixer in each.
		get_tree().physics_frame.emit()
		OS.delay_msec(2)
	check(state.is_mixing)
	state.is_done = true
	thread.wait_to_finish()
	await wait_for_mixer(0.3)
	check(nodes.all(func(node): return node.get_playback_position() > 0.0))


func test_a_sound_arrives_after_its_flight_along_its_route_but_only_with_the_setting():
	camera.position = Vector3(13, 1, 2)
	level.portal(Vector2(10, 8), 0.9).closed_loss = 500.0
	var click := Tones.wav([1000], 0.01)
	var pair := [emitter(camera.position, {stream = click}), emitter(Vector3(4, 1, 2), {stream = click})]
	level.manager.speed_of_sound = 30.0
	for is_on in [false, true]:
		level.manager.playback_delay = is_on
		await silence()
		pair.map(func(one): one.play())
		await pair[1].finished
		var times := edges(await end_recording(0.1))
		if check_eq(times.size(), 4 if is_on else 2) and is_on:
			check_near(times[2], 14.35 / 30.0, 0.004)


func test_what_is_in_flight_arrives_after_a_stop_and_a_new_play():
	level.manager.playback_delay = true
	camera.position = Vector3(0, 50, 0)
	var near := emitter(camera.position, {stream = Tones.wav([1000], 0.01)})
	var gun := emitter(camera.position + Vector3.RIGHT * 343.0)
	gun.finished.connect(func(): check(false, "stop() emits no finished"))
	near.play()
	for burst in 2:
		gun.play()
		await wait_for_mixer(0.1)
		gun.stop()
		check(not gun.playing)
		await wait_for_mixer(0.1)
	var heard := await end_recording(1.3)
	var times := edges(heard)
	if check_eq(times.size(), 6):
		check_near(times[2], 1.0, 0.004)
	check(heard.trimmed().part(0.5, 3.0).sharpest_bend() < 0.005, "a click")
	check(not gun.has_stream_playback())


func test_the_flight_makes_a_sound_no_longer_for_guards_and_finished_waits_for_it():
	level.manager.playback_delay = true
	camera.position = Vector3(500, 50, 0)
	var guard := level.ear(Vector3(5, 1, 2))
	var properties := {stream = Tones.wav([300], 0.05), sound_type = &"step", max_distance = 1e6, report_interval = 1.0}
	var shout := emitter(Vector3(4, 1, 2), properties.merged({occlusion = 0.0}))
	shout.play()
	await shout.finished
	check_eq(guard.sounds.size(), 1)
	check_near((await end_recording(0.1)).trimmed().seconds(), 0.05, 0.01)


func test_doppler_strength_multiplies_the_speed():
	camera.position = Vector3(0, 50, 0)
	var car := emitter(Vector3(0, 50, -5), {doppler_tracking = 2, autoplay = true})
	var drive := func(): car.position.z -= 30.0 / Engine.physics_ticks_per_second
	get_tree().physics_frame.connect(drive)
	for strength in [0.0, 1.0, 3.0]:
		level.manager.doppler_strength = strength
		check_near((await steady(0.25, 30)).frequency(), 220.0 * 343.0 / (343.0 + 30.0 * strength), 1.0)
	get_tree().physics_frame.disconnect(drive)


func test_a_radio_round_a_corner_on_a_moving_ship_keeps_its_pitch():
	camera.position = Vector3(12, 1.6, 2)
	camera.doppler_tracking = Camera3D.DOPPLER_TRACKING_PHYSICS_STEP
	camera.reparent(level)
	emitter(Vector3(8, 1.6, 2), {doppler_tracking = 2, autoplay = true}).reparent(level)
	var sail := func(): level.position.z += 30.0 / Engine.physics_ticks_per_second
	get_tree().physics_frame.connect(sail)
	check_near((await steady(0.25, 30)).frequency(), 220.0, 0.5)
	get_tree().physics_frame.disconnect(sail)


func test_a_cut_to_another_camera_and_a_short_teleport_bend_no_pitch():
	camera.position = Vector3(0, 50, 0)
	camera.doppler_tracking = Camera3D.DOPPLER_TRACKING_PHYSICS_STEP
	var other := place(Camera3D.new(), Vector3(0, 50, -3), {doppler_tracking = camera.doppler_tracking})
	emitter(Vector3(0, 50, -20), {stream = Tones.loop([1000]), doppler_tracking = 2, autoplay = true})
	for jump in [other.make_current, other.translate.bind(Vector3.FORWARD * 2.0)]:
		await steady(0.05, 30)
		start_recording()
		jump.call()
		var heard := await end_recording(0.3)
		for tenth in 3:
			check_near(heard.part(0.1 * tenth, 0.1 * tenth + 0.1).frequency(), 1000.0, 1.0)
