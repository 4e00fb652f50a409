extends TestCase

const EAR := Vector3(0, 1, 0)
const TO_THE_RIGHT := Vector3(2, 1, 0)

var level: TestLevel
var ear: TestEar
var camera := Camera3D.new()
var captions := HammeriteAudioCaptions.new()
var texts := []


func before_each():
	level = TestLevel.open_ground(self)
	level.define(&"saw", {strength = 400.0, caption = "a chainsaw revving"})
	ear = level.ear(EAR, [&"saw", &"soft_step"])
	captions.receiver = ear
	captions.listener_name = "Billy"
	captions.captioned.connect(func(text, _sound): texts.append(text))
	add_child(captions)
	add_child(camera)
	while not level.route(TO_THE_RIGHT, EAR).reachable:
		await ticks(1)


func sound(type: StringName, at := TO_THE_RIGHT, maker: Node = null):
	HammeriteAudio.report_sound(type, at, maker)
	await ticks(2)


func labels() -> Array:
	return captions.find_children("", "Label", true, false)


func test_a_heard_sound_gets_a_line_for_a_while_and_a_drowned_one_none():
	HammeriteAudio.report_sound(&"soft_step", TO_THE_RIGHT)
	await sound(&"saw")
	check_eq([texts, ear.drowned_sounds.size()], [["Billy hears a chainsaw revving!"], 1])
	check_eq(labels().map(func(label): return label.text), texts)
	await ticks(185)
	check_eq([labels(), captions.get_lines()], [[], PackedStringArray()])


func test_with_no_name_or_caption_it_still_makes_a_sentence():
	captions.listener_name = ""
	await sound(&"soft_step")
	check_eq(texts, ["You hear soft step!"])


func test_repeats_refresh_their_line():
	var saws := [HammeriteAudioEmitter3D.new(), HammeriteAudioEmitter3D.new()]
	for index in 2:
		saws[index].sound_type = &"saw"
		saws[index].position = Vector3(4 * index - 2, 1, 0)
		add_child(saws[index])
		saws[index].play()
	await ticks(300)
	check_eq([texts.size(), labels().size()], [2, 2])
	saws[0].stop()
	saws[1].position = Vector3(0, 1, -2)
	await ticks(200)
	check_eq(labels().size(), 1)
	check_near(captions.get_arrow_angles()[0], 0.0)


func test_the_arrow_turns_with_the_camera_also_from_above():
	await sound(&"saw")
	check_near(captions.get_arrow_angles()[0], PI / 2)
	for pitch in [0.0, -PI / 2]:
		camera.rotation = Vector3(pitch, -PI / 4, 0)
		await ticks(2)
		check_near(captions.get_arrow_angles()[0], PI / 4)


func test_the_arrow_is_as_wrong_as_the_sound_is_faint():
	var worst := 0.0
	for step in 10:
		await sound(&"soft_step", Vector3(0, 1, -18))
		var direction: Vector3 = ear.sounds.back().direction
		check_near(captions.get_arrow_angles()[0], atan2(direction.x, -direction.z))
		worst = maxf(worst, absf(captions.get_arrow_angles()[0]))
	check_between(rad_to_deg(worst), 10.0, 48.0)


func test_the_text_is_translated_and_follows_a_change_of_language():
	var german := Translation.new()
	german.locale = "de"
	german.add_message("{listener} hears {sound}!", "{sound}, hört {listener}!")
	german.add_message("a chainsaw revving", "Eine Kettensäge")
	TranslationServer.add_translation(german)
	await sound(&"saw")
	TranslationServer.set_locale("de")
	await ticks(2)
	check_eq(labels()[0].text, "Eine Kettensäge, hört Billy!")
	TranslationServer.set_locale("en")
	TranslationServer.remove_translation(german)


func test_names_and_captions_stay_text():
	captions.listener_name = "[b]{sound}%s"
	level.define(&"saw", {caption = "[img]x[/img]{listener}"})
	await sound(&"saw")
	check_eq(labels()[0].text, "[b]{sound}%s hears [img]x[/img]{listener}!")
	check_eq(captions.find_children("", "RichTextLabel", true, false), [])


func test_the_theme_styles_text_and_arrow():
	captions.theme = Theme.new()
	captions.theme.set_font_size(&"font_size", &"Label", 40)
	captions.theme.set_type_variation(&"HammeriteAudioCaption", &"Label")
	captions.theme.set_color(&"font_color", &"HammeriteAudioCaption", Color.RED)
	await sound(&"saw")
	check_eq(labels()[0].get_theme_font_size(&"font_size"), 40)
	check_eq(captions.find_children("", "Polygon2D", true, false)[0].color, Color.RED)


func test_lines_are_limited_and_can_wait_for_the_next_turn():
	captions.max_lines = 2
	captions.line_seconds = 0.0
	for maker in [self, camera, level]:
		await sound(&"saw", TO_THE_RIGHT, maker)
	await ticks(600)
	check_eq([texts.size(), labels().size()], [3, 2])
	captions.clear()
	check_eq(labels(), [])


func test_the_receiver_can_be_swapped_or_freed_and_bad_values_are_refused():
	expect_message("line_seconds was NaN")
	expect_message("max_lines was negative")
	captions.line_seconds = NAN
	captions.max_lines = -1
	captions.receiver = level.ear(EAR, [&"soft_step"])
	captions.captioned.connect(func(_text, _sound): captions.clear())
	await sound(&"saw")
	await sound(&"soft_step")
	check_eq(texts, ["Billy hears soft step!"])
	captions.receiver.free()
	await sound(&"soft_step")
	check_eq(captions.receiver, null)
