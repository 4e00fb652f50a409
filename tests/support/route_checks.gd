class_name RouteChecks
## What holds for every route on every level.


## Returns the route from [param from] to [param to].
static func check_pair(test: TestCase, level: TestLevel, from: Vector3, to: Vector3) -> HammeriteAudioRoute:
	var route := level.route(from, to)
	var pair := "%s to %s" % [var_to_str(from), var_to_str(to)]
	# Single floats, summed in the opposite order.
	test.check_near(level.route(to, from).distance, route.distance, 0.01, "both ways, " + pair)
	if route.reachable:
		var points := route.points
		var length := 0.0
		for leg in points.size() - 1:
			length += points[leg].distance_to(points[leg + 1])
		test.check_eq([points[0], points[-1]], [from, to])
		test.check_near(route.length, length, 0.001, pair)
		test.check_between(route.length, from.distance_to(to) - 0.001, route.distance, pair)
	return route
