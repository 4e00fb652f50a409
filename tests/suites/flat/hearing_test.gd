extends TestCase
## Hearing in 2D: pixels in, metres for ranges, and the rules of 3D.

const TWO_ROOMS := ["#########", "#...#...#", "#...#...#", "#.......#", "#########"]
const MANUAL := {listen_mode = HammeriteAudioReceiver2D.LISTEN_MANUAL}
const METRE := TileLevel.TILE

var level: TileLevel


func before_each():
	level = TileLevel.new(self).paint(TWO_ROOMS)


func strengths(ear: Node) -> Array:
	return ear.get_meta("sounds").map(func(sound): return snappedf(sound.strength, 0.01))


func turn(ear: HammeriteAudioReceiver2D, from: Vector2) -> Array:
	HammeriteAudio2D.report_sound(&"step", from)
	return ear.listen()


func test_a_sound_comes_round_the_wall_in_pixels_and_metres():
	var ear := level.ear(level.at(6, 1))
	HammeriteAudio2D.report_sound(&"step", level.at(2, 1), null, 1.0, "boots")
	await ticks(1)
	var sound: HammeriteAudioHeard2D = ear.get_meta("sounds")[0]
	var metres := 1 + 2 * Vector2(1.5, 1.5).length()
	check_near(sound.distance, metres, 0.06)
	check_near(sound.strength, 100 * (1 - metres / 20), 0.3)
	check_eq([sound.position, sound.data, sound.receiver], [level.at(2, 1), "boots", ear])
	check_near(sound.direction, Vector2(-1, 1).normalized(), 0.02)
	check_near(sound.apparent_position, Vector2(5, 3) * METRE, 1.0)
	check_near(sound.estimated_position, level.at(2, 1))
	check_eq([sound.route.points[0], sound.route.points[-1]], [level.at(2, 1), level.at(6, 1)])
	check_eq(ear.get_remembered(), [sound])


func test_a_turn_digs_a_wall_and_shuts_a_door_with_no_frame_in_between():
	var ear := level.ear(level.at(6, 1), MANUAL)
	check(turn(ear, level.at(2, 1))[0].distance > 5)
	level.put(Vector2i(4, 1), false)
	check_near(turn(ear, level.at(2, 1))[0].distance, 4.0)
	level.put(Vector2i(4, 3), true)
	var door := HammeriteAudioPortal2D.new()
	door.position = level.at(4, 1)
	door.rotation = PI / 2
	door.openness = 0.0
	level.add_child(door)
	check_near(turn(ear, level.at(2, 1))[0].distance, 14.0)
	door.openness = 1.0
	check_near(turn(ear, level.at(2, 1))[0].distance, 4.0)
	level.put(Vector2i(4, 1), true)
	door.free()
	check_eq(turn(ear, level.at(2, 1)), [])


func test_a_faint_sound_errs_in_the_plane_and_is_placed_on_the_floor():
	level.define(&"step", {strength = 5.0, range = 20.0})
	var ear := level.ear(level.at(7, 1), MANUAL)
	var errors := []
	for _number in 200:
		var walker := Node2D.new()
		level.add_child(walker)
		HammeriteAudio2D.report_sound(&"step", level.at(1, 1), walker)
		var sound: HammeriteAudioHeard2D = ear.listen()[0]
		errors.append(rad_to_deg(sound.direction.angle_to(Vector2(-2.5, 1.5))))
		check_near(sound.direction.length(), 1.0)
		check(sound.estimated_position.distance_to(level.at(1, 1)) <= (sound.uncertainty + 0.01) * METRE)
		var cell := level.layer.local_to_map(sound.estimated_position)
		check_eq(level.layer.get_cell_atlas_coords(cell), TileLevel.FLOOR, str(sound.estimated_position))
	check_between(errors.min(), -60, -30)
	check_between(errors.max(), 30, 60)


func test_at_distance_zero_the_direction_is_the_receivers_x_axis():
	var ear := level.ear(level.at(2, 2), MANUAL.merged({rotation = PI / 2}))
	check_near(turn(ear, ear.position)[0].direction, Vector2.DOWN)


func test_a_noise_area_of_any_shape_masks_covers_and_fades_round_no_wall():
	var ear := level.ear(level.at(7, 3), MANUAL)
	var square := RectangleShape2D.new()
	square.size = Vector2(64, 64)
	var circle := CircleShape2D.new()
	circle.radius = 32
	for shape in [square, circle]:
		var area := HammeriteAudioNoiseArea2D.new()
		area.name = "Forge"
		area.strength = 400
		area.add_child(CollisionShape2D.new())
		area.get_child(0).shape = shape
		area.position = level.at(3, 1) - Vector2(16, 0)
		level.add_child(area)
		var hearing := level.manager.hearing
		check_near(hearing.get_noise_at(area.position), 400.0)
		check_near(hearing.get_noise_at(area.position + Vector2(0, 2 * METRE)), 200.0, 1.0)
		check_eq(hearing.get_noise_at(level.at(5, 1)), 0.0, "behind the wall")
		check_eq(turn(ear, area.position), [])
		check("Forge" in hearing.explain(&"step", area.position, ear))
		area.free()
		check_eq(turn(ear, level.at(2, 1)).size(), 1)


func test_the_questions_take_and_give_pixels():
	var near := level.ear(level.at(3, 1))
	var far := level.ear(level.at(7, 1))
	var hearing := level.manager.hearing
	level.define(&"step", {range = 4.5})
	check_eq(hearing.who_would_hear(&"step", level.at(2, 1)), [near])
	var sound: HammeriteAudioHeard2D = hearing.preview(&"step", level.at(2, 1))[0]
	check_eq([sound.receiver, sound.position, sound.distance], [near, level.at(2, 1), 1.0])
	check(hearing.explain(&"step", level.at(3, 1), far).ends_with("%s is in the way" % level.layer.get_path()))
	check_eq(HammeriteAudio2D.get_manager(near), level.manager)


func test_a_sound_and_a_state_survive_bytes():
	level.manager.pixels_per_meter = 16
	var ear := level.ear(level.at(6, 1), MANUAL.merged({name = "Ear", memory_turns = 2}))
	var values: Dictionary = turn(ear, level.at(2, 1))[0].to_dictionary()
	check_eq([values.position, values.route.points[-1]], [level.at(2, 1), ear.position])
	check_eq(HammeriteAudioHeard2D.from_dictionary(bytes_to_var(var_to_bytes(values))).to_dictionary(), values)
	HammeriteAudio2D.report_sound(&"step", level.at(5, 1))
	var state = bytes_to_var(var_to_bytes(level.manager.get_state()))
	ear.forget()
	check_eq(level.manager.set_state(state), OK)
	check_eq(ear.get_remembered().map(func(sound): return sound.to_dictionary()), [values])
	check_eq(ear.listen().map(func(sound): return [sound.position, sound.distance]), [[level.at(5, 1), 2.0]])
	ear.listen()
	check_eq(ear.get_remembered().size(), 1)
	expect_message('wrong "position"')
	check_eq(HammeriteAudioHeard.from_dictionary(values), null)


func test_a_2d_and_a_3d_map_do_not_hear_each_other():
	var solid := TestLevel.open_ground(self)
	var ears := [level.ear(Vector2(40, 40)), solid.ear(Vector3.ZERO)]
	HammeriteAudio2D.report_sound(&"step", Vector2(72, 40), solid)
	await ticks(1)
	check_eq([strengths(ears[0]), ears[1].strengths()], [[95.0], []])
	await ticks(60)
	HammeriteAudio.report_sound(&"step", Vector3(2, 0, 0), level.layer)
	await ticks(1)
	check_eq([strengths(ears[0]), ears[1].strengths()], [[95.0], [90]])
	check_eq([HammeriteAudio.get_manager(level), HammeriteAudio2D.get_manager(solid)], [solid.manager, level.manager])
	ears[0].free()
	check_eq([HammeriteAudio.anyone_hears(&"step"), HammeriteAudio2D.anyone_hears(&"step")], [true, false])
	level.free()
	expect_message("has no HammeriteAudioManager2D")
	HammeriteAudio2D.report_sound(&"step", Vector2.ZERO)


func test_a_viewport_with_a_world_of_its_own_is_another_map():
	var viewport := SubViewport.new()
	add_child(viewport)
	var other := TileLevel.new(viewport).paint(TWO_ROOMS)
	var ears := [level.ear(level.at(1, 1), MANUAL), other.ear(other.at(1, 1), MANUAL)]
	HammeriteAudio2D.report_sound(&"step", other.at(2, 1), other.layer)
	check_eq(ears.map(func(ear): return ear.listen().size()), [0, 1])
	other.manager.free()
	viewport.world_2d = get_viewport().world_2d
	HammeriteAudio2D.report_sound(&"step", level.at(2, 1))
	check_eq(ears.map(func(ear): return ear.listen().size()), [1, 1])


func test_a_guard_does_not_hear_his_own_body_and_threads_may_report():
	var guard := CharacterBody2D.new()
	guard.position = level.at(2, 2)
	level.add_child(guard)
	var head := Node2D.new()
	guard.add_child(head)
	var ear := level.ear(guard.position)
	ear.reparent(head)
	HammeriteAudio2D.report_sound(&"step", guard.position, guard)
	var task := WorkerThreadPool.add_task(func(): HammeriteAudio2D.report_sound(&"step", Vector2(48, 80)))
	WorkerThreadPool.wait_for_task_completion(task)
	await ticks(1)
	check_eq(strengths(ear), [95.0])


func test_a_grid_that_is_given_wrongly_is_refused_with_its_cause():
	var manager := level.manager
	expect_message("Call set_solid_cells() first")
	manager.set_cell_solid(Vector2i.ZERO, true)
	expect_message("Give cells, not pixels")
	manager.set_solid_cells([Vector2i.ZERO, Vector2i(40_000, 0)], Vector2(32, 32))
	expect_message("cell_size was out of range")
	manager.set_solid_cells([Vector2i.ZERO], Vector2(32, NAN))
	check(not manager.is_cell_solid(Vector2i.ZERO))


## The 3D suites hold each rule against its arithmetic. This holds 2D against 3D, on random games that use all of them.
func test_random_games_have_the_events_of_the_same_games_in_3d():
	level.free()
	for number in 6:
		var flat := await play(number, false)
		var solid := await play(number, true)
		check(flat.size() > 100, str(flat.size()))
		check_eq(flat.map(func(event): return event[0]), solid.map(func(event): return event[0]), "game %d" % number)
		var is_alike := func(at): return (flat[at][1] - solid[at][1]).length() < 0.01
		check(flat.size() == solid.size() and range(flat.size()).all(is_alike), "game %d" % number)


## Each event is who heard what when, and its figures.
func play(number: int, is_solid: bool) -> Array:
	var rng := RandomNumberGenerator.new()
	rng.seed = number
	var game = TestLevel.open_ground(self) if is_solid else TileLevel.new(self).paint(["#"])
	var place := func():
		var at := Vector2(rng.randf_range(2, 18), rng.randf_range(2, 18))
		return Vector3(at.x, 1, at.y) if is_solid else at * METRE
	game.manager.speed_of_sound = [0.0, 60.0][number % 2]
	game.manager.ambient_noise = [0.0, 0.0, 30.0][number % 3]
	game.define(&"step", {range = 12.0, duration = 0.1})
	game.define(&"shout", {strength = 250.0, range = 25.0, duration = 0.05})
	game.define(&"thunder", {strength = 500.0, range = 8.0, duration = 0.1, background = true, covers = true})
	var events := []
	var tick := [0]
	var ears := []
	for index in 6:
		var ear = HammeriteAudioReceiver3D.new() if is_solid else HammeriteAudioReceiver2D.new()
		ear.heard_types = [&"step", &"shout"]
		ear.listen_mode = int(index == 0)
		ear.sensitivity = rng.randf_range(0.5, 1.5)
		ear.min_strength = rng.randf_range(0, 20)
		ear.type_sensitivity = {&"shout": rng.randf_range(0.5, 1)}
		ear.ignored_groups = [&"guards"] if index < 3 else []
		ear.never_ignored_types = [&"shout"]
		ear.position = place.call()
		ear.add_to_group(&"guards")
		for kind in ["heard", "drowned"]:
			var note := func(sound):
				var figures := Vector4(sound.strength, sound.clarity, sound.distance, sound.uncertainty)
				events.append([[tick[0], index, kind, sound.type], figures])
			ear.connect(kind, note)
		game.add_child(ear)
		ears.append(ear)
	await ticks(1)
	for now in 60:
		tick[0] = now
		ears[rng.randi() % 6].position = place.call()
		for _sound in rng.randi() % 3:
			var type: StringName = [&"step", &"step", &"step", &"shout", &"thunder"][rng.randi() % 5]
			var emitter = ears[rng.randi() % 6] if rng.randf() < 0.5 else null
			game.manager.hearing.report_sound(type, place.call(), emitter, rng.randf_range(0.5, 1.5))
		if now % 7 == 0:
			ears[0].listen()
		await ticks(1)
	game.free()
	return events


func test_a_budget_delays_sounds_and_changes_none():
	var ears := range(100).map(func(number): return level.ear(level.at(5, 1) + Vector2(number % 60, number / 2.0)))
	var results := []
	for budget in [0.0, 0.001]:
		level.manager.tick_budget_ms = budget
		HammeriteAudio2D.report_sound(&"step", level.at(2, 1))
		await ticks(1)
		check_eq(strengths(ears[-1]).is_empty(), budget > 0)
		while level.manager.has_pending_sounds():
			await ticks(1)
		results.append(ears.map(strengths))
		for ear in ears:
			ear.get_meta("sounds").clear()
	check_eq(results[0], results[1])
