extends AudioCase
## What the player hears of a 2D emitter, held against a plain AudioStreamPlayer2D, and what guards hear of it.

const PLAYER := &"AudioStreamPlayer2D"
const EMITTER := &"HammeriteAudioEmitter2D"
## The sound is left of the ear, behind the wall, and the doorway is far to the right.
const TWO_ROOMS := [
	"####################",
	"#..................#",
	"#..................#",
	"################.###",
	"#..................#",
	"#..................#",
	"####################",
]
const SOUND_CELL := Vector2i(2, 1)
const EAR_CELL := Vector2i(6, 5)
const DOORWAY := Vector2i(16, 3)
const VALUES := {
	"volume_db": -3.0,
	"pitch_scale": 1.5,
	"autoplay": true,
	"max_distance": 300.0,
	"attenuation": 2.0,
	"max_polyphony": 3,
	"panning_strength": 0.5,
	"area_mask": 6,
	"playback_type": 1,
	"parameters/looping": true,
}

var listener := AudioListener2D.new()
var level: TileLevel


func put(node: Node2D, where: Vector2, properties := {}) -> Node2D:
	for property in properties:
		node.set(property, properties[property])
	node.position = where
	add_child(node)
	return node


func playing(kind: StringName, where: Vector2, properties := {}) -> Node2D:
	var node := put(ClassDB.instantiate(kind), where, properties.merged({stream = Tones.chord()}))
	node.play()
	return node


func sound_of(kind: StringName, where: Vector2, properties := {}) -> Recording:
	var node := playing(kind, where, properties)
	await end_recording(0.25)
	start_recording()
	var recording := await end_recording(0.2, 0)
	node.free()
	return recording


func check_same(actual: Recording, expected: Recording, message := ""):
	check(expected.level() > 0.005, message)
	check_near(actual.decibels(), expected.decibels(), 0.15, message)
	check_near(actual.balance(), expected.balance(), 0.15, message)


func listen_at(where: Vector2):
	put(listener, where).make_current()


func build(plan := TWO_ROOMS):
	level = TileLevel.new(self).paint(plan)
	listen_at(cell(EAR_CELL))


func cell(which: Vector2i) -> Vector2:
	return level.at(which.x, which.y)


func guard(where: Vector2) -> Array:
	var receiver := HammeriteAudioReceiver2D.new()
	var sounds := []
	receiver.heard_types = [&"radio", &"step"]
	receiver.heard.connect(func(sound): sounds.append(sound))
	put(receiver, where)
	return sounds


func after_each():
	if listener.get_parent() == null:
		listener.free()


func test_with_no_manager_it_is_a_plain_player_for_the_screen_a_camera_and_a_listener():
	var properties := {attenuation = 2.0, max_distance = 900.0, volume_db = 6.0, panning_strength = 2.0}
	var where := Vector2(200, 100)
	check_same(await sound_of(EMITTER, where), await sound_of(PLAYER, where), "screen")
	put(Camera2D.new(), Vector2(-100, 0), {zoom = Vector2(0.5, 0.5), ignore_rotation = false, rotation = 0.4})
	check_same(await sound_of(EMITTER, where, properties), await sound_of(PLAYER, where, properties), "camera")
	listen_at(Vector2(500, 0))
	check_same(await sound_of(EMITTER, where, properties), await sound_of(PLAYER, where, properties), "listener")


func test_in_the_open_it_is_a_plain_player_and_follows_the_ear_and_its_own_parent():
	build()
	var properties := {attenuation = 1.5, max_distance = 600.0}
	var carrier := put(Node2D.new(), level.at(14, 5))
	var emitter := playing(EMITTER, carrier.position, properties)
	emitter.reparent(carrier)
	await steady(0.05)
	carrier.position = level.at(2, 4)
	listener.position = level.at(12, 5)
	var moved := await steady()
	emitter.free()
	check(moved.balance() < -1.0)
	check_same(moved, await sound_of(PLAYER, carrier.position, properties))
	check_near(moved.brightness(), 0.0, 0.6)


func test_behind_a_wall_it_sounds_from_the_doorway_as_loud_as_the_way_is_long():
	build()
	level.manager.corner_loss = 0.0
	# By the two corners of the doorway's left side.
	var corners := [cell(DOORWAY) - Vector2(16, 16), cell(DOORWAY) + Vector2(-16, 16)]
	var way: float = cell(SOUND_CELL).distance_to(corners[0]) + 32.0 + corners[1].distance_to(cell(EAR_CELL))
	for pixels_per_meter in [32.0, 64.0]:
		level.manager.pixels_per_meter = pixels_per_meter
		var heard := await sound_of(EMITTER, cell(SOUND_CELL), {max_distance = 1200.0})
		var at_doorway := await sound_of(PLAYER, cell(DOORWAY) - Vector2(16, 0), {max_distance = 1e9})
		var left := linear_to_db(heard.amplitude(Tones.LOW) / at_doorway.amplitude(Tones.LOW))
		check_near(left, linear_to_db(1.0 - way / 1200.0), 0.4)
		check(at_doorway.balance() > 1.0)
		check_near(heard.balance(), at_doorway.balance(), 0.3)
		check(heard.brightness() < -1.0)
	check((await sound_of(PLAYER, cell(SOUND_CELL))).balance() < -0.3)
	check_eq((await sound_of(EMITTER, cell(SOUND_CELL), {max_distance = way - 20.0})).peak(), 0.0)


func test_a_door_that_shuts_makes_it_quieter_and_duller():
	build()
	var door: HammeriteAudioPortal2D = put(HammeriteAudioPortal2D.new(), cell(DOORWAY), {openness = 1.0})
	var emitter := playing(EMITTER, cell(SOUND_CELL))
	var open := await steady()
	var open_route: HammeriteAudioRoute2D = emitter.get_route()
	door.openness = 0.0
	var shut := await steady()
	var shut_route: HammeriteAudioRoute2D = emitter.get_route()
	var pixels := 32.0 * open_route.distance
	var expected := linear_to_db((2000.0 - pixels - 320.0) / (2000.0 - pixels))
	check_near(linear_to_db(shut.amplitude(Tones.LOW) / open.amplitude(Tones.LOW)), expected - 15.0, 0.3)
	check(shut.brightness() < open.brightness() - 6.0)
	check_near(shut_route.distance, open_route.distance + 10.0, 0.1)
	check_near(shut_route.points[0], cell(SOUND_CELL), 0.01)
	check_near(shut_route.points[-1], cell(EAR_CELL), 0.01)
	check(shut_route.apparent_position.distance_to(cell(DOORWAY)) < 32.0 and shut_route.muffling >= 0.5)


func test_a_sealed_room_is_silent_but_for_wall_bleed_until_a_wall_is_dug():
	build()
	level.put(DOORWAY, true)
	var emitter := playing(EMITTER, cell(SOUND_CELL))
	check_eq([(await steady()).peak(), emitter.get_route().reachable], [0.0, false])
	level.manager.wall_bleed = 1.0
	var thud := await steady()
	check(thud.level() > 0.005 and thud.brightness() < -20.0 and thud.balance() < 0.0)
	level.manager.wall_bleed = 0.0
	level.put(Vector2i(4, 3), false)
	var dug := await steady()
	check(dug.level() > thud.level() and dug.brightness() > -6.0)


func test_two_doorways_on_either_side_are_heard_alike():
	var room := ["#...........#", "#...........#"]
	build(["#############"] + room + ["#.#########.#"] + room + ["#############"])
	listener.position.x += 2.0
	playing(EMITTER, level.at(6, 1))
	var both := await steady()
	level.put(Vector2i(1, 3), true)
	var right := await steady()
	check(right.balance() > 0.5)
	check(absf(both.balance()) < right.balance() / 4.0)


func test_with_no_listener_the_route_ends_at_the_camera_and_a_3d_map_has_no_say():
	level = TileLevel.new(self).paint(TWO_ROOMS)
	TestLevel.open_ground(self)
	place(HammeriteAudioEmitter3D.new(), Vector3.ONE, {stream = Tones.loop([]), autoplay = true})
	var view: Camera2D = put(Camera2D.new(), cell(EAR_CELL), {zoom = Vector2(1.5, 1.5)})
	var emitter := playing(EMITTER, cell(SOUND_CELL))
	check((await steady()).balance() > 1.0)
	check_near(emitter.get_route().points[-1], cell(EAR_CELL), 0.01)
	view.position = level.at(10, 1)
	check((await steady()).balance() < -1.0)
	check_near(emitter.get_route().length, 8.0, 0.01)


func test_guards_hear_it_by_its_route_and_it_drowns_a_step():
	build()
	var sounds := guard(level.at(12, 5))
	var radio := playing(EMITTER, level.at(12, 2), {sound_type = &"radio", loudness = 8.0, stream = null})
	await ticks(70)
	if not check_eq(sounds.map(func(sound): return sound.is_repeat), [false, true, true]):
		return
	check_eq([sounds[0].emitter, sounds[0].position], [radio, radio.position])
	check_near(sounds[0].distance, Vector2(3.5, 0.5).length() + 1.0 + Vector2(3.5, 1.5).length(), 0.15)
	for is_masked in [true, false]:
		radio.playing = is_masked
		await ticks(70)
		HammeriteAudio2D.report_sound(&"step", level.at(10, 5), null, 0.3)
		await ticks(2)
		check_eq(sounds.any(func(sound): return sound.type == &"step"), not is_masked)


func test_out_of_the_tree_it_is_silent_for_guards_and_plays_on_when_it_is_back():
	build()
	var sounds := guard(level.at(12, 5))
	var radio := playing(EMITTER, level.at(10, 5), {sound_type = &"radio"})
	await ticks(5)
	remove_child(radio)
	check_eq([(await steady()).peak(), sounds.size()], [0.0, 1])
	add_child(radio)
	check((await steady()).level() > 0.01 and sounds.size() > 1)


func test_one_shots_sound_as_an_emitter_does_and_free_themselves():
	build()
	var sounds := guard(level.at(5, 1))
	var tone := Tones.wav([Tones.LOW], 0.5)
	var like := {sound_type = &"step", loudness = 4.0, max_distance = 0.0, stream = Tones.loop()}
	var expected := await sound_of(EMITTER, cell(SOUND_CELL), like)
	var nodes := get_tree().get_node_count()
	await silence()
	sounds.clear()
	HammeriteAudio2D.play_at(tone, &"step", cell(SOUND_CELL), null, 4.0)
	check_same((await end_recording(0.9)).trimmed().part(0.1, 0.4), expected, "play_at")
	start_recording()
	var shot := HammeriteAudio2D.play_one_shot(tone, &"step", cell(SOUND_CELL), null, 4.0, "coin")
	var ends := []
	shot.finished.connect(func(): ends.append(true))
	shot.volume_db = -6.0
	var quieter := (await end_recording(0.9)).trimmed().part(0.1, 0.4)
	check_near(quieter.decibels(), expected.decibels() - 6.0, 0.15)
	await ticks(3)
	check_eq([ends.size(), is_instance_valid(shot), get_tree().get_node_count()], [1, false, nodes])
	check_eq(sounds.map(func(sound): return sound.data), [null, "coin"])
	check(sounds.all(func(sound): return sound.position == cell(SOUND_CELL)))


func test_a_one_shot_fades_out_where_guards_stop_hearing_it_and_can_follow_a_parent():
	build()
	await silence()
	HammeriteAudio2D.play_at(Tones.wav([Tones.LOW], 0.2), &"step", level.at(18, 5), null, 0.2)
	check_eq((await end_recording(0.3)).peak(), 0.0)
	var carrier := put(Node2D.new(), level.at(18, 5))
	var shot := HammeriteAudio2D.play_one_shot(Tones.wav([Tones.LOW], 3.0), &"", carrier.position)
	await ticks(1)
	shot.reparent(carrier)
	carrier.position = level.at(1, 4)
	var heard := await steady()
	shot.stop()
	check_same(heard, await sound_of(PLAYER, carrier.position, {stream = Tones.loop()}))


func test_every_method_and_default_of_the_player_is_there():
	for method in ClassDB.class_get_method_list(PLAYER, true):
		check(ClassDB.class_has_method(EMITTER, method.name), method.name)
		check_eq(ClassDB.class_get_method_argument_count(EMITTER, method.name), method.args.size(), method.name)
	var pair := [ClassDB.instantiate(EMITTER), ClassDB.instantiate(PLAYER)]
	for property in ClassDB.class_get_property_list(PLAYER, true):
		check(property.name in pair[0], property.name)
		# Godot 4.7 has changed its own area_mask to 0.
		check_eq(pair[0].get(property.name), 1 if property.name == "area_mask" else pair[1].get(property.name), property.name)
	pair.map(func(node): node.free())


func test_a_scene_whose_player_becomes_an_emitter_keeps_its_values():
	var player := AudioStreamPlayer2D.new()
	player.stream = load("res://fixtures/engine/hum.ogg")
	for property in VALUES:
		player.set(property, VALUES[property])
	var scene := PackedScene.new()
	scene.pack(player)
	player.free()
	var folder := DirAccess.create_temp("scenes")
	var path := folder.get_current_dir().path_join("player.tscn")
	ResourceSaver.save(scene, path)
	var text := FileAccess.get_file_as_string(path).replace('type="%s"' % PLAYER, 'type="%s"' % EMITTER)
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
	var emitter: Node2D = load(path).instantiate()
	listen_at(Vector2.ZERO)
	add_child(emitter)
	check((await steady()).level() > 0.005)
	scene.pack(emitter)
	for copy in [emitter, emitter.duplicate(), scene.instantiate()]:
		check_eq([copy.get_class(), copy.get_child_count(true), copy.playing], [String(EMITTER), 1, copy == emitter])
		for property in VALUES:
			check_eq(copy.get(property), VALUES[property], property)
		copy.free()


func test_a_value_that_is_no_number_is_refused_once_and_none_does_harm():
	build()
	var emitter := playing(EMITTER, cell(SOUND_CELL), {sound_type = &"radio"})
	var before := await steady()
	var numbers := ClassDB.class_get_property_list(EMITTER, true).filter(func(entry): return entry.type == TYPE_FLOAT)
	# volume_linear shares the rule of volume_db.
	expect_message("It keeps its value", numbers.size() - 1)
	for property in numbers:
		for value in [NAN, INF, -INF, -1.0, 0.0, 1e-30, 1e30, emitter.get(property.name)]:
			emitter.set(property.name, value)
			check(not is_nan(emitter.get(property.name)))
			await ticks(2)
	check_same(await steady(), before)


func test_misuse_gets_one_message_each():
	expect_message("play() needs the node in the scene tree")
	expect_message("has no HammeriteAudioManager2D")
	expect_message("the position of a sound was not finite")
	var emitter := HammeriteAudioEmitter2D.new()
	emitter.play()
	check(not emitter.get_route().reachable)
	put(emitter, Vector2.ZERO, {sound_type = &"radio", stream = Tones.loop()}).play()
	HammeriteAudio2D.play_at(emitter.stream, &"", Vector2.INF)
	var shot := HammeriteAudio2D.play_one_shot(emitter.stream, &"", Vector2(NAN, 0))
	await ticks(3)
	emitter.position = Vector2(NAN, 0)
	check_eq([(await steady()).peak(), emitter.playing, is_instance_valid(shot)], [0.0, true, false])
