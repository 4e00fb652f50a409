extends AudioCase
## A sound that has more than one way to the ear: two doorways, a thud through the floor, an area's reverb.

const RADIO := Vector3(4, 1, 5)

var level: TestLevel
var radio: HammeriteAudioEmitter3D


func switch_on(where: Vector3, stream: AudioStream):
	var properties := {stream = stream, unit_size = 3.0, attenuation_filter_db = 0.0, autoplay = true}
	radio = place(HammeriteAudioEmitter3D.new(), where, properties)
	while radio.get_playback_position() == 0.0:
		await ticks(1)


## The camera faces the wall between the rooms, with a doorway to either side.
func build_two_doors():
	level = TestLevel.two_rooms(self, [1.0, 9.0]).bake()
	camera.look_at_from_position(Vector3(12, 1, 5), RADIO)


func build_two_storeys():
	level = TestLevel.new(self)
	level.room(Rect2(0, 0, 10, 10))
	level.outer_walls(Rect2(0, 0, 10, 10), TestLevel.STOREY)
	level.slab(Rect2(0, 0, 10, 10), 2 * TestLevel.STOREY)
	camera.position = Vector3(3, 1.2, 5)


func test_between_two_doors_it_comes_from_both_at_the_level_of_one():
	build_two_doors()
	level.manager.corner_loss = 0.0
	await switch_on(RADIO, Tones.loop())
	var balances := []
	for step in 13:
		camera.position.z = 3.5 + 0.25 * step
		var heard := await steady(0.1, 15)
		balances.append(heard.balance())
		check_near(heard.amplitude(Tones.LOW) / (Tones.AMPLITUDE * 3.0 / radio.get_route().distance), 1.0, 0.02)
	check(balances[0] > 2.5 and balances[-1] < -2.5)
	check_near(balances[6], 0.0, 0.7)
	for step in range(1, balances.size()):
		check_near(balances[step], balances[step - 1], 2.0, "a flip at step %d" % step)


func test_two_doors_make_no_comb_filter_and_a_shut_one_leaves_the_other():
	build_two_doors()
	camera.position.z = 5.1
	var doors := [level.portal(Vector2(10, 1)), level.portal(Vector2(10, 9))]
	var notes := [100, 170, 290, 430, 610, 860, 1130]
	await switch_on(RADIO, Tones.loop(notes))
	var both := await steady(0.3)
	doors[0].openness = 0.0
	var one := await steady(0.3)
	check(absf(both.balance()) < 1.5 and one.balance() < -4.0, "%f, %f" % [both.balance(), one.balance()])
	for hertz in notes:
		check_near(both.amplitude(hertz) / one.amplitude(hertz), 1.0, 0.02, str(hertz))


func test_a_one_shot_comes_from_both_ends_of_a_corridor_from_its_first_sample():
	level = TestLevel.new(self)
	level.room(Rect2(0, 0, 12, 10))
	level.wall(Vector2(10, 0), Vector2(10, 10), [1.0, 9.0])
	camera.look_at_from_position(Vector3(11, 1, 5), RADIO)
	await silence()
	await HammeriteAudio.play_one_shot(Tones.wav([Tones.LOW], 0.1), &"", RADIO).finished
	check_near((await end_recording(0.1)).trimmed().part(0, 0.03).balance(), 0.0, 1.0)


func test_steps_overhead_are_a_dull_thud_for_the_player_and_nothing_for_a_guard():
	build_two_storeys()
	var guard := level.ear(camera.position)
	var overhead := Vector3(7, TestLevel.STOREY, 5)
	await switch_on(overhead, Tones.chord())
	radio.sound_type = &"step"
	radio.max_distance = 1000.0
	check_eq((await steady()).peak(), 0.0)
	level.manager.wall_bleed = 1.0
	var thud := await steady()
	var in_the_open := Tones.AMPLITUDE * 3.0 / overhead.distance_to(camera.position)
	check_near(thud.amplitude(Tones.LOW) / in_the_open, 0.47, 0.03)
	check(thud.brightness() < -35.0 and thud.balance() > 3.0)
	level.manager.wall_bleed = 0.25
	check_near((await steady()).level() / thud.level(), 0.25, 0.01)
	var wall := level.wall(Vector2(4, 0), Vector2(4, 10))
	check_near((await steady()).level() / thud.level(), 0.125, 0.01, "a wall more")
	wall.free()
	level.wall(Vector2(4, 0), Vector2(4, 10)).set_meta(&"hammerite_wall_loss", INF)
	check_eq((await steady()).peak(), 0.0, "a soundproof one")
	check(guard.sounds.is_empty() and not radio.get_route().reachable)


func test_a_thud_makes_nothing_louder_behind_a_pillar_and_draws_a_long_way_round_to_the_wall():
	level = TestLevel.two_rooms(self, [9.0])
	level.block(Rect2(14, 0.8, 0.4, 0.4), 0, 3)
	camera.look_at_from_position(Vector3(11, 1, 1), Vector3(9, 1, 1))
	await switch_on(Vector3(17, 1, 1), Tones.loop())
	var pairs := []
	for x in [17.0, 8.0]:
		radio.position.x = x
		level.manager.wall_bleed = 0.0
		var without := await steady(0.2, 30)
		level.manager.wall_bleed = 1.0
		pairs.append([without, await steady(0.2, 30)])
	check_near(pairs[0][1].decibels(), pairs[0][0].decibels(), 0.05)
	check(pairs[1][1].decibels() > pairs[1][0].decibels() + 4.0)
	check(pairs[1][0].balance() < -4.0 and pairs[1][1].balance() > -3.0)


func test_an_areas_reverb_is_fed_all_along_the_other_side_of_the_wall():
	level = TestLevel.two_rooms(self, [3.0]).bake()
	AudioServer.add_bus()
	AudioServer.set_bus_name(1, "Reverb")
	var send := AudioEffectCapture.new()
	send.buffer_length = 3.0
	AudioServer.add_bus_effect(1, send)
	var area := level.box(Vector3(5, 1.5, 5), Vector3(10, 3, 10), Area3D.new()) as Area3D
	area.reverb_bus_enabled = true
	area.reverb_bus_name = &"Reverb"
	area.reverb_bus_amount = 1.0
	await switch_on(Vector3(6, 1.2, 1), Tones.loop())
	for ear in [Vector2(11.2, 3), Vector2(11.2, 5), Vector2(11.2, 8), Vector2(10.4, 9.5), Vector2(10.4, 0.5)]:
		camera.position = Vector3(ear.x, 1.6, ear.y)
		await end_recording(0.1, 40)
		send.clear_buffer()
		await end_recording(0.1)
		check(Recording.new(send.get_buffer(send.get_frames_available())).peak() > 0.001, str(ear))
	AudioServer.remove_bus(1)


func test_a_sound_has_the_bus_of_the_area_that_it_is_in_and_not_that_of_its_doorway():
	level = TestLevel.two_rooms(self, [8.0])
	AudioServer.add_bus()
	AudioServer.set_bus_name(1, "Water")
	AudioServer.set_bus_volume_db(1, -20.0)
	camera.position = Vector3(13, 1, 2)
	await switch_on(Vector3(4, 1, 2), Tones.loop())
	var dry := (await steady()).decibels()
	var pool := level.box(radio.position, Vector3(3, 3, 3), Area3D.new()) as Area3D
	pool.audio_bus_override = true
	pool.audio_bus_name = &"Water"
	check_near((await steady()).decibels(), dry - 20.0, 0.1)
	pool.position = Vector3(10, 1, 8)
	check_near((await steady()).decibels(), dry, 0.1)
	AudioServer.remove_bus(1)


func test_a_short_sound_reaches_an_areas_reverb_whole_while_many_emitters_play():
	level = TestLevel.open_ground(self)
	AudioServer.add_bus()
	AudioServer.set_bus_name(1, "Reverb")
	var send := AudioEffectCapture.new()
	send.buffer_length = 3.0
	AudioServer.add_bus_effect(1, send)
	var area := level.box(Vector3.ZERO, Vector3(10, 10, 10), Area3D.new()) as Area3D
	area.reverb_bus_enabled = true
	area.reverb_bus_name = &"Reverb"
	area.reverb_bus_amount = 1.0
	camera.position.y = 1.6
	for index in 60:
		place(HammeriteAudioEmitter3D.new(), Vector3(30, 1, index), {stream = Tones.loop(), max_distance = 3.0}).play()
	await end_recording(0.3)
	for shot in 3:
		send.clear_buffer()
		await HammeriteAudio.play_one_shot(Tones.wav([Tones.LOW], 0.1), &"", Vector3(0, 1.6, -2)).finished
		await end_recording(0.05)
		check_near(Recording.new(send.get_buffer(send.get_frames_available())).trimmed().seconds(), 0.1, 0.015, str(shot))
	AudioServer.remove_bus(1)
