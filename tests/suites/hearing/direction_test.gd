extends TestCase

const EAR := Vector3(0, 1.6, 0)
## A step from here arrives at 25, so with a clarity of 0.5 and at most 30° off.
const FAINT := Vector3(15, 1.6, 0)


func errors(level: TestLevel, count: int, emitter: Node = null) -> Array:
	var ear := level.ear(EAR, [&"step"], {listen_mode = HammeriteAudioReceiver3D.LISTEN_MANUAL})
	for _turn in count:
		HammeriteAudio.report_sound(&"step", FAINT, emitter)
		ear.listen()
	return ear.sounds.map(func(sound): return rad_to_deg(Vector3.RIGHT.signed_angle_to(sound.direction, Vector3.UP)))


func test_a_clear_sound_comes_from_the_doorway_and_not_the_wall():
	var level := TestLevel.two_rooms(self, [8.0]).bake()
	level.define(&"step", {strength = 300})
	var ear := level.ear(Vector3(13, 1.6, 2))
	HammeriteAudio.report_sound(&"step", Vector3(7, 0, 2))
	await ticks(1)
	var sound := ear.sounds[0]
	check_eq([sound.clarity, sound.uncertainty], [1.0, 0.0])
	check_near(Vector2(sound.apparent_position.x, sound.apparent_position.z), Vector2(10, 8), 0.8)
	check_near(sound.direction, ear.position.direction_to(sound.route.apparent_position))
	check_near(sound.estimated_position, Vector3(7, 0.25, 2), 0.3)
	check_between(sound.distance, 12.4, 13.6)


func test_the_guess_for_a_sound_in_one_place_follows_its_floor():
	var level := TestLevel.new(self)
	level.slab(Rect2(-9, -9, 18, 18))
	level.define(&"step", {strength = 300, duration = 0.0})
	var ear := level.ear(Vector3(4, 1.6, 0))
	for height in [0.0, 0.8]:
		level.slab(Rect2(-1, -1, 2, 2), height)
		HammeriteAudio.report_sound(&"step", Vector3(0, 1, 0))
		await ticks(1)
		check_near(ear.sounds[-1].estimated_position, Vector3(0, height, 0), 0.01)


func test_errors_are_bounded_and_unbiased():
	var angles := errors(TestLevel.open_ground(self), 1000)
	check_between(angles.max(), 28, 30.01)
	check_between(angles.min(), -30.01, -28)
	check_near(angles.reduce(func(sum, angle): return sum + angle) / angles.size(), 0.0, 2.0)


func test_sounds_of_one_emitter_err_alike_and_others_do_not():
	var level := TestLevel.open_ground(self)
	var emitter := Node.new()
	level.add_child(emitter)
	var largest_steps := []
	for angles in [errors(level, 50, emitter), errors(level, 50)]:
		largest_steps.append(range(1, 50).map(func(at): return absf(angles[at] - angles[at - 1])).max())
	check_between(largest_steps[0], 0.1, 5)
	check_between(largest_steps[1], 30, 60)


func test_the_seed_decides_the_errors():
	var runs := []
	for level_seed in [7, 7, 8]:
		var level := TestLevel.open_ground(self)
		level.manager.seed = level_seed
		runs.append(errors(level, 10))
		level.free()
	check_eq(runs[0], runs[1])
	check(runs[0] != runs[2])


func test_at_distance_zero_the_direction_is_forward():
	var ear := TestLevel.open_ground(self).ear(EAR, [&"step"], {rotation = Vector3(0, PI / 2, 0)})
	HammeriteAudio.report_sound(&"step", EAR, null, 0.1)
	await ticks(1)
	check_near(ear.sounds[0].direction, Vector3.LEFT)


func test_uncertainty_grows_when_faint_and_far():
	var level := TestLevel.open_ground(self)
	var ears := [11, 15, 19].map(func(x): return level.ear(Vector3(x, 1.6, 0)))
	HammeriteAudio.report_sound(&"step", EAR)
	await ticks(1)
	var uncertainties := ears.map(func(ear): return ear.sounds[0].uncertainty)
	check(0 < uncertainties[0] and uncertainties[0] < uncertainties[1] and uncertainties[1] < uncertainties[2])
	var sound = ears[2].sounds[0]
	check_near(ears[2].position.direction_to(sound.apparent_position), sound.direction)
