extends TestCase
## With a budget, only the tick in which a sound is heard changes.

## So small that a tick takes one step, on any machine.
const TINY := 0.000001
const HERE := Vector3(0, 1.6, 0)


## Every event of a few busy ticks in a house, with walking guards and machines that come and go. Also returns
## how many ticks after the last sound the last event came.
func play(budget: float, speed_of_sound: float, do_doors_swing: bool) -> Array:
	var house := TestHouse.new(self, 3, 3, 1)
	house.manager.speed_of_sound = speed_of_sound
	# No whole number of ticks, where the rounding of the clock would decide.
	house.define(&"step", {strength = 150, duration = 0.21})
	house.define(&"hum", {strength = 220, range = 14, background = true})
	var events := []
	var guards := []
	for number in 8:
		var guard := house.ear(house.random_point(1.6))
		for kind in ["heard", "drowned"]:
			guard.connect(
				kind,
				func(it): events.append([number, kind, it.data, it.strength, it.distance, it.direction, it.estimated_position])
			)
		guards.append(guard)
	var machines := []
	for _number in 3:
		machines.append(HammeriteAudioEmitter3D.new())
		machines[-1].sound_type = &"hum"
		machines[-1].position = house.random_point(1.0)
		house.add_child(machines[-1])
	while not house.manager.is_level_ready():
		await ticks(1)
	house.manager.tick_budget_ms = budget
	for tick in 24:
		for guard in guards:
			guard.position += Vector3(house.rng.randf_range(-0.02, 0.02), 0, 0.005)
		for portal in house.find_children("*", "HammeriteAudioPortal3D", false, false):
			if do_doors_swing:
				portal.openness = house.rng.randf()
		machines[tick % 3].playing = tick % 5 < 3
		for sound in 2 if tick % 3 == 0 else 0:
			HammeriteAudio.report_sound(&"step", house.random_point(0.0), guards[sound], 1.0 + sound, [tick, sound])
		await ticks(1)
	machines.map(func(machine): machine.free())
	guards.map(func(guard): guard.position += Vector3.UP * 100)
	var last_tick := 0
	var tick := 0
	# Long enough for the slowest sound to travel.
	while tick < 200 or house.manager.has_pending_sounds():
		var before := events.size()
		await ticks(1)
		tick += 1
		last_tick = tick if events.size() > before else last_tick
	house.free()
	return [events, last_tick]


func check_same(events: Array, expected: Array):
	for at in mini(events.size(), expected.size()):
		if not check_eq(events[at], expected[at], "event %d" % at):
			return
	check_eq(events.size(), expected.size())


func test_the_events_are_the_same_under_any_budget():
	await check_budgets(false)


func test_late_sounds_meet_the_doors_as_they_stood():
	await check_budgets(true)


func check_budgets(do_doors_swing: bool):
	allow_messages("fallen too far behind")
	for speed_of_sound in [0.0, 60.0]:
		var unlimited := await play(0.0, speed_of_sound, do_doors_swing)
		var kinds: Array = unlimited[0].map(func(event): return event[1])
		check(kinds.count("heard") > 20 and kinds.count("drowned") > 10, str(kinds))
		var tiny := await play(TINY, speed_of_sound, do_doors_swing)
		check_same(tiny[0], unlimited[0])
		check_between(tiny[1], unlimited[1] + 20, INF, "the work was spread")
		check_same((await play(0.3, speed_of_sound, do_doors_swing))[0], unlimited[0])


func test_a_long_search_goes_on_beside_the_ticks():
	var level := TestLevel.new(self)
	level.slab(Rect2(-100, -100, 200, 200))
	level.yard(Rect2(-40, -40, 80, 80))
	level.define(&"step", {strength = 1000, range = 1000})
	var ears := range(12).map(func(number): return level.ear(Vector3(30, 1.6, 3 * number - 18)))
	level.manager.tick_budget_ms = TINY
	HammeriteAudio.report_sound(&"step", Vector3(45, 1.6, 0))
	await ticks(1)
	check(level.manager.has_pending_sounds() and ears[0].sounds.is_empty())
	await level.until_worked_out()
	for ear in ears:
		check_eq(ear.sounds[0].distance, level.route(Vector3(45, 1.6, 0), ear.position, 1000.0).distance)


func test_a_crowd_hears_over_several_ticks_in_its_order():
	var level := TestLevel.open_ground(self)
	level.manager.tick_budget_ms = TINY
	var order := []
	var in_ticks := {}
	for number in 19:
		var ear := level.ear(HERE + Vector3.RIGHT * number)
		ear.heard.connect(func(sound): order.append([number, roundi(sound.strength)]))
		ear.heard.connect(func(_sound): in_ticks[Engine.get_physics_frames()] = true)
	HammeriteAudio.report_sound(&"step", HERE)
	await level.until_worked_out()
	check(in_ticks.size() > 1)
	check_eq(order, range(19).map(func(number): return [number, 100 - 5 * number]))


func test_listen_gets_its_late_turns_one_by_one_and_leaves_the_others_theirs():
	var level := TestLevel.open_ground(self)
	level.manager.tick_budget_ms = TINY
	var ears := range(6).map(func(_number): return level.ear(HERE))
	for loudness in [1.0, 4.0]:
		HammeriteAudio.report_sound(&"step", HERE, null, loudness)
		await ticks(1)
	HammeriteAudio.report_sound(&"step", HERE, null, 9.0)
	check_eq(ears[5].listen().size(), 3)
	check_eq(ears[0].sounds, [])
	await level.until_worked_out()
	for ear in ears:
		check_eq(ear.strengths(), [100, 400, 900])


func test_a_receiver_that_was_off_or_is_gone_loses_its_late_sounds():
	var level := TestLevel.open_ground(self)
	level.manager.tick_budget_ms = TINY
	var ears := range(5).map(func(_number): return level.ear(HERE))
	HammeriteAudio.report_sound(&"step", HERE)
	await ticks(1)
	ears[2].enabled = false
	ears[2].enabled = true
	ears.pop_at(3).free()
	await level.until_worked_out()
	check_eq(ears.map(func(ear): return ear.sounds.size()), [1, 1, 0, 1])


func test_hearing_that_falls_far_behind_catches_up_and_loses_nothing():
	expect_message("fallen too far behind")
	var level := TestLevel.open_ground(self)
	level.manager.tick_budget_ms = TINY
	var ears := range(4).map(func(_number): return level.ear(HERE))
	for tick in 400:
		HammeriteAudio.report_sound(&"step", HERE, null, 1.0, tick)
		await ticks(1)
	check_between(ears[3].sounds.size(), 400 - 122, 399)
	level.manager.tick_budget_ms = 0
	await ticks(1)
	for ear in ears:
		check_eq(ear.sounds.map(func(sound): return sound.data), range(400))


## A wall of 2,000 bricks from z = -50 to 50 at x = 5, with a door at z = 0 that is shut.
func add_many_bodies(level: TestLevel):
	for number in 2000:
		var z := number / 10 * 0.5 - 50
		if absf(z + 0.25) > 0.5:
			level.block(Rect2(5, z, 0.3, 0.5), number % 10 * 0.3, number % 10 * 0.3 + 0.3)
	level.box(Vector3(5.15, 1.5, 0), Vector3(0.1, 3, 1)).name = "Door"


func test_under_a_budget_a_sound_waits_for_new_colliders_and_is_then_heard_as_with_none():
	var distances := []
	for budget in [0.0, 2.0]:
		var level := TestLevel.new(self)
		level.slab(Rect2(-60, -60, 120, 120))
		level.define(&"step", {range = 40.0})
		var ear := level.ear(HERE + Vector3(8, 0, 0))
		# The player's sounds follow the same level, and must not hurry it.
		var radio := HammeriteAudioEmitter3D.new()
		radio.stream = Tones.loop()
		radio.autoplay = true
		level.add_child(radio)
		level.add_child(Camera3D.new())
		await level.until_ready()
		level.manager.tick_budget_ms = budget
		add_many_bodies(level)
		HammeriteAudio.report_sound(&"step", HERE)
		await ticks(2)
		check_eq(level.manager.get_stats().routes, 0 if budget else 1)
		await level.until_worked_out()
		distances.append_array(ear.sounds.map(func(sound): return snappedf(sound.distance, 0.1)))
		level.free()
	check_eq(distances, [18.0, 18.0])


func test_a_level_that_never_stops_growing_holds_no_sound_back_for_long():
	var level := TestLevel.open_ground(self)
	var ear := level.ear(HERE)
	level.manager.tick_budget_ms = 2.0
	for tick in 100:
		for number in 300 if ear.sounds.is_empty() else 0:
			level.block(Rect2(100 + tick, number, 0.5, 0.5), 0, 1)
		if tick == 0:
			HammeriteAudio.report_sound(&"step", HERE)
		await ticks(1)
	check_eq(ear.strengths(), [100])


func test_sounds_that_wait_for_the_first_bake_keep_their_own_turns():
	var level := TestLevel.new(self)
	# Large enough for the bake to outlast two ticks.
	level.slab(Rect2(-150, -150, 300, 300))
	var ear := level.ear(HERE)
	level.region.navigation_mesh = TestLevel.new_mesh()
	level.region.bake_navigation_mesh(true)
	for loudness in [1.0, 4.0]:
		HammeriteAudio.report_sound(&"step", HERE, null, loudness)
		await ticks(1)
	check_eq([level.region.is_baking(), ear.sounds], [true, []])
	ear.position.x = 100
	while level.region.is_baking():
		OS.delay_msec(20)
		await ticks(1)
	await ticks(5)
	check_eq(ear.strengths(), [100, 400])
