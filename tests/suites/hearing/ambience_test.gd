extends TestCase
## The noise of an ambience, and where the open sky begins.

const STRENGTH := 300.0

var level: TestLevel
var rain: HammeriteAudioAmbience3D


func let_it_rain():
	rain = Sources.add(level, HammeriteAudioAmbience3D.new(), {name = "Rain", strength = STRENGTH, autoplay = true})


func share_at(where: Vector3) -> float:
	return level.manager.hearing.get_noise_at(where) / STRENGTH


## The manual's figures: what is left after so many metres of route.
func check_depth(where: Vector3, metres: float, message := "", slack := 1.1):
	var share := func(depth): return 1.84 / (1.84 + depth) * (1.0 - (depth / 15.0) ** 2)
	check_between(share_at(where), share.call(slack * metres + 0.4), share.call(metres - 0.15), message)


func test_it_covers_the_thief_in_the_yard_and_not_in_the_house():
	level = Sources.house(self)
	let_it_rain()
	var guard := level.ear(Vector3(-3, 1.6, 0))
	for thief in [Vector3(7, 0, 0), Vector3(2, 0, 0)]:
		HammeriteAudio.report_sound(&"step", thief)
	await ticks(2)
	check_eq(guard.sounds.map(func(sound): return sound.position.x), [2.0])
	var why := level.manager.hearing.explain(&"step", Vector3(7, 0, 0), guard)
	check_eq(why, "covered: made at 100, under half of the ambience Rain (300) at that place")
	rain.covers = false
	check_eq(level.manager.hearing.who_would_hear(&"step", Vector3(7, 0, 0)), [guard])
	guard.position.x = 9
	check(level.manager.hearing.explain(&"step", Vector3(7, 0, 0), guard).begins_with("drowned"))


func test_under_a_budget_guards_hear_the_same():
	level = Sources.house(self)
	level.manager.tick_budget_ms = 0.2
	let_it_rain()
	var guards := [level.ear(Vector3(-3, 1.6, 0)), level.ear(Vector3(4.8, 1.6, 0))]
	for thief in [Vector3(7, 0, 0), Vector3(0, 0, 0)]:
		HammeriteAudio.report_sound(&"step", thief)
	await ticks(1)
	await level.until_worked_out()
	check_eq([guards[0].sounds.size(), guards[1].sounds.size(), guards[1].drowned_sounds.size()], [1, 0, 1])


func test_it_fades_by_the_route_from_the_window_and_only_while_it_plays():
	level = Sources.house(self)
	var window := Sources.glaze(level)
	let_it_rain()
	check_eq([Vector3(30, 0, 0), Vector3(5.15, 0, 3), Vector3(0, 3.2, 0)].map(share_at), [1.0, 1.0, 1.0])
	for x in [4.0, 1.0, -4.0]:
		check_depth(Vector3(x, 1.6, 0), 5.1 - x)
	check_depth(Vector3(4.5, 1.6, 4.5), 4.1, "beside the wall, and not through it")
	window.openness = 0.0
	check_depth(Vector3(4, 1.6, 0), 11.1)
	check_eq(share_at(Vector3(-2, 1.6, 0)), 0.0)
	for silence_it in [rain.stop, rain.set_process_mode.bind(PROCESS_MODE_DISABLED), level.remove_child.bind(rain)]:
		rain.process_mode = PROCESS_MODE_INHERIT
		rain.play()
		check_eq(share_at(Vector3(30, 0, 0)), 1.0)
		silence_it.call()
		check_eq(share_at(Vector3(30, 0, 0)), 0.0)
	rain.free()


func test_it_finds_a_window_onto_a_narrow_alley_wherever_the_town_lies():
	for shift in 6:
		level = Sources.house(self)
		level.block(Rect2(-25, -25, 50, 19.9), 0, 25)
		level.block(Rect2(-25, 5.1, 50, 19.9), 0, 25)
		level.block(Rect2(-25, -5.1, 19.9, 10.2), 0, 25)
		level.block(Rect2(-5.1, -5.1, 10.2, 10.2), 3.2, 25)
		level.block(Rect2(6.3, -5.1, 18.7, 10.2), 0, 25)
		level.position = Vector3(0.53, -40.0, 0.31) * shift
		level.rotation.y = 0.3 * shift
		let_it_rain()
		check_depth(level.to_global(Vector3(1, 1.6, 0)), 4.1, str(shift))
		level.free()


func test_it_comes_through_a_hatch_and_a_high_window_and_not_through_a_crack():
	level = TestLevel.new(self)
	level.slab(Rect2(-60, -60, 120, 120))
	# A hall of 60 m whose roof has a crack along x = 0, and a hatch at x = 10.
	for area in [Rect2(-30, -30, 29.99, 60), Rect2(0.01, -30, 9.59, 60), Rect2(10.4, -30, 19.6, 60)]:
		level.slab(area, 3.2)
	for area in [Rect2(9.6, -30, 0.8, 29.6), Rect2(9.6, 0.4, 0.8, 29.6)]:
		level.slab(area, 3.2)
	level.outer_walls(Rect2(-30, -30, 60, 60))
	var hatch := level.portal(Vector2(10, 0))
	hatch.transform = Transform3D(Basis(Vector3.RIGHT, PI / 2), Vector3(10, 3.1, 0))
	hatch.size = Vector2(0.8, 0.8)
	let_it_rain()
	check_eq(share_at(Vector3(0, 1.6, 20)), 0.0)
	check_depth(Vector3(10, 1.6, 0), 1.6)
	check_depth(Vector3(10, 1.6, 4), 4.0)
	hatch.openness = 0.0
	check_depth(Vector3(10, 1.6, 0), 11.6)
	level.free()

	level = TestLevel.new(self)
	level.slab(Rect2(-60, -60, 120, 120))
	for storey in 7:
		var doors := [5.0] if storey == 3 else []
		for side in [[-5, -5, 5, -5], [-5, 5, 5, 5], [-5, -5, -5, 5]]:
			level.wall(Vector2(side[0], side[1]), Vector2(side[2], side[3]), [], 3.0 * storey)
		level.wall(Vector2(5, -5), Vector2(5, 5), doors, 3.0 * storey)
	level.slab(Rect2(-5.1, -5.1, 10.2, 10.2), 21.2)
	let_it_rain()
	check_depth(Vector3(3, 1.6, 0), 7.85, "in a tower")


func test_it_is_right_under_a_beam_and_at_a_window_behind_a_high_fence():
	for shift in 6:
		level = Sources.house(self)
		level.outer_walls(Rect2(-6.5, -6.5, 13, 13))
		level.block(Rect2(20, -4, 0.4, 8), 2.5, 2.9)
		level.position.x = 0.53 * shift
		let_it_rain()
		check_depth(level.to_global(Vector3(1, 1.6, 0)), 4.1, str(shift))
		check_depth(level.to_global(Vector3(20.2, 1.6, 0)), 0.2, str(shift))
		level.free()


func test_among_random_walls_and_roofs_it_fades_by_the_cheapest_route_from_any_place_in_the_open():
	var random := RandomNumberGenerator.new()
	for town in 8:
		random.seed = town
		level = TestLevel.new(self)
		level.slab(Rect2(-40, -40, 80, 80))
		var roofs := []
		var anywhere := func(): return Vector2(random.randf_range(-10, 4), random.randf_range(-10, 4))
		for _roof in 3:
			roofs.append(Rect2(anywhere.call(), Vector2(random.randf_range(5, 12), random.randf_range(5, 12))))
			level.slab(roofs[-1], TestLevel.STOREY)
		for wall in 12:
			var start: Vector2 = anywhere.call()
			level.wall(start, start + [Vector2.RIGHT, Vector2.DOWN][wall % 2] * 9, [random.randf_range(2, 7)])
		let_it_rain()
		# The open sky begins at the rims of the roofs.
		var rims := []
		for roof in roofs.map(func(area): return area.grow(0.05)):
			for step in 31:
				var along: Vector2 = roof.position + roof.size * step / 30
				rims += [Vector2(along.x, roof.position.y), Vector2(along.x, roof.end.y)]
				rims += [Vector2(roof.position.x, along.y), Vector2(roof.end.x, along.y)]
		rims = rims.filter(func(rim): return not roofs.any(func(roof): return roof.has_point(rim)))
		for roof in roofs:
			var ear := Vector3(roof.get_center().x, 1.6, roof.get_center().y)
			var depth := 15.0
			for rim in rims:
				depth = minf(depth, level.route(Vector3(rim.x, 1.6, rim.y), ear, depth).distance)
			check_depth(ear, depth, "town %d, %s, %.1f m" % [town, ear, depth], 1.2)
		level.free()


func test_a_roof_that_is_built_or_torn_down_counts():
	level = Sources.house(self)
	let_it_rain()
	check_depth(Vector3(3, 1.6, 0), 2.1)
	var porch := level.slab(Rect2(5, -12, 7, 24), 3.2)
	check_depth(Vector3(3, 1.6, 0), 6.6, "along the wall to its corner")
	porch.free()
	check_depth(Vector3(3, 1.6, 0), 2.1)


func test_the_quietest_way_leads_through_the_rain():
	level = TestLevel.open_ground(self)
	level.slab(Rect2(-12, -3, 24, 6), 3.2)
	level.ear(Vector3(0, 1.6, 0))
	level.define(&"step", {range = 9.0})
	var widest := func():
		var way := level.manager.hearing.get_quietest_path(&"step", Vector3(-11, 0, 0), Vector3(11, 0, 0))
		return Array(way).map(func(point): return absf(point.z)).max()
	check(widest.call() > 7.0)
	let_it_rain()
	check_between(widest.call(), 2.9, 6.0)


func test_a_room_sees_the_sky_through_a_portal_as_far_as_that_is_open():
	level = Sources.house(self)
	var at := Vector3(4.5, 1.6, 0)
	var bare := level.manager.mixer.get_room(at).openness
	check(bare > 0.03)
	var window := Sources.glaze(level)
	for openness in [1.0, 0.5, 0.0]:
		window.openness = openness
		check_near(level.manager.mixer.get_room(at).openness, bare * openness)


func test_bad_values_are_refused():
	level = TestLevel.open_ground(self)
	let_it_rain()
	expect_message("an ambience's range was too large")
	expect_message("an ambience's strength was NaN")
	rain.range = 101.0
	rain.strength = NAN
	check_eq([rain.range, rain.strength], [15.0, STRENGTH])
