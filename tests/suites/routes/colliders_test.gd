extends TestCase
## Each kind of collider blocks sound, and each change to one is followed.

const FAR_AND_ASKEW := Transform3D(Basis(Vector3(0.28, 0.96, 0), 0.9), Vector3(10_000, 300, -10_000))

var level: TestLevel


func before_each():
	level = TestWalls.corridor(self)


func after_each():
	await silence()


func is_open() -> bool:
	return RouteChecks.check_pair(self, level, level.to_global(TestWalls.WEST), level.to_global(TestWalls.EAST)).reachable


## A radio at one end and the player at the other. Neither moves.
func play_radio() -> HammeriteAudioEmitter3D:
	var camera := Camera3D.new()
	camera.position = TestWalls.EAST
	level.add_child(camera)
	var radio := HammeriteAudioEmitter3D.new()
	radio.stream = Tones.loop()
	radio.position = TestWalls.WEST
	radio.autoplay = true
	level.add_child(radio)
	return radio


func check_follows(radio: HammeriteAudioEmitter3D, change: Callable, opens: bool, what: String):
	check_eq(radio.get_route().reachable, not opens, "before " + what)
	change.call()
	await ticks(4)
	check_eq(radio.get_route().reachable, opens, "after " + what)


func test_each_kind_seals_a_corridor_at_any_angle_and_10_km_out():
	for pose in [Transform3D(), FAR_AND_ASKEW]:
		remove_child(level)
		level.transform = pose
		add_child(level)
		for kind in TestWalls.KINDS:
			var wall := TestWalls.make(kind)
			level.add_child(wall)
			await ticks(2)
			check(not is_open(), kind)
			wall.free()
			check(is_open(), "without the " + kind)


func test_sound_bends_round_each_kind_where_godots_rays_find_its_edge():
	var space := level.get_world_3d().direct_space_state
	var ends := [Vector3(-8, 0, -0.6), Vector3(8, 0, -0.6)]
	for kind in TestWalls.KINDS:
		var wall := TestWalls.make(kind)
		wall.position.z = -1.5 if kind in ["capsule", "cylinder"] else -2.0
		level.add_child(wall)
		await ticks(2)
		var route := level.route(ends[0], ends[1])
		check_between(route.distance, 16.02, 16.15, kind)
		# Round shapes are copied with 32 sides.
		var points := Transform3D().translated(Vector3.BACK * 0.03) * route.points
		for leg in points.size() - 1:
			check_eq(space.intersect_ray(PhysicsRayQueryParameters3D.create(points[leg], points[leg + 1])), {}, kind)
		wall.free()


func test_a_world_boundary_is_a_floor():
	level.free()
	level = TestLevel.new(self)
	level.outer_walls(Rect2(0, 0, 5, 5))
	level.slab(Rect2(0, 0, 5, 5), 3)
	check(level.route(Vector3(2, 1, 2), Vector3(8, 1, 2)).reachable, "under the walls")
	level.box(Vector3.ZERO, Vector3.ONE).get_child(0).shape = WorldBoundaryShape3D.new()
	check(not level.route(Vector3(2, 1, 2), Vector3(8, 1, 2)).reachable)
	check_near(level.route(Vector3(-2, 0, 1), Vector3(7, 0, 1)).distance, 9.6, 0.05)


func test_a_still_emitter_follows_each_kind_as_it_comes_moves_is_switched_and_goes():
	var radio := play_radio()
	await ticks(10)
	for kind in TestWalls.KINDS:
		var wall := TestWalls.make(kind)
		await check_follows(radio, level.add_child.bind(wall), false, "adding a " + kind)
		for change in [["position", Vector3(0, 0, 9), Vector3.ZERO], ["collision_layer", 0, 1]]:
			await check_follows(radio, wall.set.bind(change[0], change[1]), true, "%s of a %s" % [change[0], kind])
			await check_follows(radio, wall.set.bind(change[0], change[2]), false, "%s of a %s, back" % [change[0], kind])
		await check_follows(radio, wall.queue_free, true, "freeing a " + kind)


func test_a_still_emitter_follows_a_change_of_shape():
	var radio := play_radio()
	var changes := [
		["box", func(wall): wall.get_child(0).shape.size = Vector3.ONE / 10],
		["box", func(wall): wall.get_child(0).disabled = true],
		["box", func(wall): wall.get_child(0).position.y = 9],
		["box", func(wall): wall.get_child(0).shape = SphereShape3D.new()],
		["box", func(wall): wall.get_child(0).free()],
		["box", func(wall): wall.process_mode = PROCESS_MODE_DISABLED],
		["sphere", func(wall): wall.scale = Vector3.ONE / 10],
		["trimesh", func(wall): wall.get_child(0).shape.set_faces(BoxMesh.new().get_faces())],
		["polygon", func(wall): wall.get_child(0).depth = 0.1],
		["csg", func(wall): wall.size.z = 0.1],
		["csg", func(wall): wall.use_collision = false],
		["grid_map", func(wall): wall.set_cell_item(Vector3i.ZERO, -1)],
	]
	for at in changes.size():
		var wall := TestWalls.make(changes[at][0])
		level.add_child(wall)
		await ticks(10)
		await check_follows(radio, changes[at][1].bind(wall), true, "change %d" % at)
		wall.free()


func test_a_change_counts_in_a_few_ticks_among_5000_other_bodies():
	var wall := TestWalls.make("box")
	level.add_child(wall)
	for number in 5000:
		level.block(Rect2(100 + number % 100 * 2, number / 100 * 2, 1, 1), 0, 1)
	var radio := play_radio()
	await ticks(40)
	await check_follows(radio, wall.get_child(0).set_disabled.bind(true), true, "switching it off")
	await check_follows(radio, wall.get_child(0).set_disabled.bind(false), false, "switching it on")


func test_a_body_that_is_made_on_the_server_alone_is_followed():
	var radio := play_radio()
	await ticks(10)
	var shape := TestWalls.shape("box")
	var body := PhysicsServer3D.body_create()
	PhysicsServer3D.body_set_mode(body, PhysicsServer3D.BODY_MODE_STATIC)
	PhysicsServer3D.body_add_shape(body, shape.get_rid())
	var move := func(z): PhysicsServer3D.body_set_state(
		body, PhysicsServer3D.BODY_STATE_TRANSFORM, Transform3D(Basis(), Vector3(0, 0, z))
	)
	await check_follows(radio, PhysicsServer3D.body_set_space.bind(body, level.get_world_3d().space), false, "adding")
	await check_follows(radio, move.bind(9), true, "moving")
	await check_follows(radio, move.bind(0), false, "moving back")
	await check_follows(radio, PhysicsServer3D.free_rid.bind(body), true, "freeing")


func test_no_sound_is_lost_while_the_level_and_a_platform_move_and_the_origin_shifts():
	level.free()
	level = FurnishedHouse.new(self, 1)
	level.define(&"step", {range = 60, duration = 0})
	var platform := level.box(Vector3(20, 0, 4), Vector3(3, 0.3, 3), AnimatableBody3D.new())
	platform.sync_to_physics = false
	var sound: Vector3 = level.random_point()
	var ear := level.ear(level.random_point(1.6))
	while not level.route(sound, ear.position).points.size() > 3:
		ear.position = level.random_point(1.6)
	var at_rest := level.route(sound, ear.position).distance
	await level.manager.level_ready
	for tick in 90:
		platform.position.y = 3 + 3 * sin(tick / 10.0)
		level.position.x += -1000.0 if tick == 10 else 0.2 if tick > 30 else 0.0
		level.rotation.y += 0.01 if tick > 60 else 0.0
		HammeriteAudio.report_sound(&"step", level.to_global(sound))
		await ticks(1)
		check_eq(ear.sounds.size(), tick + 1)
		check_near(ear.sounds[-1].distance, at_rest, 0.05, "in tick %d" % tick)
		check(level.manager.is_level_ready(), "nothing is built anew in tick %d" % tick)
