extends AudioCase
## Several viewports that listen to one world, held against a plain player and against each ear alone.

var views: Array[SubViewport] = []


func before_each():
	camera.free()
	await silence()


func player_at(where: Vector3, yaw := 0.0) -> Camera3D:
	views.append(Sources.add(self, SubViewport.new(), {audio_listener_enable_3d = true}))
	return Sources.add(views[-1], Camera3D.new(), {position = where, rotation = Vector3.UP * yaw})


func player_in_2d(where: Vector2, zoom := 1.0) -> Camera2D:
	var properties := {audio_listener_enable_2d = true, world_2d = get_viewport().world_2d, size = Vector2i(400, 300)}
	views.append(Sources.add(self, SubViewport.new(), properties))
	return Sources.add(views[-1], Camera2D.new(), {position = where, zoom = Vector2.ONE * zoom})


func playing(kind: StringName, properties: Dictionary) -> Node:
	return Sources.add(self, ClassDB.instantiate(kind), properties.merged({stream = Tones.loop(), autoplay = true}))


func sound_of(kind: StringName, properties: Dictionary) -> Recording:
	var node := playing(kind, properties)
	await end_recording(0.25, 6)
	start_recording()
	var heard := await end_recording(0.1, 0)
	node.free()
	return heard


func check_same(actual: Recording, expected: Recording, message := ""):
	check(expected.level() > 0.003, message)
	check_near(actual.levels(), expected.levels(), 0.02 * expected.level(), message)


func test_in_the_open_each_speaker_gets_the_most_that_a_plain_player_gives_any_of_four_ears():
	TestLevel.open_ground(self)
	for ear in [[-6, 0, 0.0], [8, 1, 0.3], [0, 12, 2.0], [20, -20, 1.0]]:
		player_at(Vector3(ear[0], 1.6, ear[1]), ear[2])
	var radio := {position = Vector3(0, 1, -1), unit_size = 3.0, max_distance = 25.0}
	var most := Vector2.ZERO
	for listening in views:
		for view in views:
			view.audio_listener_enable_3d = view == listening
		most = most.max((await sound_of(&"AudioStreamPlayer3D", radio)).levels())
	for view in views:
		view.audio_listener_enable_3d = true
	check(most.length() > 0.02)
	check_near((await sound_of(&"HammeriteAudioEmitter3D", radio)).levels(), most, 0.0003)


func test_each_player_hears_by_his_own_route_and_nothing_by_the_others():
	var level := TestLevel.two_rooms(self, [])
	level.wall(Vector2(15, 0), Vector2(15, 10), [8.0])
	level.manager.room_reverb = 1.0
	player_at(Vector3(17, 1.6, 2))
	var radio := {position = Vector3(11, 1.6, 2), unit_size = 3.0, stream = Tones.noise(0.1, true)}
	var emitter := playing(&"HammeriteAudioEmitter3D", radio)
	await end_recording(1.0)
	var alone := await steady(0.1)
	start_recording()
	# He is nearer, and sealed off.
	player_at(Vector3(9, 1.6, 2))
	var joining := await end_recording(0.5)
	check(joining.peak() < 1.2 * alone.peak(), "no burst as he joins")
	check_same(await steady(0.1), alone)
	views[0].free()
	await end_recording(0.5)
	check((await steady(0.1)).level() < 0.01 * alone.level())
	check(not emitter.get_route().reachable)


func test_a_one_shot_and_the_rain_reach_player_two_while_player_one_is_sealed_in():
	var level := TestLevel.open_ground(self)
	level.room(Rect2(-10, -10, 8, 8))
	player_at(Vector3(-6, 1.6, -6))
	player_at(Vector3(20, 1.6, 0))
	await level.until_ready()
	start_recording()
	HammeriteAudio.play_at(Tones.wav([Tones.LOW], 0.1), &"", Vector3(22, 1.6, 0))
	var shot := (await end_recording(0.4, 6)).trimmed()
	check(shot.level() > 0.05 and shot.balance() > 5.0, "%f, %f" % [shot.level(), shot.balance()])
	check_near((await sound_of(&"HammeriteAudioAmbience3D", {})).level(), Tones.AMPLITUDE, 0.002)


func test_in_2d_they_are_mixed_as_for_a_plain_player_and_each_has_its_route():
	get_viewport().audio_listener_enable_2d = false
	var flat := TileLevel.new(self).paint(["#####", "#...#", "#####"])
	var first := player_in_2d(flat.at(10, 9), 2.0)
	player_in_2d(flat.at(2, 4))
	Sources.add(views[1], AudioListener2D.new(), {position = flat.at(-1, 4), rotation = 0.5}).make_current()
	var radio := {position = flat.at(4, 4), max_distance = 500.0}
	var plain := await sound_of(&"AudioStreamPlayer2D", radio)
	check_same(await sound_of(&"HammeriteAudioEmitter2D", radio), plain)
	first.position = flat.at(3, 1)
	var with_one_sealed_in := await sound_of(&"HammeriteAudioEmitter2D", radio)
	views[0].free()
	check_same(with_one_sealed_in, await sound_of(&"AudioStreamPlayer2D", radio))
	get_viewport().audio_listener_enable_2d = true


func test_a_fifth_ear_gets_one_message():
	for x in 5:
		player_at(Vector3(x, 0, 0))
	expect_message("over 4 viewports listen")
	check((await sound_of(&"HammeriteAudioEmitter3D", {})).level() > 0.01)
