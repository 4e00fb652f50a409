extends TestCase
## Comrades, keen ears, forgetting, and the questions of a noise meter.

const HERE := Vector3(0, 1.6, 0)
const MANUAL := {listen_mode = HammeriteAudioReceiver3D.LISTEN_MANUAL}
const MEMBERS := [
	"type", "strength", "clarity", "direction", "apparent_position", "estimated_position", "uncertainty", "is_repeat",
	"caption", "position", "emitter", "receiver", "data", "arrival_strength", "distance", "route:reachable",
	"route:distance", "route:length", "route:points", "route:apparent_position", "route:muffling"
]

var level: TestLevel


func before_each():
	level = TestLevel.open_ground(self)


func members(sound: HammeriteAudioHeard) -> Array:
	return MEMBERS.map(func(member): return sound.get_indexed(member))


func emitter(type: StringName, at: Vector3) -> HammeriteAudioEmitter3D:
	var node := HammeriteAudioEmitter3D.new()
	node.sound_type = type
	node.position = at
	level.add_child(node)
	return node


func test_a_comrades_shout_is_heard_and_masks_without_his_steps():
	var ear := level.ear(HERE, [&"step", &"shout"], {ignored_groups = [&"guards"], never_ignored_types = [&"shout"]})
	var comrade := emitter(&"shout", HERE + Vector3(10, 0, 0))
	comrade.add_to_group(&"guards")
	for type in [&"step", &"shout"]:
		HammeriteAudio.report_sound(type, HERE, comrade)
		HammeriteAudio.report_sound(type, HERE, ear)
	await ticks(20)
	check_eq([ear.types(), ear.sounds[0].emitter], [[&"shout"], comrade])
	comrade.play()
	await ticks(20)
	check_near(ear.get_noise_level(), 50.0)
	ear.never_ignored_types = []
	check_eq(ear.get_noise_level(), 0.0)


func test_a_dog_is_keen_on_steps_and_dull_to_speech():
	var types := [&"step", &"speech", &"bell"]
	var dog := level.ear(HERE, types, {sensitivity = 0.5, type_sensitivity = {&"step": 4.0, "speech": 0.5}})
	var strengths := func():
		return types.map(
			func(type):
				var sounds := level.manager.hearing.preview(type, HERE + Vector3(8, 0, 0))
				return roundi(sounds[0].strength) if sounds else 0
		)
	check_eq(strengths.call(), [80, 0, 20])
	dog.type_sensitivity[&"bell"] = 2.0
	dog.type_sensitivity.erase(&"step")
	check_eq(strengths.call(), [20, 0, 60], "edited in place")
	dog.type_sensitivity[&"speech"] = 8.0
	HammeriteAudio.report_sound(&"speech", HERE + Vector3(8, 0, 0))
	await ticks(20)
	check_eq(dog.strengths(), [90])
	check_eq(level.ear(HERE).type_sensitivity, {}, "no other receiver shares it")
	expect_message("type_sensitivity was NaN")
	dog.type_sensitivity = {&"step": NAN}
	check_eq(dog.type_sensitivity, {&"speech": 8.0, &"bell": 2.0})


func test_forget_clears_the_memory_and_all_that_waits():
	level.manager.speed_of_sound = 20
	var ears := [level.ear(HERE), level.ear(HERE, [&"step"], MANUAL), level.ear(HERE)]
	HammeriteAudio.report_sound(&"step", HERE, null, 9.0, "remembered")
	ears[1].listen()
	HammeriteAudio.report_sound(&"step", HERE + Vector3(10, 0, 0), null, 1.0, "travelling")
	await ticks(2)
	HammeriteAudio.report_sound(&"step", HERE, null, 9.0, "queued")
	for ear in ears.slice(0, 2):
		check_eq(ear.get_remembered().size(), 1)
		ear.forget()
		check_eq([ear.get_remembered(), ear.get_noise_level()], [[], 0.0])
	HammeriteAudio.report_sound(&"step", HERE, null, 5.0, "later")
	await ticks(40)
	ears[1].listen()
	var data := ears.map(func(ear): return ear.get_remembered().map(func(sound): return sound.data))
	check_eq(data, [["later"], ["later"], ["travelling", "queued", "later", "remembered"]])


func test_a_handler_may_forget_the_rest_of_its_turn():
	var ear := level.ear(HERE)
	ear.heard.connect(func(_sound): ear.forget())
	for _sound in 3:
		HammeriteAudio.report_sound(&"step", HERE)
	await ticks(1)
	check_eq([ear.sounds.size(), ear.get_remembered()], [1, []])


func test_a_manual_listener_remembers_for_turns_however_long_they_take():
	var ear := level.ear(HERE, [&"step"], MANUAL.merged({memory_turns = 2, memory_seconds = 0.1}))
	var remembered := func(): return ear.get_remembered().map(func(sound): return sound.data)
	for row in [[1, [1]], [2, [2, 1]], [null, [2]], [null, []], [3, [3]]]:
		if row[0]:
			HammeriteAudio.report_sound(&"step", HERE, null, 1.0, row[0])
		ear.listen()
		await ticks(20)
		check_eq(remembered.call(), row[1])
	ear.listen_mode = HammeriteAudioReceiver3D.LISTEN_PHYSICS
	check_eq(remembered.call(), [], "in physics mode the seconds count")


func test_preview_gives_what_is_then_heard_strongest_first_and_changes_nothing():
	level.manager.ambient_noise = 60
	var ears := [12, 3, 25, 9, 15].map(func(x): return level.ear(HERE + Vector3(x, 0, 0)))
	var state := level.manager.get_state()
	var stats := level.manager.get_stats()
	var previewed := level.manager.hearing.preview(&"step", HERE, level.region)
	check_eq([level.manager.get_state(), level.manager.get_stats()], [state, stats])
	check_eq(previewed.map(func(sound): return roundi(sound.strength)), [85, 40, 25])
	check_eq(previewed.map(func(sound): return sound.receiver), [ears[1], ears[3], ears[0]])
	HammeriteAudio.report_sound(&"step", HERE, level.region)
	await ticks(1)
	for sound in previewed:
		check_eq(members(sound), members(sound.receiver.sounds[0]))
	ears[1].free()
	check_eq(previewed[0].receiver, null)


func test_the_noise_at_a_point_is_the_strongest_background_sound_or_the_ambient_noise():
	level.ear(Vector3(25, 1.6, 25))
	level.manager.ambient_noise = 10
	level.define(&"hum", {strength = 200, range = 10, background = true})
	level.define(&"thunder", {strength = 150, range = 1e6, background = true, duration = 0.5})
	emitter(&"hum", HERE).play()
	emitter(&"step", HERE + Vector3(15, 0, 0)).play()
	var noises := func(): return [1, 5, 15].map(func(x): return roundi(noise_at(HERE + Vector3(x, 0, 0))))
	check_eq(noises.call(), [180, 100, 10])
	HammeriteAudio.report_sound(&"thunder", HERE)
	await ticks(25)
	check_eq(noises.call(), [180, 150, 150])
	await ticks(10)
	check_eq(noises.call(), [180, 100, 10])


func noise_at(at: Vector3) -> float:
	return level.manager.hearing.get_noise_at(at)


func test_a_heard_sound_goes_through_bytes_and_json():
	level.define(&"step", {caption = "[b]steps"})
	var ear := level.ear(HERE)
	HammeriteAudio.report_sound(&"step", HERE + Vector3(15, 0, 0), level.region, 1.0, {floor = [&"gravel", Vector2.ONE]})
	await ticks(31)
	var values := ear.sounds[0].to_dictionary()
	var text := JSON.stringify(JSON.from_native(values), "", true, true)
	for copy in [bytes_to_var(var_to_bytes(values)), JSON.to_native(JSON.parse_string(text))]:
		var sound := HammeriteAudioHeard.from_dictionary(copy)
		check_eq(members(sound), members(ear.sounds[0]))
		check_near(sound.age, 0.5, 0.02)
	var sparse := HammeriteAudioHeard.from_dictionary({type = "step", strength = 7})
	check_eq([sparse.type, sparse.strength, sparse.emitter, sparse.route.reachable], [&"step", 7.0, null, false])
	check_eq(members(HammeriteAudioHeard.from_dictionary(sparse.to_dictionary())), members(sparse))


func test_no_object_goes_into_a_dictionary_or_comes_out_of_one():
	expect_message("to_dictionary() gave a sound's data as null")
	expect_message("from_dictionary() got a missing or wrong", 5)
	var ear := level.ear(HERE)
	HammeriteAudio.report_sound(&"step", HERE, null, 1.0, [{thrower = self}])
	await ticks(1)
	var values := ear.sounds[0].to_dictionary()
	check_eq([values.data, values.strength], [null, 100.0])
	for fault in [{data = [self]}, {strength = NAN}, {direction = "up"}, {route = {points = 3}}, {type = self}]:
		check_eq(HammeriteAudioHeard.from_dictionary(values.merged(fault, true)), null, str(fault))


func test_from_a_thread_each_new_member_says_so_and_does_nothing():
	var ear := level.ear(HERE)
	var area := HammeriteAudioNoiseArea3D.new()
	level.add_child(area)
	HammeriteAudio.report_sound(&"step", HERE)
	await ticks(1)
	var manager := level.manager
	var state := manager.get_state()
	var calls := [
		[ear.forget, null],
		[manager.get_state, {}],
		[manager.set_state.bind(state), ERR_BUSY],
		[ear.sounds[0].to_dictionary, {}],
		[func(): return HammeriteAudioHeard.from_dictionary({type = "step"}), null],
		[manager.hearing.preview.bind(&"step", HERE), []],
		[manager.hearing.get_noise_at.bind(HERE), 0.0],
		[manager.set_tick_budget_ms.bind(1.0), null],
		[area.set_strength.bind(1.0), null],
		[ear.set_memory_turns.bind(3), null],
	]
	# Those on the map's lock share one message.
	expect_message("was used from a thread", 8)
	for row in calls:
		var thread := Thread.new()
		thread.start(row[0])
		check_eq(thread.wait_to_finish(), row[1], str(row[0]))
	check_eq([ear.get_remembered().size(), ear.memory_turns, area.strength, manager.tick_budget_ms], [1, 0, 100.0, 0.0])
