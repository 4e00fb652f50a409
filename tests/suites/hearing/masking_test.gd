extends TestCase

const HERE := Vector3(0, 1.6, 0)

var level: TestLevel
var ear: TestEar


func before_each():
	level = TestLevel.open_ground(self)
	level.define(&"saw", {strength = 400})
	ear = level.ear(HERE, [&"saw", &"step"])


func test_the_four_rows_hold_in_either_order():
	for row in [[155, [400]], [255, [400, 155]], [200, [400, 100]], [400, [400, 400]]]:
		level.define(&"step", {strength = row[0]})
		for order in [[&"saw", &"step"], [&"step", &"saw"]]:
			ear.sounds.clear()
			for type in order:
				HammeriteAudio.report_sound(type, HERE)
			await ticks(20)
			check_eq(ear.strengths(), row[1], "400 and %d" % row[0])
	check_eq(ear.drowned_sounds.map(func(sound): return roundi(sound.arrival_strength)), [155, 155])


func test_a_sound_is_heard_once_and_masks_for_its_duration():
	level.define(&"saw", {strength = 400, duration = 0.5})
	HammeriteAudio.report_sound(&"saw", HERE)
	await ticks(25)
	check_near(ear.get_noise_level(), 400.0)
	HammeriteAudio.report_sound(&"step", HERE)
	await ticks(17)
	check_eq(ear.types(), [&"saw"])
	check_eq(ear.get_noise_level(), 0.0)
	HammeriteAudio.report_sound(&"step", HERE)
	await ticks(1)
	check_eq(ear.types(), [&"saw", &"step"])


func test_only_subscribed_and_background_types_mask():
	var generator := level.define(&"generator", {strength = 400})
	level.ear(Vector3(5, 1.6, 0), [&"generator"])
	for is_background in [false, true]:
		generator.background = is_background
		HammeriteAudio.report_sound(&"generator", HERE)
		HammeriteAudio.report_sound(&"step", HERE)
		await ticks(20)
	check_eq(ear.strengths(), [100], "the first step, and never the generator")
	check_eq(ear.drowned_sounds.size(), 1)


func test_a_type_with_masks_off_is_drowned_but_drowns_nothing():
	level.define(&"saw", {strength = 400, masks = false})
	HammeriteAudio.report_sound(&"saw", HERE)
	HammeriteAudio.report_sound(&"step", HERE)
	await ticks(20)
	check_eq(ear.strengths(), [400, 100])
	HammeriteAudio.report_sound(&"saw", HERE, null, 0.1)
	HammeriteAudio.report_sound(&"step", HERE)
	await ticks(1)
	check_eq(ear.drowned_sounds.map(func(sound): return sound.type), [&"saw"])


func test_ambient_noise_masks_everywhere():
	level.manager.ambient_noise = 120
	HammeriteAudio.report_sound(&"step", HERE)
	HammeriteAudio.report_sound(&"step", HERE + Vector3(10, 0, 0))
	await ticks(1)
	check_eq(ear.strengths(), [70])
	check_eq(ear.get_noise_level(), 120.0)


func test_what_is_left_under_min_strength_is_drowned():
	ear.min_strength = 101
	level.define(&"step", {strength = 200})
	HammeriteAudio.report_sound(&"saw", HERE)
	HammeriteAudio.report_sound(&"step", HERE)
	await ticks(1)
	check_eq(ear.types(), [&"saw"])
	check_near(ear.drowned_sounds[0].strength, 100.0)


func test_own_sounds_are_neither_heard_nor_mask():
	var guard := level.box(HERE, Vector3.ONE, CharacterBody3D.new())
	var head := Node3D.new()
	var feet := Node3D.new()
	guard.add_child(head)
	guard.add_child(feet)
	ear.reparent(head)
	for emitter in [guard, feet, ear]:
		HammeriteAudio.report_sound(&"saw", HERE, emitter)
	HammeriteAudio.report_sound(&"step", HERE, level)
	await ticks(1)
	check_eq(ear.strengths(), [100])


func test_the_body_is_the_parent_unless_the_manager_is_under_it_too():
	var sibling := Node3D.new()
	level.add_child(sibling)
	HammeriteAudio.report_sound(&"step", HERE, sibling)
	await ticks(1)
	check_eq(ear.sounds.size(), 1, "the level is nobody's body")
	ear.body = sibling
	HammeriteAudio.report_sound(&"step", HERE, sibling)
	await ticks(1)
	ear.body = null
	ear.reparent(sibling)
	HammeriteAudio.report_sound(&"step", HERE, sibling)
	await ticks(1)
	check_eq(ear.sounds.size(), 1)


func test_ignored_groups_hold_for_ancestors_and_freed_emitters():
	ear.ignored_groups = [&"guards"]
	var comrade := Node3D.new()
	var feet := Node3D.new()
	comrade.add_to_group(&"guards")
	comrade.add_child(feet)
	level.add_child(comrade)
	HammeriteAudio.report_sound(&"saw", HERE, feet)
	HammeriteAudio.report_sound(&"step", HERE)
	comrade.free()
	await ticks(1)
	check_eq(ear.strengths(), [100])
