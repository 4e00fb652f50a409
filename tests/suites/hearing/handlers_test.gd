extends TestCase

const HERE := Vector3(0, 1.6, 0)

var level: TestLevel
var first: TestEar
var second: TestEar


func before_each():
	level = TestLevel.open_ground(self)
	first = level.ear(HERE)
	second = level.ear(HERE)


func two_steps(emitter: Node = null):
	HammeriteAudio.report_sound(&"step", HERE, emitter)
	HammeriteAudio.report_sound(&"step", HERE, emitter)
	await ticks(2)


func test_guards_who_shout_at_each_others_shouts_take_one_turn_a_tick():
	for ear in [first, second]:
		ear.heard.connect(func(_sound): HammeriteAudio.report_sound(&"step", HERE, ear))
	HammeriteAudio.report_sound(&"step", HERE, first)
	await ticks(20)
	check_eq([first.sounds.size(), second.sounds.size()], [10, 10])


func test_a_handler_may_change_its_types_and_ask_questions():
	first.heard.connect(
		func(_sound):
			first.heard_types = [&"cough"]
			check_eq(Array(level.manager.hearing.who_would_hear(&"step", HERE)), [second])
			check(level.route(HERE, Vector3.ONE).reachable)
			HammeriteAudio.report_sound(&"cough", HERE),
		CONNECT_ONE_SHOT
	)
	HammeriteAudio.report_sound(&"step", HERE)
	await ticks(2)
	check_eq(first.types(), [&"step", &"cough"])


func test_a_handler_may_free_another_listener_and_the_emitter():
	var third := level.ear(HERE)
	var emitter := Node.new()
	level.add_child(emitter)
	first.heard.connect(func(_sound): [second, emitter].map(func(node): node.free()), CONNECT_ONE_SHOT)
	await two_steps(emitter)
	check_eq(third.sounds.map(func(sound): return sound.emitter), [null, null])


func test_a_handler_may_free_the_manager():
	first.heard.connect(func(_sound): level.manager.free(), CONNECT_ONE_SHOT)
	await two_steps()
	check(first.sounds and not HammeriteAudio.get_manager(first))


func test_a_handler_may_queue_itself_or_the_level_for_freeing():
	first.heard.connect(func(_sound): first.queue_free())
	second.heard.connect(func(_sound): level.queue_free())
	await two_steps()
	check(not is_instance_valid(level))


func test_listen_in_its_own_handler_does_not_recurse():
	expect_message("listen() was called from a handler")
	first.listen_mode = HammeriteAudioReceiver3D.LISTEN_MANUAL
	first.heard.connect(
		func(_sound):
			HammeriteAudio.report_sound(&"step", HERE)
			first.listen()
	)
	HammeriteAudio.report_sound(&"step", HERE)
	check_eq([first.listen().size(), first.listen().size()], [1, 1])


func test_reports_from_threads_are_delivered_on_the_main_one():
	var threads := []
	first.heard.connect(func(_sound): threads.append(OS.get_thread_caller_id()))
	var report := func(number):
		if HammeriteAudio.anyone_hears(&"step"):
			HammeriteAudio.report_sound(&"step", HERE, level, 1.0, number)
	WorkerThreadPool.wait_for_group_task_completion(WorkerThreadPool.add_group_task(report, 40))
	await ticks(1)
	var numbers := first.sounds.map(func(sound): return sound.data)
	numbers.sort()
	check_eq(numbers, range(40))
	check_eq(threads.count(OS.get_main_thread_id()), 40)
