extends TestCase
## Free revving, coasting, the throttle's times and the gears, on a sound that is made as the inspector makes it.

var engine := HammeriteAudioEngineEmitter3D.new()
var sound := HammeriteAudioEngineSound.new()
var changes := []


func before_each():
	sound.engines = [HammeriteAudioEngine.new()]
	sound.engines[0].engine_name = &"acc"
	sound.free_rev = 0.7
	sound.coast = 0.8
	sound.gears = [0.2, 0.45, 0.7, 1]
	engine.engine_sound = sound
	engine.gear_changed.connect(func(gear): changes.append(gear))
	add_child(engine)


func drive_after(count: int, throttle: float, intensity: float) -> float:
	engine.set_throttle(&"acc", throttle)
	engine.set_intensity(&"acc", intensity)
	await ticks(count)
	return engine.get_drive()


## A car as Godot's own demos build one, on level ground, which the engine follows.
func add_car() -> VehicleBody3D:
	var ground := StaticBody3D.new()
	ground.add_child(CollisionShape3D.new())
	ground.get_child(0).shape = WorldBoundaryShape3D.new()
	add_child(ground)
	var car := VehicleBody3D.new()
	car.mass = 800.0
	car.position.y = 0.6
	car.add_child(CollisionShape3D.new())
	car.get_child(0).shape = BoxShape3D.new()
	car.get_child(0).shape.size = Vector3(1.6, 0.4, 3.6)
	for corner in [Vector3(-0.8, 0, -1.2), Vector3(0.8, 0, -1.2), Vector3(-0.8, 0, 1.2), Vector3(0.8, 0, 1.2)]:
		var wheel := VehicleWheel3D.new()
		wheel.position = corner
		wheel.use_as_traction = corner.z < 0.0
		wheel.suspension_stiffness = 40.0
		car.add_child(wheel)
	add_child(car)
	engine.reparent(car, false)
	engine.follows = [HammeriteAudioEngineFollow.new()]
	engine.follows[0].engine_name = &"acc"
	engine.follows[0].full_speed = 20.0
	return car


func test_a_vehicle_with_no_script_revs_changes_up_coasts_and_changes_down():
	var car := add_car()
	await ticks(90)
	check_near(engine.get_drive(), 0.0, 0.02, "idling")
	car.axis_lock_linear_z = true
	car.engine_force = 2000.0
	await ticks(60)
	check_near(engine.get_drive(), 0.7, 0.01, "revving at a standstill")
	car.axis_lock_linear_z = false
	for tick in 1200:
		if car.linear_velocity.length() < 19.5:
			await ticks(1)
	check_eq([changes, engine.get_gear()], [[2, 3, 4], 4])
	car.engine_force = 0.0
	await ticks(60)
	check_between(car.linear_velocity.length(), 15.0, 19.5)
	check_near(engine.get_drive(), 0.8 * car.linear_velocity.length() / 20.0, 0.01, "coasting")
	car.brake = 20.0
	await ticks(360)
	check_eq(changes, [2, 3, 4, 3, 2, 1])


func test_the_throttle_takes_its_times():
	sound.throttle_seconds = Vector2(0.5, 2.0)
	check_near(await drive_after(30, 1.0, 0.0), 0.95 * 0.7, 0.005)
	await ticks(60)
	check_near(await drive_after(120, 0.0, 0.0), 0.05 * 0.7, 0.005)


func test_a_speed_that_wavers_at_a_boundary_changes_gear_once():
	for tick in 240:
		await drive_after(1, 1.0, 0.2 + 0.02 * sin(tick / 8.0))
	check_eq(changes, [2])


func test_a_handler_of_gear_changed_may_free_the_engine():
	engine.gear_changed.connect(func(gear): check_eq(engine.get_gear(), gear))
	engine.gear_changed.connect(func(_gear): engine.queue_free())
	engine.set_intensity(&"acc", 1.0)
	await ticks(3)
	check_eq([changes, is_instance_valid(engine)], [[4], false])


func test_another_sound_without_gears_is_in_first_gear():
	await drive_after(5, 1.0, 1.0)
	engine.engine_sound = load("res://fixtures/engine/digger.ini")
	await ticks(5)
	check_eq([changes, engine.get_gear()], [[4, 1], 1])


func test_wrong_gears_and_layers_are_named_once_and_left_out():
	expect_message("gears is out of order: 0.25 follows 0.5")
	expect_message("layers has two loops at a drive of 0")
	sound.gears = [0.5, 0.25, 1]
	sound.layers = [HammeriteAudioEngineLayer.new(), null, HammeriteAudioEngineLayer.new()]
	sound.layers[0].stream = Tones.loop()
	sound.layers[2].stream = Tones.loop()
	check_near(await drive_after(60, 0.0, 0.5), 0.4)
	check_eq(changes, [])


func test_a_script_can_put_it_into_reverse():
	sound.reverse_gear = 0.5
	engine.set_reversing(&"acc", true)
	check_near(await drive_after(90, 0.0, 0.4), 0.8 * 0.4 / 0.5)
	check_eq([engine.is_reversing(), changes], [true, []])
	engine.set_reversing(&"acc", false)
	check_near(await drive_after(90, 0.0, 0.4), 0.8 * 0.4 / 0.45)
	check_eq([engine.is_reversing(), changes], [false, [2]])


func test_a_loop_whose_pitch_cannot_change_is_named_once():
	expect_message("plays an AudioStreamPlaylist, whose pitch Godot cannot change")
	expect_message("plays an AudioStreamInteractive, whose pitch Godot cannot change")
	sound.stream = AudioStreamPlaylist.new()
	await ticks(3)
	sound.layers = [HammeriteAudioEngineLayer.new()]
	sound.layers[0].stream = AudioStreamRandomizer.new()
	sound.layers[0].stream.add_stream(0, AudioStreamInteractive.new())
	await ticks(3)
