extends TestCase

const SOUND := Vector3(7, 1.6, 2)

var level: TestLevel


func before_each():
	level = TestLevel.two_rooms(self, [8.0]).bake()
	level.define(&"step", {range = 20})


func labels() -> Array:
	return level.manager.find_children("*", "Label3D", true, false).map(func(label): return label.text)


## The corners of all that is drawn in about this colour.
func drawn_in(color: Color) -> Array:
	var mesh: Mesh = level.manager.get_node("DebugDraw/Lines").mesh
	var arrays := mesh.surface_get_arrays(0)
	var is_like := func(at): return Vector3.ZERO.distance_to(rgb(arrays[Mesh.ARRAY_COLOR][at] - color)) < 0.05
	return range(arrays[Mesh.ARRAY_VERTEX].size()).filter(is_like).map(func(at): return arrays[Mesh.ARRAY_VERTEX][at])


func rgb(color: Color) -> Vector3:
	return Vector3(color.r, color.g, color.b)


func has_near(points: Array, point: Vector3) -> bool:
	return points.any(func(other): return other.distance_to(point) < 0.05)


func test_it_draws_the_route_and_both_directions():
	var ear := level.ear(Vector3(13, 1.6, 2), [&"step"], {clear_strength = 500})
	level.manager.debug_draw = true
	HammeriteAudio.report_sound(&"step", SOUND)
	await ticks(3)
	var sound := ear.sounds[0]
	check_eq(labels(), ["step: heard at %d" % roundi(sound.strength)])
	check(sound.route.points.size() > 2)
	for point in sound.route.points:
		check(has_near(drawn_in(Color(0.3, 1, 0.45)), point), "the route")
	var truth := ear.position.direction_to(sound.route.apparent_position)
	check(has_near(drawn_in(Color.WHITE), ear.position + truth * 1.8), "the true direction")
	check(has_near(drawn_in(Color(1, 0.8, 0.1)), ear.position + sound.direction * 1.44), "the perceived one")
	await ticks(125)
	check_eq(labels(), [], "it goes after two seconds")


func test_it_draws_the_route_from_the_place_that_is_heard_and_names_an_ambience():
	level.ear(Vector3(13, 1.6, 2))
	level.manager.debug_draw = true
	var horns := Sources.markers(level, [Vector3(9, 1.6, 2), Vector3(19, 1.6, 2)])
	Sources.add(level, HammeriteAudioEmitter3D.new(), {places = horns, sound_type = &"step"}).play()
	await ticks(3)
	check_eq(labels(), ["step: heard at 70"])
	check(has_near(drawn_in(Color(0.3, 1, 0.45)), horns[1].position))
	Sources.add(level, HammeriteAudioAmbience3D.new(), {name = "Rain", strength = 300.0}).play()
	HammeriteAudio.report_sound(&"step", Vector3(13, 3.2, 2))
	await ticks(3)
	check("step: 100 covered by the ambience Rain (300)" in labels(), str(labels()))


func test_it_says_why_an_ear_did_not_hear():
	level.manager.debug_draw = true
	level.define(&"saw", {strength = 400, range = 5, background = true})
	var reasons := {
		"step: route too long": level.ear(Vector3(13, 1.6, 2), [&"step"], {sensitivity = 0.5}),
		"step: out of range": level.ear(Vector3(1, 1.6, 2), [&"step"], {sensitivity = 0.25}),
		"step: not in heard_types": level.ear(Vector3(1, 1.6, 3), [&"other"]),
		"step: 70 drowned by saw (400)": level.ear(Vector3(7, 1.6, 8)),
		"is under min_strength (99)": level.ear(Vector3(1, 1.6, 1), [&"step"], {min_strength = 99}),
		"step: own sound": level.ear(SOUND),
	}
	HammeriteAudio.report_sound(&"saw", Vector3(7, 1.6, 8))
	HammeriteAudio.report_sound(&"step", SOUND, reasons["step: own sound"])
	await ticks(3)
	for reason in reasons:
		check(labels().any(func(text): return reason in text), "%s is among %s" % [reason, labels()])
	level.portal(Vector2(10, 8), 0).closed_loss = INF
	HammeriteAudio.report_sound(&"step", SOUND)
	await ticks(3)
	check("step: no route" in labels(), str(labels()))


func test_it_shows_a_sound_that_nobody_subscribes_to():
	level.ear(SOUND + Vector3.LEFT, [&"other"])
	level.manager.debug_draw = true
	HammeriteAudio.report_sound(&"setp", SOUND)
	var emitter := HammeriteAudioEmitter3D.new()
	emitter.sound_type = &"hum"
	emitter.position = SOUND
	level.add_child(emitter)
	emitter.play()
	await ticks(3)
	check_eq(labels(), ["hum: not in heard_types", "setp: not in heard_types"])
	check_eq(level.manager.get_stats().ignored, 2)


func test_it_draws_a_manual_turn_in_a_paused_game():
	var ear := level.ear(SOUND, [&"step"], {listen_mode = HammeriteAudioReceiver3D.LISTEN_MANUAL})
	level.manager.debug_draw = true
	get_tree().paused = true
	HammeriteAudio.report_sound(&"step", SOUND)
	ear.listen()
	await ticks(200)
	check_eq(labels(), ["step: heard at 100"])
	get_tree().paused = false


func test_it_changes_no_event_and_leaves_nothing_behind():
	var ear := level.ear(Vector3(13, 1.6, 2))
	level.ear(Vector3(13, 1.6, 1), [&"step"], {sensitivity = 0.5})
	var runs := []
	for is_on in [false, true, false]:
		level.manager.debug_draw = is_on
		level.manager.seed = 3
		var routes: int = level.manager.get_stats().routes
		HammeriteAudio.report_sound(&"step", SOUND)
		await ticks(30)
		runs.append([ear.sounds.pop_back().direction, level.manager.get_stats().routes - routes])
		check_eq(level.manager.get_child_count(true), int(is_on))
		check_eq(level.manager.get_child_count(), 0, "scripts do not meet it")
	check_eq(runs, [runs[0], runs[0], runs[0]])


func test_a_flood_draws_a_bounded_number_of_labels():
	for number in 100:
		level.ear(Vector3(1 + number * 0.08, 1.6, 5))
	level.manager.debug_draw = true
	for number in 100:
		HammeriteAudio.report_sound(&"step", SOUND + Vector3.LEFT * number * 0.01)
	await ticks(3)
	check_between(labels().size(), 1, 128)


func test_the_monitors_give_rates_since_they_were_last_read():
	level.ear(Vector3(13, 1.6, 2))
	level.ear(Vector3(12, 1.6, 2), [&"step"], {min_strength = 99})
	var read := func():
		var values := {}
		for id in Performance.get_custom_monitor_names():
			values[id.trim_prefix("Hammerite Audio/")] = Performance.get_custom_monitor(id)
		return values
	await ticks(2)
	read.call()
	for time in 3:
		HammeriteAudio.report_sound(&"step", SOUND)
		HammeriteAudio.report_sound(&"unheard", SOUND)
		await ticks(10)
	var values: Dictionary = read.call()
	for row in [["Sounds", 12], ["Routes", 12], ["Heard", 6], ["Drowned", 6], ["Playback routes", 0]]:
		check_near(values[row[0] + " per second"], float(row[1]), 0.5, row[0])
	check(values["Milliseconds per tick"] > 0)
	await ticks(10)
	check_eq(read.call()["Sounds per second"], 0.0)
