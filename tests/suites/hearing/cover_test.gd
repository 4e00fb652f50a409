extends TestCase
## A noise hides the sounds that are made beside it, and doors weaken what carries far.

const FALLS := Vector3(0, 1, 0)
const MANUAL := {listen_mode = HammeriteAudioReceiver3D.LISTEN_MANUAL}

var level: TestLevel
var waterfall: HammeriteAudioSoundType


func before_each():
	level = TestLevel.new(self)
	level.slab(Rect2(-30, -30, 60, 60))
	level.wall(Vector2(-5, -0.5), Vector2(5, -0.5))
	level.bake(0.5)
	waterfall = level.define(&"waterfall", {strength = 400, range = 10, covers = true})


func play(type := &"waterfall") -> HammeriteAudioEmitter3D:
	var emitter := HammeriteAudioEmitter3D.new()
	emitter.sound_type = type
	emitter.position = FALLS
	level.add_child(emitter)
	emitter.play()
	return emitter


## Also checks that the questions agree.
func is_heard(ear: TestEar, at: Vector3, loudness := 1.0) -> bool:
	var hearing := level.manager.hearing
	var answers := [ear in hearing.who_would_hear(&"step", at, null, loudness)]
	answers.append(hearing.explain(&"step", at, ear, null, loudness).begins_with("heard"))
	ear.sounds.clear()
	HammeriteAudio.report_sound(&"step", at, null, loudness)
	await ticks(1)
	ear.listen()
	var was_heard := &"step" in ear.types()
	check_eq(answers, [was_heard, was_heard])
	return was_heard


func test_a_player_in_a_waterfall_is_heard_at_no_distance():
	waterfall.background = true
	play()
	var ears := [level.ear(FALLS + Vector3(0, 0, 6)), level.ear(FALLS + Vector3(0, 0, 11))]
	ears.append(level.ear(FALLS + Vector3(0, 0, 11), [&"step"], MANUAL))
	for ear in ears:
		check(not await is_heard(ear, FALLS))
		check_eq(ear.drowned_sounds, [])
	waterfall.covers = false
	for ear in ears:
		check_eq(await is_heard(ear, FALLS), ear != ears[0])


func test_cover_ends_where_the_noise_is_twice_the_sound_and_needs_no_subscriber():
	play()
	var ear := level.ear(FALLS + Vector3(0, 0, 12))
	check(level.manager.hearing.anyone_hears(&"waterfall"))
	# The waterfall has 200 left at 5 m.
	for row in [[4.9, 1.0, false], [5.1, 1.0, true], [0.0, 1.9, false], [0.0, 2.1, true]]:
		check_eq(await is_heard(ear, FALLS + Vector3(0, 0, row[0]), row[1]), row[2], str(row))
	check_near(ear.sounds[0].strength, 210 * (1 - 12 / 42.0), 0.01, "cover takes all or nothing")


func test_it_does_not_cover_through_a_wall():
	play()
	check(await is_heard(level.ear(FALLS + Vector3(0, 0, -12)), FALLS + Vector3(0, 0, -1)))


func test_explain_and_debug_draw_name_the_cover():
	play()
	var ear := level.ear(FALLS + Vector3(0, 0, 12))
	var answer := level.manager.hearing.explain(&"step", FALLS + Vector3(1, 0, 0), ear)
	check_eq(answer, "covered: made at 100, under half of waterfall (360) at that place")
	level.manager.debug_draw = true
	HammeriteAudio.report_sound(&"step", FALLS)
	await ticks(3)
	var labels := level.manager.find_children("*", "Label3D", true, false).map(func(label): return label.text)
	check_eq(labels, ["step: 100 covered by waterfall (400)"])


func test_a_reported_sound_covers_its_tick_in_either_order_and_then_for_its_duration():
	level.define(&"thunder", {strength = 400, range = 5, covers = true, duration = 0.5})
	var ear := level.ear(FALLS + Vector3(0, 0, 12))
	HammeriteAudio.report_sound(&"step", FALLS)
	HammeriteAudio.report_sound(&"thunder", FALLS)
	await ticks(25)
	check_eq(ear.sounds, [])
	check(not await is_heard(ear, FALLS))
	await ticks(8)
	check(await is_heard(ear, FALLS))


func test_in_a_game_of_turns_a_reported_sound_covers_until_the_next_turn():
	level.define(&"thunder", {strength = 400, range = 5, covers = true})
	var ear := level.ear(FALLS + Vector3(0, 0, 12), [&"step"], MANUAL)
	HammeriteAudio.report_sound(&"thunder", FALLS)
	for expected in [0, 1]:
		HammeriteAudio.report_sound(&"step", FALLS)
		check_eq(ear.listen().size(), expected)


func test_an_emitter_does_not_cover_itself_but_covers_its_other_sounds():
	# It is over twice as strong at its own place as its type says.
	waterfall.falloff = Curve.new()
	waterfall.falloff.max_value = 3
	waterfall.falloff.add_point(Vector2(0, 3))
	var ear := level.ear(FALLS + Vector3(0, 0, 8), [&"waterfall", &"step"], {sensitivity = 2})
	var emitter := play()
	HammeriteAudio.report_sound(&"step", FALLS, emitter)
	await ticks(40)
	check_eq([ear.types(), ear.drowned_sounds], [[&"waterfall", &"waterfall"], []])


func test_with_a_muffling_loss_a_shut_door_weakens_thunder():
	level.free()
	level = TestLevel.two_rooms(self).bake()
	var door := level.portal(Vector2(10, 5))
	var thunder := level.define(&"thunder", {strength = 500, range = 1000, duration = 0})
	var ear := level.ear(Vector3(15, 1.6, 5), [&"thunder"])
	for row in [[0.0, 0.0], [0.0, 0.8], [1.0, 0.8]]:
		door.openness = row[0]
		thunder.muffling_loss = row[1]
		var previewed := level.manager.hearing.preview(&"thunder", Vector3(5, 1.6, 5))
		HammeriteAudio.report_sound(&"thunder", Vector3(5, 1.6, 5))
		await ticks(2)
		check_near(previewed[0].strength, ear.sounds[-1].strength)
	check_eq(ear.strengths(), [490, roundi(490 * (1 - 0.8 * ear.sounds[1].route.muffling)), 495])
	check_between(ear.strengths()[1], 0, 300)
