extends AudioCase
## A radio in the next room. The camera faces the wall between the rooms, with the doorway at z = 8 to its left.
## Corners take no volume here, so that the length of the way shows. shadows_test.gd has them.

const RADIO := Vector3(4, 1, 2)
const EAR := Vector3(13, 1, 2)

var level: TestLevel
var radio: HammeriteAudioEmitter3D


func build(doors := [8.0], stream := Tones.chord()):
	level = TestLevel.two_rooms(self, doors).bake()
	level.manager.corner_loss = 0.0
	camera.look_at_from_position(EAR, RADIO)
	radio = place(HammeriteAudioEmitter3D.new(), RADIO, {stream = stream, unit_size = 3.0, attenuation_filter_db = 0.0})
	await silence()


## Plays the radio, and returns once its route is known and it has begun.
func switch_on():
	radio.play()
	while radio.get_playback_position() == 0.0:
		await ticks(1)


## How loud a plain player would make the low note at [param distance].
func plain(distance: float) -> float:
	return Tones.AMPLITUDE * minf(radio.unit_size / distance, db_to_linear(radio.max_db))


func check_glides(change: Callable):
	var before := await steady()
	start_recording()
	await end_recording(0.0, 1)
	change.call()
	var during := await end_recording(0.8, 40)
	var after := await steady()
	check(during.largest_step() < 1.2 * maxf(before.largest_step(), after.largest_step()), "a click")
	check(during.largest_jump(Tones.LOW) < 0.12, "a jump")
	return [before, after]


func test_it_comes_from_the_doorway_as_quiet_as_the_way_is_long_and_duller():
	await build()
	await switch_on()
	var heard := await steady()
	var route := radio.get_route()
	check_near(route.distance, 14.35, 0.05)
	check_near(heard.amplitude(Tones.LOW) / plain(route.distance), 1.0, 0.02)
	check(heard.balance() < -4.0, "from the left, though the radio is straight ahead")
	check(heard.brightness() < -3.0)


func test_in_the_open_it_matches_a_plain_player():
	await build()
	radio.position = Vector3(17, 1, 8)
	await switch_on()
	var heard := await steady()
	radio.stop()
	var properties := {stream = radio.stream, unit_size = 3.0, attenuation_filter_db = 0.0}
	place(AudioStreamPlayer3D.new(), radio.position, properties).play()
	var expected := await steady()
	check_near(heard.decibels(), expected.decibels(), 0.1)
	check_near(heard.balance(), expected.balance(), 0.1)
	check_near(heard.brightness(), expected.brightness(), 0.1)


func test_a_shut_door_is_quieter_and_duller_also_from_one_metre():
	await build()
	var door := level.portal(Vector2(10, 8))
	await switch_on()
	for ear in [EAR, Vector3(11, 1, 8)]:
		camera.position = ear
		door.openness = 1.0
		var open := await steady()
		door.openness = 0.0
		var shut := await steady()
		check(shut.amplitude(Tones.LOW) < 0.7 * open.amplitude(Tones.LOW))
		check(shut.brightness() < minf(open.brightness() - 10.0, -18.0))


func test_a_sealed_room_is_silent_or_a_thud():
	await build([])
	await switch_on()
	check_eq((await end_recording(0.3)).peak(), 0.0)
	check(radio.playing and not radio.get_route().reachable)
	level.manager.through_walls = true
	var thud := await steady()
	check_near(thud.amplitude(Tones.LOW) / plain(39.0), 1.0, 0.05)
	check(thud.brightness() < -25.0)


func test_a_slammed_door_does_not_click():
	await build([8.0], Tones.loop())
	var door := level.portal(Vector2(10, 8))
	await switch_on()
	var ends: Array = await check_glides(func(): door.openness = 0.0)
	check(ends[1].level() < 0.7 * ends[0].level())


func test_a_flip_between_two_doors_does_not_click():
	await build([1.0, 9.0], Tones.loop())
	camera.position.z = 5.0
	radio.position.z = 5.0
	var doors := [level.portal(Vector2(10, 1)), level.portal(Vector2(10, 9), 0.0)]
	await switch_on()
	var ends: Array = await check_glides(func(): doors.map(func(door): door.openness = 1.0 - door.openness))
	check(ends[0].balance() > 3.0 and ends[1].balance() < -3.0)


func test_a_lost_route_fades_out_and_a_found_one_in():
	await build([], Tones.loop())
	level.manager.through_walls = true
	await switch_on()
	check_eq((await check_glides(func(): level.manager.through_walls = false))[1].peak(), 0.0)
	check((await check_glides(func(): level.manager.through_walls = true))[1].peak() > 0.005)


func test_moved_behind_three_walls_it_is_quiet_from_its_first_sample():
	await build([], Tones.loop())
	level.manager.through_walls = true
	for x in [6, 8]:
		level.wall(Vector2(x, 0), Vector2(x, 10))
	level.bake()
	radio.position = EAR + Vector3.RIGHT
	await switch_on()
	check((await steady()).peak() > 0.1)
	radio.stop()
	await silence()
	radio.position = RADIO
	await switch_on()
	check_between((await end_recording(0.3)).peak() / plain(99.0), 0.5, 1.05)


func test_a_loop_that_starts_hidden_with_its_level_is_right_from_the_start():
	await silence()
	camera.look_at_from_position(EAR, RADIO)
	radio = place(HammeriteAudioEmitter3D.new(), RADIO, {stream = Tones.loop(), unit_size = 3.0, autoplay = true})
	level = TestLevel.two_rooms(self, [8.0]).bake()
	level.manager.corner_loss = 0.0
	while radio.get_playback_position() == 0.0:
		await ticks(1)
	var start := (await end_recording(0.3)).trimmed()
	check_near(start.peak() / plain(radio.get_route().distance), 1.0, 0.05)
	check(start.part(0.0, 0.03).balance() < -4.0)


func test_it_fades_to_silence_where_guards_stop_hearing_it():
	await build([8.0], Tones.loop())
	var type := level.define(&"radio", {range = 14.0})
	radio.sound_type = &"radio"
	await switch_on()
	check_eq((await steady()).peak(), 0.0, "9 m in a straight line, but over 14 m by the door")
	radio.loudness = 2.0
	var distance := level.route(RADIO, EAR).distance
	check_near((await steady()).peak() / plain(distance), 1.0, 0.02)
	radio.loudness = distance / 14.0 / 0.875
	check_near((await steady()).peak() / plain(distance), 0.5, 0.02, "halfway through the last quarter")
	type.range = 4.0
	check_eq((await steady()).peak(), 0.0)
	radio.max_distance = 100.0
	check_near((await steady()).peak() / plain(distance), 1.0 - distance / 100.0, 0.02)


func test_an_engine_comes_round_the_corner_five_times_as_loud_when_it_revs():
	await build()
	var properties := {engine_sound = load("res://fixtures/engine/digger.ini"), stream = Tones.loop(), sound_type = &"any"}
	var engine := place(HammeriteAudioEngineEmitter3D.new(), RADIO, properties.merged({attenuation_filter_db = 0.0}))
	await switch_on()
	radio.stop()
	engine.play()
	var idle := await steady()
	engine.set_throttle(&"acc", 1.0)
	engine.set_intensity(&"acc", 1.0)
	check_near((await steady(0.25, 60)).level() / idle.level(), 5.0, 0.1)
	check(idle.balance() < -4.0)


func test_play_at_takes_the_same_way():
	await build()
	await switch_on()
	radio.stop()
	await silence()
	var thrower := place(Node3D.new(), RADIO)
	HammeriteAudio.play_at(Tones.wav([Tones.LOW], 0.2), &"bottle", RADIO, thrower, 2.0)
	thrower.free()
	var heard := (await end_recording(0.5)).trimmed()
	var distance := level.route(RADIO, EAR).distance
	check_near(heard.seconds(), 0.2, 0.01)
	check_near(heard.peak() / Tones.AMPLITUDE, 10.0 / distance, 0.02)
	check(heard.balance() < -4.0)


func test_fifty_one_shots_a_second_leave_nothing_behind():
	await build()
	await switch_on()
	var streams := [Tones.wav([300], 0.05), Tones.loop(), load("res://fixtures/engine/hum.ogg")]
	var counts := []
	for round_number in 2:
		var nodes := Performance.get_monitor(Performance.OBJECT_NODE_COUNT)
		for shot in 60:
			HammeriteAudio.play_at(streams[shot % 3], &"step", RADIO + Vector3.RIGHT * (shot % 2) * 500.0)
			await ticks(1)
		check(Performance.get_monitor(Performance.OBJECT_NODE_COUNT) > nodes)
		check_eq(level.manager.get_child_count(), 0)
		while Performance.get_monitor(Performance.OBJECT_NODE_COUNT) > nodes:
			await ticks(1)
		await end_recording(0.4)
		counts.append([Performance.OBJECT_COUNT, Performance.OBJECT_ORPHAN_NODE_COUNT].map(Performance.get_monitor))
	check_eq(counts[1], counts[0])


func test_the_players_own_soft_step_is_as_loud_and_bright_as_any():
	await build()
	level.define(&"step", {range = 12.0})
	var heard := []
	for loudness in [1.0, 0.15]:
		var chord := Tones.wav([Tones.LOW, Tones.HIGH], 2.0)
		var step := HammeriteAudio.play_one_shot(chord, &"step", EAR + Vector3.DOWN, null, loudness)
		heard.append(await steady())
		step.stop()
	check_near(heard[1].decibels(), heard[0].decibels(), 0.1)
	check_near(heard[1].brightness(), 0.0, 0.6)


func test_occlusion_eases_all_that_is_in_the_way_down_to_a_plain_player():
	await build()
	var door := level.portal(Vector2(10, 8), 0.0)
	await switch_on()
	for closed_loss in [10.0, INF]:
		door.closed_loss = closed_loss
		var heard := []
		for occlusion in [1.0, 0.5, 0.0]:
			radio.occlusion = occlusion
			heard.append(await steady(0.25, 30))
		check(heard[0].level() < 0.8 * heard[1].level() and heard[1].level() < 0.8 * heard[2].level())
		check_near(heard[2].amplitude(Tones.LOW) / plain(9.0), 1.0, 0.01)
		check_near(heard[2].brightness(), 0.0, 0.6)
		check_near(heard[2].balance(), 0.0, 0.1)
		check_eq(radio.get_route().reachable, closed_loss < INF, "the route is still the true one")
