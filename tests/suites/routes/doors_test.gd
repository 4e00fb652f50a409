extends TestCase

const SOUND := Vector3(6, 1.6, 3)
const EAR := Vector3(14, 1.6, 3)


func leaf(level: TestLevel, z: float, body: CollisionObject3D = null) -> CollisionObject3D:
	return level.box(Vector3(10, 1.1, z), Vector3(0.08, 2.2, 1.2), body)


func test_a_portal_charges_in_step_with_its_openness_in_the_same_tick():
	var level := TestLevel.two_rooms(self, [3.0]).bake()
	var portal := level.portal(Vector2(10, 3))
	for sound in [SOUND, Vector3(8, 0, 9)]:
		portal.openness = 1.0
		var open := level.route(sound, EAR)
		check_eq(open.distance, open.length)
		for openness in [0.75, 0.3, 0.0]:
			portal.openness = openness
			var route := level.route(sound, EAR)
			check_near(route.distance, open.distance + 10 * (1 - openness), 0.01)
			check(route.muffling > open.muffling)
	check_between(level.route(SOUND, EAR).muffling, 0.5, 0.99)
	portal.closed_loss = INF
	check(not level.route(SOUND, EAR).reachable)
	portal.free()
	check_eq([level.route(SOUND, EAR).distance, level.route(SOUND, EAR).muffling], [8.0, 0.0])


func test_sound_takes_the_cheaper_of_two_doors_and_seems_to_come_from_it():
	var level := TestLevel.two_rooms(self, [3.0, 8.0]).bake()
	var near := level.portal(Vector2(10, 3), 0.0)
	var far := level.portal(Vector2(10, 8))
	var route := level.route(SOUND, EAR)
	check_between(route.distance, 11.8, 12.9)
	check_near(route.apparent_position, Vector3(10, 1.6, 8), 0.8)
	for openness in [[0.8, 1.0], [0.0, 0.0]]:
		near.openness = openness[0]
		far.openness = openness[1]
		route = level.route(SOUND, EAR)
		check_near(route.distance, 8 + 10 * (1 - openness[0]))
		check_near(route.apparent_position, Vector3(10, 1.6, 3))


func test_a_doors_collider_is_charged_once_whether_or_not_it_is_baked_in():
	for is_baked_in in [false, true]:
		var level := TestLevel.two_rooms(self, [3.0]).bake()
		leaf(level, 3)
		if is_baked_in:
			level.bake()
			check(not level.route(SOUND, EAR).reachable, "without a portal it is a wall")
		var portal := level.portal(Vector2(10, 3), 0.0)
		for through_walls in [false, true]:
			level.manager.through_walls = through_walls
			check_near(level.route(SOUND, EAR).distance, 18.0)
			var round_the_corner := level.route(Vector3(8, 1.6, 9), Vector3(12, 1.6, 9))
			check_near(round_the_corner.distance - round_the_corner.length, 10.0)
			check_between(round_the_corner.length, 11.5, 12.7)
		portal.openness = 1.0
		check_near(level.route(SOUND, EAR).distance, 8.0)
		level.free()


func test_an_ear_in_the_doorway_is_on_one_side_or_the_other():
	var level := TestLevel.two_rooms(self, [3.0]).bake()
	level.portal(Vector2(10, 3), 0.0)
	for x in [9.7, 9.99, 10.01, 10.3]:
		var routes := [Vector3(8, 0, 9), Vector3(12, 0, 9)].map(func(sound): return level.route(sound, Vector3(x, 1.6, 3)))
		var losses := routes.map(func(route): return roundi(route.distance - route.length))
		check_eq(losses, [0, 10] if x < 10 else [10, 0], str(x))


func test_a_window_joins_rooms_that_no_agent_can_walk_between():
	var level := TestLevel.new(self)
	level.room(Rect2(0, 0, 20, 10))
	level.wall(Vector2(10, 0), Vector2(10, 10), [3.0], 0, Vector2(1, 2))
	level.block(Rect2(8, 2, 1.8, 2), 0.7, 0.8)
	level.bake()
	var ends := [Vector3(8, 1.6, 9), Vector3(12, 1.6, 9)]
	check_near(level.route(ends[0], ends[1]).distance, 11.65, 0.05, "it needs no portal")
	var window := level.portal(Vector2(10, 3), 0.5, 0.4)
	window.size = Vector2(1.2, 1)
	var route := level.route(ends[0], ends[1])
	check_near(route.distance - route.length, 5.0)
	check_between(route.length, 11.6, 11.7)
	check_near(route.apparent_position, window.position, 0.8)


func test_a_hatch_joins_two_storeys():
	var level := TestLevel.new(self)
	level.slab(Rect2(0, 0, 10, 10))
	for area in [Rect2(0, 0, 10, 4), Rect2(0, 5, 10, 5), Rect2(0, 4, 4, 1), Rect2(5, 4, 5, 1)]:
		level.slab(area, TestLevel.STOREY)
	for y in [0.0, TestLevel.STOREY]:
		level.outer_walls(Rect2(0, 0, 10, 10), y)
	var hatch := level.portal(Vector2(4.5, 4.5), 0.0, 2.0)
	hatch.rotation = Vector3(PI / 2, 0, 0)
	hatch.size = Vector2.ONE
	for has_lid in [false, true]:
		if has_lid:
			level.slab(Rect2(4, 4, 1, 1), TestLevel.STOREY)
		level.bake()
		var route := level.route(Vector3(1, 0, 1), Vector3(1, 4.8, 8))
		check_near(route.distance - route.length, 10.0)
		check_between(route.length, 9.5, 11.5)
		check_near(route.apparent_position, hatch.position, 0.75)
		var over_the_hatch := level.route(Vector3(4.5, 4.8, 4.5), Vector3(1, 4.8, 8))
		check_eq(over_the_hatch.distance, over_the_hatch.length)


func test_two_portals_side_by_side_shut_a_double_door():
	var level := TestLevel.two_rooms(self, [2.4, 3.6]).bake()
	var halves := [level.portal(Vector2(10, 2.4), 0.0), level.portal(Vector2(10, 3.6), 0.0, 0.0, -PI / 2)]
	for width in [1.2, 1.5]:
		for half in halves:
			half.size.x = width
		check_between(level.route(SOUND, Vector3(14, 1.6, 3.1)).distance, 18.0, 18.1)


func test_two_doors_with_no_mesh_between_them_are_both_charged():
	var level := TestLevel.two_rooms(self, [3.0])
	level.wall(Vector2(11, 0), Vector2(11, 10), [3.0])
	for x in [10, 11]:
		level.box(Vector3(x, 1.1, 3), Vector3(0.08, 2.2, 1.2))
		level.portal(Vector2(x, 3), 0.0)
	var route := level.bake(0.5).route(Vector3(8, 1.6, 9), Vector3(13, 1.6, 9))
	check_near(route.distance - route.length, 20.0)


func test_a_wardrobe_hears_through_its_door_and_joins_nothing_behind_it():
	var level := TestLevel.two_rooms(self, [3.0])
	level.wall(Vector2(11.2, 0), Vector2(11.2, 10))
	level.bake(0.5)
	level.portal(Vector2(10, 3), 0.5)
	check(not level.route(SOUND, EAR).reachable, "the sealed room behind")
	var route := level.route(Vector3(9, 0, 9), Vector3(10.6, 1.6, 4))
	check_near(route.distance - route.length, 5.0)
	check_between(route.length, 6, 8)


func test_furniture_behind_an_upstairs_door_neither_blocks_it_nor_opens_the_floor():
	var up := Vector3(0, TestLevel.STOREY, 0)
	var level := TestLevel.two_rooms(self, [])
	level.outer_walls(Rect2(0, 0, 20, 10), up.y)
	level.wall(Vector2(10, 0), Vector2(10, 10), [3.0], up.y)
	level.block(Rect2(10.8, 2.3, 0.9, 1.4), up.y, up.y + 0.75)
	level.portal(Vector2(10, 3), 1.0, up.y)
	for agent_radius in [0.25, 0.5]:
		level.bake(agent_radius)
		check_between(level.route(Vector3(8, 0, 9) + up, Vector3(13, 1.6, 9) + up).distance, 11.5, 16.5, "round the desk")
		check(not level.route(Vector3(8, 0, 9) + up, EAR).reachable)
		check(not level.route(Vector3(8, 1.6, 3) + up, Vector3(14, 0.3, 3)).reachable, "by the threshold")


func test_a_link_through_a_door_pays_for_it():
	var level := TestLevel.two_rooms(self, [3.0])
	leaf(level, 3)
	level.bake()
	level.portal(Vector2(10, 3), 0.0)
	var link := NavigationLink3D.new()
	link.start_position = Vector3(9, 0, 3)
	link.end_position = Vector3(11, 0, 3)
	level.add_child(link)
	var route := level.route(Vector3(8, 1.6, 9), Vector3(12, 1.6, 9))
	check_near(route.distance - route.length, 10.0)


func test_sound_goes_round_a_portal_that_stands_in_the_open():
	var level := TestLevel.open_ground(self)
	level.portal(Vector2(10, 3), 0.0).size.x = 6
	check_near(level.route(SOUND, EAR).distance, 10.0, 0.1)


func test_a_portal_follows_a_hinged_door():
	var level := TestLevel.two_rooms(self, [3.0]).bake()
	var hinge := Node3D.new()
	hinge.position = Vector3(10, 0, 2.4)
	level.add_child(hinge)
	var body := leaf(level, 3, AnimatableBody3D.new())
	body.sync_to_physics = false
	body.reparent(hinge)
	for door in [hinge, body]:
		hinge.rotation.y = 0
		var portal := level.portal(Vector2(10, 3))
		portal.door = door
		for swing in [[0, 0.0], [45, 0.5], [-90, 1.0], [120, 1.0]]:
			hinge.rotation_degrees.y = swing[0]
			check_near(portal.openness, swing[1], 0.01)
			check_near(level.route(SOUND, EAR).distance, 18 - 10 * swing[1], 0.1)
		portal.free()


func test_a_portal_follows_a_sliding_door_on_a_level_that_moves():
	var level := TestLevel.two_rooms(self, [3.0]).bake()
	var portal := level.portal(Vector2(10, 3))
	portal.door = leaf(level, 3)
	level.position.x = 50
	level.rotation.y = 1
	check_eq(portal.openness, 0.0)
	portal.door.position.z += 0.3
	check_near(portal.openness, 0.25)
	portal.mark_door_shut()
	portal.door.position.y += 1.1
	check_near(portal.openness, 0.5)
	portal.door.free()
	check_eq([portal.openness, portal.door], [1.0, null])


func test_among_very_many_portals_a_near_door_counts_at_once_and_a_far_one_within_ticks():
	for doorway in [3.0, 95.0]:
		var level := TestLevel.new(self)
		level.room(Rect2(0, 0, 20, 100))
		level.wall(Vector2(10, 0), Vector2(10, 100), [doorway])
		for number in 1500:
			level.portal(Vector2(200 + number % 40 * 3, number / 40 * 3))
		var portal := level.portal(Vector2(10, doorway))
		portal.door = leaf(level, doorway)
		await level.until_ready()
		var shut := level.route(SOUND, EAR).distance
		for is_silent in [false, true, false, false, true]:
			portal.door.position.y += 2.2 if portal.openness == 0.0 else -2.2
			for tick in 1 if doorway == 3.0 else 3:
				if not is_silent:
					level.route(SOUND, SOUND + Vector3.RIGHT)
				await ticks(1)
			check_near(level.route(SOUND, EAR).distance, shut - 10 * portal.openness, 0.1)
		level.free()


func test_a_manual_listener_hears_the_door_as_it_stood_when_the_sound_was_made():
	var level := TestLevel.two_rooms(self, [3.0]).bake()
	var portal := level.portal(Vector2(10, 3))
	var ear := level.ear(EAR, [&"step"], {listen_mode = 1})
	HammeriteAudio.report_sound(&"step", SOUND)
	portal.openness = 0.0
	check_near(ear.listen()[0].distance, 8.0)


func test_walls_cost_their_loss_or_their_own():
	var level := TestLevel.two_rooms(self, [])
	var second := level.wall(Vector2(16, 0), Vector2(16, 10))
	level.bake()
	var beyond := Vector3(18, 1.6, 3)
	check(not level.route(SOUND, EAR).reachable)
	level.manager.through_walls = true
	check_near(level.route(SOUND, EAR).distance, 38.0)
	level.manager.wall_loss = 5
	check_near(level.route(SOUND, beyond).distance, 22.0)
	second.set_meta("hammerite_wall_loss", 1)
	check_near(level.route(beyond, SOUND).distance, 18.0)
	check(level.route(SOUND, beyond).muffling > level.route(SOUND, EAR).muffling)
	check(level.route(SOUND, EAR).muffling > 0.5)
	check(not level.route(SOUND, beyond, 17.0).reachable)
	expect_message("the metadata hammerite_wall_loss")
	second.set_meta("hammerite_wall_loss", "thin")
	check_near(level.route(SOUND, beyond).distance, 22.0)


func test_muffling_rises_with_bends():
	var level := TestLevel.two_rooms(self, [3.0]).bake()
	var ears := [EAR, Vector3(14, 1.6, 7), Vector3(11, 1.6, 9)]
	var mufflings := ears.map(func(ear): return level.route(SOUND, ear).muffling)
	check(mufflings[0] == 0 and mufflings[1] > 0 and mufflings[2] > mufflings[1], str(mufflings))


func test_a_knock_within_a_shut_door_is_as_near_to_both_sides():
	var level := TestLevel.two_rooms(self, [3.0]).bake()
	level.portal(Vector2(10, 3), 0.0)
	leaf(level, 3)
	for x in [9.98, 10.0, 10.03]:
		for ear in [SOUND, EAR]:
			check_near(level.route(Vector3(x, 1.6, 3), ear).distance, 4.0, 0.1, "%s to %s" % [x, ear])


func test_a_door_that_is_saved_open_loads_open():
	var scene := Node3D.new()
	var portal := HammeriteAudioPortal3D.new()
	for node in [Node3D.new(), portal]:
		scene.add_child(node, true)
		node.owner = scene
	portal.door = scene.get_child(0)
	portal.open_angle_degrees = 60
	add_child(scene)
	portal.door.rotation_degrees.y = 45
	check_near(portal.openness, 0.75)
	var packed := PackedScene.new()
	packed.pack(scene)
	var path := OS.get_temp_dir().path_join("open_door_%d.tscn" % OS.get_process_id())
	ResourceSaver.save(packed, path)
	scene = load(path).instantiate()
	DirAccess.remove_absolute(path)
	scene.transform = Transform3D(Basis(Vector3.UP, 1), Vector3(5, 0, 3))
	add_child(scene)
	portal = scene.get_child(1)
	check_near(portal.openness, 0.75)
	portal.door.rotation_degrees.y = 0
	check_near(portal.openness, 0.0)
