extends TestCase

const EAR := Vector3(0, 1.6, 0)
const EXACT := {listen_mode = HammeriteAudioReceiver3D.LISTEN_MANUAL, max_direction_error_degrees = 0}

var captions := HammeriteAudioCaptions.new()
var level: Node
var ear: Node


func before_each():
	add_child(captions)


func in_3d():
	level = TestLevel.open_ground(self)
	level.define(&"step", {caption = "a step"})
	ear = level.ear(EAR, [&"step"], EXACT)
	captions.receiver = ear


func in_2d():
	level = TileLevel.new(self).paint(["#"])
	level.define(&"step", {caption = "a step"})
	ear = level.ear(Vector2(320, 320), EXACT)
	captions.receiver_2d = ear


func line_for(offset) -> String:
	captions.clear()
	level.manager.hearing.report_sound(&"step", ear.position + offset)
	ear.listen()
	return captions.get_lines()[0]


func test_the_compass_is_fixed_to_the_world():
	in_3d()
	ear.rotation.y = 1
	check_eq(line_for(Vector3(0, 0, -5)), "You hear a step!")
	captions.direction_words = HammeriteAudioCaptions.WORDS_COMPASS
	captions.listener_name = "Billy"
	var names := ["north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west"]
	for eighth in 8:
		var offset := Vector3(0, 0, -5).rotated(Vector3.DOWN, eighth * TAU / 8 - 0.3)
		check_eq(line_for(offset), "Billy hears a step to the %s!" % names[eighth])
	check_eq(line_for(Vector3(1, 4, 0)), "Billy hears a step above!")
	check_eq(line_for(Vector3(0.5, -1.6, 0)), "Billy hears a step to the east!", "at his own feet")
	check_eq(line_for(Vector3.ZERO), "Billy hears a step!")


func test_relative_words_turn_with_the_listener():
	in_3d()
	captions.direction_words = HammeriteAudioCaptions.WORDS_RELATIVE
	check_eq(line_for(Vector3(0, 0, 5)), "You hear a step behind you!")
	check_eq(line_for(Vector3(-5, 0, -5)), "You hear a step ahead and to your left!")
	ear.rotation.y = PI / 2
	check_eq(line_for(Vector3(0, 0, -5)), "You hear a step to your right!")
	captions.listener_name = "Billy"
	check_eq(line_for(Vector3(0, 0, -5)), "Billy hears a step to the right!")


func test_the_words_follow_the_perceived_direction():
	in_3d()
	captions.direction_words = HammeriteAudioCaptions.WORDS_COMPASS
	level.wall(Vector2(-25, -1), Vector2(5, -1))
	check_eq(line_for(Vector3(0, 0, -2)), "You hear a step to the east!")


func test_in_2d_up_is_north_and_ahead_or_in_a_side_view_above():
	in_2d()
	captions.direction_words = HammeriteAudioCaptions.WORDS_COMPASS
	check_eq(line_for(Vector2(90, -90)), "You hear a step to the north-east!")
	captions.direction_words = HammeriteAudioCaptions.WORDS_RELATIVE
	check_eq(line_for(Vector2(0, -90)), "You hear a step ahead of you!")
	level.manager.side_view = true
	check_eq(line_for(Vector2(0, -90)), "You hear a step above you!")
	check_eq(line_for(Vector2(-90, 90)), "You hear a step below you and to your left!")


func test_an_emitter_is_announced_again_when_its_words_change():
	in_3d()
	captions.direction_words = HammeriteAudioCaptions.WORDS_COMPASS
	var said := []
	captions.captioned.connect(func(text, _sound): said.append(text))
	var emitter := HammeriteAudioEmitter3D.new()
	emitter.sound_type = &"step"
	level.add_child(emitter)
	emitter.play()
	for x in [5, 6, -5, -6]:
		emitter.position.x = x
		ear.listen()
	check_eq(said, ["You hear a step to the east!", "You hear a step to the west!"])


func test_the_sentence_and_the_words_are_translated():
	in_3d()
	captions.direction_words = HammeriteAudioCaptions.WORDS_COMPASS
	captions.listener_name = "{direction}"
	var german := Translation.new()
	german.locale = TranslationServer.get_locale()
	german.add_message("{listener} hears {sound} {direction}!", "{listener} hört {direction} {sound}!")
	german.add_message("to the north", "im Norden")
	german.add_message("a step", "einen Schritt")
	TranslationServer.add_translation(german)
	check_eq(line_for(Vector3(0, 0, -5)), "{direction} hört im Norden einen Schritt!")
	TranslationServer.remove_translation(german)
