extends AudioCase
## Sounds that play once and clean up after themselves.

const AHEAD := Vector3(0, 1, -10)

var level: TestLevel
var beep := Tones.wav([300], 0.2)


func before_each():
	level = TestLevel.new(self)
	level.slab(Rect2(-30, -30, 60, 60))
	camera.position.y = 1.0
	await silence()


func hidden_nodes() -> int:
	return level.manager.get_child_count(true)


func test_what_is_set_at_once_counts_from_the_first_sample():
	AudioServer.add_bus()
	AudioServer.set_bus_name(1, "Effects")
	AudioServer.set_bus_volume_db(1, linear_to_db(0.5))
	var shot := HammeriteAudio.play_one_shot(beep, &"", AHEAD)
	check(shot.playing and shot.global_position == AHEAD)
	shot.volume_linear = 0.5
	shot.pitch_scale = 2.0
	shot.bus = &"Effects"
	await shot.finished
	var heard := (await end_recording(0.1)).trimmed()
	check_near(heard.seconds(), 0.1, 0.01)
	check_near(heard.part(0, 0.02).frequency(), 600.0, 10.0)
	check_near(heard.peak(), 0.25 * Tones.AMPLITUDE, 0.002)
	check(not is_instance_valid(shot))
	AudioServer.remove_bus(1)


func test_guards_hear_it_once_with_its_data_and_its_maker_does_not():
	var guard := level.ear(Vector3(2, 1, 0))
	var maker := level.ear(Vector3(3, 1, 0))
	await HammeriteAudio.play_one_shot(Tones.wav([300], 1.2), &"step", Vector3.UP, maker, 2.0, {id = 7}).finished
	check_eq([guard.sounds.map(func(sound): return sound.data), maker.sounds], [[{id = 7}], []])
	check(guard.sounds[0].strength > 100.0)


func test_it_stays_where_it_was_made_until_it_is_given_a_parent_and_does_not_start_again():
	var car := place(Node3D.new(), Vector3(5, 1, 0))
	var shot := HammeriteAudio.play_one_shot(Tones.wav([300], 20.0), &"", car.position)
	level.manager.position.x = 1.0
	check_eq(shot.global_position, car.position)
	shot.reparent(car)
	car.position.x = -5.0
	check((await end_recording(0.2)).trimmed().part(0, 0.02).balance() < -5.0)
	var played := shot.get_playback_position()
	shot.reparent(self)
	check((await steady()).level() > 0.05)
	check(played > 0.0 and shot.get_playback_position() > played + 0.8)


func test_stop_frees_it_without_finished_and_a_new_stream_takes_over():
	var finishes := []
	var shots := [0, 1, 2].map(func(_index): return HammeriteAudio.play_one_shot(Tones.wav([300], 9.0), &"", AHEAD))
	for index in 3:
		shots[index].finished.connect(finishes.append.bind(index))
	shots[0].stop()
	await ticks(5)
	shots[1].stop()
	shots[2].stream = Tones.loop([500])
	await end_recording(0.4)
	check_eq([finishes, hidden_nodes()], [[2], 0])


func test_with_no_stream_a_bad_position_no_camera_or_no_manager_it_still_finishes():
	expect_message("the position of a sound was not finite")
	await HammeriteAudio.play_one_shot(null, &"step", AHEAD).finished
	await HammeriteAudio.play_one_shot(beep, &"step", Vector3.INF).finished
	camera.current = false
	remove_child(camera)
	await HammeriteAudio.play_one_shot(beep, &"step", AHEAD).finished
	check_eq((await end_recording(0.1)).peak(), 0.0)
	check_eq(hidden_nodes(), 0)
	add_child(camera)
	level.free()
	HammeriteAudio.play_one_shot(Tones.wav([700], 0.2), &"", AHEAD).stop()
	await HammeriteAudio.play_one_shot(beep, &"", AHEAD).finished
	check_near((await end_recording(0.1)).peak(), Tones.AMPLITUDE, 0.01)


func test_it_cannot_be_played_from_a_thread():
	expect_message("play_one_shot()")
	var shots := []
	var shoot := func(): shots.append(HammeriteAudio.play_one_shot(beep, &"", AHEAD))
	WorkerThreadPool.wait_for_task_completion(WorkerThreadPool.add_task(shoot))
	check_eq(shots, [null])


func test_it_can_be_played_while_its_level_enters_and_leaves():
	var shots := []
	var shoot := func(): shots.append(HammeriteAudio.play_one_shot(beep, &"", AHEAD))
	level.free()
	level = TestLevel.new()
	level.slab(Rect2(-30, -30, 60, 60))
	var child := Node.new()
	level.manager.add_child(child)
	for node in [child, level.region, level]:
		node.ready.connect(shoot)
	level.region.tree_exiting.connect(shoot, CONNECT_ONE_SHOT)
	add_child(level)
	check_near((await end_recording(0.5)).peak(), 3 * Tones.AMPLITUDE, 0.2)
	level.free()
	await end_recording(0.5)
	check_eq(shots.map(is_instance_valid), [false, false, false, false])


func test_a_long_pause_cuts_nothing_short_and_a_stream_with_no_end_is_cut_off():
	HammeriteAudio.play_at(Tones.wav([300], 3.0), &"", AHEAD)
	var endless := HammeriteAudio.play_one_shot(AudioStreamGenerator.new(), &"", AHEAD)
	endless.process_mode = PROCESS_MODE_ALWAYS
	await end_recording(0.3)
	get_tree().paused = true
	var paused_at := Time.get_ticks_msec()
	await endless.finished
	await get_tree().create_timer(1.0).timeout
	check(Time.get_ticks_msec() - paused_at > 30_000)
	get_tree().paused = false
	await silence()
	check((await steady()).level() > 0.05)


func test_far_ones_give_way_to_a_near_one_with_no_warning():
	level.define(&"step", {range = 10.0})
	var long := Tones.wav([300], 20.0)
	for play in [HammeriteAudio.play_at, HammeriteAudio.play_one_shot]:
		for index in 300:
			play.call(long, &"step", Vector3(500 + index, 1, 0))
		await ticks(3)
		await silence()
		play.call(beep, &"step", Vector3(1, 1, 0))
		check((await end_recording(0.4)).peak() > 0.1)
		check_between(hidden_nodes(), 255, 256)


func test_past_the_limit_the_quietest_finishes():
	expect_message("over 256 sounds of play_at()")
	var long := Tones.wav([], 20.0)
	var finishes := []
	for index in 257:
		var shot := HammeriteAudio.play_one_shot(long, &"", AHEAD)
		shot.volume_db = -30.0 if index == 100 else 0.0
		shot.finished.connect(finishes.append.bind(index))
		if index == 255:
			await ticks(20)
	await ticks(4)
	check_eq([finishes, hidden_nodes()], [[100], 256])


func test_a_loop_inside_another_stream_plays_one_pass():
	var loop := Tones.loop([300])
	var inner := AudioStreamRandomizer.new()
	inner.add_stream(0, loop)
	var nested := AudioStreamRandomizer.new()
	nested.add_stream(0, inner)
	var group := AudioStreamSynchronized.new()
	group.stream_count = 1
	group.set_sync_stream(0, inner)
	var music := AudioStreamInteractive.new()
	music.clip_count = 1
	music.set_clip_stream(0, loop)
	var circle := AudioStreamInteractive.new()
	circle.clip_count = 2
	for clip in 2:
		circle.set_clip_stream(clip, loop)
		circle.set_clip_auto_advance(clip, AudioStreamInteractive.AUTO_ADVANCE_ENABLED)
		circle.set_clip_auto_advance_next_clip(clip, 1 - clip)
	for stream in [nested, group, music, circle]:
		await silence()
		HammeriteAudio.play_at(stream, &"", AHEAD)
		check_near((await end_recording(0.6)).trimmed().seconds(), 0.2 if stream == circle else 0.1, 0.03, str(stream))
		check_eq(hidden_nodes(), 0, str(stream))
	check_eq(loop.loop_mode, AudioStreamWAV.LOOP_FORWARD)
