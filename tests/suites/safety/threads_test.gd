extends TestCase
## A map stays on the main thread, while its manager may be on any, and any may ask who listens.

const HERE := Vector3(0, 1, 0)
const TYPES: Array[StringName] = [&"step", &"cough", &"hum"]


func on_thread(work: Callable):
	var thread := Thread.new()
	thread.start(work)
	return thread.wait_to_finish()


func set_up(manager: Node) -> Node:
	var step := HammeriteAudioSoundType.new()
	step.name = &"step"
	step.strength = 200
	manager.add_sound_type(step)
	manager.ambient_noise = 7.0
	manager.seed = 42
	manager.debug_draw = true
	return manager


func check_is_set_up(manager: HammeriteAudioManager):
	var ear := HammeriteAudioReceiver3D.new()
	ear.heard_types = [&"step"]
	manager.add_child(ear)
	check_eq(manager.hearing.get_noise_at(HERE), 7.0)
	check_near(manager.hearing.preview(&"step", Vector3.ZERO)[0].arrival_strength, 200.0)
	check_eq(manager.get_child_count(true), 2, "the receiver and the drawing")
	var state := manager.get_state()
	manager.seed = 0
	manager.set_state(state)
	check_eq(manager.seed, 42)


## Returns a level that is out of the tree, and whose receiver remembers a sound with this data.
func used_level(data: RefCounted) -> TestLevel:
	var level := TestLevel.open_ground(self)
	var ear := HammeriteAudioReceiver3D.new()
	ear.name = "Ears"
	ear.heard_types = [&"step"]
	level.add_child(ear)
	await ticks(2)
	HammeriteAudio.report_sound(&"step", HERE, null, 1.0, data)
	check_eq(ear.listen().size(), 1)
	level.remove_child(ear)
	remove_child(level)
	level.add_child(ear)
	return level


func test_a_manager_may_live_and_die_on_a_thread():
	for kind in [HammeriteAudioManager, HammeriteAudioManager2D]:
		var manager: Node = on_thread(func(): return set_up(kind.new()))
		check(not on_thread(manager.hearing.anyone_hears.bind(&"step")))
		on_thread(func(): manager.free())
		check(not is_instance_valid(manager))


func test_what_a_thread_has_set_counts_once_the_manager_is_in_the_tree():
	var level := TestLevel.open_ground(self)
	level.manager.free()
	var manager: HammeriteAudioManager = on_thread(func(): return set_up(HammeriteAudioManager.new()))
	level.add_child(manager)
	await ticks(2)
	check_is_set_up(manager)


func test_a_thread_may_set_up_a_manager_that_has_been_in_the_tree():
	var level := TestLevel.open_ground(self)
	await ticks(2)
	remove_child(level)
	on_thread(set_up.bind(level.manager))
	add_child(level)
	await ticks(2)
	check_is_set_up(level.manager)


func test_a_question_from_a_thread_is_refused_out_of_the_tree_too():
	var manager := HammeriteAudioManager.new()
	expect_message("was used from a thread")
	check(not on_thread(manager.mixer.get_route.bind(HERE, Vector3.ONE)).reachable)
	manager.free()


func test_a_level_that_a_thread_frees_lets_go_of_its_data_on_the_main_one():
	for is_receiver_pooled in [false, true]:
		var threads := []
		var level := await used_level(Destructor.new(func(): threads.append(OS.get_thread_caller_id())))
		var ear := level.get_node("Ears")
		if is_receiver_pooled:
			level.remove_child(ear)
		await ticks(2)
		check_eq(threads, [])
		on_thread(func(): level.free())
		await ticks(2)
		check_eq(threads, [OS.get_main_thread_id()])
		if is_receiver_pooled:
			ear.free()


func test_a_thread_knows_who_listens_as_the_main_one_does():
	var level := TestLevel.open_ground(self)
	var hum := level.define(&"hum")
	var ears := [level.ear(HERE), level.ear(HERE, [&"step", &"step", &"cough"])]
	var spare := HammeriteAudioManager.new()
	var in_or_out := func(node): level.call("remove_child" if node.get_parent() else "add_child", node)
	var changes := [
		func(ear, type): ear.add_heard_type(type),
		func(ear, type): ear.remove_heard_type(type),
		func(ear, _type): ear.enabled = not ear.enabled,
		func(ear, _type): HammeriteAudio.get_manager(self).hearing.register_listener(ear),
		func(ear, _type): HammeriteAudio.get_manager(self).hearing.unregister_listener(ear),
		func(ear, _type): in_or_out.call(ear),
		func(_ear, _type): in_or_out.call(spare),
		func(_ear, _type): hum.background = not hum.background,
		func(_ear, _type): hum.covers = not hum.covers,
	]
	var ask := func(): return [TYPES.map(level.manager.hearing.anyone_hears), TYPES.map(spare.hearing.anyone_hears)]
	var random := RandomNumberGenerator.new()
	random.seed = 1
	for step in 500:
		changes[random.randi() % changes.size()].call(ears[random.randi() % 2], TYPES[random.randi() % TYPES.size()])
		var expected: Array = ask.call()
		if not check_eq(on_thread(ask), expected, "at step %d" % step):
			break
	for node in ears + [spare]:
		node.free()


func test_a_thread_drops_an_unwanted_sound_at_once_and_counts_it():
	var level := TestLevel.open_ground(self)
	level.ear(HERE)
	await ticks(2)
	on_thread(func(): HammeriteAudio.report_sound(&"cough", HERE))
	var stats := level.manager.get_stats()
	check_eq([stats.reported, stats.ignored], [1, 1])


func test_a_thread_keeps_a_sound_whose_type_has_just_become_a_noise():
	var level := TestLevel.open_ground(self)
	var hum := level.define(&"hum")
	level.ear(HERE)
	await ticks(2)
	hum.background = true
	on_thread(func(): HammeriteAudio.report_sound(&"hum", HERE))
	await ticks(1)
	var stats := level.manager.get_stats()
	check_eq([stats.reported, stats.ignored], [1, 0])
