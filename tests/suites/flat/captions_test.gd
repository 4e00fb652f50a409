extends TestCase

const TWO_ROOMS := ["#########", "#.......#", "#######.#", "#.......#", "#.......#", "#.......#", "#########"]

var level: TileLevel
var ear := HammeriteAudioReceiver2D.new()
var captions := HammeriteAudioCaptions.new()
var captioned := []


func before_each():
	level = TileLevel.new(self).paint(TWO_ROOMS)
	ear.position = level.at(3, 4)
	ear.heard_types = [&"saw"]
	# Every sound is placed exactly.
	ear.clear_strength = 0.001
	level.add_child(ear)
	var hud := CanvasLayer.new()
	add_child(hud)
	hud.add_child(captions)
	captions.receiver_2d = ear
	captions.captioned_2d.connect(func(text, sound): captioned.append([text, sound]))
	captions.captioned.connect(func(_text, _sound): check(false, "the 3D signal"))
	await ticks(2)


func saw(at: Vector2):
	HammeriteAudio2D.report_sound(&"saw", at, null, 2.0)
	await ticks(2)


func arrow() -> Vector2:
	return Vector2.UP.rotated(captions.get_arrow_angles()[0])


func test_a_heard_sound_gets_a_line_for_a_while():
	captions.listener_name = "Billy"
	await saw(level.at(5, 4))
	check_eq(captions.get_lines(), PackedStringArray(["Billy hears saw!"]))
	check_eq(captioned.map(func(pair): return [pair[0], pair[1].position]), [["Billy hears saw!", level.at(5, 4)]])
	await ticks(185)
	check(captions.get_lines().is_empty())


func test_the_arrow_points_to_the_sound_or_its_doorway_however_the_receiver_is_turned():
	ear.rotation = 1.0
	for step in [Vector2.UP, Vector2.RIGHT, Vector2.DOWN, Vector2(-1, 1)]:
		await saw(ear.position + 32.0 * step)
		check_near(arrow(), step.normalized(), 0.01)
	await saw(level.at(3, 1))
	check_near(arrow(), ear.position.direction_to(level.at(7, 2) + Vector2(-16, 16)), 0.05)


func test_the_arrow_turns_with_the_camera():
	await saw(level.at(5, 4))
	var camera := Camera2D.new()
	camera.ignore_rotation = false
	camera.rotation = PI / 2
	add_child(camera)
	await ticks(3)
	check_near(arrow(), Vector2.UP, 0.01)


func test_an_emitter_keeps_one_line_up():
	var emitter := HammeriteAudioEmitter2D.new()
	emitter.sound_type = &"saw"
	emitter.position = level.at(5, 4)
	add_child(emitter)
	emitter.play()
	await ticks(240)
	check_eq([captioned.size(), captions.get_lines().size()], [1, 1])


func test_the_receiver_can_be_taken_away_or_freed():
	captions.receiver_2d = null
	await saw(level.at(5, 4))
	check_eq(captioned, [])
	captions.receiver_2d = ear
	await saw(level.at(5, 4))
	ear.free()
	await ticks(2)
	check_eq([captions.receiver_2d, captions.get_lines().size()], [null, 1])
