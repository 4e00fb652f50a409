extends TestCase
## The suite ends straight after its one test. What is still held then is a leak, which fails it.


func test_a_level_may_be_left_with_data_everywhere():
	var level := TestLevel.open_ground(get_tree().root)
	var ear := level.ear(Vector3.UP)
	level.ear(Vector3.UP, [&"step"], {listen_mode = HammeriteAudioReceiver3D.LISTEN_MANUAL})
	var report := func(): HammeriteAudio.report_sound(&"step", Vector3.UP, null, 1.0, Destructor.new(Callable()))
	report.call()
	await ticks(2)
	check_eq(ear.sounds.size(), 1)
	# No tick takes the reports that follow.
	level.process_mode = PROCESS_MODE_DISABLED
	await ticks(1)
	report.call()
	WorkerThreadPool.wait_for_task_completion(WorkerThreadPool.add_task(report))
