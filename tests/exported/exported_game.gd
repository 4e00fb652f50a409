extends TestCase
## What must still work in an exported game. Each part asserts only at its end.

var capture := AudioEffectCapture.new()


func _ready():
	capture.buffer_length = 5.0
	AudioServer.add_bus_effect(0, capture)


func hearing():
	var house := await open_house()
	var heard := []
	house.get_node("Guards/Ada").heard.connect(heard.append)
	for place in ["StoreRoom", "Corridor"]:
		HammeriteAudio.report_sound(&"footstep", house.get_node(place).position)
	await ticks(3)
	if check_eq(heard.size(), 1, "only the footstep round the corner is heard"):
		# An undefined type would have a strength of 100 and a range of 20.
		check_near(heard[0].strength, 50.0 * (1.0 - heard[0].distance / 10.0), 0.01, "the project's sound type")


func playback():
	var house := await open_house()
	var emitter := HammeriteAudioEmitter3D.new()
	emitter.stream = load("res://sounds/generator.wav")
	emitter.position = house.get_node("Corridor").position
	house.add_child(emitter)
	var before := await level()
	emitter.play()
	var playing := await level()
	check(before == 0.0 and playing > 0.005, "the level went from %f to %f" % [before, playing])
	check_near(emitter.get_route().apparent_position.z, -1.0, 1.0, "it comes from the doorway")


func engine_sound():
	var house := await open_house()
	var engine := HammeriteAudioEngineEmitter3D.new()
	engine.engine_sound = HammeriteAudioEngineSound.load_ini("res://excavator/excavator.ini")
	engine.position = Vector3(3, 1.5, 2)
	engine.volume_db = -20.0
	house.add_child(engine)
	engine.play()
	var idle := await level()
	engine.set_throttle(&"acc", 1.0)
	engine.set_intensity(&"acc", 1.0)
	await ticks(90)
	var revving := await level()
	check(idle > 0.0 and revving > 2.0 * idle, "the level went from %f to %f" % [idle, revving])
	check_near(engine.get_engine_pitch(), 2.0, 0.05)


func open_house() -> Node3D:
	var house = load("res://scripted/scripted.tscn").instantiate()
	house.set_script(null)
	house.get_node("Guards/Ada").add_child(Camera3D.new())
	add_child(house)
	while not HammeriteAudio.get_manager(house).mixer.get_route(Vector3(-2, 0, -2.5), Vector3(0, 1, 2)).reachable:
		await ticks(1)
	return house


# The root mean square of the next half second of sound.
func level() -> float:
	await ticks(5)
	capture.clear_buffer()
	var count := int(AudioServer.get_mix_rate() / 2.0)
	while not capture.can_get_buffer(count):
		await ticks(1)
	var sum := 0.0
	for frame in capture.get_buffer(count):
		sum += frame.length_squared()
	return sqrt(sum / count)
