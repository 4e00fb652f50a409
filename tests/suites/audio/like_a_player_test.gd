extends AudioCase
## With nothing in the way, an emitter sounds like an AudioStreamPlayer3D.

const HERE := Vector3(6, 1, -12)


## What a plain player gives, then what an emitter gives.
func both(where: Vector3, properties: Dictionary) -> Array:
	var recordings := []
	for node in [AudioStreamPlayer3D.new(), HammeriteAudioEmitter3D.new()]:
		place(node, where, properties).play()
		await end_recording(0.2)
		start_recording()
		recordings.append(await end_recording(0.2, 0))
		node.free()
	return recordings


func test_level_pan_and_tone_match_for_each_setting():
	for properties in [
		{},
		{attenuation_model = 1, unit_size = 4.0, panning_strength = 1.8},
		{attenuation_model = 2, volume_db = -6.0, attenuation_filter_cutoff_hz = 2000.0},
		{attenuation_model = 3, max_distance = 20.0, attenuation_filter_db = -10.0},
		{volume_db = 20.0, max_db = -3.0},
		{emission_angle_enabled = true, emission_angle_degrees = 20.0},
		{emission_angle_enabled = true, emission_angle_degrees = 40.0, rotation = Vector3(0, PI, 0)},
	]:
		var pair := await both(HERE, properties.merged({stream = Tones.chord()}))
		check(pair[0].level() > 0.005)
		check_near(pair[1].decibels(), pair[0].decibels(), 0.1, str(properties))
		check_near(pair[1].balance(), pair[0].balance(), 0.1, str(properties))
		check_near(pair[1].brightness(), pair[0].brightness(), 0.2, str(properties))


func test_the_distance_filter_matches_below_at_and_above_its_cutoff():
	var notes := [400.0, 2000.0, 5000.0, 12000.0]
	for properties in [
		{unit_size = 8.0},
		{unit_size = 8.0, attenuation_filter_cutoff_hz = 2000.0, attenuation_filter_db = 6.0},
		{unit_size = 8.0, attenuation_filter_cutoff_hz = 20500.0, attenuation_filter_db = -80.0},
		{unit_size = 20.0, emission_angle_enabled = true, emission_angle_filter_attenuation_db = -6.0},
	]:
		var pair := await both(HERE, properties.merged({stream = Tones.loop(notes)}))
		for hertz in notes:
			var difference := linear_to_db(pair[1].amplitude(hertz) / pair[0].amplitude(hertz))
			check_near(difference, 0.0, 0.1, "%d Hz with %s" % [hertz, properties])


func test_pitch_scale_sets_the_frequency():
	place(HammeriteAudioEmitter3D.new(), HERE, {stream = Tones.loop(), pitch_scale = 1.5, autoplay = true})
	check_near((await steady()).frequency(), 330.0, 1.0)


func test_a_still_sound_follows_the_camera_and_its_own_properties():
	var emitter := place(HammeriteAudioEmitter3D.new(), Vector3(20, 0, 0), {stream = Tones.loop(), autoplay = true})
	var before := await steady()
	check(before.balance() > 5.0)
	camera.rotate_y(PI)
	check_near((await steady()).balance(), -before.balance(), 0.1)
	emitter.volume_linear = 0.5
	check_near((await steady()).level() / before.level(), 0.5, 0.01)
	emitter.position.x = 40.0
	check_near((await steady()).level() / before.level(), 0.25, 0.01)


func test_a_listener_is_the_ear_in_place_of_the_camera():
	place(HammeriteAudioEmitter3D.new(), Vector3(100, 0, 0), {stream = Tones.loop(), max_distance = 30.0}).play()
	check_eq((await steady()).peak(), 0.0)
	place(AudioListener3D.new(), Vector3(105, 0, 0)).make_current()
	check((await steady()).balance() < -5.0)


func test_a_camera_in_a_viewport_that_shares_the_world_is_the_ear():
	var viewport := SubViewport.new()
	viewport.audio_listener_enable_3d = true
	add_child(viewport)
	camera.reparent(viewport)
	place(HammeriteAudioEmitter3D.new(), Vector3(5, 0, 0), {stream = Tones.loop()}).play()
	check((await steady()).balance() > 5.0)


func test_the_bus_and_its_effects_apply_and_no_bus_is_added():
	AudioServer.add_bus()
	AudioServer.set_bus_name(1, "Effects")
	var quieter := AudioEffectAmplify.new()
	quieter.volume_db = -12.0
	AudioServer.add_bus_effect(1, quieter)
	var emitter := place(HammeriteAudioEmitter3D.new(), HERE, {stream = Tones.loop(), autoplay = true})
	var direct := (await steady()).decibels()
	emitter.bus = &"Effects"
	check_near((await steady()).decibels(), direct - 12.0, 0.1)
	check_eq([AudioServer.bus_count, AudioServer.get_bus_effect_count(1)], [2, 1])

	emitter.bus = &"Master"
	await steady()
	var area := Area3D.new()
	area.shape_owner_add_shape(area.create_shape_owner(area), SphereShape3D.new())
	place(area, HERE, {audio_bus_override = true, audio_bus_name = &"Effects"})
	check_near((await steady()).decibels(), direct - 12.0, 0.1, "an area that appears round a still sound")
	AudioServer.remove_bus(1)


func test_doppler_follows_the_speed_of_the_source_and_of_a_tracking_camera():
	var properties := {stream = Tones.loop(), attenuation_model = 3, doppler_tracking = 2, autoplay = true}
	var emitter := place(HammeriteAudioEmitter3D.new(), Vector3(0, 0, -5), properties)
	var moving := [emitter]
	var move := func(): moving[0].position.z -= 49.0 / Engine.physics_ticks_per_second
	get_tree().physics_frame.connect(move)
	check_near((await steady(0.25, 30)).frequency(), 220.0 * 343.0 / 392.0, 1.0)
	emitter.position.z -= 5000.0
	moving[0] = camera
	check_near((await steady(0.25, 40)).frequency(), 220.0, 1.0)
	camera.doppler_tracking = Camera3D.DOPPLER_TRACKING_PHYSICS_STEP
	check_near((await steady(0.25, 30)).frequency(), 220.0 * 343.0 / 294.0, 1.0)
	get_tree().physics_frame.disconnect(move)
