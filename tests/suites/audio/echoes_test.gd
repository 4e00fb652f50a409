extends AudioCase
## The first echoes of a click, held against its mirror images.

const SPEED := 343.0
## With a gain of 1 at 1 m, and no cap.
const PHYSICAL := {unit_size = 1.0, max_db = 40.0, attenuation_filter_db = 0.0}

var level: TestLevel


func before_each():
	level = TestLevel.new(self)
	level.manager.room_reverb = 1.0
	await silence()


func after_each():
	HammeriteAudio.set_headphones(false)


## From the direct sound on. The emitter is gone as soon as the click has ended.
func clap(where: Vector3, seconds: float, properties := PHYSICAL) -> Recording:
	await silence()
	var shot := place(HammeriteAudioEmitter3D.new(), where, properties.merged({stream = Tones.click(), autoplay = true}))
	await shot.finished
	shot.queue_free()
	var heard := await end_recording(seconds + 0.05, 0)
	var first := 0
	while heard.frames[first].length() < 0.0005:
		first += 1
	return Recording.new(heard.frames.slice(first))


## Within a millisecond of when the echo from [param image] is due.
func round_echo(heard: Recording, source: Vector3, image: Vector3) -> Recording:
	var late := (image.distance_to(camera.position) - source.distance_to(camera.position)) / SPEED
	return heard.part(late - 0.001, late + 0.001)


func check_echo(heard: Recording, source: Vector3, image: Vector3, tolerance := 1.0):
	var by_distance := source.distance_to(camera.position) / image.distance_to(camera.position)
	var expected := sqrt(1.0 - level.manager.absorption) * by_distance
	var found := round_echo(heard, source, image).peak() / heard.part(0, 0.001).peak()
	check_near(linear_to_db(found / expected), 0.0, tolerance, "the image at %s" % image)


func test_a_shoebox_has_the_echoes_of_its_six_mirror_images():
	var size := Vector3(17, 7, 11)
	Shoebox.build(level, size)
	for ends in [[Vector3(4, 1.2, 3), Vector3(7, 1.7, 6.5)], [Vector3(14, 3, 8), Vector3(10, 1.6, 7)]]:
		var source: Vector3 = ends[0]
		camera.position = ends[1]
		var heard := await clap(source, 1.5)
		for axis in 3:
			for wall in [0.0, size[axis]]:
				var image := source
				image[axis] = 2.0 * wall - source[axis]
				check_echo(heard, source, image, 2.0)


func test_a_street_slaps_back_from_both_sides():
	level.slab(Rect2(-100, -100, 200, 200))
	for x in [-15.0, 9.0]:
		level.block(Rect2(x, -60, 8, 120), 0, 12)
	camera.position = Vector3(-2, 1.6, 0)
	var source := Vector3(-2, 1.6, -3)
	var heard := await clap(source, 0.3)
	for image in [Vector3(-12, 1.6, -3), Vector3(20, 1.6, -3)]:
		check_echo(heard, source, image)
		check(round_echo(heard, source, image).balance() * signf(image.x) > 4.0)


func test_a_far_wall_answers_from_its_side_and_a_pillar_does_not():
	level.slab(Rect2(-100, -100, 200, 200))
	var wall := level.block(Rect2(50, -15, 1, 30), 0, 10)
	level.block(Rect2(-20, -0.6, 0.2, 0.7), 0, 6)
	camera.position = Vector3(0, 1.6, 0)
	var source := Vector3(0, 1.6, -1)
	var image := Vector3(100, 1.6, -1)
	var heard := await clap(source, 0.4)
	check_echo(heard, source, image)
	check(heard.part(0.05, 0.25).peak() < 0.1 * round_echo(heard, source, image).peak(), "the pillar")
	var usual := await clap(source, 0.4, {})
	check_between(linear_to_db(round_echo(usual, source, image).peak() / usual.peak()), -36.0, -20.0, "a default emitter")
	HammeriteAudio.set_headphones(true)
	check_between((await clap(source, 0.4)).part(0.25, 0.35).octave(700.0).lag_of_left(), 600e-6, 800e-6)
	wall.set_meta(&"hammerite_absorption", 1.0)
	check((await clap(source + Vector3.FORWARD, 0.4)).part(0.25, 0.35).peak() < 0.00001, "a wall that swallows all")


func test_the_loudest_of_many_sounds_has_its_echo_and_a_faint_one_has_none():
	level.block(Rect2(20, -15, 1, 30), -10, 10)
	for index in 20:
		place(HammeriteAudioEmitter3D.new(), Vector3(0, 0, 4), PHYSICAL.merged({stream = Tones.loop([])})).play()
	await ticks(30)
	check_echo(await clap(Vector3(0, 0, -2), 0.2), Vector3(0, 0, -2), Vector3(40, 0, -2))
	check_eq((await clap(Vector3(0, 0, -8), 0.2)).part(0.01, 0.15).peak(), 0.0)
