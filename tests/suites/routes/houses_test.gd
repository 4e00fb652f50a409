extends TestCase


func test_random_pairs_in_random_houses_keep_the_properties():
	for house_seed in 4:
		var house := TestHouse.new(self, house_seed, 3, 3)
		for _pair in 200:
			var ends := [house.random_point(), house.random_point()]
			var route := RouteChecks.check_pair(self, house, ends[0], ends[1])
			var is_same_side := house.vault.has_point(ends[0]) == house.vault.has_point(ends[1])
			check_eq(route.reachable, is_same_side, "seed %d, %s" % [house_seed, ends])
		house.free()


func test_the_two_path_finders_agree_though_only_one_asks_the_server():
	for house_seed in range(10, 14):
		var house := TestHouse.new(self, house_seed, 4, 2)
		await house.served_map(house.random_point())
		var pairs := range(100).map(func(_pair): return [house.random_point(), house.random_point()])
		for through_air in [true, false]:
			house.manager.through_air = through_air
			var distances := []
			var queries := []
			for finder in 2:
				house.manager.path_finder = finder
				var before: int = house.manager.get_stats().server_queries
				distances.append(pairs.map(func(ends): return house.route(ends[0], ends[1]).distance))
				queries.append(house.manager.get_stats().server_queries - before)
			check(queries[0] > 20 and queries[1] == 0, str(queries))
			for at in pairs.size():
				check_near(distances[0][at], distances[1][at], 0.001, str(pairs[at]))
		house.free()


func test_a_burst_of_sounds_gives_the_routes_that_each_would_alone():
	var house := TestHouse.new(self, 20)
	house.define(&"step", {range = 40, masks = false})
	var ears := range(8).map(func(_ear): return house.ear(house.random_point(1.6)))
	var sounds := range(150).map(func(_sound): return house.random_point())
	for sound in sounds:
		HammeriteAudio.report_sound(&"step", sound)
	await ticks(1)
	for ear in ears:
		var in_reach := sounds.filter(func(sound): return house.route(sound, ear.position, 40.0).reachable)
		check_eq(ear.sounds.size(), in_reach.size())
		for sound in ear.sounds:
			check_near(sound.distance, house.route(sound.position, ear.position, 40.0).distance)
