extends TestCase


func test_routes_are_as_short_as_a_brute_force_search_finds_and_cut_nothing():
	var joined := 0
	var too_long := []
	for house_seed in 4:
		var house := FurnishedHouse.new(self, house_seed)
		var truth := BruteForce.new(house.boxes, AABB(Vector3.ZERO, Vector3(house.SIZE.x, 6.25, house.SIZE.y)))
		for _pair in 100:
			var ends := [house.random_point(), house.random_point(1.6)]
			var route := RouteChecks.check_pair(self, house, ends[0], ends[1])
			check(not house.is_cut_by(route.points), "seed %d: %s cuts a box" % [house_seed, route.points])
			if route.reachable:
				check_near(house.route(ends[0], ends[1], route.distance + 0.01).distance, route.distance, 0.01, "at its limit")
			var shortest := truth.distance(ends[0], ends[1])
			check(route.reachable or shortest == INF, "seed %d: %s is deaf" % [house_seed, ends])
			joined += int(shortest < INF and route.points.size() > 2)
			if route.distance > shortest * 1.05 + 0.3:
				too_long.append([house_seed, ends, route.distance, shortest])
		house.free()
	check_between(joined, 200, 400, "pairs that are joined round a corner")
	check_between(too_long.size(), 0, joined / 100, str(too_long))


func test_an_ear_on_a_random_walk_hears_no_leaps():
	var steps := 0
	var leaps := []
	for house_seed in range(4, 8):
		var house := FurnishedHouse.new(self, house_seed)
		for _walk in 8:
			var sound := house.random_point()
			var ear := house.random_point(1.6)
			var heading := Vector3.RIGHT * 0.05
			var before := house.route(sound, ear)
			for _step in 100:
				heading = heading.rotated(Vector3.UP, house.rng.randf_range(-0.2, 0.2))
				while not house.is_free(ear + heading):
					heading = heading.rotated(Vector3.UP, house.rng.randf() * TAU)
				ear += heading
				var route := house.route(sound, ear)
				check_eq(route.reachable, before.reachable, "seed %d: %s at %s" % [house_seed, sound, ear])
				steps += int(route.reachable)
				if absf(route.distance - before.distance) > 0.5 or absf(route.muffling - before.muffling) > 0.15:
					leaps.append([house_seed, sound, ear])
				before = route
		house.free()
	check_between(steps, 1600, 3200)
	check_between(leaps.size(), 0, steps / 100, str(leaps))
