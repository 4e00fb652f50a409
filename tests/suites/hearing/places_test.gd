extends TestCase
## What guards hear of an emitter with places.

const EAR := Vector3(11, 1.6, 1)
## The part of pipe() that is nearest to EAR on its side of the wall.
const HEARD_PART := Vector3(11, 1.6, 9)

var level: TestLevel


func playing(places: Array, type := &"step") -> HammeriteAudioEmitter3D:
	var properties := {places = places, sound_type = type, position = Vector3(0, 90, 0), autoplay = true}
	return Sources.add(level, HammeriteAudioEmitter3D.new(), properties)


## In two sealed rooms: it passes 2 m from EAR behind the wall, and then comes into that room.
func pipe() -> HammeriteAudioEmitter3D:
	level = TestLevel.two_rooms(self, [])
	return playing([Sources.path(level, [Vector3(9, 1.6, 0.5), Vector3(9, 1.6, 9), Vector3(19, 1.6, 9)])])


func test_each_guard_gets_one_sound_from_the_part_with_his_cheapest_route():
	for budget in [0.0, 0.2]:
		var emitter := pipe()
		level.manager.tick_budget_ms = budget
		emitter.report_interval = 0.0
		var guards := [level.ear(EAR), level.ear(Vector3(4, 1.6, 3)), level.ear(Vector3(15, 1.6, 40))]
		await ticks(2)
		await level.until_worked_out()
		check_eq(guards.map(func(guard): return guard.strengths()), [[60], [75], []])
		check_near(guards[0].sounds[0].position, HEARD_PART, 0.01)
		check_near(guards[1].sounds[0].position, Vector3(9, 1.6, 3), 0.01)
		check(guards[0].sounds[0].emitter == emitter)
		level.free()


func test_in_houses_it_is_as_strong_as_the_best_of_many_points_along_it():
	for house_seed in 3:
		var house := TestHouse.new(self, house_seed, 4, 1)
		level = house
		level.define(&"step", {range = 60.0})
		var corners := range(3).map(func(_corner): return house.random_point(1.2))
		var speakers := range(8).map(func(_speaker): return house.random_point(2.0))
		var emitter := playing([Sources.path(level, corners.slice(0, 2))] + Sources.markers(level, speakers))
		var steps := ceili(corners[0].distance_to(corners[1]) / 0.25)
		var points := speakers + range(steps + 1).map(func(step): return corners[0].lerp(corners[1], float(step) / steps))
		var guards := range(6).map(func(_guard): return level.ear(house.random_point(1.6)))
		await ticks(2)
		for guard in guards:
			var best: float = points.map(func(point): return level.route(point, guard.position, 60.0).distance).min()
			if check_eq(guard.sounds.size(), int(best < 60.0)) and guard.sounds:
				check_near(guard.sounds[0].distance, best, 0.3 + 0.1 * best, "house %d, %s" % [house_seed, guard.position])
		emitter.stop()
		level.free()


func test_a_shape_that_ends_in_a_wall_sounds_only_on_its_own_side():
	level = TestLevel.two_rooms(self, [])
	var guards := [level.ear(Vector3(6, 1.6, 5)), level.ear(Vector3(14, 1.6, 5))]
	var pipe := Sources.box(level, Vector3(9.9, 1.6, 5), Vector3(0.3, 0.3, 8))
	var pool := Sources.box(level, Vector3(9, 1.6, 5), Vector3(2.1, 2, 4))
	for shape in [pipe, pool]:
		var emitter := playing([shape])
		check_eq(level.manager.hearing.who_would_hear(&"step", Vector3.ZERO, emitter), [guards[0]])


func test_a_speaking_tube_brings_a_far_place_and_a_type_that_passes_walls_the_one_next_door():
	level = TestLevel.two_rooms(self, [])
	level.room(Rect2(100, 0, 10, 10))
	var horns := Sources.markers(level, [Vector3(9, 1.6, 1), Vector3(104, 1.6, 5)])
	var emitter := playing(horns)
	var guard := level.ear(EAR)
	Sources.add(level, Camera3D.new(), {position = EAR})
	var heard_from := func():
		var sounds := level.manager.hearing.preview(&"step", Vector3.ZERO, emitter)
		check_eq(emitter.get_route().points[0], sounds[0].position, "the player's route")
		return sounds[0].position
	var tube := {start_position = guard.position + Vector3.RIGHT, end_position = Vector3(102, 1.6, 5), length = 14.0}
	Sources.add(level, HammeriteAudioLink3D.new(), tube)
	check_eq(heard_from.call(), horns[1].position)
	level.define(&"step", {passes_walls = true})
	check_eq(heard_from.call(), horns[1].position, "a wall costs more than the tube")
	level.manager.wall_loss = 5
	check_eq(heard_from.call(), horns[0].position)


func test_a_turn_brings_it_from_where_its_places_are_then():
	level = TestLevel.open_ground(self)
	var guard := level.ear(Vector3.UP, [&"step"], {listen_mode = HammeriteAudioReceiver3D.LISTEN_MANUAL})
	var line := Sources.path(level, [Vector3(-9, 1, 10), Vector3(9, 1, 10)])
	var box := Sources.box(level, Vector3(13, 1, 0), Vector3(2, 2, 2))
	var emitter := playing([line, null, box])
	var distance := func():
		emitter.play()
		var sounds := guard.listen()
		return sounds[0].distance if sounds else INF
	check_near(distance.call(), 10.0)
	line.curve.set_point_position(0, Vector3(0, 1, 8))
	check_near(distance.call(), 8.0, 0.01, "an edited curve")
	box.position.x = 7
	check_near(distance.call(), 6.0, 0.31, "a moved shape")
	box.shape.size.x = 6
	check_near(distance.call(), 4.0, 0.31, "an edited shape")
	emitter.places.append(Sources.markers(level, [Vector3(0, 1, 2)])[0])
	check_near(distance.call(), 2.0, 0.01, "an added place")
	emitter.places[-1].free()
	box.disabled = true
	level.remove_child(line)
	check_eq(distance.call(), INF, "none is left")
	line.free()


func test_a_river_masks_and_covers_along_its_whole_length():
	level = TestLevel.new(self)
	level.slab(Rect2(-250, -30, 500, 60))
	level.define(&"water", {strength = 400, range = 10.0, background = true, covers = true})
	playing([Sources.path(level, [Vector3(-250, 0, 0), Vector3(250, 0, 0)])], &"water")
	var guard := level.ear(Vector3(200, 0, 12))
	await ticks(2)
	var hearing := level.manager.hearing
	check_near(hearing.get_noise_at(Vector3(-170, 0, 5)), 200.0, 0.1)
	check(hearing.explain(&"step", Vector3(200, 0, 2), guard).begins_with("covered: made at 100, under half of water"))
	check_eq(hearing.who_would_hear(&"step", Vector3(200, 0, 7)), [guard])
	guard.position.z = 4
	check(hearing.explain(&"step", Vector3(200, 0, 7), guard).begins_with("drowned"))


func test_questions_about_the_emitter_take_its_places():
	var emitter := pipe()
	emitter.stop()
	var guards := [level.ear(EAR), level.ear(Vector3(15, 1.6, 40)), level.ear(Vector3(15, 1.6, 12))]
	var hearing := level.manager.hearing
	var why := guards.map(func(guard): return hearing.explain(&"step", emitter.position, guard, emitter))
	check(why[0].begins_with("heard: arrives at 60 after 8.0 m"), why[0])
	check(why[1].begins_with("out of range: 31.0 m"), why[1])
	check(why[2].begins_with("no route") and why[2].ends_with("is in the way"), why[2])
	check_eq(hearing.who_would_hear(&"step", emitter.position, emitter), [guards[0]])
	check_near(hearing.preview(&"step", emitter.position, emitter)[0].position, HEARD_PART, 0.01)


func test_a_saved_game_and_a_caption_have_the_part_that_is_heard():
	var emitter := pipe()
	var guard := level.ear(EAR, [&"step"], {max_direction_error = 0.0})
	Sources.add(level, Camera3D.new(), {position = EAR})
	var captions := Sources.add(self, HammeriteAudioCaptions.new(), {receiver = guard})
	emitter.play()
	var unheard := level.manager.get_state()
	await ticks(2)
	check_near(absf(captions.get_arrow_angles()[0]), PI, 0.01, "behind the player, and not to his left")
	var remembered := level.manager.get_state()
	guard.sounds.clear()
	check_eq(level.manager.set_state(unheard), OK)
	await ticks(2)
	check_near(guard.sounds[0].position, HEARD_PART, 0.01)
	guard.forget()
	check_eq(level.manager.set_state(remembered), OK)
	check_near(guard.get_remembered()[0].position, HEARD_PART, 0.01)


func test_places_are_saved_with_a_scene_and_copied_with_it():
	var scene := Node3D.new()
	var speaker: Node = Sources.add(scene, Node3D.new(), {name = "Speaker", position = Vector3(3, 0, 0)})
	var emitter := Sources.add(scene, HammeriteAudioEmitter3D.new(), {sound_type = &"step", autoplay = true})
	emitter.places.append(speaker)
	for node in scene.get_children():
		node.owner = scene
	var packed := PackedScene.new()
	packed.pack(scene)
	level = TestLevel.open_ground(self)
	var guard := level.ear(Vector3(5, 0, 0))
	for copy in [packed.instantiate(), scene.duplicate(), scene]:
		level.add_child(copy)
		check(copy.get_child(1).places[0] == copy.get_child(0))
		guard.sounds.clear()
		await ticks(2)
		check_eq(guard.strengths(), [90])
		copy.free()


func test_a_place_that_is_nowhere_gets_one_message_and_the_others_go_on():
	level = TestLevel.open_ground(self)
	var speakers := Sources.markers(level, [Vector3(2, 0, 0), Vector3(4, 0, 0)])
	speakers[0].name = "Horn"
	speakers[0].position.x = 1e30
	var ground := Sources.add(level, CollisionShape3D.new(), {name = "Hills", shape = HeightMapShape3D.new()})
	var guard := level.ear(Vector3.ZERO)
	expect_message("the position of the place Horn")
	expect_message("the place Hills has a shape that holds no space")
	playing(speakers + [ground, Sources.add(level, Path3D.new())])
	await ticks(40)
	check_eq(guard.strengths(), [80, 80])


func test_places_that_a_thread_sets_count_from_the_end_of_the_frame():
	level = TestLevel.open_ground(self)
	var guard := level.ear(Vector3.ZERO)
	var emitter := playing([])
	var horns := Sources.markers(level, [Vector3(4, 0, 0)])
	var thread := Thread.new()
	thread.start(func(): emitter.places = horns)
	thread.wait_to_finish()
	await ticks(35)
	check_eq([emitter.places.size(), guard.strengths()[0]], [1, 80])


func test_in_2d_a_guard_hears_the_loudspeaker_on_his_side_of_the_wall():
	var flat := TileLevel.new(self).paint(["##########", "#.#......#", "##########"])
	var places := Sources.markers(flat, [flat.at(1, 1), flat.at(8, 1)])
	Sources.add(flat, HammeriteAudioEmitter2D.new(), {places = places, sound_type = &"step", autoplay = true})
	var sounds: Array = flat.ear(flat.at(3, 1)).get_meta("sounds")
	await ticks(2)
	check_eq(sounds.map(func(sound): return sound.position), [flat.at(8, 1)])
