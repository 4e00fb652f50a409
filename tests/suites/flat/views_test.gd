extends TestCase
## Isometric maps and side views.

const MANUAL := {listen_mode = HammeriteAudioReceiver2D.LISTEN_MANUAL}


## Tiles of 64 by 32 px, whose side is a metre.
func isometric(plan: Array) -> TileLevel:
	var level := TileLevel.new(self, true, false, TileSet.TILE_SHAPE_ISOMETRIC).paint(plan)
	level.layer.scale.x = 2
	level.manager.pixels_per_meter = 32 * sqrt(2)
	level.manager.vertical_scale = 2
	return level


func platform(level: TileLevel, area: Rect2, is_one_way := true) -> CollisionShape2D:
	var shape := RectangleShape2D.new()
	shape.size = area.size
	var node: CollisionShape2D = level.body(shape, area.get_center()).get_child(0)
	node.one_way_collision = is_one_way
	return node


func test_an_isometric_map_has_the_distances_of_its_square_plan():
	var plan := ["#########", "#...#...#", "#.#.#.#.#", "#.#...#.#", "#.......#", "#########"]
	var pairs := [[1, 1, 7, 1], [3, 1, 5, 1], [1, 4, 7, 4], [3, 3, 4, 4], [4, 4, 5, 3], [1, 1, 5, 2]]
	var distances := func(level):
		return pairs.map(func(it): return level.distance(level.at(it[0], it[1]), level.at(it[2], it[3])))
	var square := TileLevel.new(self).paint(plan)
	var expected: Array = distances.call(square)
	square.free()
	var found: Array = distances.call(isometric(plan))
	for at in pairs.size():
		check_near(found[at], expected[at], 0.03)


func test_points_and_directions_stay_on_the_screen_and_a_slanted_door_seals():
	var level := isometric(["#######", "#..#..#", "#.....#", "#..#..#", "#######"])
	var door := HammeriteAudioPortal2D.new()
	var along := level.at(3, 3) - level.at(3, 2)
	door.transform = Transform2D(along.angle(), level.at(3, 2))
	door.width = along.length()
	door.openness = 0
	level.add_child(door)
	var ear := level.ear(level.at(5, 2), MANUAL)
	HammeriteAudio2D.report_sound(&"step", level.at(1, 2), null, 3.0)
	var sound: HammeriteAudioHeard2D = ear.listen()[0]
	check_near(sound.distance, 14, 0.01)
	check_near(sound.apparent_position, level.at(3, 2), 0.1)
	check_near(sound.direction, ear.position.direction_to(door.position))
	check_eq(sound.to_dictionary().direction, sound.direction)
	level.put(Vector2i(3, 2), true)
	HammeriteAudio2D.report_sound(&"step", level.at(1, 2), null, 3.0)
	check_near(ear.listen()[0].distance, 14, 0.01, "as a solid tile")


func test_the_scale_can_change_and_refuses_nonsense():
	expect_message("vertical_scale was out of range")
	var level := TileLevel.new(self).paint(["#"])
	for scale in [1.0, 3.0, 0.5]:
		level.manager.vertical_scale = scale
		await ticks(1)
		check_near(level.distance(Vector2(16, 64), Vector2(16, 128)), 2 * scale)
		check_between(level.distance(Vector2(16, -32), Vector2(16, 64)), 3 * scale + 0.05, 3 * scale + 1)
	level.manager.vertical_scale = NAN
	check_eq(level.manager.vertical_scale, 0.5)


func test_one_way_bodies_and_tiles_block_no_sound():
	var level := TileLevel.new(self).paint(["#".repeat(40)])
	var tile: TileData = level.layer.tile_set.get_source(0).get_tile_data(TileLevel.WALL, 0)
	var shape := platform(level, Rect2(0, 64, 1280, 8))
	for case in [[true, true], [true, false], [false, true], [true, true]]:
		tile.set_collision_polygon_one_way(0, 0, case[0])
		shape.one_way_collision = case[1]
		await ticks(2)
		check_eq(level.distance(Vector2(640, -32), Vector2(640, 128)) < 5.01, case[0] and case[1], str(case))


func test_in_a_side_view_each_guess_is_on_the_ground_that_the_sound_was_made_over():
	var level := TileLevel.new(self)
	level.manager.side_view = true
	for x in 40:
		level.put(Vector2i(x, 10), true)
	level.put(Vector2i(22, 9), true)
	platform(level, Rect2(480, 192, 128, 8))
	var ear := level.ear(Vector2(40, 280), MANUAL)
	# Each is the sound, and where the ground under it runs.
	for case in [[Vector2(660, 320), 320, 0, 704], [Vector2(650, 250), 320, 0, 704], [Vector2(590, 193), 192, 480, 608]]:
		var spread := []
		for _turn in 30:
			HammeriteAudio2D.report_sound(&"step", case[0], null, 1.1)
			var guess: Vector2 = ear.listen()[0].estimated_position
			check_between(guess.y, case[1] - 1, case[1])
			check_between(guess.x, case[2], case[3])
			spread.append(guess.x)
		check_between(spread.max() - spread.min(), 64, INF)
	var heights := Array(level.manager.hearing.get_earshot(&"step", Vector2(590, 190)).points).map(func(at): return at.y)
	check_eq([heights.count(176.0), heights.count(272.0), heights.count(304.0)], [4, 1, heights.size() - 5])


func test_a_guess_follows_a_slope_and_stays_with_a_sound_over_a_chasm():
	var level := TileLevel.new(self)
	level.manager.side_view = true
	var hill := ConvexPolygonShape2D.new()
	hill.points = [Vector2(0, 0), Vector2(1000, -500), Vector2(1000, 0)]
	level.body(hill, Vector2.ZERO)
	var ear := level.ear(Vector2(0, -50), MANUAL)
	for _turn in 20:
		HammeriteAudio2D.report_sound(&"step", Vector2(500, -250))
		var guess: Vector2 = ear.listen()[0].estimated_position
		check_near(guess.y, -guess.x / 2, 1.5)
	HammeriteAudio2D.report_sound(&"step", Vector2(-500, 0))
	check_eq(ear.listen()[0].estimated_position, Vector2(-500, 0))
