extends TestCase

const Checks := preload("res://support/earshot_checks.gd")

var checks := Checks.new(8.0)


func holds(least_count: int):
	check_between(checks.count, least_count, INF)
	check(checks.misses.size() <= 0.02 * checks.count, checks.summary())


func test_in_furnished_houses_it_agrees_with_routes():
	for house_seed in 4:
		var house := FurnishedHouse.new(self, house_seed)
		var step := house.define(&"step", {range = 20})
		for _sound in 3:
			checks.add(house.manager, step, house.random_point(0.3), range(40).map(func(_at): return house.random_point()))
		house.free()
	holds(1200)


func test_among_yards_under_open_sky_it_agrees_with_routes_also_far_off():
	var level := TestLevel.new(self)
	level.slab(Rect2(-40, -25, 80, 50))
	level.yard(Rect2(2, -6, 12, 12))
	level.yard(Rect2(-20, 2, 10, 14))
	level.block(Rect2(-8, -12, 5, 7), 0, 6)
	checks.add(level.manager, level.define(&"step", {range = 20}), Vector3(9, 0, 3), [])
	checks.add(level.manager, level.define(&"shot", {range = 100}), Vector3(-12, 1, 14), [], 9)
	holds(500)


func test_doors_walls_and_muffling_cost_what_they_cost_a_route():
	var level := TestLevel.two_rooms(self, [2.0, 8.0]).bake()
	var doors := [level.portal(Vector2(10, 2), 0.0), level.portal(Vector2(10, 8), 0.0)]
	var step := level.define(&"step", {range = 25})
	var changes := [[doors[0], "closed_loss", INF], [doors[1], "openness", 0.6], [step, "muffling_loss", 0.8]]
	for change in changes + [[level.manager, "through_walls", true], [level.manager, "wall_loss", 3]]:
		change[0].set(change[1], change[2])
		checks.add(level.manager, step, Vector3(7, 0, 3), [Vector3(12, 1.6, 2), Vector3(10, 1, 8)])
	holds(800)


func test_it_takes_links_and_pays_for_going_over_a_wall():
	var level := TestLevel.two_rooms(self)
	level.slab(Rect2(100, -10, 30, 30))
	level.outer_walls(Rect2(108, 0, 8, 8))
	level.manager.open_sky_loss = 4
	var tube := HammeriteAudioLink3D.new()
	tube.start_position = Vector3(12, 1, 2)
	tube.end_position = Vector3(111, 1, 3)
	tube.length = 2
	level.add_child(tube)
	var step := level.define(&"step", {range = 30})
	checks.add(level.manager, step, Vector3(7, 0, 3), [Vector3(104, 1.6, 3)])
	holds(500)
	var points := Array(level.manager.hearing.get_earshot(&"step", Vector3(7, 0, 3)).points)
	check(points.any(func(point): return point.x > 118), "past the tube and the wall")


func test_a_type_that_passes_walls_has_an_earshot_that_does():
	var level := TestLevel.two_rooms(self, [])
	level.manager.wall_loss = 5
	level.define(&"thump", {passes_walls = true})
	var earshots := [&"step", &"thump"].map(func(type): return level.manager.hearing.get_earshot(type, Vector3(8, 1, 5)))
	check_eq(earshots.map(func(earshot): return roundi(earshot.get_strength_at(Vector3(12, 1, 5)))), [0, 55])


func test_it_can_be_read_on_a_thread():
	var earshot := TestLevel.two_rooms(self, []).manager.hearing.get_earshot(&"step", Vector3(5, 0, 5))
	var points := []
	WorkerThreadPool.wait_for_task_completion(WorkerThreadPool.add_task(func(): points.assign(earshot.points)))
	check_eq(points.size(), 100)


func test_on_a_mesh_with_no_colliders_it_keeps_to_the_mesh():
	var level := TestLevel.new(self)
	level.region.navigation_mesh = TestLevel.mesh_of([Rect2(0, 0, 8, 2), Rect2(8, 0, 2, 2), Rect2(8, 2, 2, 20)])
	await level.until_ready()
	checks.add(level.manager, level.define(&"step", {range = 20}), Vector3(1, 0, 1), [])
	holds(40)


func test_its_points_are_a_metre_apart_on_all_floors_that_even_a_loud_sound_gets_to():
	var level := TestLevel.two_rooms(self, [])
	level.block(Rect2(2, 2, 2, 2), 0, 2.5)
	var earshot := level.manager.hearing.get_earshot(&"step", Vector3(6, 0, 6), null, 50.0)
	var expected := []
	for z in 10:
		for x in 10:
			if not Rect2i(2, 2, 2, 2).has_point(Vector2i(x, z)):
				expected.append(Vector3(x + 0.5, 1.6, z + 0.5))
	check_eq(earshot.strength, 5000)
	if check_eq([earshot.points.size(), earshot.floor_points.size(), earshot.strengths.size()], [96, 96, 96]):
		for at in expected.size():
			check_near(earshot.points[at], expected[at])
			check_near(earshot.floor_points[at], expected[at] * Vector3(1, 0, 1))
			check_near(earshot.get_strength_at(earshot.points[at]), earshot.strengths[at])


func test_nobody_notices_it_and_it_outlasts_its_level():
	var level := TestLevel.two_rooms(self)
	var ear := level.ear(Vector3(5, 1.6, 5))
	var door := level.portal(Vector2(10, 5))
	level.manager.ambient_noise = 1000
	var earshot := level.manager.hearing.get_earshot(&"step", Vector3(8, 1.6, 5))
	door.openness = 0
	await ticks(3)
	check_eq([ear.sounds, ear.drowned_sounds, level.manager.get_stats().reported], [[], [], 0])
	level.free()
	check_near(earshot.get_strength_at(Vector3(12, 1.6, 5)), 80, 0.1)
	check_between(earshot.points.size(), 150, 200)


func test_it_follows_a_level_that_has_moved():
	var level := TestLevel.two_rooms(self, [])
	await level.until_ready()
	level.position = Vector3(100, 5, 0)
	await ticks(3)
	var earshot := level.manager.hearing.get_earshot(&"step", Vector3(105, 6.6, 5))
	check_eq(earshot.points.size(), 100)
	check_near(earshot.floor_points[0], Vector3(100.5, 5, 0.5))
	check_near(earshot.get_strength_at(Vector3(109, 6.6, 5)), 80, 0.1)


func test_a_refused_question_gets_an_empty_earshot():
	expect_message("position")
	var earshot := TestLevel.open_ground(self).manager.hearing.get_earshot(&"step", Vector3(NAN, 0, 0))
	check_eq([earshot.points.size(), earshot.get_strength_at(Vector3.ZERO)], [0, 0.0])
