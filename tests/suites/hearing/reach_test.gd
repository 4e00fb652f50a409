extends TestCase

const EAR := Vector3(0, 1.6, 0)

var level: TestLevel
var ear: TestEar


func before_each():
	level = TestLevel.open_ground(self)
	ear = level.ear(EAR)


func after_each():
	ProjectSettings.set_setting("hammerite_audio/sound_types", "")


func strength_from(distance: float, loudness := 1.0) -> float:
	ear.sounds.clear()
	HammeriteAudio.report_sound(&"step", EAR + Vector3(distance, 0, 0), null, loudness)
	await ticks(20)
	return ear.sounds[0].strength if ear.sounds else 0.0


func test_an_undefined_type_falls_from_100_to_nothing_in_20_metres():
	check_near(await strength_from(5), 75.0)
	check_near(await strength_from(19), 5.0)
	check_eq(await strength_from(20), 0.0)


func test_loudness_scales_strength_and_reach_and_sensitivity_only_reach():
	check_near(await strength_from(20, 2.0), 100.0)
	ear.sensitivity = 2.0
	check_near(await strength_from(20), 50.0)


func test_edits_to_a_type_apply_at_once():
	var step := level.define(&"step", {strength = 50})
	check_near(await strength_from(5), 25.0)
	step.range = 25
	check_near(await strength_from(5), 40.0)
	step.falloff = Curve.new()
	step.falloff.add_point(Vector2(0, 1))
	check_near(await strength_from(20), 50.0)
	step.falloff.set_point_value(0, 0.5)
	check_near(await strength_from(20), 25.0)
	level.manager.sound_types.clear()
	check_near(await strength_from(5), 75.0)


func test_a_manager_overrides_the_projects_types_by_name():
	var step := HammeriteAudioSoundType.new()
	step.name = &"step"
	step.strength = 200
	var list := HammeriteAudioSoundTypeList.new()
	list.sound_types = [step]
	ResourceSaver.save(list, "user://project_sound_types.tres")
	ProjectSettings.set_setting("hammerite_audio/sound_types", "user://project_sound_types.tres")
	check_near(await strength_from(0), 200.0)
	level.define(&"step", {strength = 30})
	check_near(await strength_from(0), 30.0)


func test_a_missing_project_list_is_named_once():
	expect_message("names res://nowhere.tres")
	ProjectSettings.set_setting("hammerite_audio/sound_types", "res://nowhere.tres")
	check_near(await strength_from(5), 75.0)


func test_each_step_stops_what_it_can():
	level.ear(Vector3(25, 1.6, 25))
	HammeriteAudio.report_sound(&"cough", EAR)
	await ticks(1)
	var stats := {reported = 1, ignored = 1, out_of_range = 0, routes = 0, heard = 0, drowned = 0, server_queries = 0}
	check_eq(level.manager.get_stats(), stats)
	HammeriteAudio.report_sound(&"step", EAR)
	HammeriteAudio.report_sound(&"step", Vector3(-15, 0, 0))
	await ticks(1)
	stats.merge({reported = 3, out_of_range = 2, routes = 2, heard = 1, drowned = 1}, true)
	check_eq(level.manager.get_stats(), stats)


func test_an_idle_receiver_has_no_callback():
	check(not (ear.is_processing() or ear.is_physics_processing()))
	check(not (ear.is_processing_internal() or ear.is_physics_processing_internal()))
	check(not ear.is_transform_notification_enabled())


func test_subscriptions_follow_the_receiver():
	var hearing := level.manager.hearing
	ear.add_heard_type(&"cough")
	ear.add_heard_type(&"cough")
	ear.remove_heard_type(&"step")
	check_eq(Array(ear.heard_types), [&"cough"])
	check(HammeriteAudio.anyone_hears(&"cough") and not hearing.anyone_hears(&"step"))
	ear.heard_types[0] = &"sneeze"
	check(hearing.anyone_hears(&"cough"), "an edit in place is not seen")
	hearing.register_listener(ear)
	check(hearing.anyone_hears(&"sneeze") and not hearing.anyone_hears(&"cough"))
	ear.heard_types.clear()
	hearing.unregister_listener(ear)
	check(not hearing.anyone_hears(&"sneeze"))
	var untyped = ear
	untyped.heard_types = ["step"]
	check(hearing.anyone_hears(&"step"))
	ear.enabled = false
	check(not hearing.anyone_hears(&"step"))


func test_a_background_type_is_heard_of_while_any_listener_is_registered():
	level.define(&"rain", {background = true})
	check(HammeriteAudio.anyone_hears(&"rain"))
	ear.free()
	check(not HammeriteAudio.anyone_hears(&"rain"))


func test_a_sound_carries_the_truth():
	var emitter := Node3D.new()
	level.add_child(emitter)
	HammeriteAudio.report_sound(&"step", Vector3(10, 1.6, 0), emitter, 1.0, {boots = true})
	await ticks(1)
	var sound := ear.sounds[0]
	check_eq([sound.type, sound.position, sound.emitter], [&"step", Vector3(10, 1.6, 0), emitter])
	check_eq([sound.data, sound.is_repeat], [{boots = true}, false])
	check_eq([sound.distance, sound.arrival_strength], [10.0, 50.0])
	check_eq(sound.route.points, PackedVector3Array([sound.position, EAR]))
	emitter.free()
	check(sound.emitter == null)
