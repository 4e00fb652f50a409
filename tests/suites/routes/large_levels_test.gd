extends TestCase
## Large levels as people make them: no search gives up, and neither a mesh nor what is far away changes an answer.

var level: TestLevel
var rng := RandomNumberGenerator.new()


func before_each():
	level = TestLevel.new(self)
	rng.seed = 1


func length_of(points: Array) -> float:
	var length := 0.0
	for leg in points.size() - 1:
		length += points[leg].distance_to(points[leg + 1])
	return length


func test_a_far_tower_does_not_silence_the_gate_of_a_yard():
	level.slab(Rect2(-200, -200, 400, 400))
	level.yard(Rect2(-40, -40, 80, 80))
	level.manager.open_sky_loss = INF
	var ends := [Vector3(43, 1.6, 0), Vector3(37, 1.6, 0)]
	var before := level.route(ends[0], ends[1]).distance
	var corners := [Vector2(43, 0), Vector2(40.1, 40.1), Vector2(-40.1, 40.1), Vector2(-40.1, 1.9), Vector2(37, 0)]
	check_near(before, length_of(corners), 0.5)
	level.block(Rect2(180, 180, 5, 5), 0, 200)
	check_eq(level.route(ends[0], ends[1]).distance, before)


func test_sound_goes_over_or_round_a_block_of_100_m_whichever_costs_less():
	level.slab(Rect2(-200, -200, 400, 400))
	level.block(Rect2(-50, -50, 100, 100), 0, 30)
	var over := [Vector2(-53, 1.6), Vector2(-50, 30), Vector2(50, 30), Vector2(53, 1.6)]
	check_near(level.route(Vector3(-53, 1.6, 0), Vector3(53, 1.6, 0)).distance, length_of(over) + 30, 0.5)
	level.manager.open_sky_loss = 60
	var corners := [Vector2(-53, 0), Vector2(-50, 50), Vector2(50, 50), Vector2(53, 0)]
	check_near(level.route(Vector3(-53, 1.6, 0), Vector3(53, 1.6, 0)).distance, length_of(corners), 0.5)


func test_a_small_smallest_opening_shuts_no_doorway():
	level.free()
	level = TestLevel.two_rooms(self, [8.0])
	var corners := [Vector2(7, 2), Vector2(9.9, 7.4), Vector2(10.1, 7.4), Vector2(13, 2)]
	for opening in [0.6, 0.1, 0.05]:
		level.manager.smallest_opening = opening
		check_near(level.route(Vector3(7, 1, 2), Vector3(13, 1, 2)).distance, length_of(corners), 0.2, str(opening))


func test_a_wall_that_is_built_after_the_bake_seals():
	level.room(Rect2(-10, -10, 20, 20))
	await level.bake().served_map()
	level.wall(Vector2(0, -10), Vector2(0, 10))
	for through_air in [true, false]:
		level.manager.through_air = through_air
		check(not level.route(Vector3(-4, 1, 0), Vector3(4, 1.6, 0)).reachable, str(through_air))


func test_among_pillars_a_walking_ear_hears_no_leap():
	level.room(Rect2(0, 0, 30, 30))
	for x in range(4, 28, 4):
		for z in range(4, 28, 4):
			level.block(Rect2(x - 0.4, z - 0.4, 0.8, 0.8), 0, 3)
	for sound in [Vector3(1.5, 0, 2.5), Vector3(14, 1.6, 9.5), Vector3(27, 1, 5)]:
		var distances := range(280).map(func(step): return level.route(sound, Vector3(1 + step * 0.1, 1.6, 26)).distance)
		var leaps := range(1, 280).map(func(at): return absf(distances[at] - distances[at - 1]))
		check_between(leaps.max(), 0, 0.6, str(sound))


func test_a_town_is_heard_alike_with_a_mesh_and_under_a_budget():
	level.slab(Rect2(-10, -10, 200, 200))
	for plot in 9:
		var area := Rect2(Vector2(plot % 3, floori(plot / 3.0)) * 60, Vector2(60, 60)).grow(-rng.randf_range(4, 12))
		if plot % 2 == 0:
			level.yard(area)
		else:
			level.block(area, 0, rng.randf_range(6, 40))
	level.define(&"step", {range = 1000, masks = false})
	# In the streets, and in the middle of each yard.
	var places := range(16).map(func(at): return Vector3(at % 4 * 60, 1.6, floori(at / 4.0) * 60 + rng.randf() * 9))
	places += range(0, 9, 2).map(func(plot): return Vector3(plot % 3 * 60 + 30, 1.6, floori(plot / 3.0) * 60 + 30))
	var ears := places.map(level.ear)
	var all := []
	for change in [func(): pass, level.bake.bind(0.5), level.manager.set.bind(&"tick_budget_ms", 0.5)]:
		change.call()
		for at in [1, 10, 18]:
			HammeriteAudio.report_sound(&"step", places[at] + Vector3(1, -1.6, 0))
			await level.until_worked_out()
		all.append(ears.map(func(ear): return ear.sounds.slice(-3).map(func(sound): return sound.distance)))
		check(ears.all(func(ear): return ear.sounds.size() == 3 * all.size()), "no ear is deaf")
	check_eq(all[1], all[0])
	check_eq(all[2], all[0])


func test_a_search_that_passes_its_limit_says_so_once_and_explain_names_it():
	expect_message("the search for a way round passed its limit")
	level.slab(Rect2(-3000, -3000, 6000, 6000))
	level.block(Rect2(-0.5, -2500, 1, 5000), 0, 10)
	level.manager.open_sky_loss = INF
	level.define(&"step", {range = 100_000})
	var ear := level.ear(Vector3(5, 1.6, 0))
	for _shot in 2:
		HammeriteAudio.report_sound(&"step", Vector3(-5, 1, 0))
		await ticks(1)
	check_eq(ear.sounds, [])
	check("passed its limit" in level.manager.hearing.explain(&"step", Vector3(-5, 1, 0), ear))
