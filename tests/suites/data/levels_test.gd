extends TestCase


func baked(file: String) -> TestLevel:
	var level := TestLevel.new(self)
	level.region.add_child(LevelFiles.read_obj(data_dir.path_join("levels").path_join(file)))
	return level.bake(0.5)


func random_floor_points(level: TestLevel, count: int) -> Array:
	var rng := RandomNumberGenerator.new()
	rng.seed = 1
	var mesh := level.region.navigation_mesh
	var vertices := mesh.vertices
	var points := []
	for _point in count:
		var face := mesh.get_polygon(rng.randi_range(0, mesh.get_polygon_count() - 1))
		var on_edge := vertices[face[0]].lerp(vertices[face[1]], rng.randf())
		points.append(on_edge.lerp(vertices[face[2]], rng.randf()))
	return points


func test_the_published_iron_harvest_routes_have_their_lengths():
	var level := TestLevel.new(self)
	# The map has edges of 6 mm, which Godot would merge and warn of.
	NavigationServer3D.map_set_merge_rasterizer_cell_scale(level.get_world_3d().navigation_map, 0.01)
	level.region.navigation_mesh = LevelFiles.read_mesh(data_dir.path_join("levels/iron_harvest.mesh"))
	var routes := LevelFiles.read_routes(data_dir.path_join("levels/iron_harvest.scen"))
	check_eq(routes.size(), 2000)
	for finder in 2:
		level.manager.path_finder = finder
		var ratios := routes.map(func(route): return level.route(route[0], route[1]).length / route[2])
		print("path finder %d: %.4f to %.4f, %d over 1.005" % [
			finder, ratios.min(), ratios.max(), ratios.filter(func(ratio): return ratio > 1.005).size()
		])
		check_between(ratios.min(), 0.995, 1.0)
		check_between(ratios.max(), 1.0, [1.2, 1.005][finder])


func test_random_pairs_on_real_levels_keep_the_properties():
	for file in ["nav_test.obj", "dungeon.obj"]:
		var level := baked(file)
		var points := random_floor_points(level, 600)
		var map := await level.served_map()
		for finder in 2:
			level.manager.path_finder = finder
			for at in 300:
				var walk := NavigationServer3D.map_get_path(map, points[at], points[at + 300], true)
				var route := RouteChecks.check_pair(self, level, points[at], points[at + 300] + Vector3(0, 1.2, 0))
				if walk[-1].distance_to(points[at + 300]) < 0.01:
					check(route.reachable, "%s: sound goes where an agent can, %s" % [file, [walk[0], walk[-1]]])
		level.free()


func test_guards_hear_along_the_dungeons_corridors():
	var level := baked("dungeon.obj")
	level.define(&"step", {range = 60, duration = 0})
	var points := random_floor_points(level, 60)
	var ears := points.slice(20).map(func(point): return level.ear(point + Vector3(0, 1.2, 0)))
	for sound in points.slice(0, 20):
		HammeriteAudio.report_sound(&"step", sound)
		await ticks(1)
	var round_corners := 0
	for ear in ears:
		for sound in ear.sounds:
			check_near(sound.strength, 100 * (1 - sound.distance / 60), 0.01)
			round_corners += int(sound.distance > 1.2 * sound.position.distance_to(ear.position))
	check_between(round_corners, 30, 800)
