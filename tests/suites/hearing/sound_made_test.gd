extends TestCase

const HERE := Vector3(1, 2, 3)

var level: TestLevel
var made := []


func before_each():
	level = TestLevel.open_ground(self)
	level.manager.hearing.sound_made.connect(_note)


func _note(type, position, emitter, loudness):
	made.append([type, position, emitter, loudness])


func test_each_sound_is_told_of_at_the_end_of_its_tick_whether_or_not_it_is_heard():
	level.ear(Vector3.ZERO)
	await ticks(1)
	HammeriteAudio.report_sound(&"step", HERE, level, 0.5)
	HammeriteAudio.report_sound(&"unwanted", HERE)
	level.manager.hearing.report_sound(&"step", HERE * 100)
	level.manager.hearing.get_earshot(&"question", HERE)
	check_eq(made, [])
	await ticks(2)
	check_eq(made, [[&"step", HERE, level, 0.5], [&"unwanted", HERE, null, 1.0], [&"step", HERE * 100, null, 1.0]])


func test_an_emitter_s_start_and_repeats_are_sounds_and_manual_turns_are_not():
	var ear := level.ear(Vector3.ZERO, [&"saw"], {listen_mode = HammeriteAudioReceiver3D.LISTEN_MANUAL})
	var saw := HammeriteAudioEmitter3D.new()
	saw.sound_type = &"saw"
	saw.position = HERE
	level.add_child(saw)
	saw.play()
	ear.listen()
	ear.listen()
	await ticks(40)
	check_eq(made, [[&"saw", HERE, saw, 1.0], [&"saw", HERE, saw, 1.0]])


func test_a_thread_s_sound_is_told_of_on_the_main_thread():
	await ticks(1)
	var task := WorkerThreadPool.add_task(func(): HammeriteAudio.report_sound(&"step", HERE))
	WorkerThreadPool.wait_for_task_completion(task)
	check_eq(made, [])
	await ticks(2)
	check_eq(made.size(), 1)


func test_a_handler_may_report_and_free_the_emitter_and_the_level():
	var thief := Node.new()
	level.add_child(thief)
	var answer := func(_type, position, _emitter, _loudness):
		HammeriteAudio.report_sound(&"echo", position)
		level.free()
	level.manager.hearing.sound_made.connect(answer, CONNECT_ONE_SHOT)
	for _step in 2:
		HammeriteAudio.report_sound(&"step", HERE, thief)
	await ticks(3)
	check_eq([made.size(), made[-1]], [2, [&"step", HERE, null, 1.0]])


func test_a_flood_is_cut_off_with_a_message():
	expect_message("sound_made tells only of the first 4096")
	for _step in 5000:
		HammeriteAudio.report_sound(&"step", HERE)
	await ticks(2)
	check_eq(made.size(), 4096)


func test_in_2d_the_position_is_in_pixels():
	TileLevel.new(self).manager.hearing.sound_made.connect(_note)
	HammeriteAudio2D.report_sound(&"step", Vector2(64, 96))
	await ticks(2)
	check_eq(made, [[&"step", Vector2(64, 96), null, 1.0]])
