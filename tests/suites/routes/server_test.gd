extends TestCase
## What the addon asks of the navigation server, and what it leaves alone.

const SOUND := Vector3(6, 0, 2)

var level: TestLevel


func before_each():
	level = TestLevel.two_rooms(self, [8.0]).bake()
	level.define(&"step", {range = 40})
	await level.served_map(SOUND)


func test_it_is_asked_for_each_hidden_ear_unless_the_wavefront_is_chosen():
	var ears := [Vector3(8, 1.6, 2), Vector3(12, 1.6, 2), Vector3(14, 1.6, 1)].map(level.ear)
	HammeriteAudio.report_sound(&"step", SOUND)
	await ticks(1)
	check_eq(ears.map(func(ear): return ear.sounds.size()), [1, 1, 1])
	check_eq(level.manager.get_stats().server_queries, [2, 0][path_finder])


func test_the_ears_past_its_count_get_the_routes_that_they_would_alone():
	var ears := range(60).map(func(number): return level.ear(Vector3(12 + number * 0.1, 1.6, 2)))
	HammeriteAudio.report_sound(&"step", SOUND)
	await ticks(1)
	check_eq(level.manager.get_stats().server_queries, [8, 0][path_finder])
	for ear in ears:
		check_eq(ear.sounds[0].distance, level.route(SOUND, ear.position).distance)


func test_its_path_is_the_route_where_the_polygons_cannot_be_read():
	level.free()
	level = TestLevel.new(self)
	var map := level.get_world_3d().navigation_map
	var region := NavigationServer3D.region_create()
	var squares := [Vector2(0, 0), Vector2(0, 4), Vector2(4, 4), Vector2(8, 4), Vector2(8, 0)]
	var mesh := TestLevel.mesh_of(squares.map(func(at): return Rect2(at, Vector2(4, 4))))
	NavigationServer3D.region_set_navigation_mesh(region, mesh)
	NavigationServer3D.region_set_map(region, map)
	var ends := [Vector3(1, 0, 1), Vector3(11, 0, 1)]
	while NavigationServer3D.map_get_closest_point_owner(map, ends[0]) != region or not level.manager.is_level_ready():
		await ticks(1)
	await ticks(10)
	var path := NavigationServer3D.map_get_path(map, ends[0], ends[1], true)
	var points := level.route(ends[0], ends[1]).points
	check(points.size() == 4 and Array(path).all(points.has), "%s, not %s" % [points, path])
	NavigationServer3D.free_rid(region)
	await ticks(10)


func test_the_addon_keeps_no_map_of_its_own():
	var flat := TileLevel.new(self, true, true).paint(["#####", "#.#.#", "#...#", "#####"])
	await ticks(10)
	check(flat.distance(flat.at(1, 1), flat.at(3, 1)) < 4.0 and level.route(SOUND, Vector3(12, 1, 2)).reachable)
	check_eq(NavigationServer2D.get_maps(), [flat.get_world_2d().navigation_map])
	check_eq(NavigationServer3D.get_maps(), [level.get_world_3d().navigation_map])


func test_a_route_can_be_asked_for_while_the_server_hands_out_velocities():
	var told := []
	var add_agent := func(at):
		var body := Node3D.new()
		var agent := NavigationAgent3D.new()
		body.position = at
		agent.avoidance_enabled = true
		agent.target_position = Vector3(15, 0, 5)
		body.add_child(agent)
		level.add_child(body)
		return agent
	for number in 8:
		add_agent.call(Vector3(1 + number, 0, 5)).velocity_computed.connect(func(_velocity): told.append(number))
	await ticks(10)
	var distances := []
	var alarm := func(_velocity):
		add_agent.call(Vector3(1, 0, 1))
		distances.append(level.route(SOUND, Vector3(12, 1, 2)).distance)
	level.find_children("*", "NavigationAgent3D", true, false)[0].velocity_computed.connect(alarm, CONNECT_ONE_SHOT)
	told.clear()
	await ticks(1)
	check_eq([told, distances], [range(8), [level.route(SOUND, Vector3(12, 1, 2)).distance]])
