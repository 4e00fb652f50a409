extends TestCase
## Players and noises are seldom on the mesh. Each has to stay on its own side and its own storey.

const WEST := Vector3(5, 1.6, 5)
const EAST := Vector3(15, 1.6, 5)
const UPSTAIRS := Vector3(5, 4.8, 5)


## The ears, of one in each of three sealed rooms, that a sound gets to.
func hearers(level: TestLevel, sound: Vector3) -> Array:
	return [WEST, EAST, UPSTAIRS].filter(func(ear): return level.route(sound, ear).reachable)


func sealed_rooms() -> TestLevel:
	var level := TestLevel.two_rooms(self, [])
	level.outer_walls(Rect2(0, 0, 20, 10), TestLevel.STOREY)
	return level


func test_floors_and_ceilings_keep_their_storeys_apart():
	var level := sealed_rooms().bake(0.5)
	for x in [3.0, 0.15]:
		for y in [-0.02, 0.0, 1.6, 2.6, 2.9, 2.99, 3.0, 3.05]:
			check_eq(hearers(level, Vector3(x, y, 3)), [WEST], "at %s, %s" % [x, y])
		for y in [3.15, 3.2, 3.3, 5.9]:
			check_eq(hearers(level, Vector3(x, y, 3)), [UPSTAIRS], "at %s, %s" % [x, y])


func test_steps_and_bullets_stay_on_their_side_of_a_wall():
	var level := sealed_rooms().bake(0.5)
	for y in [0.0, 1.3, 2.9]:
		for aside in [0.2, 0.101, 0.1] + ([0.08, 0.03] if y == 1.3 else []):
			check_eq(hearers(level, Vector3(10 - aside, y, 4)), [WEST], "%s west at %s" % [aside, y])
			check_eq(hearers(level, Vector3(10 + aside, y, 4)), [EAST], "%s east at %s" % [aside, y])


func test_on_a_floor_with_no_collider_sound_goes_round_a_wall_that_the_bake_has_left_out():
	var level := TestLevel.new(self)
	level.region.navigation_mesh = TestLevel.mesh_of([Rect2(0, -20, 20, 40)])
	level.block(Rect2(9.8, -20.5, 0.4, 32.5), 0, 3)
	check_near(level.route(WEST, EAST).distance, 2 * Vector2(4.8, 7).length() + 0.4, 0.2)
	level.block(Rect2(9.8, 12, 0.4, 8.5), 0, 3)
	check(not level.route(WEST, EAST).reachable)


func test_a_bird_by_a_branch_that_has_a_mesh_and_no_collider_is_heard_round_a_corner():
	var level := TestLevel.new(self)
	level.slab(Rect2(-30, -30, 60, 60))
	level.block(Rect2(9.8, -3, 0.4, 12), 0, 25)
	var birds := [Vector3(5, 6.3, 5), Vector3(2, 9, 5), Vector3(-9, 22, 5)]
	var unbaked := birds.map(func(bird): return level.route(bird, EAST).distance)
	for place in [Vector3(5, 6, 5), Vector3(-9, 20, 5)]:
		var branches := MeshInstance3D.new()
		branches.mesh = BoxMesh.new()
		branches.mesh.size = Vector3(4, 0.2, 4)
		branches.position = place
		level.region.add_child(branches)
	# As Godot makes it, it takes in what is only seen.
	allow_messages("had to parse RenderingServer meshes")
	level.region.navigation_mesh = NavigationMesh.new()
	level.region.bake_navigation_mesh(false)
	await level.until_ready()
	for bird in birds.size():
		check_between(unbaked[bird], 10.0, 35.0)
		check_near(level.route(birds[bird], EAST).distance, unbaked[bird], 0.01, "from %s" % birds[bird])
		check_near(level.route(EAST, birds[bird]).distance, unbaked[bird], 0.01, "to %s" % birds[bird])


func test_a_point_in_a_corner_is_in_its_room():
	var level := sealed_rooms().bake(0.5)
	for point in [Vector3(0.08, 0, 4), Vector3(0.1, 1, 0.1), Vector3(0.07, 1, 0.07), Vector3(9.9, 3, 0.1)]:
		check_eq(hearers(level, point), [WEST], str(point))


func test_a_bang_under_a_floor_with_no_underside_stays_below():
	var level := TestLevel.new(self)
	var plane := PlaneMesh.new()
	plane.size = Vector2(20, 20)
	for y in [0, 3]:
		level.box(Vector3(0, y, 0), Vector3.ONE).get_child(0).shape = plane.create_trimesh_shape()
	level.bake()
	check_near(level.route(Vector3(0, 2.9, 0), WEST).distance, 7.19, 0.01)
	check_near(level.route(Vector3(0, 2.9, 0), UPSTAIRS).distance, 16.1, 0.1, "round the rim")


func test_a_sound_stays_in_its_room_where_another_rooms_mesh_is_nearer():
	var level := sealed_rooms()
	level.block(Rect2(8, 2, 1.9, 6), 0, 0.45)
	level.block(Rect2(8, 2, 0.6, 6), 0, 0.9)
	level.block(Rect2(9, 2, 0.3, 6), 0, 0.9)
	level.bake(0.5)
	check_eq(hearers(level, Vector3(9.8, 0.45, 5)), [WEST])


func test_sound_gets_off_tables_crates_and_walls():
	var level := TestLevel.two_rooms(self, [9.0])
	level.block(Rect2(2, 2, 2.5, 2), 0.7, 0.8)
	level.block(Rect2(6, 1, 2.5, 2.5), 0, 1.2)
	level.bake()
	for sound in [Vector3(3.2, 0.8, 3), Vector3(7.2, 1.2, 2.2), Vector3(7.2, 2.8, 2.2), Vector3(3.2, 0, 3)]:
		var least: float = sound.distance_to(Vector3(10, 1, 8.5)) + 6
		check_between(level.route(sound, Vector3(12, 1.6, 2)).distance, least - 0.5, least + 2.5, str(sound))


func test_sound_from_the_top_of_a_wall_falls_on_both_sides():
	var level := TestLevel.new(self)
	level.slab(Rect2(0, 0, 30, 20))
	level.block(Rect2(14, 0, 2, 20), 0, 3)
	for x in [8, 22]:
		level.block(Rect2(x - 0.1, 0, 0.2, 14), 0, 8)
	level.bake()
	for x in [5, 25]:
		check_between(level.route(Vector3(15, 3, 10), Vector3(x, 1.6, 10)).distance, 12, 15)


func test_sound_gets_off_a_catwalk_that_the_floor_runs_on_under():
	var level := TestLevel.new(self)
	level.slab(Rect2(0, 0, 30, 20))
	level.slab(Rect2(12, 4, 2, 8), 3)
	level.block(Rect2(20, 0, 0.2, 14), 0, 8)
	level.bake()
	check_between(level.route(Vector3(13, 3, 8), Vector3(23, 1.6, 8)).distance, 15.5, 18)


func test_an_ear_under_a_loft_hears_round_its_rim():
	var level := TestLevel.new(self)
	level.slab(Rect2(0, 0, 20, 10))
	level.outer_walls(Rect2(0, 0, 20, 10))
	level.slab(Rect2(0, 0, 10, 10), 2.0 + TestLevel.WALL)
	level.bake()
	check_between(level.route(Vector3(7, 2.2, 5), Vector3(7, 1.6, 5)).distance, 6, 8)


func test_a_sound_gets_out_of_the_prop_that_it_is_in():
	for size in [0.5, 1.0, 2.4]:
		var level := TestLevel.two_rooms(self, [9.0])
		level.box(Vector3(5, size / 2, 3), Vector3.ONE * size)
		level.bake(0.25)
		for sound in [Vector3(5, size / 2, 3), Vector3(5, 0, 3)]:
			for ear in [Vector3(1, 1.6, 3), Vector3(9, 1.6, 3), Vector3(5, 1.6, 7)]:
				check_between(level.route(sound, ear).distance, 4, 4 + 2 * size, "%s in a box of %s" % [sound, size])
			check_between(level.route(sound, Vector3(12, 1.6, 2)).distance, 13.5, 16 + size)
		level.free()


func test_a_step_is_heard_over_a_counter_but_not_over_a_wall():
	var level := TestLevel.new(self)
	level.slab(Rect2(0, 0, 30, 10))
	level.block(Rect2(8, 0, 0.6, 10), 0, 1)
	level.block(Rect2(20, 0, 0.2, 10), 0, 2)
	level.bake()
	check_between(level.route(Vector3(7, 0, 5), Vector3(11, 1.6, 5)).distance, 4.3, 4.8)
	check_near(level.route(Vector3(19, 0, 5), Vector3(23, 1.6, 5)).distance, 11.15, 0.1, "round its end")


func balcony() -> TestLevel:
	var level := TestLevel.new(self)
	level.slab(Rect2(0, 0, 30, 30))
	level.slab(Rect2(0, 0, 6, 30), 3)
	level.block(Rect2(5.9, 0, 0.1, 27), 3, 3.8)
	level.ramp(Vector3(6, 3, 28.5), Vector3(14, 0, 28.5), 3)
	return level


func test_a_balcony_a_pit_and_a_window_leave_the_straight_line():
	var level := balcony()
	level.slab(Rect2(36, 0, 10, 10))
	level.room(Rect2(20, 12, 6, 6))
	level.wall(Vector2(17, 0), Vector2(17, 10), [5.0], 0, Vector2(1, 2))
	level.bake()
	for ends in [
		[Vector3(5, 4.6, 3), Vector3(14, 1.6, 3)],
		[Vector3(28, 0, 5), Vector3(38, 1.6, 5)],
		[Vector3(15, 1.5, 5), Vector3(20, 1.6, 5)],
	]:
		var route := level.route(ends[0], ends[1])
		check_eq([route.points, route.muffling], [PackedVector3Array(ends), 0.0])


func test_a_step_behind_a_pillar_on_the_balcony_changes_little():
	var level := balcony()
	level.block(Rect2(4.9, 4.5, 1, 1), 3, 7)
	level.bake()
	var guard := Vector3(16, 1.6, 5)
	var bent := 0
	for step in 31:
		var sound := Vector3(4.3, 4.6, 3.5 + step * 0.1)
		var route := level.route(sound, guard)
		check_between(route.distance - sound.distance_to(guard), -0.001, 0.5, str(sound))
		bent += int(route.points.size() > 2)
	check_between(bent, 8, 14)


func test_an_ear_that_moves_through_a_pillared_hall_hears_no_leap():
	var level := TestLevel.new(self)
	level.room(Rect2(0, 0, 30, 30))
	for x in range(4, 28, 4):
		for z in range(4, 28, 4):
			level.block(Rect2(x - 0.4, z - 0.4, 0.8, 0.8), 0, 3)
	level.bake()
	for sound in [Vector3(1.5, 0, 2.5), Vector3(14, 1.6, 9.5)]:
		var distances := range(280).map(func(step): return level.route(sound, Vector3(1 + step * 0.1, 1.6, 26)).distance)
		check_between(range(1, 280).map(func(at): return absf(distances[at] - distances[at - 1])).max(), 0.05, 0.6)


func test_characters_and_loose_props_block_nothing_but_animatable_bodies_do():
	var level := balcony().bake()
	var ends := [Vector3(5, 4.6, 3), Vector3(14, 1.6, 3)]
	var middle: Vector3 = (ends[0] + ends[1]) / 2
	var prop := RigidBody3D.new()
	prop.gravity_scale = 0
	for body in [CharacterBody3D.new(), prop, Area3D.new()]:
		level.box(middle, Vector3(1, 6, 6), body)
	for end in ends:
		level.box(end - Vector3(0, 0.6, 0), Vector3(0.8, 1.8, 0.8), CharacterBody3D.new())
	check_near(level.route(ends[0], ends[1]).distance, ends[0].distance_to(ends[1]))
	var shutter := level.box(middle, Vector3(1, 6, 6), AnimatableBody3D.new())
	shutter.collision_layer = 2
	check_between(level.route(ends[0], ends[1]).distance, 11.0, 11.8, "round it")
	level.manager.occlusion_mask = 1
	check_near(level.route(ends[0], ends[1]).distance, ends[0].distance_to(ends[1]))


func test_an_agent_can_walk_to_the_estimated_position():
	var level := sealed_rooms()
	level.block(Rect2(6, 1, 2.5, 2.5), 0, 1.2)
	level.bake()
	level.manager.through_walls = true
	level.manager.wall_loss = 3
	var ear := level.ear(Vector3(19, 1.6, 9), [&"step"], {listen_mode = 1, clear_strength = 500.0})
	var map := await level.served_map()
	var start := NavigationServer3D.map_get_closest_point(map, Vector3(2, 0, 8))
	for sound in [Vector3(9.8, 0, 5), Vector3(7.2, 1.2, 2.2), Vector3(8, 2.9, 8)]:
		for _turn in 30:
			HammeriteAudio.report_sound(&"step", sound)
			var heard := ear.listen()[0]
			var walk := NavigationServer3D.map_get_path(map, start, heard.estimated_position, true)
			check_near(walk[-1], heard.estimated_position, 0.05)
			check_between(heard.estimated_position.distance_to(sound), 0, heard.uncertainty)
	var guesses := ear.sounds.map(func(heard): return heard.estimated_position.z)
	check_between(guesses.max() - guesses.min(), 3, 10, "the guesses differ")
