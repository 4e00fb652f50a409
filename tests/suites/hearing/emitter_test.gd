extends TestCase
## What guards hear of emitters.

const HERE := Vector3(0, 1, 0)

var level: TestLevel
var ear: TestEar


func before_each():
	level = TestLevel.open_ground(self)
	level.define(&"saw", {strength = 400.0, range = 20.0})
	ear = level.ear(Vector3(10, 1, 0), [&"saw", &"step"])
	while not level.route(HERE, ear.position).reachable:
		await ticks(1)
	await ticks(2)


func saw(properties := {}, emitter: Node3D = HammeriteAudioEmitter3D.new()) -> Node3D:
	emitter.sound_type = &"saw"
	emitter.position = HERE
	for property in properties:
		emitter.set(property, properties[property])
	add_child(emitter)
	return emitter


func digger() -> HammeriteAudioEngineEmitter3D:
	return saw({engine_sound = load("res://fixtures/engine/digger.ini")}, HammeriteAudioEngineEmitter3D.new())


func hears_a_step() -> bool:
	return ear in level.manager.hearing.who_would_hear(&"step", ear.position + Vector3(0, 0, 8))


func test_with_no_stream_or_camera_it_is_heard_again_and_again_until_it_stops():
	var emitter := saw()
	emitter.play()
	await ticks(75)
	check_eq(ear.strengths(), [200, 200, 200])
	check_eq(ear.sounds.map(func(sound): return sound.is_repeat), [false, true, true])
	check_eq([ear.sounds[0].emitter, emitter.playing], [emitter, true])
	emitter.stop()
	await ticks(60)
	check_eq([ear.sounds.size(), emitter.playing], [3, false])


func test_it_masks_while_it_plays_but_not_while_paused_disabled_or_gone():
	var emitter := saw({report_interval = 100.0})
	emitter.play()
	await ticks(60)
	check(not hears_a_step())
	for change in [
		["stream_paused", true, false],
		["process_mode", PROCESS_MODE_DISABLED, PROCESS_MODE_INHERIT],
		["sound_type", &"", &"saw"],
	]:
		emitter.set(change[0], change[1])
		await ticks(30)
		check(hears_a_step(), change[0])
		emitter.set(change[0], change[2])
		await ticks(30)
		check(not hears_a_step(), change[0])
	emitter.free()
	await ticks(2)
	check(hears_a_step())


func test_repeats_follow_its_position_and_loudness():
	var emitter := saw({report_interval = 0.1})
	emitter.play()
	await ticks(2)
	emitter.position.x = -10.0
	emitter.loudness = 2.0
	await ticks(7)
	check_eq(ear.strengths(), [200, 400])


func test_a_loudness_that_peaks_between_two_reports_is_heard_in_the_next():
	var emitter := saw({report_interval = 0.5})
	emitter.play()
	for loudness in [2.0, 1.0]:
		await ticks(5)
		emitter.loudness = loudness
	await ticks(55)
	check_eq(ear.strengths(), [200, 600, 200])


func test_a_peak_is_heard_also_when_the_emitter_ends_before_its_next_report():
	for ending in ["stop", "free"]:
		var emitter := saw({report_interval = 10.0})
		emitter.play()
		for loudness in [2.0, 1.0]:
			await ticks(5)
			emitter.loudness = loudness
		emitter.call(ending)
		await ticks(60)
	check_eq(ear.strengths(), [200, 600, 200, 600])
	check_eq(ear.sounds.map(func(sound): return sound.is_repeat), [false, true, false, true])


func test_no_report_is_added_for_the_loudness_of_the_next_play_or_with_no_interval():
	var emitter := saw({report_interval = 10.0})
	emitter.play()
	await ticks(5)
	emitter.loudness = 2.0
	emitter.play()
	await ticks(60)
	emitter.report_interval = 0.0
	emitter.loudness = 3.0
	await ticks(5)
	emitter.stop()
	await ticks(5)
	check_eq(ear.strengths(), [200, 600])


func test_autoplay_is_heard_once_from_where_the_spawner_put_it():
	saw({autoplay = true}).position.x = 5.0
	await ticks(10)
	check_eq(ear.strengths(), [300])


func test_a_pooled_emitter_is_not_heard_until_it_is_enabled():
	var emitter := saw({autoplay = true, process_mode = PROCESS_MODE_DISABLED})
	await ticks(10)
	check_eq(ear.sounds, [])
	emitter.process_mode = PROCESS_MODE_INHERIT
	await ticks(10)
	check_eq(ear.strengths(), [200])


func test_it_follows_its_viewport_into_another_world():
	var viewport := SubViewport.new()
	add_child(viewport)
	var emitter := saw({report_interval = 0.1})
	emitter.reparent(viewport)
	emitter.play()
	var elsewhere := World3D.new()
	for is_apart in [true, false]:
		await ticks(2)
		viewport.world_3d = elsewhere if is_apart else null
		ear.sounds.clear()
		await ticks(20)
		check_eq(ear.sounds.is_empty(), is_apart)


func test_a_manual_listener_hears_it_with_no_frame_in_between():
	ear.listen_mode = HammeriteAudioReceiver3D.LISTEN_MANUAL
	get_tree().paused = true
	saw().play()
	check_eq(ear.listen().size(), 1)
	get_tree().paused = false


func test_it_plays_on_into_the_next_level():
	saw().play()
	await ticks(2)
	level.free()
	await ticks(2)
	level = TestLevel.open_ground(self)
	ear = level.ear(Vector3(10, 1, 0), [&"saw"])
	while ear.sounds.is_empty():
		await ticks(1)
	check_eq(ear.strengths()[0], 50)
	remove_child(level)
	add_child(level)
	ear.sounds.clear()
	while ear.sounds.is_empty():
		await ticks(1)


func test_a_heard_handler_may_stop_play_or_free_the_emitter():
	var emitter := saw({stream = Tones.loop()})
	var answers := [emitter.play, emitter.stop, func(): emitter.free()]
	ear.heard.connect(func(_sound): answers.pop_front().call())
	emitter.play()
	await ticks(5)
	emitter.play()
	await ticks(5)
	check_eq([ear.sounds.size(), is_instance_valid(emitter)], [3, false])


func test_a_revving_engine_is_heard_from_further_off():
	ear.position.x = 24.0
	var engine := digger()
	engine.play()
	await ticks(40)
	check_eq(ear.sounds, [])
	engine.set_throttle(&"acc", 1.0)
	engine.set_intensity(&"acc", 1.0)
	await ticks(100)
	check_eq(ear.strengths().back(), 120)


func test_an_engine_drowns_footsteps_beside_its_part():
	var part := Node3D.new()
	part.name = "phys_body"
	part.position = HERE
	add_child(part)
	var engine := digger()
	engine.position.x = -25.0
	engine.play()
	await ticks(40)
	check_eq([ear.sounds[0].position, ear.sounds[0].emitter], [HERE, engine])
	check(not hears_a_step())


func test_play_at_reports_once_for_its_emitter():
	HammeriteAudio.play_at(Tones.loop(), &"saw", HERE, self, 2.0)
	HammeriteAudio.play_at(null, &"step", ear.position, ear)
	await ticks(70)
	check_eq([ear.strengths(), ear.sounds[0].emitter], [[600], self])
