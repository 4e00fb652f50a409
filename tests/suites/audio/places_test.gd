extends AudioCase
## Rivers, machines and loudspeakers, held against an emitter at the one point that the player should hear.

const SETTINGS := {unit_size = 2.0, autoplay = true}

var level: TestLevel


func playing(places: Array, properties := {}) -> HammeriteAudioEmitter3D:
	var all := properties.merged(SETTINGS).merged({stream = Tones.chord(), places = places})
	return place(HammeriteAudioEmitter3D.new(), Vector3(0, 50, 0), all)


## Frees the emitter.
func sound_of(emitter: Node) -> Recording:
	while emitter.get_playback_position() == 0.0:
		await ticks(1)
	await end_recording(0.2)
	start_recording()
	var heard := await end_recording(0.1, 0)
	emitter.free()
	return heard


func sound_at(point: Vector3) -> Recording:
	return await sound_of(place(HammeriteAudioEmitter3D.new(), point, SETTINGS.merged({stream = Tones.chord()})))


func test_a_pipe_sounds_from_the_part_in_the_room_and_not_from_the_nearest():
	level = TestLevel.two_rooms(self, [])
	camera.position = Vector3(11, 1.6, 1)
	var pipe := Sources.path(self, [Vector3(9, 1.6, 0.5), Vector3(9, 1.6, 9), Vector3(19, 1.6, 9)])
	var emitter := playing([pipe])
	check_near(emitter.get_route().points[0], Vector3(11, 1.6, 9), 0.01)
	var heard := await sound_of(emitter)
	var truth := await sound_at(Vector3(11, 1.6, 9))
	check_near(heard.decibels(), truth.decibels(), 0.3)
	check_near(heard.brightness(), truth.brightness(), 0.5)


func test_the_player_hears_a_type_that_passes_walls_as_he_would_with_through_walls():
	level = TestLevel.two_rooms(self, [])
	camera.position = Vector3(11, 1.6, 1)
	var boom := level.define(&"boom", {range = 100.0})
	for places in [[], Sources.markers(self, [Vector3(8, 1.6, 1)])]:
		var levels := []
		for is_by_type in [true, false]:
			boom.passes_walls = is_by_type
			level.manager.through_walls = not is_by_type
			var emitter := playing(places, {sound_type = &"boom"})
			emitter.position = Vector3(8, 1.6, 1)
			levels.append((await sound_of(emitter)).level())
		check(levels[0] > 0.002)
		check_near(levels[0] / levels[1], 1.0, 0.02)


func test_by_a_short_link_a_far_sound_is_heard_as_if_it_stood_behind_the_near_end():
	level = TestLevel.two_rooms(self, [])
	level.room(Rect2(300, 0, 10, 10))
	camera.position = Vector3(15, 1.6, 5)
	var far := Vector3(305, 1.6, 5)
	var settings := SETTINGS.merged({stream = Tones.chord(), max_distance = 30.0})
	var truth := await sound_of(place(HammeriteAudioEmitter3D.new(), Vector3(19, 1.6, 5), settings))
	for places in [[], Sources.markers(self, [far])]:
		var emitter := place(HammeriteAudioEmitter3D.new(), far, settings.merged({places = places}))
		await ticks(5)
		var stairs := HammeriteAudioLink3D.new()
		stairs.start_position = far + Vector3.BACK
		stairs.end_position = Vector3(17, 1.6, 5)
		stairs.length = 1
		level.add_child(stairs)
		await end_recording(0.3)
		var heard := await sound_of(emitter)
		check_near(heard.decibels(), truth.decibels(), 0.5, str(places))
		check_near(heard.balance(), truth.balance(), 0.05, str(places))
		stairs.free()


func test_a_machine_is_as_loud_as_its_nearest_side_and_the_wider_the_nearer():
	level = TestLevel.open_ground(self)
	var machine: CollisionShape3D = level.box(Vector3(2, 1.5, 0), Vector3(4, 3, 6)).get_child(0)
	var balances := []
	for x in [-20.0, -1.5]:
		camera.position = Vector3(x, 1.6, 0)
		var heard := await sound_of(playing([machine]))
		var truth := await sound_at(Vector3(-0.02, 1.6, 0))
		check_near(heard.decibels(), truth.decibels(), 0.5, str(x))
		balances.append(heard.balance() / truth.balance())
	check(balances[0] > 0.9 and balances[1] > 0.3 and balances[1] < 0.75, str(balances))


func test_loudspeakers_are_no_louder_for_their_number_and_follow_their_nodes():
	level = TestLevel.open_ground(self)
	camera.position = Vector3(0, 1.6, 0)
	var truth := await sound_at(Vector3(6, 1.6, 0))
	var ring := range(12).map(func(step): return Vector3(6, 1.6, 0).rotated(Vector3.UP, TAU * step / 12))
	var speakers := Sources.markers(self, ring)
	var emitter := playing(speakers)
	var all_round := await steady(0.1)
	check_near(all_round.decibels(), truth.decibels(), 0.1)
	check_near(all_round.balance(), 0.0, 0.3)
	for speaker in speakers.slice(1):
		speaker.free()
	speakers[0].position.x = -6
	var left := await steady(0.1, 30)
	check_near(left.decibels(), truth.decibels(), 0.1)
	check_near(left.balance(), -truth.balance(), 0.1)
	speakers[0].free()
	check_eq((await steady(0.05)).peak(), 0.0, "none is left")
	emitter.places.clear()
	emitter.position = Vector3(6, 1.6, 0)
	check_near((await steady(0.1, 30)).decibels(), truth.decibels(), 0.1, "with no places, it is its own")


func test_along_a_river_and_past_a_hut_there_is_no_click_or_leap():
	level = TestLevel.new(self)
	level.slab(Rect2(-260, -30, 520, 60))
	level.block(Rect2(-2, -5, 4, 3), 0, 3)
	var bends := range(-250, 251, 10).map(func(x): return Vector3(x, 0.1, -7 - x % 20 / 10))
	playing([Sources.path(self, bends)], {stream = Tones.loop()})
	camera.position = Vector3(-6, 1.6, 0)
	await steady(0.05)
	var walk := await record_walk([camera.position, Vector3(6, 1.6, 0)], 3.0)
	var levels := walk.decibels_over_time(0.05)
	check_between(levels.max() - levels.min(), 1.0, 9.0, "the hut hides a part of it")
	check(Recording.largest_change(levels) < 1.5, str(levels))
	check(walk.sharpest_bend() < 1.1 * walk.peak() * (TAU * Tones.LOW / walk.rate) ** 2 + 1e-4, "a click")


func test_in_2d_a_stream_and_a_pond_sound_from_the_part_on_the_ears_side_of_the_wall():
	var flat := TileLevel.new(self)
	for y in 11:
		for x in 12:
			flat.put(Vector2i(x, y), x in [0, 5, 11] or y in [0, 10])
	Sources.add(self, AudioListener2D.new(), {position = flat.at(6, 1)}).make_current()
	var settings := {stream = Tones.chord(), max_distance = 400.0, autoplay = true}
	var point := Sources.add(self, HammeriteAudioEmitter2D.new(), settings.merged({position = flat.at(6, 8)}))
	var truth := await sound_of(point)
	var brook := Sources.path(self, [flat.at(4, 1), flat.at(4, 8), flat.at(10, 8)])
	var pond := ConvexPolygonShape2D.new()
	pond.points = [flat.at(6, 8), flat.at(10, 8), flat.at(10, 9), flat.at(6, 9)]
	var others := Sources.markers(self, [flat.at(4, 1)])
	for places in [[brook], others + [Sources.add(self, CollisionShape2D.new(), {shape = pond})]]:
		var heard := await sound_of(Sources.add(self, HammeriteAudioEmitter2D.new(), settings.merged({places = places})))
		# In 2D, panning keeps the sum of the two sides.
		check_near(heard.levels().dot(Vector2.ONE) / truth.levels().dot(Vector2.ONE), 1.0, 0.03)
