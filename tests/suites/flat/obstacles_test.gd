extends TestCase
## Doors, bars, links and the insides of walls in 2D.

const PLAN := ["###########", "#....#....#", "#....#....#", "#.........#", "#....#....#", "#....#....#", "###########"]

var level: TileLevel


func before_each():
	level = TileLevel.new(self).paint(PLAN)


func across() -> float:
	return level.distance(level.at(2, 3), level.at(8, 3))


func leaf(body: PhysicsBody2D, size: Vector2, offset := Vector2.ZERO) -> PhysicsBody2D:
	body.add_child(CollisionShape2D.new())
	body.get_child(0).shape = RectangleShape2D.new()
	body.get_child(0).shape.size = size
	body.get_child(0).position = offset
	body.position = level.at(5, 3) - offset
	return body


func test_a_swinging_door_is_found_however_it_starts_and_opens_in_step():
	for kind in ["static", "animatable", "rigid", "character"]:
		for start in [0, 30, 90, -90]:
			var body: PhysicsBody2D = ClassDB.instantiate(kind.capitalize() + "Body2D")
			leaf(body, Vector2(4, 31), Vector2(0, 16)).rotation_degrees = start
			body.set("sync_to_physics", false)
			body.name = "Leaf" if kind in ["animatable", "rigid"] else "CellarDoor"
			level.add_child(body)
			if kind == "rigid":
				var joint := PinJoint2D.new()
				joint.position = body.position
				joint.node_a = body.get_path()
				level.add_child(joint)
			for degrees in [start] + range(0, 91, 15):
				body.rotation_degrees = degrees
				check_near(across(), 16 - absf(degrees) / 9, 0.3, "%s from %s at %s" % [kind, start, degrees])
			level.free()
			before_each()


func test_a_door_that_fills_its_tile_opens_by_its_collider_within_a_turn():
	var door := leaf(StaticBody2D.new(), Vector2(32, 32))
	door.name = "Door"
	level.add_child(door)
	for is_open in [false, true, false]:
		door.get_child(0).disabled = is_open
		check_near(across(), 6.0 if is_open else 16.0)
	door.position.y += 16
	check_near(across(), 11.0, 0.01)
	level.manager.find_doors = false
	door.position.y -= 16
	check_eq(across(), INF)


func test_a_gatekeeper_who_stands_in_the_doorway_is_no_door():
	level.name = "DoorLevel"
	for title in ["GateKeeper", "Player"]:
		var character := leaf(CharacterBody2D.new(), Vector2(20, 20))
		character.name = title
		level.add_child(character)
		check_near(across(), 6.0, 0.001, title)


func test_a_portal_follows_the_leaves_under_a_door_s_root():
	var root := Node2D.new()
	level.add_child(root)
	for side in [-1, 1]:
		root.add_child(leaf(StaticBody2D.new(), Vector2(4, 16)))
		root.get_child(-1).position.y += 8 * side
	var portal := HammeriteAudioPortal2D.new()
	portal.transform = Transform2D(PI / 2, level.at(5, 3))
	level.add_child(portal)
	portal.door = root
	check_near(across(), 16.0)
	root.get_child(0).position.y -= 16
	check_near(portal.openness, 0.5)
	root.get_child(1).position.y += 16
	check_near(across(), 6.0)


func test_bars_let_sound_by_and_it_bends_behind_them():
	var bar := CircleShape2D.new()
	bar.radius = 1
	var before := level.distance(level.at(1, 1), level.at(9, 1))
	for number in 6:
		level.body(bar, level.at(5, 3) + Vector2(0, number * 5 - 12.5))
	for step in 30:
		check_near(level.distance(level.at(2, 3), level.at(8, 3) + Vector2(0, step - 15)), 6.0, 0.03)
	check_near(level.distance(level.at(1, 1), level.at(9, 1)), before)


func test_the_middle_of_a_wall_tile_sounds_on_both_sides_and_deep_rock_at_its_nearest_face():
	level.put(Vector2i(5, 3), true)
	for x in [2, 8]:
		check_near(level.distance(level.at(5, 3), level.at(x, 3)), 3.0, 0.01)
		check_eq(level.distance(level.at(5, 3) + Vector2(10, 0), level.at(x, 3)) < INF, x == 8)
	for cell in 40 * 41:
		level.put(Vector2i(11 + cell % 40, cell / 40 - 17), true)
	await ticks(20)
	check_near(level.distance(level.at(17, 3), level.at(8, 3)), 9.0, 0.01)


func test_a_link_joins_two_rooms_at_its_own_length():
	level.put(Vector2i(5, 3), true)
	var stairs := HammeriteAudioLink2D.new()
	stairs.position = level.at(2, 1)
	stairs.end_position = level.at(8, 1) - stairs.position
	level.add_child(stairs)
	check_near(across(), 10.0)
	stairs.length = 0.5
	check_near(across(), 4.5)
	stairs.free()
	var ladder := NavigationLink2D.new()
	ladder.start_position = level.at(2, 1)
	ladder.end_position = level.at(8, 1)
	level.add_child(ladder)
	check_near(across(), 10.0)
