extends AudioCase
## How loud rooms ring, in the sound's own room and next door. The theory of the diffuse field is the truth.

const DOOR_AREA := TestLevel.DOOR.x * TestLevel.DOOR.y
## With a gain of 1 at 1 m, and no cap.
const PHYSICAL := {unit_size = 1.0, max_db = 40.0, attenuation_filter_db = 0.0}

var level: TestLevel
var noise := Tones.noise(1.0, true)


func before_each():
	level = TestLevel.new(self)
	level.manager.room_reverb = 1.0
	await silence()


func absorption_area(size: Vector3, absorption: float) -> float:
	return 2.0 * (size.x * size.y + size.y * size.z + size.z * size.x) * absorption


func reverb_power(size: Vector3, absorption: float) -> float:
	return 16.0 * PI * (1.0 - absorption) / absorption_area(size, absorption)


func decibels(power: float) -> float:
	return linear_to_db(power) / 2.0


## The direct sound of a click at [param where] and all that follows it, as energies from 200 Hz to 2 kHz.
func clap(where: Vector3, seconds: float) -> Array:
	await silence()
	while (await end_recording(0.05, 0)).peak() > 0.00002:
		start_recording()
	var shot := place(HammeriteAudioEmitter3D.new(), where, PHYSICAL.merged({stream = Tones.click(), autoplay = true}))
	await shot.finished
	var heard := (await end_recording(seconds, 0)).trimmed()
	shot.free()
	return [heard.part(0, 0.001), heard.part(0.001, seconds)].map(func(part): return part.middle_energy())


func test_direct_over_reverberant_sound_falls_six_decibels_for_each_doubling_of_distance():
	var size := Vector3(20, 6, 14)
	Shoebox.build(level, size)
	var ratios := []
	for metres in [0.5, 1.0, 2.0, 4.0, 8.0, 16.0]:
		camera.position = Vector3(2 + metres, 2.3, 6)
		var parts := await clap(Vector3(2, 2.3, 6), 0.7)
		ratios.append(decibels(parts[0] / parts[1]))
		check_near(ratios[-1], decibels(1.0 / metres ** 2 / reverb_power(size, 0.2)), 3.0, "at %s m" % metres)
	for index in range(1, ratios.size()):
		check_near(ratios[index - 1] - ratios[index], 6.0, 1.5, str(ratios))


func test_five_rooms_are_as_loud_as_theory_says():
	for case in [
		[Vector3(2.5, 2.4, 2), 0.1], [Vector3(4, 2.6, 3.5), 0.4], [Vector3(10, 3, 8), 0.2], [Vector3(2.5, 3, 18), 0.15],
		[Vector3(30, 10, 20), 0.3]
	]:
		var walls := Shoebox.build(level, case[0])
		level.manager.absorption = case[1]
		camera.position = case[0] * Vector3(0.3, 0.5, 0.35)
		var source: Vector3 = case[0] * Vector3(0.7, 0.4, 0.6)
		var parts := await clap(source, 0.7)
		var theory := 1.0 / source.distance_squared_to(camera.position) / reverb_power(case[0], case[1])
		check_near(decibels(parts[0] / parts[1]), decibels(theory), 3.0, str(case))
		walls.map(func(wall): wall.free())


func test_the_next_room_gets_its_share_by_a_portal_or_a_bare_doorway():
	level.room(Rect2(0, 0, 20, 10))
	level.wall(Vector2(10, 0), Vector2(10, 10), [8.0])
	var source := Vector3(3, 1.5, 2)
	camera.position = source + Vector3.RIGHT
	var at_one_metre: float = (await clap(source, 0.1))[0]
	var size := Vector3(9.8, 3, 9.8)
	for has_portal in [false, true]:
		if has_portal:
			level.portal(Vector2(10, 8))
		for metres in [2.0, 7.0]:
			camera.position = Vector3(10 + metres, 1.5, 7.5)
			var share: float = DOOR_AREA / (absorption_area(size, 0.2) + DOOR_AREA) + DOOR_AREA / (4 * PI * metres ** 2)
			var found := decibels((await clap(source, 0.7))[1] / at_one_metre)
			check_near(found, decibels(share * reverb_power(size, 0.2)), 3.0, str([has_portal, metres]))


func test_a_door_that_shuts_on_a_ringing_hall_takes_from_its_tail_wherever_the_player_was():
	level.manager.absorption = 0.02
	level.room(Rect2(0, 0, 20, 10))
	level.wall(Vector2(10, 0), Vector2(10, 10), [8.0])
	for heights in [Vector2(0, 0.02), Vector2(2.9, 3)]:
		level.block(Rect2(10.1, 0, 9.8, 10), heights.x, heights.y).set_meta(&"hammerite_absorption", 1.0)
	var door := level.portal(Vector2(10, 8))
	var hum := place(HammeriteAudioEmitter3D.new(), Vector3(4, 1.5, 2), {stream = noise})
	for start in [Vector3(13, 1.6, 7), Vector3(7, 1.6, 7)]:
		var tails := []
		for case in [[1.0, 10.0], [0.0, 10.0], [0.0, INF]]:
			camera.position = start
			door.openness = 1.0
			hum.play()
			await end_recording(1.5, 10)
			hum.stop()
			camera.position = Vector3(13, 1.6, 7)
			door.closed_loss = case[1]
			door.openness = case[0]
			tails.append((await steady(0.3, 10)).decibels())
		check(tails[0] > -60.0, "it rings through the open door")
		check_between(tails[0] - tails[1], 15.0, 26.0, "a plain door")
		check(tails[0] - tails[2] > 30.0, "a soundproof door: %s" % [tails])


func test_the_loudest_room_gets_a_tail_while_many_others_ring():
	level.room(Rect2(0, 0, 48, 12))
	level.wall(Vector2(0, 8), Vector2(48, 8), range(2, 48, 4))
	for x in range(4, 48, 4):
		level.wall(Vector2(x, 0), Vector2(x, 8))
	level.block(Rect2(0, 8.1, 48, 3.8), 0, 0.02).set_meta(&"hammerite_absorption", 1.0)
	level.block(Rect2(0, 8.1, 48, 3.8), 2.9, 3).set_meta(&"hammerite_absorption", 1.0)
	level.manager.absorption = 0.03
	camera.position = Vector3(2, 1.6, 10)
	for x in range(6, 48, 4):
		place(HammeriteAudioEmitter3D.new(), Vector3(x, 1, 2), {stream = Tones.loop([]), volume_db = -10.0}).play()
	await end_recording(0.5, 60)
	var parts := await clap(Vector3(2, 1.5, 3), 1.0)
	check(parts[1] > 3.0 * parts[0], str(parts))
