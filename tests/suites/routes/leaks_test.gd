extends TestCase
## Where sound must not get through.

const WEST := Vector3(5, 1.6, 2)
const EAST := Vector3(15, 1.6, 2)


func test_a_room_with_no_ceiling_keeps_its_steps_unless_the_climb_allows_more():
	for thickness in [0.02, 0.2, 2.0, 6.0]:
		var level := TestLevel.new(self)
		level.slab(Rect2(0, 0, 20, 10))
		level.outer_walls(Rect2(0, 0, 20, 10))
		level.block(Rect2(10 - thickness / 2, 0, thickness, 10), 0, 2.5)
		level.bake(0.5)
		var over_the_top: float = 2 * Vector2(5 - thickness / 2, 0.9).length() + thickness
		check_near(level.route(WEST, EAST).distance, over_the_top + 30, 0.05, str(thickness))
		check(not level.route(WEST, EAST, 20.0).reachable, "a step's range")
		level.manager.open_sky_loss = INF
		check(not level.route(WEST, EAST).reachable, str(thickness))
		for climb in [3.0, INF]:
			level.manager.open_sky_climb = climb
			check_near(level.route(WEST, EAST).distance, over_the_top, 0.05)
		level.free()


func test_a_thin_wall_with_cracks_all_round_is_tight():
	for turn in [0.0, 0.3, PI / 4]:
		var level := TestLevel.new(self)
		level.rotation.y = turn
		level.room(Rect2(0, 0, 20, 10))
		level.block(Rect2(10, 0.2, 0.005, 9.6), 0.1, 2.9)
		level.bake(0.5)
		check(not level.route(level.to_global(WEST), level.to_global(EAST)).reachable, str(turn))
		level.free()


func test_a_portal_that_is_a_little_too_small_or_too_low_still_seals_its_doorway():
	var level := TestLevel.two_rooms(self).bake(0.5)
	var portal := level.portal(Vector2(10, 5), 0.0)
	portal.closed_loss = INF
	for fit in [[1.2, 2.2, 1.1], [0.9, 1.9, 1.1], [1.2, 2.2, 0.0], [1.0, 1.0, 0.5]]:
		portal.size = Vector2(fit[0], fit[1])
		portal.position.y = fit[2]
		portal.openness = 0.0
		check(not level.route(WEST, EAST).reachable, str(fit))
		portal.openness = 1.0
		check_near(level.route(WEST, EAST).distance, 11.1, 0.1, str(fit))


func test_a_portal_seals_a_gap_that_runs_up_to_the_ceiling():
	var level := TestLevel.new(self)
	level.room(Rect2(0, 0, 20, 10))
	level.block(Rect2(9.9, 0, 0.2, 4.4), 0, 3)
	level.block(Rect2(9.9, 5.6, 0.2, 4.4), 0, 3)
	level.bake().portal(Vector2(10, 5), 0.0)
	check_near(level.route(WEST, EAST).distance, 21.1, 0.1)


func test_a_seam_between_regions_does_not_pass_through_a_wall():
	var level := TestLevel.new(self)
	level.room(Rect2(0, 0, 20, 10))
	var wall := level.block(Rect2(9.95, 0, 0.1, 10), 0, 3)
	level.region.navigation_mesh = TestLevel.mesh_of([Rect2(0.1, 0.1, 9.8, 9.8)])
	var other := NavigationRegion3D.new()
	other.navigation_mesh = TestLevel.mesh_of([Rect2(10.1, 0.1, 9.8, 9.8)])
	level.add_child(other)
	for through_air in [false, true]:
		level.manager.through_air = through_air
		check(not level.route(WEST, EAST).reachable)
	wall.position.z -= 5
	check_near(level.route(WEST, EAST).distance, 11.66, 0.1)


func test_a_region_without_edge_connections_has_no_seam():
	var level := TestLevel.new(self)
	level.region.navigation_mesh = TestLevel.mesh_of([Rect2(0, 0, 9.9, 10)])
	for has_connections in [true, false]:
		var other := NavigationRegion3D.new()
		other.navigation_mesh = TestLevel.mesh_of([Rect2(10.1, 0, 9.9, 10)])
		other.use_edge_connections = has_connections
		level.add_child(other)
		check_eq(level.route(WEST, EAST).reachable, has_connections)
		other.free()
