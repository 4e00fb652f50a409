extends TestCase

const SOUND := Vector3(7, 1.6, 2)

var level: TestLevel
var hearing: HammeriteAudioHearing


func before_each():
	level = TestLevel.two_rooms(self, [9.0])
	level.room(Rect2(0, -8, 6, 6))
	level.bake()
	hearing = level.manager.hearing


func test_who_would_hear_agrees_with_who_then_hears_and_changes_nothing():
	var ears := [Vector3(2, 1.6, 2), Vector3(11, 1.6, 8), Vector3(19.5, 1.6, 0.5), Vector3(3, 1.6, -4)].map(level.ear)
	var stats := level.manager.get_stats()
	check_eq(Array(hearing.who_would_hear(&"step", SOUND)), ears.slice(0, 3))
	await ticks(2)
	check_eq(level.manager.get_stats().merged({server_queries = 0}, true), stats)
	HammeriteAudio.report_sound(&"step", SOUND)
	await ticks(1)
	check_eq(ears.map(func(ear): return ear.sounds.size()), [1, 1, 1, 0])


func test_who_would_hear_counts_what_was_reported_in_this_tick():
	level.define(&"generator", {strength = 400, background = true})
	var ear := level.ear(Vector3(2, 1.6, 2))
	HammeriteAudio.report_sound(&"generator", ear.position)
	check_eq(hearing.who_would_hear(&"step", SOUND).size(), 0)
	check_eq(hearing.who_would_hear(&"step", SOUND, null, 4.0).size(), 1)


func test_explain_names_the_step_that_stops_the_sound():
	var ear := level.ear(Vector3(2, 1.6, 2), [&"step"], {ignored_groups = [&"guards"]})
	var why := func(at: Vector3, emitter: Node = null): return hearing.explain(&"step", at, ear, emitter)
	add_to_group(&"guards")
	check_eq(why.call(SOUND), "heard: arrives at 75 after 5.0 m of a reach of 20.0 m, and 75 is left after masking")
	check(hearing.explain(&"cough", SOUND, ear).begins_with("not subscribed: cough"))
	check(why.call(SOUND, ear).begins_with("own sound"))
	check(why.call(SOUND, level).begins_with("ignored"))
	check_eq(why.call(Vector3(32, 1.6, 2)), "out of range: 30.0 m away in a straight line, and the reach is 20.0 m")
	check(why.call(Vector3(3, 1.6, -4)).begins_with("no route"))
	check(why.call(Vector3(19, 1.6, 1)).begins_with("too far: the route is 22."))
	ear.min_strength = 80
	check_eq(why.call(SOUND), "drowned: arrives at 75, and 75 is left, under min_strength (80)")
	level.define(&"generator", {strength = 160, background = true})
	HammeriteAudio.report_sound(&"generator", ear.position)
	await ticks(1)
	check_eq(why.call(SOUND), "drowned: arrives at 75, under half of generator (160)")
	ear.enabled = false
	check_eq(why.call(SOUND), "not listening: the receiver is not enabled")
