extends TestCase

const EAR := Vector3(0, 1.6, 0)
const MANUAL := {listen_mode = HammeriteAudioReceiver3D.LISTEN_MANUAL}

var level: TestLevel


func before_each():
	level = TestLevel.open_ground(self)


func after_each():
	get_tree().paused = false


func test_heard_fires_by_the_next_tick_and_never_inside_the_report():
	var ear := level.ear(EAR)
	HammeriteAudio.report_sound(&"step", EAR)
	check_eq(ear.sounds.size(), 0)
	await ticks(1)
	check_eq(ear.sounds.size(), 1)
	await ticks(30)
	check_eq(ear.sounds.size(), 1)


func test_an_ear_that_moves_in_the_tick_of_the_report_hears_where_it_is():
	var ear := level.ear(Vector3(28, 1.6, 0))
	await get_tree().physics_frame
	ear.position = EAR
	HammeriteAudio.report_sound(&"step", EAR)
	await ticks(1)
	check_eq(ear.strengths(), [100])


func test_manual_sounds_wait_and_are_measured_from_where_the_listener_stood():
	var ear := level.ear(EAR, [&"step"], MANUAL)
	level.manager.speed_of_sound = 0.1
	HammeriteAudio.report_sound(&"step", Vector3(5, 1.6, 0))
	ear.position.x = 29
	await ticks(30)
	check_eq(ear.sounds.size(), 0)
	check_eq(ear.listen(), ear.sounds)
	check_eq(ear.strengths(), [75])
	check_eq(ear.listen().size(), 0)


func test_manual_turns_need_no_frame_and_do_not_mask_each_other():
	var ear := level.ear(EAR, [&"step"], MANUAL)
	get_tree().paused = true
	HammeriteAudio.report_sound(&"step", EAR, null, 2.55)
	HammeriteAudio.report_sound(&"step", EAR, null, 4.0)
	ear.listen()
	HammeriteAudio.report_sound(&"step", EAR)
	ear.listen()
	check_eq(ear.strengths(), [400, 155, 100])


func test_listen_takes_a_physics_listeners_turn_early():
	var ears := [level.ear(EAR), level.ear(EAR)]
	HammeriteAudio.report_sound(&"step", EAR)
	check_eq(ears[0].listen().size(), 1)
	check_eq(ears[1].sounds.size(), 0)
	await ticks(2)
	check_eq(ears.map(func(ear): return ear.sounds.size()), [1, 1])


func test_waiting_sounds_survive_a_change_of_mode():
	var ear := level.ear(EAR, [&"step"], MANUAL)
	HammeriteAudio.report_sound(&"step", EAR)
	ear.listen_mode = HammeriteAudioReceiver3D.LISTEN_PHYSICS
	await ticks(2)
	HammeriteAudio.report_sound(&"step", EAR)
	ear.listen_mode = HammeriteAudioReceiver3D.LISTEN_MANUAL
	ear.listen()
	await ticks(2)
	check_eq(ear.sounds.size(), 2)


func test_a_sound_takes_its_length_over_the_speed():
	level.manager.speed_of_sound = 10
	var ears := [level.ear(Vector3(5, 1.6, 0)), level.ear(Vector3(10, 1.6, 0))]
	HammeriteAudio.report_sound(&"step", EAR)
	for expected in [[28, [0, 0]], [4, [1, 0]], [26, [1, 0]], [4, [1, 1]]]:
		await ticks(expected[0])
		check_eq(ears.map(func(ear): return ear.sounds.size()), expected[1])


func test_memory_is_newest_first_and_fades():
	var ear := level.ear(EAR, [&"step"], {memory_seconds = 1.0})
	HammeriteAudio.report_sound(&"step", EAR)
	await ticks(31)
	HammeriteAudio.report_sound(&"step", EAR, null, 2.0)
	HammeriteAudio.report_sound(&"step", EAR, null, 3.0)
	await ticks(1)
	check_eq(ear.get_remembered(), [ear.sounds[1], ear.sounds[2], ear.sounds[0]])
	check_near(ear.sounds[0].age, 0.5, 0.02)
	await ticks(35)
	check_eq(ear.get_remembered().size(), 2)
	await ticks(30)
	check_eq(ear.get_remembered().size(), 0)


func test_past_the_limits_the_strongest_sounds_are_kept():
	expect_message("over 4096 sounds were reported in one tick")
	expect_message("over 1024 sounds are waiting")
	var ears := [level.ear(EAR), level.ear(EAR, [&"step"], MANUAL)]
	for number in 9000:
		HammeriteAudio.report_sound(&"step", EAR, null, 9.0 if number == 5 else 0.1)
	await ticks(1)
	ears[1].listen()
	for ear in ears:
		check_eq([ear.strengths(), ear.drowned_sounds.size()], [[900], 1023])
