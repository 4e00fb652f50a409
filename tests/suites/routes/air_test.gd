extends TestCase
## Sound bends where nobody walks. Each level is baked with Godot's defaults, and each length is worked out by hand.

var level: TestLevel


func before_each():
	level = TestLevel.new(self)


func distance(from: Vector3, to: Vector3) -> float:
	return RouteChecks.check_pair(self, level, from, to).distance


## A room of 12 m by 12 m round the origin, halved at x = 0 by a wall with a gap of this width from floor to ceiling.
func halved_room(gap: float):
	level.room(Rect2(-6, -6, 12, 12))
	level.block(Rect2(-0.1, -6, 0.2, 6 - gap / 2), 0, 3)
	level.block(Rect2(-0.1, gap / 2, 0.2, 6 - gap / 2), 0, 3)
	level.bake(0.5)


func test_sound_bends_through_a_doorway_that_is_too_narrow_for_the_mesh():
	for width in [0.6, 0.9, 1.2, 1.6]:
		halved_room(width)
		var in_plan := 2 * Vector2(2.9, 3 - width / 2).length() + 0.2
		check_near(distance(Vector3(-3, 0, 3), Vector3(3, 1.6, 3)), Vector2(in_plan, 1.6).length(), 0.06, str(width))
		level.free()
		before_each()


func test_smallest_opening_says_what_is_a_crack():
	halved_room(0.14)
	check_eq(distance(Vector3(-3, 0, 3), Vector3(3, 1.6, 3)), INF)
	check_eq(distance(Vector3(-3, 1, 0), Vector3(3, 1, 0)), 6.0, "plain sight needs no width")
	level.manager.smallest_opening = 0.14
	check_near(distance(Vector3(-1, 1, 1), Vector3(1, 1, 1)), 2.79, 0.05)


func test_without_through_air_the_mesh_and_the_straight_line_decide():
	halved_room(0.9)
	level.manager.through_air = false
	check_eq(distance(Vector3(-3, 0, 3), Vector3(3, 1.6, 3)), INF)
	check_eq(distance(Vector3(-3, 1, 0), Vector3(3, 1, 0)), 6.0)
	level.manager.through_air = true
	check_near(distance(Vector3(-3, 1, 3), Vector3(3, 1, 3)), 7.92, 0.05)


func test_sound_falls_from_a_ledge_however_far_back_it_is_made():
	level.slab(Rect2(-15, -15, 30, 30))
	level.block(Rect2(-15, -15, 15, 30), 0, 3)
	level.bake(0.5)
	for back in [3.0, 6.0, 10.0]:
		check_near(distance(Vector3(-back, 3, 0), Vector3(3, 1.6, 0)), back + Vector2(3, 1.4).length(), 0.05)


func test_a_guard_under_a_gallery_hears_round_its_rim():
	level.slab(Rect2(0, 0, 30, 8))
	level.slab(Rect2(0, 0, 30, 4), 3.2)
	level.ramp(Vector3(18, 0, 5.3), Vector3(26, 3.2, 5.3), 2.5)
	level.slab(Rect2(26, 4, 4, 4), 3.2)
	level.bake(0.5)
	check_near(distance(Vector3(3, 3.2, 3), Vector3(3, 1.6, 3)), 1.2 + Vector2(1, 1.4).length(), 0.08)
	check_near(distance(Vector3(3, 3.2, 1.5), Vector3(3, 1.6, 6)), 2.5 + Vector2(2, 1.6).length(), 0.08)


func test_a_step_that_is_too_high_for_agents_does_not_stop_sound():
	level.room(Rect2(0, 0, 24, 12))
	level.block(Rect2(3, 3, 21, 9), 0, 3)
	level.block(Rect2(5, 0, 19, 3), 0, 0.3)
	level.bake(0.5)
	check_near(distance(Vector3(12, 0.3, 1.5), Vector3(1.5, 1.6, 9)), 15.36, 0.08)


func test_sound_comes_out_of_a_bent_vent_and_pays_for_its_grille():
	level.room(Rect2(-6, -6, 8, 12))
	for area in [Rect2(0, -6, 2, 5.6), Rect2(1.8, -0.4, 0.2, 6.4), Rect2(0, 0.4, 1, 5.6)]:
		level.block(area, 0, 0.8)
	level.block(Rect2(0, -6, 2, 12), 0.8, 3)
	level.bake(0.5)
	var ends := [Vector3(1.4, 0.1, 4), Vector3(-1.5, 1.65, 0)]
	check_near(distance(ends[0], ends[1]), 6.45, 0.1)
	level.portal(Vector2.ZERO, 0.0, -0.7).size = Vector2(0.8, 0.8)
	check_near(distance(ends[0], ends[1]), 16.45, 0.1)


func test_plain_sight_is_a_route_over_the_void():
	level.slab(Rect2(-10, -10, 20, 20))
	level.bake(0.5)
	for x in [9.0, 11.0, 20.0, 300.0]:
		check_near(distance(Vector3(x, 1.6, 0), Vector3(5, 1.6, 0)), x - 5)


func test_hills_hide_nothing_that_is_in_sight_and_little_that_is_not():
	var noise := FastNoiseLite.new()
	noise.frequency = 0.02
	var ground := func(x, z): return Vector3(x, 6 * noise.get_noise_2d(x, z), z)
	var shape := HeightMapShape3D.new()
	shape.map_width = 65
	shape.map_depth = 65
	shape.map_data = range(65 * 65).map(func(at): return ground.call(at % 65 - 32, at / 65 - 32).y)
	level.box(Vector3.ZERO, Vector3.ONE).get_child(0).shape = shape
	level.bake(0.5)
	await ticks(2)
	seed(2)
	var hidden := 0
	for _pair in 300:
		var step: Vector3 = ground.call(randi_range(-30, 30), randi_range(-30, 30)) + Vector3.UP * 0.05
		var head: Vector3 = ground.call(randi_range(-30, 30), randi_range(-30, 30)) + Vector3.UP * 1.6
		var hit := level.get_world_3d().direct_space_state.intersect_ray(PhysicsRayQueryParameters3D.create(step, head))
		hidden += int(not hit.is_empty())
		check_between(level.route(step, head).distance / step.distance_to(head), 0.999, 1.25 if hit else 1.001)
	check_between(hidden, 50, 250)


func test_muffling_does_not_leap_in_a_doorway():
	level.free()
	level = TestLevel.two_rooms(self).bake(0.5)
	var at := func(step): return level.route(Vector3(5, 0, 9), Vector3(6 + step * 0.05, 1.6, 5.3)).muffling
	var mufflings := range(160).map(at)
	check_between(range(1, 160).map(func(step): return absf(mufflings[step] - mufflings[step - 1])).max(), 0.001, 0.15)


func test_a_shot_from_500_m_reaches_a_hut_whose_door_faces_away():
	level.slab(Rect2(-600, -600, 1200, 1200))
	level.slab(Rect2(-0.1, -0.1, 4.2, 4.2), TestLevel.STOREY)
	level.wall(Vector2(4, 0), Vector2(4, 4), [2.0])
	for ends in [[0, 0, 4, 0], [0, 4, 4, 4], [0, 0, 0, 4]]:
		level.wall(Vector2(ends[0], ends[1]), Vector2(ends[2], ends[3]))
	level.define(&"shot", {range = 800})
	var ear := level.ear(Vector3(1, 1.6, 1), [&"shot"])
	HammeriteAudio.report_sound(&"shot", Vector3(-500, 1.5, 2))
	await ticks(2)
	check_near(ear.sounds[0].distance, 508.9, 0.5)
	check_between(level.manager.get_air_stats().searched, 1, 20_000)
	level.block(Rect2(3.9, 1, 0.2, 2), 0, 3)
	check(not level.route(Vector3(-500, 1.5, 2), ear.position).reachable)
	check_between(level.manager.get_air_stats().searched, 1, 40_000)


func test_a_navigation_link_wins_where_the_air_has_nothing_shorter():
	level.free()
	level = TestLevel.two_rooms(self, [9.0]).bake()
	var link := NavigationLink3D.new()
	link.start_position = Vector3(9, 0, 1)
	link.end_position = Vector3(11, 0, 1)
	level.add_child(link)
	check_near(distance(Vector3(6, 0, 1), Vector3(14, 0, 1)), 8.0, 0.3)


func test_a_thick_wall_costs_more_by_the_metre():
	level.room(Rect2(-6, -6, 12, 12))
	level.block(Rect2(-0.75, -6, 1.5, 12), 0, 3)
	level.manager.through_walls = true
	level.manager.wall_loss = 5
	check_near(distance(Vector3(-3, 1, 0), Vector3(3, 1, 0)), 11.0)
	level.manager.wall_loss_per_meter = 4
	check_near(distance(Vector3(-3, 1, 0), Vector3(3, 1, 0)), 17.0, 0.01)


func test_explain_names_what_is_in_the_way():
	level.room(Rect2(0, 0, 20, 10))
	var wall := level.wall(Vector2(10, 0), Vector2(10, 10))
	wall.name = "Partition"
	var answer := level.manager.hearing.explain(&"step", Vector3(8, 1, 5), level.ear(Vector3(12, 1.6, 5)))
	check(answer.ends_with("/Partition is in the way"), answer)


func test_level_ready_comes_once_for_each_addition_and_changes_no_answer():
	var signals := [0]
	level.manager.level_ready.connect(func(): signals[0] += 1)
	level.ear(Vector3(3, 1.6, 3))
	halved_room(0.9)
	check(not level.manager.is_level_ready())
	var early := distance(Vector3(-3, 0, 3), Vector3(3, 1.6, 3))
	await level.manager.level_ready
	check(level.manager.is_level_ready())
	level.region.get_child(0).position.y -= 0.01
	await ticks(40)
	check_eq([signals[0], level.manager.is_level_ready()], [1, true])
	level.room(Rect2(10, 0, 30, 30))
	check(not level.manager.is_level_ready())
	await level.manager.level_ready
	check_near(distance(Vector3(-3, 0, 3), Vector3(3, 1.6, 3)), early, 0.01)
