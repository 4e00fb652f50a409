extends TestCase

const HERE := Vector3(0, 1.6, 0)


func test_a_bad_report_gets_one_message_and_the_others_arrive():
	var ear := TestLevel.open_ground(self).ear(HERE)
	expect_message("position of a sound was not finite")
	expect_message("loudness of a sound was negative")
	expect_message("loudness of a sound was NaN")
	for _tick in 3:
		HammeriteAudio.report_sound(&"step", Vector3(NAN, 0, 0))
		HammeriteAudio.report_sound(&"step", Vector3.INF)
		HammeriteAudio.report_sound(&"step", HERE)
		HammeriteAudio.report_sound(&"step", HERE, null, -1.0)
		HammeriteAudio.report_sound(&"step", HERE, null, NAN)
		await ticks(1)
	check_eq(ear.strengths(), [100, 100, 100])


func test_a_null_listener_is_named():
	var hearing := TestLevel.open_ground(self).manager.hearing
	expect_message("got a null listener", 3)
	hearing.register_listener(null)
	hearing.unregister_listener(null)
	check(hearing.explain(&"step", HERE, null).begins_with("refused"))


func test_a_missing_manager_is_named_once():
	expect_message("no HammeriteAudioManager")
	for _tick in 3:
		HammeriteAudio.report_sound(&"step", HERE)
		await ticks(1)
	check(not HammeriteAudio.anyone_hears(&"step") and not HammeriteAudio.get_manager(self))


func test_a_freed_emitter_counts_as_none():
	var level := TestLevel.open_ground(self)
	var ear := level.ear(HERE)
	var emitter = Node.new()
	emitter.free()
	expect_message("emitter has been freed")
	level.manager.hearing.callv("report_sound", [&"step", HERE, emitter])
	await ticks(1)
	check_eq(ear.strengths(), [100])


func test_a_refused_value_leaves_the_old_one():
	var ear := TestLevel.open_ground(self).ear(HERE, [&"step"], {sensitivity = 2.0})
	expect_message("a receiver's sensitivity was", 3)
	for value in [NAN, -1.0, INF]:
		ear.sensitivity = value
	check_eq(ear.sensitivity, 2.0)


func test_a_question_from_a_thread_is_refused():
	var level := TestLevel.open_ground(self)
	var thread := Thread.new()
	expect_message("was used from a thread")
	thread.start(level.manager.mixer.get_route.bind(HERE, Vector3.ONE))
	check(not thread.wait_to_finish().reachable)
