extends AudioCase
## Rain, as the player hears it outdoors, at a window and in a cellar.

const OUTSIDE := Vector3(20, 1.6, 0)

var level: TestLevel
var rain: HammeriteAudioAmbience3D


func let_it_rain(stream: AudioStream):
	await silence()
	rain = place(HammeriteAudioAmbience3D.new(), Vector3.ZERO, {stream = stream, autoplay = true})


func heard_at(where: Vector3) -> Recording:
	camera.position = where
	return await steady(0.1, 12)


## One pass of a low note on the left and a high one on the right.
func stereo() -> AudioStreamWAV:
	var sides := [Tones.wav([Tones.LOW], 0.1).data, Tones.wav([Tones.HIGH], 0.1).data]
	var data := PackedByteArray()
	for at in range(0, sides[0].size(), 2):
		data.append_array(sides[0].slice(at, at + 2) + sides[1].slice(at, at + 2))
	var stream := Tones.wav([], 0.0)
	stream.stereo = true
	stream.data = data
	return stream


func test_under_open_sky_it_is_as_recorded_and_loops_also_on_headphones():
	level = Sources.house(self)
	level.manager.room_reverb = 1.0
	camera.position = OUTSIDE
	await silence()
	var player: AudioStreamPlayer = Sources.add(self, AudioStreamPlayer.new(), {stream = stereo(), volume_db = -4.0})
	player.play()
	var plain := (await end_recording(0.3)).trimmed().part(0.03, 0.08)
	await let_it_rain(stereo())
	rain.volume_db = -4.0
	for on_headphones in [false, true]:
		HammeriteAudio.set_headphones(on_headphones)
		camera.rotate_y(2.0)
		var heard := await heard_at(Vector3(5.4, 1.6, 3) if on_headphones else OUTSIDE)
		check_near(heard.levels(), plain.levels(), 0.0005)
		check_near(heard.brightness(), plain.brightness(), 0.1)
		check_near(heard.frequency(), Tones.LOW, 2.0, "the left side has only its own note")
	HammeriteAudio.set_headphones(false)
	rain.stop()
	check_eq((await steady(0.05)).peak(), 0.0)


func test_indoors_it_comes_from_the_window_until_that_is_shut():
	level = Sources.house(self)
	var window := Sources.glaze(level)
	await let_it_rain(Tones.chord())
	var outside := await heard_at(OUTSIDE)
	var near := await heard_at(Vector3(3, 1.6, 0))
	check_between(near.decibels() - outside.decibels(), -10.0, -4.0)
	check(near.balance() > 3.0, "from the right: %f" % near.balance())
	camera.rotate_y(PI)
	var far := await heard_at(Vector3(-3, 1.6, 0))
	check_between(far.decibels() - near.decibels(), -16.0, -6.0)
	check(far.balance() < -4.0, "from the left: %f" % far.balance())
	window.openness = 0.0
	var shut := await heard_at(Vector3(3, 1.6, 0))
	check_between(shut.decibels() - near.decibels(), -35.0, -20.0)
	check(shut.brightness() < -12.0)
	window.openness = 1.0
	rain.range = 7.0
	check_eq((await heard_at(Vector3(-3, 1.6, 0))).peak(), 0.0, "past its range")


func test_in_a_deep_cellar_it_is_faint_and_dull():
	level = TestLevel.new(self)
	# The ground, with a stairwell of 2 m by 2 m that is open to the sky.
	for area in [Rect2(-30, -30, 30, 60), Rect2(2, -30, 28, 60), Rect2(0, -30, 2, 30), Rect2(0, 2, 2, 28)]:
		level.slab(area)
	level.slab(Rect2(-8, -1, 11, 8), -TestLevel.STOREY)
	level.outer_walls(Rect2(-8, -1, 11, 8), -TestLevel.STOREY)
	level.wall(Vector2(-3, -1), Vector2(-3, 7), [6.0], -TestLevel.STOREY)
	await let_it_rain(Tones.chord())
	var outside := await heard_at(OUTSIDE)
	var deep := await heard_at(Vector3(-6, -1.6, 2))
	check_between(deep.amplitude(Tones.LOW) / outside.amplitude(Tones.LOW), 0.005, 0.1)
	check(deep.brightness() < -12.0, str(deep.brightness()))


func test_in_a_sealed_house_of_csg_it_is_silent_from_the_first_sample():
	await silence()
	level = TestLevel.new(self)
	var house := Sources.add(level, CSGBox3D.new(), {size = Vector3(10, 4, 10), use_collision = true})
	Sources.add(house, CSGBox3D.new(), {size = Vector3(9, 3, 9), operation = CSGShape3D.OPERATION_SUBTRACTION})
	place(HammeriteAudioAmbience3D.new(), Vector3.ZERO, {stream = Tones.loop(), autoplay = true})
	check_eq((await end_recording(0.3, 10)).peak(), 0.0)
	check((await heard_at(OUTSIDE)).level() > 0.09)


func test_it_glides_on_a_walk_in_through_the_door_and_round_the_corner():
	level = Sources.house(self, Vector2(0, 2.2))
	await let_it_rain(Tones.loop())
	await heard_at(Vector3(7, 1.6, 0))
	var walk := await record_walk([Vector3(7, 1.6, 0), Vector3(3.5, 1.6, 0.2), Vector3(2, 1.6, 4)], 2.0)
	var levels := walk.decibels_over_time(0.05)
	check(levels[0] - levels[-1] > 8.0, str(levels))
	check(Recording.largest_change(levels) < 1.5, str(levels))
	check(walk.sharpest_bend() < 1.3 * walk.part(0, 0.1).sharpest_bend(), "a click")
