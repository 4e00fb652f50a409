extends TestCase
## Every property and argument gets every wild value of its type. Only the addon's own messages may be logged.

const STATIC_CLASSES := ["HammeriteAudio", "HammeriteAudio2D"]
const SOUND := Vector3(7, 0, 2)
const FLAT_SOUND := Vector2(48, 48)

var level: TestLevel
var flat: TileLevel
var objects := {}
var rounds := 0
## Some wild values rightly leave the receiver deaf, and then there is no sound to check.
var rounds_heard := 0


func before_each():
	allow_messages("Hammerite Audio: ")
	level = TestLevel.two_rooms(self, [8.0]).bake()
	var ear := level.ear(Vector3(13, 1.6, 2))
	var hum := AudioStreamWAV.new()
	hum.data = PackedByteArray(range(4000))
	var engine_sound := HammeriteAudioEngineSound.new()
	engine_sound.engines = [HammeriteAudioEngine.new()]
	engine_sound.engines[0].engine_name = &"step"
	engine_sound.stream = hum
	engine_sound.layers = [HammeriteAudioEngineLayer.new()]
	engine_sound.layers[0].stream = hum
	engine_sound.coast_layers = engine_sound.layers.duplicate()
	engine_sound.start_sound = hum
	engine_sound.stop_sound = hum
	engine_sound.gears = [0.5, 1]
	objects = {
		&"Node": level,
		&"AudioStream": hum,
		&"HammeriteAudioManager": level.manager,
		&"HammeriteAudioHearing": level.manager.hearing,
		&"HammeriteAudioMixer": level.manager.mixer,
		&"HammeriteAudioReceiver3D": ear,
		&"HammeriteAudioPortal3D": level.portal(Vector2(10, 8), 0.9),
		&"HammeriteAudioSoundType": level.define(&"step"),
		&"HammeriteAudioEngineSound": engine_sound,
		&"HammeriteAudioEngine": engine_sound.engines[0],
		&"HammeriteAudioEngineLayer": engine_sound.layers[0],
	}
	add_flat_level()
	for name in Api.classes():
		if name not in objects and ClassDB.can_instantiate(name):
			objects[StringName(name)] = ClassDB.instantiate(name)
	for object in objects.values() + [Camera3D.new()]:
		if object is Node and not object.is_inside_tree():
			(flat if object is Node2D else level).add_child(object)
	objects.HammeriteAudioNoiseArea2D.add_child(CollisionShape2D.new())
	objects.HammeriteAudioNoiseArea2D.get_child(0).shape = CapsuleShape2D.new()
	objects.HammeriteAudioNoiseArea2D.position = flat.at(1, 3)
	objects.HammeriteAudioPortal2D.position = flat.at(3, 3)
	objects.HammeriteAudioEmitter2D.stream = hum
	objects.HammeriteAudioEmitter2D.position = FLAT_SOUND
	objects.HammeriteAudioEmitter2D.sound_type = &"hum"
	objects.HammeriteAudioNoiseArea3D.add_child(CollisionShape3D.new())
	objects.HammeriteAudioNoiseArea3D.get_child(0).shape = CapsuleShape3D.new()
	objects.HammeriteAudioNoiseArea3D.position = SOUND + Vector3(-2, 1, 0)
	objects[&"HammeriteAudioHeard"] = HammeriteAudioHeard.from_dictionary({type = &"step"})
	objects.HammeriteAudioCaptions.receiver = ear
	objects.HammeriteAudioEmitter3D.stream = hum
	objects.HammeriteAudioAmbience3D.stream = hum
	objects.HammeriteAudioAmbience3D.strength = 10.0
	objects.HammeriteAudioEngineEmitter3D.places = [objects.HammeriteAudioNoiseArea3D.get_child(0), ear]
	objects.HammeriteAudioEmitter2D.places = [objects.HammeriteAudioNoiseArea2D.get_child(0)]
	objects.HammeriteAudioEngineEmitter3D.engine_sound = engine_sound
	objects.HammeriteAudioEngineEmitter3D.follows = [objects.HammeriteAudioEngineFollow]
	objects.HammeriteAudioEngineEmitter3D.set_intensity(&"step", 0.75)
	for emitter in [objects.HammeriteAudioEmitter3D, objects.HammeriteAudioEngineEmitter3D]:
		emitter.position = SOUND
		emitter.sound_type = &"hum"
	ear.add_heard_type(&"hum")


func add_flat_level():
	flat = TileLevel.new(self, true, true).paint(["#######", "#..#..#", "#..#..#", "#.....#", "#######"])
	flat.add_child(Camera2D.new())
	objects[&"HammeriteAudioManager2D"] = flat.manager
	objects[&"HammeriteAudioHearing2D"] = flat.manager.hearing
	objects[&"HammeriteAudioMixer2D"] = flat.manager.mixer
	objects[&"HammeriteAudioReceiver2D"] = flat.ear(flat.at(5, 1))
	objects[&"HammeriteAudioHeard2D"] = HammeriteAudioHeard2D.from_dictionary({type = &"step"})


func after_each():
	objects.clear()
	flat.free()
	level.free()
	await silence()


func exercise():
	objects.HammeriteAudioEmitter3D.play()
	objects.HammeriteAudioEngineEmitter3D.play()
	objects.HammeriteAudioEmitter2D.play()
	objects.HammeriteAudioAmbience3D.play()
	HammeriteAudio.report_sound(&"step", SOUND)
	HammeriteAudio2D.report_sound(&"step", FLAT_SOUND)
	await ticks(2)
	rounds += 1
	if objects.HammeriteAudioReceiver3D.sounds:
		rounds_heard += 1
	for sound in objects.HammeriteAudioReceiver3D.sounds:
		var sum: Vector3 = sound.estimated_position + sound.apparent_position + Vector3.ONE * sound.strength
		check(sum.is_finite() and sound.direction.is_normalized() and is_finite(sound.uncertainty))
	objects.HammeriteAudioReceiver3D.sounds.clear()
	for sound in objects.HammeriteAudioReceiver2D.get_meta("sounds"):
		check((sound.estimated_position + sound.apparent_position).is_finite() and sound.direction.is_normalized())
	objects.HammeriteAudioReceiver2D.get_meta("sounds").clear()


func check_still_hears():
	check_between(float(rounds_heard) / rounds, 0.6, 1.0, "the share of rounds with a sound to check")
	objects.HammeriteAudioEmitter3D.stop()
	objects.HammeriteAudioEngineEmitter3D.stop()
	objects.HammeriteAudioEmitter2D.stop()
	objects.HammeriteAudioAmbience3D.stop()
	var ear := level.ear(SOUND, [&"last"])
	var flat_ear := flat.ear(FLAT_SOUND, {heard_types = [&"last"]})
	HammeriteAudio2D.report_sound(&"last", FLAT_SOUND)
	HammeriteAudio.report_sound(&"last", SOUND)
	await ticks(1)
	check_eq(ear.strengths(), [100])
	check_eq(flat_ear.get_meta("sounds").size(), 1)


func test_every_property_survives_wild_values():
	var tried := 0
	for name in Api.classes().filter(func(name): return name in objects):
		for property in Api.properties(name):
			if not ClassDB.class_get_property_setter(name, property.name):
				continue
			var before = objects[name].get(property.name)
			for value in WildValues.of(property):
				objects[name].set(property.name, value)
				await exercise()
				tried += 1
			objects[name].set(property.name, before)
	check_between(tried, 500, INF)
	await check_still_hears()


func test_every_argument_survives_wild_values():
	var tried := 0
	for name in Api.classes().filter(func(name): return name in objects or name in STATIC_CLASSES):
		var setters := Api.properties(name).map(func(it): return String(ClassDB.class_get_property_setter(name, it.name)))
		for method in Api.methods(name).filter(func(method): return method.name not in setters):
			for at in method.args.size():
				for value in WildValues.of(method.args[at]):
					var arguments: Array = method.args.map(WildValues.tame.bind(objects))
					arguments[at] = value
					if name in objects:
						objects[name].callv(method.name, arguments)
					else:
						ClassDB.callv("class_call_static", [name, method.name] + arguments)
					await exercise()
					tried += 1
	check_between(tried, 200, INF)
	await check_still_hears()


func test_nodes_survive_wild_transforms():
	# Godot's physics says these of any area that is flat or far away.
	allow_messages("Object went too far away")
	allow_messages('Condition "det == 0" is true')
	# And its navigation this, of such a tile map.
	allow_messages("Navigation region synchronization had")
	for node in objects.values().filter(func(object): return object is Node3D and object != level):
		for origin in [Vector3(NAN, 0, 0), Vector3.INF, Vector3.ONE * 1e30, SOUND]:
			for size in [0.0, -1.0, 1e20]:
				var before: Transform3D = node.transform
				node.transform = Transform3D(Basis.from_scale(Vector3.ONE * size), origin)
				await exercise()
				node.transform = before
	for node in objects.values().filter(func(object): return object is Node2D) + [flat.layer]:
		for origin in [Vector2(NAN, 0), Vector2.INF, Vector2.ONE * 1e30, FLAT_SOUND]:
			for size in [1e-10, -1.0, 1e20]:
				var before: Transform2D = node.transform
				node.transform = Transform2D(0, Vector2.ONE * size, 0, origin)
				await exercise()
				node.transform = before
	await check_still_hears()
