extends TestCase
## Both emitter classes have the members of an AudioStreamPlayer3D, and survive misuse.

const PLAYER := &"AudioStreamPlayer3D"
const CLASSES := [&"HammeriteAudioEmitter3D", &"HammeriteAudioEngineEmitter3D"]
const VALUES := {
	"attenuation_model": 2,
	"volume_db": -3.0,
	"unit_size": 4.0,
	"max_db": 1.0,
	"pitch_scale": 1.5,
	"autoplay": true,
	"max_distance": 30.0,
	"max_polyphony": 3,
	"panning_strength": 0.5,
	"area_mask": 6,
	"playback_type": 1,
	"emission_angle_enabled": true,
	"emission_angle_degrees": 20.0,
	"emission_angle_filter_attenuation_db": -6.0,
	"attenuation_filter_cutoff_hz": 900.0,
	"attenuation_filter_db": -9.0,
	"doppler_tracking": 2,
	"parameters/looping": true,
}


func playing(kind := CLASSES[0]) -> Node3D:
	var emitter: Node3D = ClassDB.instantiate(kind)
	emitter.stream = Tones.loop()
	add_child(emitter)
	emitter.play()
	return emitter


func before_each():
	add_child(Camera3D.new())


func test_every_method_constant_signal_and_default_of_the_player_is_there():
	for kind in CLASSES:
		for method in ClassDB.class_get_method_list(PLAYER, true):
			check_eq(ClassDB.class_get_method_argument_count(kind, method.name), method.args.size(), method.name)
			check(ClassDB.class_has_method(kind, method.name), method.name)
		for constant in ClassDB.class_get_integer_constant_list(PLAYER, true):
			var value := ClassDB.class_get_integer_constant(PLAYER, constant)
			check_eq(ClassDB.class_get_integer_constant(kind, constant), value, constant)
		check(ClassDB.class_has_signal(kind, &"finished"))
		var pair := [ClassDB.instantiate(kind), AudioStreamPlayer3D.new()]
		for property in ClassDB.class_get_property_list(PLAYER, true).filter(func(entry): return entry.type != TYPE_NIL):
			check(property.name in pair[0], property.name)
			# Godot 4.7 has changed its own area_mask to 0. Saved emitters rely on 1.
			var default = 1 if property.name == "area_mask" else pair[1].get(property.name)
			check_eq(pair[0].get(property.name), default, property.name)
		pair.map(func(node): node.free())


func test_a_scene_whose_player_becomes_an_emitter_keeps_its_values_also_on_a_thread():
	var player := AudioStreamPlayer3D.new()
	player.stream = load("res://fixtures/engine/hum.ogg")
	for property in VALUES:
		player.set(property, VALUES[property])
	var scene := PackedScene.new()
	scene.pack(player)
	player.free()
	var folder := DirAccess.create_temp("scenes")
	ResourceSaver.save(scene, folder.get_current_dir().path_join("player.tscn"))
	var text := FileAccess.get_file_as_string(folder.get_current_dir().path_join("player.tscn"))
	for kind in CLASSES:
		var path := folder.get_current_dir().path_join(kind + ".tscn")
		FileAccess.open(path, FileAccess.WRITE).store_string(text.replace('type="%s"' % PLAYER, 'type="%s"' % kind))
		var thread := Thread.new()
		thread.start(func(): return load(path).instantiate())
		var emitter: Node = thread.wait_to_finish()
		add_child(emitter)
		await ticks(2)
		scene.pack(emitter)
		for copy in [emitter, emitter.duplicate(), scene.instantiate()]:
			check_eq([copy.get_class(), copy.get_child_count(true), copy.playing], [String(kind), 1, copy == emitter])
			for property in VALUES:
				check_eq(copy.get(property), VALUES[property], property)
			copy.free()


func test_a_value_that_is_no_number_is_refused_once_and_none_does_harm():
	TestLevel.open_ground(self)
	var emitter := playing()
	emitter.sound_type = &"radio"
	emitter.position.x = 3.0
	var properties := ClassDB.class_get_property_list(CLASSES[0], true)
	var numbers := properties.filter(func(entry): return entry.type == TYPE_FLOAT)
	var choices := [&"attenuation_model", &"max_polyphony", &"playback_type", &"doppler_tracking"]
	# volume_linear shares the rule of volume_db.
	expect_message("It keeps its value", numbers.size() - 1 + choices.size())
	for property in numbers:
		var before: float = emitter.get(property.name)
		for value in [NAN, INF, -INF, -1.0, 0.0, 1e-30, 1e30, before]:
			emitter.set(property.name, value)
			check(not is_nan(emitter.get(property.name)))
			await ticks(2)
	for property in choices:
		for value in [-1, 1 << 40]:
			emitter.set(property, value)
			check_between(emitter.get(property), 0, 1)
	check(emitter.playing)


func test_misuse_gets_one_message_each():
	expect_message("play() needs the node in the scene tree")
	expect_message("there is no playback")
	expect_message("the position to play from must be finite")
	expect_message("has no HammeriteAudioManager")
	expect_message("the position of a sound was not finite")
	expect_message("the loudness of a sound was negative")
	var emitter := HammeriteAudioEmitter3D.new()
	emitter.sound_type = &"radio"
	emitter.stream = Tones.loop()
	emitter.play()
	check(emitter.get_stream_playback() == null and not emitter.get_route().reachable)
	add_child(emitter)
	for from in [NAN, INF, -5.0, 1e30]:
		emitter.play(from)
		emitter.seek(from)
		HammeriteAudio.play_at(emitter.stream, &"", Vector3.INF)
		HammeriteAudio.play_at(emitter.stream, &"", Vector3.ZERO, null, -1.0)
		await ticks(2)
	emitter.position = Vector3(NAN, 0, 0)
	await ticks(2)
	check(emitter.playing)


func test_calls_from_a_thread_take_effect_on_the_main_one():
	for kind in CLASSES:
		var emitter := playing(kind)
		for step in [[emitter.stop, false], [emitter.play, true], [emitter.set_volume_db.bind(-6.0), true]]:
			WorkerThreadPool.wait_for_task_completion(WorkerThreadPool.add_task(step[0]))
			await ticks(2)
			check_eq(emitter.playing, step[1])
	var nodes := get_tree().get_node_count()
	var shot := func(): HammeriteAudio.play_at(Tones.wav([300], 10.0), &"", Vector3.ZERO)
	WorkerThreadPool.wait_for_task_completion(WorkerThreadPool.add_task(shot))
	await ticks(1)
	check(get_tree().get_node_count() > nodes)


func test_freeing_playing_emitters_and_their_levels_is_clean():
	var stream := Tones.loop()
	var nodes := Performance.get_monitor(Performance.OBJECT_NODE_COUNT)
	for level_number in 10:
		var level := TestLevel.open_ground(self)
		for index in 30:
			var emitter: Node3D = ClassDB.instantiate(CLASSES[index % 2])
			emitter.stream = stream
			emitter.sound_type = &"radio"
			level.add_child(emitter)
			emitter.play()
			HammeriteAudio.play_at(stream, &"step", Vector3.ONE, emitter)
		await ticks(1 + 2 * level_number)
		level.free()
	await ticks(2)
	check(Performance.get_monitor(Performance.OBJECT_NODE_COUNT) <= nodes)


func test_past_the_limit_of_one_shots_only_guards_hear_more():
	expect_message("over 256 sounds of play_at()")
	var level := TestLevel.open_ground(self)
	var long := Tones.wav([], 20.0)
	for shot in 300:
		HammeriteAudio.play_at(long, &"step", Vector3.ONE)
	await ticks(2)
	check_between(level.manager.get_child_count(true), 250, 257)
	check_eq(level.manager.get_stats().reported, 300)
