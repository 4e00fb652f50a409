extends TestCase
## The suite ends straight after its one test. What is still held then is a leak, which fails it.


func test_a_thread_may_free_a_level_in_the_last_frame():
	var level := TestLevel.open_ground(self)
	var ear := level.ear(Vector3.UP)
	HammeriteAudio.report_sound(&"step", Vector3.UP, null, 1.0, Destructor.new(Callable()))
	await ticks(2)
	check_eq(ear.sounds.size(), 1)
	remove_child(level)
	WorkerThreadPool.wait_for_task_completion(WorkerThreadPool.add_task(func(): level.free()))
