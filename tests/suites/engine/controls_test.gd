extends TestCase
## Throttle and intensity, from a script or from what the engine follows.

var engine := HammeriteAudioEngineEmitter3D.new()


func before_each():
	engine.engine_sound = HammeriteAudioEngineSound.load_ini("res://fixtures/engine/digger.ini")
	add_child(engine)


func follow(engine_name: StringName, node: Node, mode: int) -> HammeriteAudioEngineFollow:
	var entry := HammeriteAudioEngineFollow.new()
	entry.engine_name = engine_name
	entry.node = engine.get_path_to(node)
	entry.mode = mode
	engine.follows.append(entry)
	return entry


func add_part(parent: Node = self) -> Node3D:
	var part := Node3D.new()
	parent.add_child(part)
	return part


func move_for_a_second(step: Callable):
	get_tree().physics_frame.connect(step)
	await ticks(60)
	get_tree().physics_frame.disconnect(step)


func test_the_throttle_has_inertia_and_settles_within_a_second():
	engine.set_throttle(&"acc", 1.0)
	engine.set_intensity(&"acc", 1.0)
	check_eq(engine.get_drive(), 0.0)
	await ticks(6)
	check_between(engine.get_drive(), 0.3, 0.8)
	await ticks(54)
	check_eq([engine.get_drive(), engine.get_engine_intensity()], [1.0, 0.5])


func test_an_unknown_engine_or_tag_lists_the_known_ones_once():
	expect_message('no engine "boom" in this engine sound. Use one of: acc, turn, arm.')
	expect_message('no engine sound called "winch". Use one of: main.')
	engine.tag = "winch"
	for tick in 3:
		engine.set_throttle(&"boom", 1.0)
		engine.set_intensity(&"boom", 1.0)
		await ticks(1)
	check_eq(engine.get_drive(), 0.0)


func test_bad_values_leave_the_levels_numbers():
	expect_message("must be numbers, not NaN")
	expect_message("Each exponent")
	expect_message("Each low and high")
	expect_message("HammeriteAudioEngine.factor")
	expect_message("has no engine_sound")
	engine.set_intensity(&"arm", INF)
	engine.set_intensity(&"arm", NAN)
	engine.engine_sound.pitch_exponent = -1.0
	engine.engine_sound.volume_low = NAN
	engine.engine_sound.engines[0].factor = INF
	engine.engine_sound.engines.insert(0, null)
	engine.follows.append(null)
	engine.play()
	await ticks(3)
	check_near(Vector2(engine.get_engine_pitch(), engine.get_engine_volume()), Vector2(1.12, 1.48))
	engine.engine_sound = null
	engine.set_throttle(&"arm", 1.0)
	await ticks(3)
	check_eq([engine.get_engine_pitch(), engine.playing], [1.0, true])


func test_an_engine_follows_the_faster_of_two_turning_parts():
	var cab := add_part()
	var boom := add_part(cab)
	var bucket := add_part(boom)
	follow(&"arm", boom, HammeriteAudioEngineFollow.MODE_TURNING).full_turn_degrees = 60.0
	follow(&"arm", bucket, HammeriteAudioEngineFollow.MODE_TURNING)
	await move_for_a_second(func(): boom.rotate_x(deg_to_rad(0.5)))
	check_near(engine.get_drive(), 0.5 * 0.12)
	await move_for_a_second(func(): cab.rotate_y(0.1))
	check_eq(engine.get_drive(), 0.0, "the whole cab turns, not the arm")
	bucket.free()
	await ticks(2)


func test_a_throttled_engine_follows_a_sliding_part():
	var lift := add_part()
	var entry := follow(&"acc", lift, HammeriteAudioEngineFollow.MODE_SLIDING)
	await move_for_a_second(func(): lift.position.y += 0.1)
	check_near(engine.get_drive(), 0.6)
	entry.relative_to = engine.get_path_to(add_part(lift))
	await move_for_a_second(func(): lift.position.y += 0.1)
	check_near(engine.get_drive(), 0.0)


func test_an_engine_follows_a_vehicles_force_and_speed():
	var car := VehicleBody3D.new()
	car.gravity_scale = 0.0
	car.linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
	add_child(car)
	var entry := follow(&"acc", car, HammeriteAudioEngineFollow.MODE_VEHICLE)
	car.linear_velocity = Vector3(0, 0, 5)
	await ticks(60)
	check_eq(engine.get_drive(), 0.0, "coasting")
	car.engine_force = 100.0
	await ticks(60)
	check_near(engine.get_drive(), 0.5)
	entry.full_force = 200.0
	await ticks(60)
	check_near(engine.get_drive(), 0.25)


func test_following_the_wrong_node_is_said_once():
	expect_message("which is no VehicleBody3D")
	expect_message("which is no Node3D")
	follow(&"acc", add_part(), HammeriteAudioEngineFollow.MODE_VEHICLE)
	follow(&"arm", self, HammeriteAudioEngineFollow.MODE_TURNING)
	await ticks(5)


func test_an_empty_name_is_the_only_engine_and_a_mistake_among_several():
	expect_message("in follows, an engine's name is empty, but the sound has several. Use one of: acc, turn, arm.")
	var lift := add_part()
	follow(&"", lift, HammeriteAudioEngineFollow.MODE_SLIDING)
	await move_for_a_second(func(): lift.position.y += 0.1)
	check_eq(engine.get_drive(), 0.0)
	engine.engine_sound.engines = [engine.engine_sound.engines[1]]
	follow(&"turn", add_part(), HammeriteAudioEngineFollow.MODE_SLIDING)
	await move_for_a_second(func(): lift.position.y += 0.1)
	check_near(engine.get_drive(), 0.6 * 0.2)


func test_a_new_sound_has_one_engine():
	engine.engine_sound = HammeriteAudioEngineSound.new()
	engine.set_throttle(&"", 1.0)
	engine.set_intensity(&"acc", 0.5)
	await ticks(60)
	check_eq([engine.engine_sound.get_engine_names(), engine.get_drive()], [PackedStringArray(["acc"]), 0.5])


func test_a_value_in_another_unit_is_named_once_and_left_out():
	var sound := engine.engine_sound
	engine.name = "Motor"
	expect_message("Motor: HammeriteAudioEngineSound.volume is -14 to -8. Give it as a ratio, not in decibels")
	expect_message("coast_volume is -6. Make it 0 to 1: a share of the volume, not in decibels")
	expect_message("coast_layers has a loop at a drive of 3000")
	expect_message("not in km/h")
	sound.volume_low = -14.0
	sound.volume_high = -8.0
	sound.coast_volume = -6.0
	sound.reverse_gear = 25.0
	sound.coast_layers = [HammeriteAudioEngineLayer.new()]
	sound.coast_layers[0].stream = Tones.loop()
	sound.coast_layers[0].drive = 3000.0
	await ticks(5)
	check_eq(engine.get_engine_volume(), 1.0)
