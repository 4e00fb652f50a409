extends TestCase
## What a long game must not keep, and what it must get back.

const HERE := Vector3(0, 1, 0)

var level: TestLevel


func before_each():
	level = TestLevel.open_ground(self)
	await ticks(2)


## Unlike a TestEar, it keeps nothing of its own.
func plain_ear(parent: Node, memory_seconds := 5.0) -> HammeriteAudioReceiver3D:
	var ear := HammeriteAudioReceiver3D.new()
	ear.heard_types = [&"step"]
	ear.memory_seconds = memory_seconds
	parent.add_child(ear)
	return ear


## Returns a weak reference to the sound's data.
func step_with_data() -> WeakRef:
	var data := RefCounted.new()
	HammeriteAudio.report_sound(&"step", HERE, null, 1.0, data)
	return weakref(data)


func crowd(kind, count: int) -> Node3D:
	var parent := Node3D.new()
	level.add_child(parent)
	for _number in count:
		parent.add_child(kind.new())
	return parent


func test_forgotten_sounds_are_released_in_silence():
	var ears := range(20).map(func(_number): return plain_ear(level, 1.0))
	await ticks(2)
	var objects := Performance.get_monitor(Performance.OBJECT_COUNT)
	var data: WeakRef
	for _tick in 20:
		data = step_with_data()
		await ticks(1)
	ears[0].enabled = false
	level.remove_child(ears[1])
	await ticks(30)
	check(data.get_ref() and ears.all(func(ear): return ear.get_remembered().size() == 20), "not too soon")
	await ticks(35)
	check_eq(data.get_ref(), null)
	check_near(Performance.get_monitor(Performance.OBJECT_COUNT), objects, 3)
	ears[1].free()


func test_an_endless_memory_ends_with_its_receiver_or_its_level():
	for frees_level in [false, true]:
		var ear := plain_ear(level, INF)
		var data := step_with_data()
		await ticks(2)
		level.remove_child(ear)
		await ticks(2)
		check(data.get_ref())
		(level if frees_level else ear).free()
		await ticks(1)
		check_eq(data.get_ref(), null)
		if frees_level:
			ear.free()


func test_turns_within_one_frame_release_their_data():
	var ear := plain_ear(level)
	ear.listen_mode = HammeriteAudioReceiver3D.LISTEN_MANUAL
	var held := []
	for _turn in 1000:
		held.append(step_with_data())
		ear.listen()
	check_between(held.filter(func(data): return data.get_ref()).size(), 256, 260)


func test_a_sound_from_a_thread_is_released_with_the_last_level():
	plain_ear(level)
	var thread := Thread.new()
	thread.start(step_with_data)
	var data: WeakRef = thread.wait_to_finish()
	check(data.get_ref())
	level.free()
	await ticks(1)
	check_eq(data.get_ref(), null)


## Godot frees a name's text with its last reference, so its count of bytes shows how many are kept.
func test_names_are_kept_only_while_they_are_in_use():
	var asker := plain_ear(level)
	var bytes := []
	for number in 400:
		var long_name := StringName(str(number).repeat(10_000))
		var ear := level.ear(HERE, [long_name], {ignored_groups = [long_name]})
		var emitter := HammeriteAudioEmitter3D.new()
		emitter.sound_type = long_name
		level.add_child(emitter)
		emitter.play()
		level.manager.hearing.who_would_hear(long_name, HERE)
		level.manager.hearing.explain(long_name, HERE, asker)
		ear.free()
		emitter.free()
		await ticks(1)
		bytes.append(OS.get_static_memory_usage())
	check_between(bytes[-1] - bytes[100], -INF, 1_000_000, "300 such names are 36 MB")


## In quadratic time this would take hours, and the harness would end it.
func test_a_great_many_types_can_be_added_one_by_one():
	for number in 100_000:
		level.define(StringName("type_%d" % (number % 60_000)), {strength = number})
	var ear := level.ear(HERE, [&"type_7"])
	HammeriteAudio.report_sound(&"type_7", HERE)
	await ticks(1)
	check_eq([level.manager.sound_types.size(), ear.strengths()], [60_000, [60_007]])


func test_adding_a_type_replaces_its_namesake_and_leaves_the_old_array_alone():
	var types := [&"a", &"b", &"c", &"d"].map(level.define)
	var before := level.manager.sound_types
	types += [&"b", &"e", &"b"].map(level.define)
	check_eq(before, types.slice(0, 4))
	before.clear()
	check_eq(level.manager.sound_types, [types[0], types[2], types[3], types[5], types[6]])


func test_a_portal_that_came_past_the_limit_counts_once_there_is_room():
	expect_message("over 8192 portals")
	var others := crowd(HammeriteAudioPortal3D, 8192)
	level.portal(Vector2(-5, 0), 0.0).size = Vector2(200, 20)
	others.free()
	await ticks(2)
	check_near(level.route(Vector3(-7, 1, 0), HERE).distance, 17.0, 0.01)


func test_receivers_that_came_past_the_limit_get_room_in_their_order():
	expect_message("over 65536 receivers")
	var others := crowd(HammeriteAudioReceiver3D, 65536)
	var ears := [level.ear(HERE), level.ear(HERE)]
	check("too many receivers" in level.manager.hearing.explain(&"step", HERE, ears[0]))
	for make_room in [func(): pass, func(): others.get_child(0).enabled = false, func(): others.free()]:
		make_room.call()
		HammeriteAudio.report_sound(&"step", HERE)
		await ticks(1)
	check_eq(ears.map(func(ear): return ear.sounds.size()), [2, 1])


func test_one_mistake_on_many_nodes_gives_a_few_messages_and_hides_no_other():
	expect_message("over 10,000 km from the origin", 5)
	expect_message("is left out. Give it a finite position", 5)
	expect_message("Further mistakes of this kind are not logged", 2)
	expect_message("add_sound_type() got null")
	for _number in 400:
		level.ear(Vector3(0, -2e7, 0))
		level.portal(Vector2.ZERO).size = Vector2.ZERO
	HammeriteAudio.report_sound(&"step", HERE)
	await ticks(2)
	level.manager.add_sound_type(null)
