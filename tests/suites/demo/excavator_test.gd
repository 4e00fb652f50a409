extends TestCase
## The building site's excavator and car, driven by their keys.

var site: Node = load("res://excavator/excavator.tscn").instantiate()
var engine: HammeriteAudioEngineEmitter3D = site.get_node("Excavator/Engine")


func before_each():
	add_child(site)
	await ticks(2)


func after_each():
	release()


func release():
	for action in [&"move_up", &"move_down", &"move_left", &"run"]:
		Input.action_release(action)


func test_driving_revs_the_engine_and_the_watchman_hears_it():
	var words: Label3D = site.get_node("Watchman/Words")
	var ears: HammeriteAudioReceiver3D = site.get_node("Watchman/Ears")
	var mixer: HammeriteAudioMixer = site.get_node("Manager").mixer
	while not mixer.get_route(Vector3(-13, 1, -16), Vector3(-13, 1, -8)).reachable:
		await ticks(1)
	await ticks(60)
	check_eq([engine.playing, engine.get_engine_pitch(), words.text], [true, 1.0, "All quiet."])
	Input.action_press(&"move_down")
	await ticks(120)
	check_eq([engine.get_engine_pitch(), engine.get_engine_volume()], [2.0, 5.0])
	check(engine.global_position.distance_to(ears.global_position) > 38.0)
	check(words.text.begins_with("An engine!"), "further off than when it idled")


func test_the_arm_revs_it_a_little_and_sounds_on_with_the_key_up():
	Input.action_press(&"run")
	Input.action_press(&"move_left")
	await ticks(90)
	check_near(Vector2(engine.get_engine_pitch(), engine.get_engine_volume()), Vector2(1.12, 1.48))
	release()
	await ticks(20)
	check_between(engine.get_engine_pitch(), 1.05, 1.12)
	await ticks(90)
	check_eq(engine.get_engine_pitch(), 1.0)


func press(action: StringName):
	for is_pressed in [true, false]:
		var event := InputEventAction.new()
		event.action = action
		event.pressed = is_pressed
		Input.parse_input_event(event)
		await ticks(2)


func test_the_car_starts_revs_against_the_handbrake_and_runs_through_its_gears():
	var car: VehicleBody3D = site.get_node("Car")
	var car_engine: HammeriteAudioEngineEmitter3D = car.get_node("Engine")
	var gears := []
	car_engine.gear_changed.connect(func(gear): gears.append(gear))
	check(not car_engine.playing)
	await press(&"ui_select")
	check(car_engine.playing and car.get_node("Camera").current)
	Input.action_press(&"run")
	Input.action_press(&"move_up")
	await ticks(90)
	check_near(car_engine.get_drive(), 0.7, 0.05)
	check_between(car.linear_velocity.length(), 0.0, 0.3)
	check_eq(engine.get_drive(), 0.0, "the excavator idles")
	Input.action_release(&"run")
	await ticks(210)
	check_eq([gears, site.get_node("%Gear").text], [[2, 3, 4], "Gear 4"])
	await press(&"ui_select")
	check(not car_engine.playing and engine.playing)


func test_the_car_backs_up_in_one_gear():
	var car_engine: HammeriteAudioEngineEmitter3D = site.get_node("Car/Engine")
	await press(&"ui_select")
	Input.action_press(&"move_down")
	await ticks(90)
	check_eq([site.get_node("%Gear").text, car_engine.get_gear()], ["Reverse", 1])
	check_between(car_engine.get_drive(), 0.9, 1.05)
	Input.action_release(&"move_down")
