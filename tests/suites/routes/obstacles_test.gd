extends TestCase
## What is in the way and what is not: bars, fences, the insides of colliders, and narrow places.

const WEST := Vector3(8, 1.5, 5)
const EAST := Vector3(12, 1.6, 5)

var level: TestLevel


func before_each():
	level = new_room()


func new_room() -> TestLevel:
	if is_instance_valid(level):
		level.free()
	level = TestLevel.new(self)
	level.room(Rect2(0, 0, 20, 10))
	return level


func distance(from: Vector3, to: Vector3) -> float:
	return level.route(from, to).distance


func faces_of(size: Vector3, at: Vector3) -> PackedVector3Array:
	var mesh := BoxMesh.new()
	mesh.size = size
	return Transform3D(Basis.IDENTITY, at) * mesh.get_faces()


func trimesh(faces: PackedVector3Array) -> StaticBody3D:
	var body := level.box(Vector3.ZERO, Vector3.ONE)
	body.get_child(0).shape = ConcavePolygonShape3D.new()
	body.get_child(0).shape.set_faces(faces)
	return body


## A row across the room at x = 10, of uprights that are so wide and so far from middle to middle.
func row(kind: String, width: float, pitch: float):
	var places := range(ceili(10 / pitch)).map(func(number): return Vector3(10, 1.5, (number + 0.5) * pitch))
	var size := Vector3(minf(width, 0.04), 3, width)
	var faces := faces_of(Vector3(3, 0.1, 3), Vector3(3, 0.05, 3))
	var combiner := CSGCombiner3D.new()
	combiner.use_collision = true
	level.add_child(combiner)
	for place in places:
		match kind:
			"boxes":
				level.box(place, size)
			"cylinders":
				var shape: CollisionShape3D = level.box(place, size).get_child(0)
				shape.shape = CylinderShape3D.new()
				shape.shape.radius = width / 2
				shape.shape.height = 3
			"csg":
				combiner.add_child(CSGCylinder3D.new())
				combiner.get_child(-1).radius = width / 2
				combiner.get_child(-1).height = 3
				combiner.get_child(-1).position = place
			"trimesh":
				faces.append_array(faces_of(size, place))
	if kind == "trimesh":
		trimesh(faces)
	await ticks(2)


func test_a_voice_is_steady_behind_bars_of_any_make_and_bends_behind_them():
	var boxes := [["boxes", 0.03, 0.15], ["boxes", 0.01, 0.03]]
	for bars in boxes + [["cylinders", 0.05, 0.12], ["csg", 0.04, 0.2], ["trimesh", 0.03, 0.1]]:
		new_room()
		await row(bars[0], bars[1], bars[2])
		for height in [0.9, 2.0]:
			level.box(Vector3(10, height, 5), Vector3(0.02, 0.04, 10))
		var ears := range(100).map(func(step): return Vector3(12, 1.6, 3 + step * 0.04))
		var worst: float = ears.map(func(ear): return distance(WEST, ear) - WEST.distance_to(ear)).max()
		check_near(worst, 0.0, 0.001, str(bars))
		level.block(Rect2(14, 0, 0.2, 8), 0, 3)
		var hidden := Vector3(16, 1.5, 5)
		var round_the_wall := WEST.distance_to(Vector3(14, 1.5, 8)) + 0.2 + hidden.distance_to(Vector3(14.2, 1.5, 8))
		check_near(distance(WEST, hidden), round_the_wall, 0.05, str(bars))


func test_square_bars_with_gaps_a_little_wider_than_they_are_let_sound_by():
	for number in 60:
		level.box(Vector3(10, 1.5, number * 0.17), Vector3(0.08, 3, 0.08))
	check_near(distance(WEST, EAST + Vector3.BACK * 3), WEST.distance_to(EAST + Vector3.BACK * 3))


func test_a_wall_of_planks_or_logs_stays_tight_with_its_cracks():
	var planks := [["boxes", 0.1, 0.1], ["boxes", 0.1, 0.12], ["trimesh", 0.12, 0.13]]
	for wall in planks + [["cylinders", 0.15, 0.15], ["csg", 0.15, 0.14]]:
		new_room()
		await row(wall[0], wall[1], wall[2])
		# Each line is too slanted to pass straight through a crack.
		for step in 8:
			check_eq(distance(Vector3(9, 1.5, 1 + step * 0.03), Vector3(11, 1.5, 8)), INF, str(wall))


func test_bars_become_a_wall_when_their_gaps_are_filled_and_bars_again():
	await row("boxes", 0.1, 0.25)
	var hidden := Vector3(16, 1.5, 5)
	level.block(Rect2(14, 0, 0.2, 8), 0, 3)
	var before := distance(WEST, hidden)
	var planks := range(41).map(func(number): return level.box(Vector3(10, 1.5, number * 0.25), Vector3(0.04, 3, 0.15)))
	check_eq([distance(WEST, hidden), distance(WEST, EAST + Vector3.BACK)], [INF, INF])
	for plank in planks:
		plank.free()
	check_eq(distance(WEST, hidden), before)
	check_between(before, 10, 11)


func test_a_shot_gets_over_a_fence_and_a_step_does_not():
	level.free()
	level = TestLevel.new(self)
	level.slab(Rect2(-60, -60, 120, 120))
	for reach in [6, 9]:
		for side in [Rect2(-1, -1, 2, 0), Rect2(-1, 1, 2, 0), Rect2(-1, -1, 0, 2), Rect2(1, -1, 0, 2)]:
			level.block(Rect2(side.position * reach, side.size * reach).grow(0.03), 0, 1.8)
	level.define(&"shot", {strength = 500})
	var guard := level.ear(Vector3(4, 1.6, 0), [&"step", &"shot"])
	for type in [&"step", &"shot"]:
		HammeriteAudio.report_sound(type, Vector3(8, 0, 0))
		await ticks(1)
	check_eq(guard.types(), [&"shot"])
	check_near(guard.sounds[0].distance, 30 + Vector2(2, 1.8).length() + 2, 0.1)
	check_near(distance(guard.position, Vector3(12, 1.6, 0)), 68.0, 0.2, "each fence is paid for")
	check_near(distance(Vector3(40, 1.6, 0), guard.position), 96.0, 0.2, "also from far away")


func test_the_middle_of_a_prop_is_heard_whatever_its_size_or_kind():
	level.free()
	level = TestLevel.new(self)
	level.slab(Rect2(-60, -60, 120, 120))
	for kind in ["box", "convex", "trimesh", "csg"]:
		for size in [Vector3.ONE * 1.5, Vector3.ONE * 2.5, Vector3(30, 24, 20)]:
			var middle := Vector3(0, size.y / 2, 0)
			var prop: Node3D = CSGBox3D.new() if kind == "csg" else level.box(middle, size)
			var mesh := BoxMesh.new()
			mesh.size = size
			if kind == "csg":
				prop.size = size
				prop.position = middle
				prop.use_collision = true
				level.add_child(prop)
			elif kind != "box":
				prop.get_child(0).shape = mesh.create_trimesh_shape() if kind == "trimesh" else mesh.create_convex_shape()
			await ticks(2)
			for ear in [Vector3(1, 1.6, 25), Vector3(0, 1.6, -12), Vector3(0.5, 0.3, 0.2)]:
				var straight: float = middle.distance_to(ear)
				check_between(distance(middle, ear), straight - 0.01, straight * 1.2, "%s of %s from %s" % [kind, size, ear])
			prop.free()


func test_a_room_whose_faces_look_outward_keeps_its_sound():
	level.free()
	level = TestLevel.new(self)
	var size := Vector3(9.8, 3, 10)
	var rooms := trimesh(faces_of(size, Vector3(5, 1.5, 5)) + faces_of(size, Vector3(15, 1.5, 5)))
	check_eq([distance(WEST, EAST), distance(WEST, WEST + Vector3.LEFT * 6)], [INF, 6.0])
	rooms.get_child(0).shape.backface_collision = true
	check_eq(distance(WEST, Vector3(8, 5, 5)), INF, "bodies can stand in it, so it is no solid")


func test_a_rock_that_is_half_sunk_into_a_slope_is_heard():
	level.free()
	level = TestLevel.new(self)
	var ground := HeightMapShape3D.new()
	ground.map_width = 41
	ground.map_depth = 41
	ground.map_data = range(41 * 41).map(func(number): return (number % 41 - 20) * 0.3)
	level.box(Vector3.ZERO, Vector3.ONE).get_child(0).shape = ground
	var mesh := SphereMesh.new()
	mesh.radial_segments = 12
	mesh.rings = 6
	for radius in [0.6, 1.5, 4.0]:
		mesh.radius = radius
		mesh.height = 2 * radius
		for shape in [mesh.create_convex_shape(), mesh.create_trimesh_shape()]:
			for depth in [0.0, 0.3, 0.7]:
				var rock := level.box(Vector3.DOWN * radius * depth, Vector3.ONE)
				rock.get_child(0).shape = shape
				for ear in [Vector3(10, 4.6, 0), Vector3(-10, -1.4, 3)]:
					check_between(distance(rock.position, ear), 10, 16, "%s, %s sunk by %s" % [shape.get_class(), radius, depth])
				rock.free()


func test_the_middle_of_a_wall_sounds_on_both_sides_and_a_bullet_in_it_on_one():
	level.wall(Vector2(10, 0), Vector2(10, 10))
	check_eq([WEST, EAST].map(func(ear): return roundi(distance(Vector3(10, 1.5, 5), ear))), [2, 2])
	check_eq([WEST, EAST].map(func(ear): return level.route(Vector3(9.94, 1.5, 5), ear).reachable), [true, false])
	for outer in [Vector3(0, 1.5, 5), Vector3(5, 1.5, 0), Vector3(5, 1.5, 10), Vector3(5, -0.1, 5), Vector3(5, 3.1, 5)]:
		check_near(distance(outer, WEST), outer.distance_to(WEST), 0.01, str(outer))


func test_from_a_solid_locker_a_monster_is_straight_ahead_and_the_next_room_is_not_heard():
	level.wall(Vector2(10, 0), Vector2(10, 10))
	level.block(Rect2(9.2, 4.65, 0.7, 0.7), 0, 2)
	var head := Vector3(9.6, 1.6, 5)
	for away in [1.0, 2.5, 8.0]:
		var route := level.route(head + Vector3.LEFT * away, head)
		check_near(head.direction_to(route.apparent_position), Vector3.LEFT, 0.01)
		check_eq(route.muffling, 0.0)
	check_eq(distance(EAST, head), INF)


func test_a_coin_under_a_bed_or_behind_a_cupboard_is_heard_in_the_room_alone():
	var rng := RandomNumberGenerator.new()
	rng.seed = 7
	for gap in [0.06, 0.12, 0.2, 0.3]:
		for _placing in 3:
			new_room().wall(Vector2(10, 0), Vector2(10, 10))
			level.block(Rect2(7.9, 0.1, 2, 1.6), gap, gap + 0.4)
			level.block(Rect2(9.3 - gap, 6, 0.6, 2), 0, 2)
			level.position = Vector3(rng.randf(), rng.randf(), rng.randf())
			level.rotation.y = rng.randf() * TAU
			var ears := [Vector3(5, 1.6, 4), EAST].map(level.to_global)
			for coin in [Vector3(9, 0, 0.8), Vector3(9.9 - gap / 2, 0.5, 7)].map(level.to_global):
				check_between(distance(coin, ears[0]), 5, 8, "%s at %s" % [gap, level.to_local(coin)])
				check_near(distance(ears[0], coin), distance(coin, ears[0]), 0.01)
				check_eq(distance(coin, ears[1]), INF)


func test_walls_that_touch_count_as_one_with_the_higher_loss():
	level.manager.through_walls = true
	level.block(Rect2(9.8, 0, 0.2, 10), 0, 3)
	var second := level.block(Rect2(10, 0, 0.2, 10), 0, 3)
	level.block(Rect2(9.9, 4, 0.2, 2), 0, 3)
	check_near(distance(WEST, EAST), 34.0, 0.01)
	second.set_meta("hammerite_wall_loss", 50)
	check_near(distance(WEST, EAST), 54.0, 0.01)
	level.block(Rect2(11, 0, 0.2, 10), 0, 3)
	check_near(distance(WEST, EAST), 84.0, 0.01)


func test_one_type_passes_walls_and_another_from_the_same_place_does_not():
	level.wall(Vector2(10, 0), Vector2(10, 10))
	level.define(&"shout", {strength = 300, masks = false})
	var blast := level.define(&"blast", {strength = 300, masks = false, passes_walls = true})
	var guards := range(6).map(func(number): return level.ear(EAST + Vector3.BACK * number / 10, [&"shout", &"blast"]))
	for _time in 2:
		for type in [&"shout", &"blast"]:
			HammeriteAudio.report_sound(type, WEST)
		await ticks(1)
	check_eq(guards[0].types(), [&"blast", &"blast"])
	check_near(guards[0].sounds[0].distance, 34.0, 0.01)
	check_eq(level.manager.hearing.preview(&"blast", WEST).size(), 6)
	blast.passes_walls = false
	check_eq(level.manager.hearing.preview(&"blast", WEST).size(), 0)


func test_a_flat_convex_shape_at_an_angle_blocks_all_over():
	allow_messages("Failed to build convex hull")
	level.manager.through_air = false
	for degrees in [0, 20, 45, 77]:
		var turn := Basis(Vector3.UP, deg_to_rad(degrees))
		var body := level.box(Vector3(10, 1.5, 5), Vector3.ONE)
		body.get_child(0).shape = ConvexPolygonShape3D.new()
		body.get_child(0).shape.points = [Vector3(-3, -1, 0), Vector3(3, -1, 0), Vector3(3, 1, 0), Vector3(-3, 1, 0)].map(
			func(corner): return turn * corner
		)
		for number in 20:
			var at := body.position + turn * Vector3(number % 5 - 2, number / 5 * 0.5 - 0.75, 0)
			check_eq(distance(at - turn.z, at + turn.z), INF, "%s at %s degrees" % [number, degrees])
		body.free()


func test_a_frozen_rigid_body_is_a_wall_if_it_is_as_large_as_one():
	var bodies := [RigidBody3D.new(), RigidBody3D.new()]
	for body in bodies:
		body.gravity_scale = 0
		body.collision_mask = 0
	level.box(Vector3(10, 1.5, 5), Vector3(0.2, 3, 10), bodies[0])
	level.box(Vector3(9, 1.5, 5), Vector3.ONE, bodies[1]).freeze = true
	for is_frozen in [false, true, false, true]:
		bodies[0].freeze = is_frozen
		await ticks(2)
		check_eq(distance(WEST, EAST), INF if is_frozen else WEST.distance_to(EAST))


func test_a_guard_whose_process_mode_is_disabled_is_deaf_and_one_in_a_paused_tree_is_not():
	var guard := level.ear(EAST)
	var body := Node3D.new()
	level.add_child(body)
	body.process_mode = PROCESS_MODE_DISABLED
	guard.reparent(body)
	var hears := func(): return not level.manager.hearing.preview(&"step", WEST).is_empty()
	check(not hears.call())
	check("process mode is disabled" in level.manager.hearing.explain(&"step", WEST, guard))
	HammeriteAudio.report_sound(&"step", WEST)
	await ticks(1)
	guard.process_mode = PROCESS_MODE_PAUSABLE
	await ticks(1)
	check_eq(guard.sounds, [])
	check(hears.call(), "with a process mode of its own")
	get_tree().paused = true
	check(hears.call(), "in a pause")
	get_tree().paused = false
	guard.process_mode = PROCESS_MODE_INHERIT
	check(not hears.call())
