extends TestCase
## Doors of every make: found with no portal, and followed by a portal on the root of their scene.

const WEST := Vector3(7, 1.6, 5)
const EAST := Vector3(13, 1.6, 5)
const OPEN := 6.0
const SHUT := 16.0


## What the door adds to the route.
func loss(level: TestLevel, from := WEST, to := EAST) -> float:
	var route := level.route(from, to)
	return route.distance - route.length if route.reachable else INF


func with_portal(level: TestLevel, door: Node3D) -> HammeriteAudioPortal3D:
	var portal := level.portal(Vector2(10, 5))
	portal.door = door
	return portal


func test_every_make_opens_with_no_leap_in_a_level_that_stands_anywhere():
	var rng := RandomNumberGenerator.new()
	rng.seed = 24
	for make in TestDoor.SWINGING + TestDoor.SLIDING:
		for way in ["found", "found, with a mesh", "portal"]:
			var door := TestDoor.new(make)
			var level := door.in_two_rooms(self)
			level.rotation.y = rng.randf() * TAU
			level.position = Vector3(rng.randf_range(-99, 99), rng.randf(), rng.randf_range(-99, 99))
			if way == "portal":
				with_portal(level, door)
			elif way != "found":
				level.bake()
			await ticks(2 if make == "csg" else 0)
			var ends := [2.0, 18.0].map(func(x): return level.to_global(Vector3(x, rng.randf() + 0.5, rng.randf() * 8 + 1)))
			var distances := []
			for degrees in range(0, 91, 5):
				door.open(degrees / 90.0)
				distances.append(level.route(ends[0], ends[1]).distance)
			var label := "%s, %s: %s" % [make, way, distances]
			check_near(distances[0] - distances[-1], 10.0, 0.3, label)
			check_near(distances[0] - distances[9], 5.0, 0.6, label)
			check(range(18).all(func(at): return absf(distances[at] - distances[at + 1] - 1.2) <= 1.3), label)
			level.free()


func test_a_door_that_starts_ajar_or_open_is_found_where_it_shuts():
	for make in ["hinged", "named leaf", "rigid", "framed", "double", "pocket", "barn", "double sliding", "portcullis"]:
		for start in [0.2, 0.5, 1.0] + ([-1.0, 1.9] if make == "hinged" else []):
			var door := TestDoor.new(make)
			door.open(start)
			var level := door.in_two_rooms(self)
			var label := "%s, from %s" % [make, start]
			check_near(loss(level), 10 * maxf(1 - absf(start), 0), 1.1, label)
			for share in [0.5, 0.0, 1.0]:
				door.open(share)
				check_near(loss(level), 10 * (1 - share), 0.3 if share != 0.5 else 0.8, "%s to %s" % [label, share])
			level.free()


func test_a_door_that_starts_rolled_up_or_switched_off_is_found_once_it_shuts():
	for make in ["scaled", "resized", "hinged"]:
		var door := TestDoor.new(make)
		var shape: CollisionShape3D = door.find_children("*", "CollisionShape3D", true, false)[0]
		shape.disabled = make == "hinged"
		door.open(0.0 if shape.disabled else 1.0)
		var level := door.in_two_rooms(self)
		check_eq(loss(level), 0.0, make)
		await ticks(2)
		shape.disabled = false
		door.open(0.0)
		await ticks(2)
		check_near(loss(level), 10.0, 0.01, make)
		level.free()


func test_a_door_is_found_when_it_or_its_wall_comes_later():
	var level := TestLevel.two_rooms(self)
	await level.until_ready()
	var door := TestDoor.new("hinged")
	level.add_child(door)
	door.position = Vector3(10, 0, 5)
	check_near(level.route(WEST, EAST).distance, SHUT)
	door.position = Vector3(15, 0, 5)
	await ticks(12)
	check_near(level.route(WEST, EAST).distance, OPEN)
	level.wall(Vector2(15, 0), Vector2(15, 10), [5.0])
	await level.until_ready()
	await ticks(12)
	check_near(loss(level, EAST, EAST + Vector3.RIGHT * 4), 10.0)
	door.free()
	check_eq(loss(level, EAST, EAST + Vector3.RIGHT * 4), 0.0)


func test_a_door_outlasts_the_jamb_that_it_was_found_in():
	var door := TestDoor.new("hinged")
	var level := door.in_two_rooms(self)
	check_near(loss(level), 10.0)
	for wall in level.region.get_children().filter(func(body): return body.position.x == 10):
		level.region.add_child(wall.duplicate())
		wall.free()
	door.open(0.5)
	check_near(loss(level), 5.0, 0.01)


func test_a_door_opens_when_its_collider_is_switched_off():
	for has_portal in [false, true]:
		for way in ["disabled", "no layer", "the lowest layer", "process mode", "shape freed", "freed"]:
			var door := TestDoor.new("framed")
			var leaf: StaticBody3D = door.get_child(0).get_child(0)
			leaf.collision_layer = 0b101
			var level := door.in_two_rooms(self)
			if has_portal:
				with_portal(level, door)
			check_near(loss(level), 10.0)
			match way:
				"disabled":
					leaf.get_child(0).disabled = true
				"no layer":
					leaf.collision_layer = 0
				"the lowest layer":
					level.manager.occlusion_mask = 1
					leaf.collision_layer = 0b100
				"process mode":
					leaf.process_mode = PROCESS_MODE_DISABLED
				"shape freed":
					leaf.get_child(0).free()
				"freed":
					leaf.free()
			check_eq(loss(level), 0.0, "%s, %s" % [way, has_portal])
			level.free()


func test_each_leaf_opens_its_share_of_the_doorway():
	var door := TestDoor.new("double sliding")
	var portal := with_portal(door.in_two_rooms(self), door)
	door.get_child(0).position.z += 0.6
	check_near(portal.openness, 0.5, 0.02, "one slides behind the other")
	door.get_child(1).get_child(0).disabled = true
	check_near(portal.openness, 0.5, 0.02, "which breaks")
	door.get_child(0).position.z += 0.6
	check_eq(portal.openness, 1.0)


func test_the_wall_that_comes_with_a_door_stays_a_wall():
	for has_portal in [false, true]:
		var door := TestDoor.new("in its wall")
		var level := door.in_two_rooms(self)
		if has_portal:
			with_portal(level, door)
		door.open(1.0)
		var beside := Vector3(0, 0, -1.5)
		check_between(level.route(WEST + beside, EAST + beside).distance, 6.2, 6.6, "by the doorway")
		check_eq(level.route(WEST, EAST).distance, OPEN)
		level.free()


func test_what_says_that_a_body_is_a_door():
	var names := {
		"KitchenDoor2": true, "door_wood": true, "doorbody": true, "GardenGate": true, "Hatch": true,
		"IndoorWall": false, "Outdoor": false, "DoorFrame": false, "Panel": false,
	}
	for title in names:
		var level := TestLevel.two_rooms(self)
		level.box(Vector3(10, 1.1, 5), TestDoor.SIZE).name = title
		check_eq(loss(level), 10.0 if names[title] else INF, title)
		level.free()
	for levels_up in [3, 4]:
		var level := TestLevel.two_rooms(self)
		var node: Node3D = level.box(Vector3(10, 1.1, 5), TestDoor.SIZE)
		for _level in levels_up:
			node.add_sibling(Node3D.new())
			var parent := node.get_parent().get_child(node.get_index() + 1)
			node.reparent(parent)
			node = parent
		node.name = "Door"
		check_eq(loss(level), 10.0 if levels_up == 3 else INF, str(levels_up))
		level.free()


func test_the_group_makes_a_door_of_anything_at_any_time():
	var level := TestLevel.two_rooms(self)
	var bookcase := level.box(Vector3(10, 1.1, 5), Vector3(0.7, 2.2, 1.2))
	check_eq(loss(level), INF)
	bookcase.add_to_group(&"hammerite_door")
	await ticks(1)
	check_near(loss(level), 10.0)


func test_a_wall_a_lift_and_a_false_door_are_never_doors():
	var level := TestLevel.two_rooms(self, [])
	level.region.name = "DoorRoom"
	level.box(Vector3(9.87, 1.1, 5), TestDoor.SIZE).name = "FalseDoor"
	check_eq(loss(level), INF, "a door that is nailed to a wall")
	level.free()

	level = TestLevel.new(self)
	level.room(Rect2(0, 0, 20, 10))
	level.region.name = "Gatehouse"
	for panel in 5:
		level.block(Rect2(9.9, 2 * panel, 0.2, 2), 0, 3)
	check_eq(loss(level), INF, "a wall of panels")
	level.free()

	level = TestLevel.new(self)
	level.room(Rect2(0, 0, 20, 10))
	level.box(Vector3(10, 1.5, 5), Vector3(0.2, 3, 10), AnimatableBody3D.new())
	check_eq(loss(level), INF, "a wall that can move")
	level.free()

	level = TestLevel.new(self)
	for y in [0, 3]:
		level.outer_walls(Rect2(0, 0, 2, 2), y)
	level.slab(Rect2(0, 0, 2, 2))
	level.slab(Rect2(0, 0, 2, 2), 6.2)
	var lift := level.box(Vector3(1, 3, 1), Vector3(1.8, 0.1, 1.8), AnimatableBody3D.new())
	check_eq(loss(level, Vector3(1, 1, 1), Vector3(1, 5, 1)), INF, "a lift's floor")
	lift.add_to_group(&"hammerite_door")
	await ticks(1)
	check_near(loss(level, Vector3(1, 1, 1), Vector3(1, 5, 1)), 10.0, 0.001, "until it is said to be a hatch")


func test_a_barred_gate_is_no_door_to_sound():
	var level := TestLevel.two_rooms(self)
	var gate := level.box(Vector3(10, 1.1, 5), Vector3(0.03, 2.2, 0.03), AnimatableBody3D.new())
	gate.name = "CellDoor"
	for bar in [-4, -3, -2, -1, 1, 2, 3, 4]:
		gate.add_child(gate.get_child(0).duplicate())
		gate.get_child(-1).position.z = bar * 0.13
	check_eq(level.route(WEST, EAST).distance, OPEN)


func test_a_portal_takes_the_place_of_a_found_door_and_gives_it_back():
	var door := TestDoor.new("hinged")
	var level := door.in_two_rooms(self)
	check_near(loss(level), 10.0)
	for has_door in [true, false]:
		var portal := with_portal(level, door) if has_door else level.portal(Vector2(10, 5), 0.0)
		portal.closed_loss = 3
		check_near(loss(level), 3.0)
		portal.free()
		await ticks(12)
		check_near(loss(level), 10.0)
	level.manager.find_doors = false
	check_eq(loss(level), INF)
	level.manager.find_doors = true
	check_near(loss(level), 10.0)


func test_the_door_of_a_lift_rides_with_it():
	var level := TestLevel.new(self)
	level.slab(Rect2(-30, -30, 60, 60), -1)
	for pillar in 12:
		level.block(Rect2(-25, 4 * pillar - 25, 1, 1), -1, 3)
	var car := level.box(Vector3.ZERO, Vector3(4, 0.2, 4), AnimatableBody3D.new())
	car.sync_to_physics = false
	var sides := [[0, 2.4, 0, 4, 0.2, 4], [-2, 1.2, 0, 0.2, 2.4, 4], [0, 1.2, 2, 4, 2.4, 0.2], [0, 1.2, -2, 4, 2.4, 0.2]]
	for side in sides + [[2, 1.2, 1.3, 0.2, 2.4, 1.4], [2, 1.2, -1.3, 0.2, 2.4, 1.4]]:
		car.add_child(CollisionShape3D.new())
		car.get_child(-1).shape = BoxShape3D.new()
		car.get_child(-1).shape.size = Vector3(side[3], side[4], side[5])
		car.get_child(-1).position = Vector3(side[0], side[1], side[2])
	var door := TestDoor.new("pocket")
	door.position = Vector3(2, 0.1, 0)
	car.add_child(door)
	for height in [0.0, 9.0]:
		car.position.y = height
		await ticks(2)
		check_near(loss(level, Vector3(0, height + 1.6, 0), Vector3(5, height + 1.6, 0)), 10.0, 0.001, str(height))


func test_a_knock_anywhere_in_a_door_is_as_near_to_both_sides():
	for make in ["hinged", "rigid", "framed", "trimesh"]:
		var level := TestDoor.new(make).in_two_rooms(self)
		for knock in [Vector3(10, 1, 5), Vector3(10.03, 2, 5.4), Vector3(10, 0, 4.4), Vector3(10.02, 1, 4.38)]:
			check_eq([WEST, EAST].map(func(ear): return roundi(loss(level, knock, ear))), [0, 0], "%s at %s" % [make, knock])
		level.free()


func test_a_door_that_seals_eases_as_it_opens():
	var door := TestDoor.new("hinged")
	var level := door.in_two_rooms(self)
	with_portal(level, door).closed_loss = INF
	var losses := []
	for degrees in [0, 5, 30, 45, 70, 85, 88, 90]:
		door.open(degrees / 90.0)
		losses.append(loss(level))
	check_eq([losses[0], losses[-1]], [INF, 0.0])
	check(range(7).all(func(at): return losses[at] > losses[at + 1]), str(losses))
	check_between(losses[1], 100, 1000)
	check_between(losses[5], 0.1, 1)


func test_closed_muffling_is_the_share_of_the_brightness_that_a_door_takes():
	var level := TestLevel.two_rooms(self)
	var portal := level.portal(Vector2(10, 5), 0.0)
	check_near(level.route(WEST, EAST).muffling, 0.6)
	for share in [0.0, 0.9]:
		portal.closed_muffling = share
		check_near(level.route(WEST, EAST).muffling, share)
	portal.openness = 0.5
	check_near(level.route(WEST, EAST).muffling, 0.45)


func test_a_scene_that_is_saved_with_its_hinge_swung_loads_open():
	var scene := Node3D.new()
	var door := TestDoor.new("hinged")
	var root := Node3D.new()
	door.get_child(0).reparent(root, false)
	door.free()
	var portal := HammeriteAudioPortal3D.new()
	portal.transform = Transform3D(Basis(Vector3.UP, PI / 2), Vector3(0, 1.1, 0))
	root.add_child(portal)
	scene.add_child(root)
	for node in scene.find_children("*", "", true, false):
		node.name = node.get_class()
		node.owner = scene
	add_child(scene)
	portal.door = root
	check_eq(portal.shut_poses.size(), 2, "nothing is stored of a leaf that stands shut")
	root.get_child(0).rotation_degrees.y = 45
	var packed := PackedScene.new()
	packed.pack(scene)
	scene = packed.instantiate()
	add_child(scene)
	scene.get_child(0).position.x = 30
	portal = scene.get_child(0).get_child(1)
	check_near(portal.openness, 0.5)
	scene.get_child(0).get_child(0).rotation_degrees.y = 0
	check_eq(portal.openness, 0.0)
	var listed: Dictionary = portal.get_property_list().filter(func(it): return it.name == "openness")[0]
	check(listed.usage & PROPERTY_USAGE_READ_ONLY, "the inspector only shows it")


func test_explain_and_debug_draw_name_a_found_door():
	var door := TestDoor.new("named leaf")
	var level := door.in_two_rooms(self)
	door.open(0.0)
	var ear := level.ear(EAST)
	check("door_wood was found to be a door, and is 0% open" in level.manager.hearing.explain(&"step", WEST, ear))
	door.open(0.5)
	check("is 50% open" in level.manager.hearing.explain(&"step", WEST, ear))
	var camera := Camera3D.new()
	level.add_child(camera)
	camera.look_at_from_position(WEST, EAST)
	level.manager.debug_draw = true
	await ticks(3)
	check(level.manager.find_children("*", "", true, false).any(func(node): return node.get("text") == "door: door_wood"))
