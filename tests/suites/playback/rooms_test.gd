extends TestCase
## What Mixer.get_room() finds. Sabine's formula is the truth.

var level: TestLevel


func before_each():
	level = TestLevel.new(self)


func room_at(point: Vector3) -> HammeriteAudioRoom:
	return level.manager.mixer.get_room(point)


func test_shoeboxes_from_a_closet_to_a_stairwell_and_a_hall_decay_as_sabine_says():
	for size in Shoebox.SIZES + [Vector3(3, 18, 4), Vector3(2, 3, 24)]:
		var walls := Shoebox.build(level, size)
		for absorption in [0.05, 0.2, 0.5]:
			level.manager.absorption = absorption
			for share in [Vector3(0.5, 0.5, 0.5), Vector3(0.1, 0, 0.1), Vector3(0.97, 0.6, 0.3)]:
				var room := room_at(size * share)
				var where := "%s of %s" % [share, size]
				check_near(room.decay_seconds / Shoebox.sabine(size, absorption), 1.0, 0.3, where)
				check_near(room.volume / (size.x * size.y * size.z), 1.0, 0.4, where)
				check_eq(room.openness, 0.0, where)
		walls.map(func(wall): wall.free())


func test_a_field_does_not_ring_and_a_yard_hardly():
	level.slab(Rect2(-100, -100, 200, 200))
	for point in [Vector3.ZERO, Vector3.UP * 1.6, Vector3.UP * 1000]:
		check_eq([room_at(point).decay_seconds, room_at(point).openness], [0.0, 1.0])
	level.block(Rect2(3, -5, 10, 10), 0, 6)
	check_between(room_at(Vector3.UP).decay_seconds, 0.0, 0.1, "beside a house")
	level.outer_walls(Rect2(-40, -5, 10, 10))
	var yard := room_at(Vector3(-35, 1, 0))
	check_between(yard.openness, 0.4, 0.8)
	check_between(yard.decay_seconds, 0.03, 0.5 * Shoebox.sabine(Vector3(10, 3, 10), 0.2))


func test_a_carpet_has_its_own_absorption_and_a_bad_one_is_left_out():
	var size := Vector3(8, 3, 8)
	var ground: Node = Shoebox.build(level, size)[0]
	level.manager.absorption = 0.05
	ground.set_meta(&"hammerite_absorption", 0.6)
	var mean := 0.05 + 0.55 * 64.0 / 224.0
	check_near(room_at(size / 2).decay_seconds / Shoebox.sabine(size, mean), 1.0, 0.15)
	expect_message("the metadata hammerite_absorption")
	for value in [NAN, 2, -1.0, "soft"]:
		ground.set_meta(&"hammerite_absorption", value)
		check_near(room_at(size / 2).decay_seconds / Shoebox.sabine(size, 0.05), 1.0, 0.15)


func test_a_closet_off_a_hall_is_a_room_of_its_own_with_a_door_or_without():
	level.room(Rect2(0, 0, 32, 20))
	level.wall(Vector2(30, 0), Vector2(30, 20), [10.0])
	for z in [9.0, 11.0]:
		level.wall(Vector2(30, z), Vector2(32, z))
	var closet := Vector3(31, 1.2, 10)
	var sealed := Shoebox.sabine(Vector3(1.8, 3, 1.8), 0.2)
	check_between(room_at(closet).decay_seconds / sealed, 0.5, 1.5, "with a bare doorway")
	var door := level.portal(Vector2(30, 10), 0.0)
	check_near(room_at(closet).decay_seconds / sealed, 1.0, 0.15)
	check_near(room_at(closet).volume, 9.7, 1.0)
	door.openness = 1.0
	check_between(room_at(closet).decay_seconds / sealed, 0.5, 0.85, "an open door lets sound out")
	check_near(room_at(Vector3(29, 1.2, 10)).decay_seconds / Shoebox.sabine(Vector3(30, 3, 20), 0.2), 1.0, 0.3)


func test_a_room_that_is_turned_and_far_from_the_origin_is_the_same():
	var size := Vector3(6, 3, 9)
	level.transform = Transform3D(Basis(Vector3.UP, 0.7), Vector3(3000, -200, 4000))
	Shoebox.build(level, size)
	check_near(room_at(level.transform * (size / 2)).decay_seconds / Shoebox.sabine(size, 0.2), 1.0, 0.15)
	level.position += Vector3(500, 0, 0)
	await ticks(2)
	check_near(room_at(level.transform * (size / 2)).volume, 162.0, 20.0)


func test_walls_that_swallow_nothing_ring_for_twenty_seconds():
	Shoebox.build(level, Vector3(5, 3, 5))
	level.manager.absorption = 0.0
	check_eq(room_at(Vector3(2, 1, 2)).decay_seconds, 20.0)


func test_a_refused_question_gets_the_open_air():
	expect_message("get_room()'s position")
	expect_message("while it is not in the scene tree")
	Shoebox.build(level, Vector3(5, 3, 5))
	check_eq(room_at(Vector3(NAN, 0, 0)).decay_seconds, 0.0)
	remove_child(level)
	check_eq(room_at(Vector3.ONE).openness, 1.0)
	level.free()
