extends ReentryCase
## Scripts that Godot runs when the addon lets go of a value.

const FAR := Vector3(29, 1, 29)


## Lets go of an array of the addon's on a loading thread, and waits there.
class SlowLoader:
	extends ResourceFormatLoader
	var has_begun := Semaphore.new()
	var may_end := Semaphore.new()

	func _get_recognized_extensions():
		return ["slow"]

	func _load(_path, _original_path, _use_sub_threads, _cache_mode):
		var list := HammeriteAudioSoundTypeList.new()
		list.sound_types = []
		has_begun.post()
		may_end.wait()
		return list


## Nobody is in range, so the addon has the last reference when it measures the sound.
func drop_in_the_tick(on_drop: Callable):
	HammeriteAudio.report_sound(&"step", FAR, null, 1.0, Destructor.new(on_drop))
	await ticks(2)


func test_a_destructor_may_free_a_receiver():
	var ear := level.ear(HERE, [&"step", &"cough"])
	await drop_in_the_tick(func(): ear.free())
	check(not is_instance_valid(ear) and not HammeriteAudio.anyone_hears(&"cough"))
	await check_the_game_goes_on()


func test_a_destructor_may_free_an_emitter():
	var emitter := hum()
	await drop_in_the_tick(func(): emitter.free())
	check(not is_instance_valid(emitter) and &"hum" in witness.types())
	await check_the_game_goes_on()


func test_a_destructor_may_stop_an_emitter_that_is_freed_later():
	var emitter := hum()
	await drop_in_the_tick(emitter.stop)
	await check_the_game_goes_on()
	emitter.free()
	await check_the_game_goes_on()


func test_a_destructor_may_free_a_portal():
	var portal := shut_door()
	check_near(level.route(Vector3(-7, 1, 0), HERE).distance, 17.0, 0.01)
	await drop_in_the_tick(func(): portal.free())
	await check_the_game_goes_on()


func test_a_destructor_may_free_the_level():
	await drop_in_the_tick(func(): level.free())
	check(not is_instance_valid(level) and not HammeriteAudio.anyone_hears(&"step"))


func test_a_destructor_may_ask_questions_and_make_sounds():
	var answers := []
	await drop_in_the_tick(
		func():
			answers.append_array(level.manager.hearing.who_would_hear(&"step", HERE))
			HammeriteAudio.report_sound(&"step", HERE)
	)
	await ticks(1)
	check_eq([answers, witness.strengths()], [[witness], [100]])


func test_a_destructor_may_read_the_receiver_that_drops_its_sound():
	var ear := level.ear(HERE, [&"cough"], {listen_mode = HammeriteAudioReceiver3D.LISTEN_MANUAL})
	var seen := []
	get_tree().paused = true
	HammeriteAudio.report_sound(&"cough", HERE, null, 1.0, Destructor.new(func(): seen.append(ear.enabled)))
	ear.listen_mode = HammeriteAudioReceiver3D.LISTEN_PHYSICS
	ear.enabled = false
	await ticks(2)
	check_eq(seen, [false], "also while the tree is paused")


func test_a_caption_keeps_no_data_alive_and_its_destructor_may_read_the_line():
	var captions := HammeriteAudioCaptions.new()
	captions.receiver = HammeriteAudioReceiver3D.new()
	captions.receiver.heard_types = [&"cough"]
	captions.receiver.memory_seconds = 0
	captions.line_seconds = 0.5
	level.add_child(captions.receiver)
	level.add_child(captions)
	var seen := []
	var count_lines := func(): seen.append(captions.get_lines().size())
	for _sound in 2:
		HammeriteAudio.report_sound(&"cough", HERE, null, 1.0, Destructor.new(count_lines))
		await ticks(5)
	check_eq(seen, [1, 1])
	await ticks(40)
	check_eq(captions.get_lines().size(), 0)


func test_the_destructor_of_a_replaced_resource_may_use_its_owner():
	var emitter := hum()
	var seen := []
	emitter.stream = AudioStreamWAV.new()
	emitter.stream.set_meta(&"note", Destructor.new(func(): seen.append(emitter.stream)))
	emitter.stream = null
	await ticks(1)
	level.define(&"step").set_meta(&"note", Destructor.new(func(): seen.append(level.manager.sound_types.size())))
	level.manager.sound_types = []
	await ticks(1)
	check_eq(seen, [null, 0])


func test_a_destructor_runs_on_the_main_thread_while_another_loads():
	var ear := level.ear(HERE, [&"cough"], {listen_mode = HammeriteAudioReceiver3D.LISTEN_MANUAL})
	var threads := []
	var note_thread := func(): threads.append(OS.get_thread_caller_id())
	HammeriteAudio.report_sound(&"cough", HERE, null, 1.0, Destructor.new(note_thread))
	await ticks(1)
	var loader := SlowLoader.new()
	ResourceLoader.add_resource_format_loader(loader)
	ResourceLoader.load_threaded_request("res://level.slow")
	loader.has_begun.wait()
	ear.enabled = false
	loader.may_end.post()
	ResourceLoader.load_threaded_get("res://level.slow")
	ResourceLoader.remove_resource_format_loader(loader)
	await ticks(2)
	check_eq(threads, [OS.get_main_thread_id()])
