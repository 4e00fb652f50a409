extends AudioCase
## With room_reverb on, sounds ring as their room would.

const BURST_SECONDS := 0.05
const FAINTEST := 0.0001

var level: TestLevel
var burst := Tones.noise(BURST_SECONDS)


func before_each():
	level = TestLevel.new(self)
	level.manager.room_reverb = 1.0
	await silence()


## What follows the direct sound of a burst at [param where].
func tail_of_burst(where: Vector3, seconds: float, bus := &"Master") -> Recording:
	await silence()
	# An earlier tail would be taken for the start of this burst.
	while (await end_recording(0.05, 0)).peak() > FAINTEST / 2:
		pass
	var shot := HammeriteAudio.play_one_shot(burst, &"", where)
	shot.bus = bus
	await shot.finished
	var heard := await end_recording(seconds + 0.1, 0)
	var start := 0
	while start < heard.frames.size() - 1 and heard.frames[start].length() < FAINTEST:
		start += 1
	return Recording.new(heard.frames.slice(start + roundi((BURST_SECONDS + 0.02) * heard.rate)))


## A stone hall from x = 0 to 10, and a carpeted room from there to 20. The doorway is at z = 8.
func build_hall_and_room():
	level.manager.absorption = 0.04
	level.room(Rect2(0, 0, 20, 10))
	level.wall(Vector2(10, 0), Vector2(10, 10), [8.0])
	for heights in [Vector2(0, 0.02), Vector2(2.9, 3)]:
		level.block(Rect2(10.1, 0, 9.8, 10), heights.x, heights.y).set_meta(&"hammerite_absorption", 0.8)


## The player of a bus's echoes is among them.
func tanks() -> Array:
	return level.manager.get_children(true).filter(func(child): return child is AudioStreamPlayer)


func test_the_tail_in_shoeboxes_from_a_closet_to_a_hall_decays_as_eyring_says():
	for size in Shoebox.SIZES:
		var walls := Shoebox.build(level, size)
		camera.position = Vector3(0.3 * size.x, 1.6, 0.3 * size.z)
		var eyring := Shoebox.eyring(size, 0.2, 2.7)
		var tail := await tail_of_burst(Vector3(0.7 * size.x, 0, 0.6 * size.z), eyring)
		check_near(tail.decay_seconds() / eyring, 1.0, 0.15, str(size))
		check_near(tail.balance(), 0.0, 3.0, "all round")
		walls.map(func(wall): wall.free())


func test_a_stone_halls_tail_is_not_metallic_and_the_air_shortens_its_treble():
	var size := Vector3(20, 6, 14)
	Shoebox.build(level, size)
	level.manager.absorption = 0.08
	camera.position = Vector3(5, 1.6, 5)
	burst = Tones.click()
	var tail := await tail_of_burst(Vector3(12, 1, 9), 3.0)
	var flatness := tail.part(0.2, 1.7).flatness(Shoebox.eyring(size, 0.08, 4.66))
	check(flatness >= 0.45, "a flatness of %f" % flatness)
	# In dB for each kilometre, from ISO 9613-1.
	var air := {125: 0.44, 250: 1.31, 500: 2.73, 1000: 4.66, 2000: 9.86, 4000: 29.7}
	for hertz in air:
		check_near(tail.octave(hertz).decay_seconds() / Shoebox.eyring(size, 0.08, air[hertz]), 1.0, 0.15, str(hertz))


func test_nothing_rings_outdoors_or_with_the_setting_off():
	level.slab(Rect2(-100, -100, 200, 200))
	camera.position = Vector3(-20, 1.6, 2)
	check_eq((await tail_of_burst(Vector3(-24, 0, 2), 0.3)).peak(), 0.0)
	Shoebox.build(level, Vector3(10, 3, 8))
	level.manager.room_reverb = 0.0
	camera.position.x = 2.0
	check_eq((await tail_of_burst(Vector3(6, 0, 2), 0.3)).peak(), 0.0)
	check_eq([tanks(), AudioServer.bus_count], [[], 1])


func test_the_setting_scales_the_tail_and_a_closet_is_quiet_long_before_a_hall():
	var levels := []
	for case in [[0, 1.0], [3, 0.5], [3, 1.0]]:
		var walls := Shoebox.build(level, Shoebox.SIZES[case[0]])
		level.manager.room_reverb = case[1]
		camera.position = Vector3(0.3, 1.6, 0.3)
		levels.append((await tail_of_burst(Vector3(1, 1, 1), 2.0)).part(0.1, 1).decibels())
		walls.map(func(wall): wall.free())
	check_near(levels[2] - levels[1], 6.0, 0.5)
	check(levels[0] < levels[2] - 10.0)


func test_the_hall_rings_from_its_doorway_and_a_shut_door_dulls_it():
	build_hall_and_room()
	var door := level.portal(Vector2(10, 8))
	camera.position = Vector3(14, 1.6, 7)
	var source := Vector3(4, 1, 2)
	var open := await tail_of_burst(source, 2.5)
	check_near(open.part(0.3, 2.5).decay_seconds() / level.manager.mixer.get_room(source).decay_seconds, 1.0, 0.2)
	check(open.part(0.3, 1.0).balance() < -3.0, "the doorway is on the left")
	camera.rotate_y(PI)
	door.openness = 0.0
	var shut := await tail_of_burst(source, 3.0)
	check(shut.part(0.3, 1.0).balance() > 3.0, "and now on the right")
	check(shut.part(0, 0.3).decibels() < open.part(0, 0.3).decibels() - 3.0)
	var own := await tail_of_burst(Vector3(17, 1, 3), 1.0)
	check_between(own.decay_seconds(), 0.1, 0.5, "a sound on this side of the door does not ring in the hall")


func test_the_games_bus_governs_the_tail_and_no_bus_is_added():
	Shoebox.build(level, Vector3(10, 3, 8))
	camera.position = Vector3(2, 1.6, 2)
	AudioServer.add_bus()
	AudioServer.set_bus_name(1, "Effects")
	var source := Vector3(6, 1, 5)
	var usual := (await tail_of_burst(source, 0.8)).part(0, 0.4).decibels()
	AudioServer.set_bus_volume_db(1, -12.0)
	check_near((await tail_of_burst(source, 0.8, &"Effects")).part(0, 0.4).decibels(), usual - 12.0, 1.0)
	await end_recording(1.0)
	AudioServer.set_bus_mute(1, true)
	check((await tail_of_burst(source, 0.3, &"Effects")).peak() < 0.00001)
	check_eq([AudioServer.bus_count, AudioServer.get_bus_effect_count(1)], [2, 0])
	AudioServer.remove_bus(1)


func test_a_pause_and_a_stop_let_the_tail_ring_out_with_no_click():
	Shoebox.build(level, Vector3(10, 3, 8))
	camera.position = Vector3(2, 1.6, 2)
	var radio := place(HammeriteAudioEmitter3D.new(), Vector3(6, 1, 5), {stream = Tones.loop(), autoplay = true})
	for hush in [radio.set_stream_paused.bind(true), get_tree().set_pause.bind(true), radio.stop]:
		var before := await steady()
		start_recording()
		await ticks(1)
		hush.call()
		var after := await end_recording(1.2)
		check(after.part(0.15, 0.25).level() > 0.005 * before.level(), "it rings on")
		check(after.part(1.1, 1.2).level() < 0.001 * before.level(), "and out")
		check(after.sharpest_bend() < 0.002, "a click of %f" % after.sharpest_bend())
		get_tree().paused = false
		radio.stream_paused = false


## What is heard on the way from the far room into the hall, with a step of so many metres in each tick.
func walk_past_a_radio(stream: AudioStream, stride: float) -> Recording:
	build_hall_and_room()
	level.wall(Vector2(16, 0), Vector2(16, 10), [2.0])
	var stops := [Vector3(18, 1.6, 8), Vector3(17, 1.6, 2), Vector3(15, 1.6, 2), Vector3(11, 1.6, 8), Vector3(9, 1.6, 8)]
	stops += [Vector3(4, 1.6, 3), Vector3(2, 1.6, 1)]
	camera.position = stops[0]
	place(HammeriteAudioEmitter3D.new(), Vector3(4, 1, 2), {stream = stream, unit_size = 4.0, autoplay = true})
	await end_recording(2.0)
	start_recording()
	var steps := 0
	for stop in stops:
		while camera.position != stop:
			camera.position = camera.position.move_toward(stop, stride)
			steps += 1
			# One mix is about six ticks long. On a busy machine it would take in more of the walk.
			await wait_for_mixer(0.01 if steps % 6 == 0 else 0.0, 1)
	return await end_recording(0.1)


func test_a_walk_through_a_house_past_a_radio_has_no_click():
	var heard := await walk_past_a_radio(Tones.loop(), 0.05)
	check(heard.sharpest_bend() < 0.01 * heard.peak(), "a click")


func test_a_walk_through_a_house_past_a_radio_has_no_leap():
	# The hall's doorway brings 10 dB in under two metres. A leap is as high at any pace, so a slow one tells them apart.
	var heard := await walk_past_a_radio(Tones.noise(0.05, true), 0.02)
	var levels := []
	for step in int(heard.seconds() / 0.05):
		levels.append(heard.part(0.05 * step, 0.05 * step + 0.05).decibels())
	for index in range(1, levels.size()):
		check_near(levels[index], levels[index - 1], 1.5, "a leap after %d ms" % (50 * index))
	check(levels.max() > levels[0] + 10.0)


func test_many_rooms_and_buses_share_a_few_tanks_which_close_again():
	for index in 16:
		AudioServer.add_bus()
		AudioServer.set_bus_name(index + 1, str(index))
	Shoebox.build(level, Vector3(4, 3, 4))
	camera.position = Vector3(2, 1.6, 2)
	for index in 40:
		HammeriteAudio.play_one_shot(burst, &"", Vector3(1 + 0.05 * index, 1, 1))
	await ticks(4)
	check_eq(tanks().size(), 1 + 1)
	for index in 16:
		HammeriteAudio.play_one_shot(burst, &"", Vector3.ONE).bus = str(index)
	await level.until_worked_out()
	await ticks(4)
	check_eq(tanks().size(), 12 + 4)
	await end_recording(3.5)
	await ticks(3)
	check_eq(level.manager.get_child_count(true), 0)
	AudioServer.bus_count = 1


func test_the_tail_ends_with_its_level_and_a_freed_tank_comes_back():
	Shoebox.build(level, Shoebox.SIZES[3])
	camera.position = Vector3(2, 1.6, 2)
	var radio := place(HammeriteAudioEmitter3D.new(), Vector3(6, 1, 5), {stream = Tones.loop(), autoplay = true})
	await steady()
	tanks().map(func(tank): tank.free())
	await ticks(5)
	check_eq(tanks().size(), 1 + 1)
	radio.free()
	level.free()
	check_eq((await steady()).peak(), 0.0)


func test_quitting_in_mid_tail_leaks_nothing():
	# It outlives this test, and the suite fails on a leak or a crash at the end.
	Shoebox.build(level, Shoebox.SIZES[3])
	level.reparent(get_tree().root)
	camera.reparent(level)
	camera.position = Vector3(2, 1.6, 2)
	check((await tail_of_burst(Vector3(6, 1, 5), 0.1)).peak() > 0.001)
