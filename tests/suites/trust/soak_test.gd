extends TestCase
## HAMMERITE_SOAK sets how many operations the long test makes.


func before_each():
	# It saves sounds that hold objects, loads after it has freed nodes, and sets a budget that is far too small.
	for text in ["get_state() saved the data", "set_state() loaded all but", "fallen too far behind"]:
		allow_messages(text)


func after_each():
	await silence()


## Returns the digest of its events, and their number.
func soak(soak_seed: int, operations: int) -> Array:
	var run := Soak.new(soak_seed)
	add_child(run)
	await ticks(1)
	await run.run(operations)
	var result := [run.digest, run.events]
	await get_tree().process_frame
	run.free()
	await silence()
	return result


## Returns the memory in use at its end, in megabytes.
func long_run(operations: int) -> float:
	var run := Soak.new(4)
	add_child(run)
	for _tenth in 10:
		await run.run(operations / 10)
		print("@@progress %d events, %.1f MB" % [run.events, Memory.megabytes()])
	check_between(run.destructor_calls, operations / 100.0, INF)
	check_between(run.tree_signal_calls, operations / 100.0, INF)
	await get_tree().process_frame
	run.free()
	await silence()
	return Memory.megabytes()


## Godot keeps the glyphs and the material of the first labels for good, so they must not count as a leak.
func draw_labels():
	var level := TestLevel.open_ground(self)
	var captions := HammeriteAudioCaptions.new()
	captions.receiver = level.ear(Vector3.UP)
	level.add_child(captions)
	var camera := Camera3D.new()
	camera.position = Vector3(0, 1, 10)
	level.add_child(camera)
	level.manager.debug_draw = true
	HammeriteAudio.report_sound(&"step", Vector3.ONE)
	await ticks(3)
	level.free()
	# A font also keeps the last 64 lines that it has measured, as objects.
	for line in 64:
		ThemeDB.fallback_font.get_string_size(str(line))


func test_the_same_seed_gives_the_same_events():
	var first := await soak(1, 5000)
	check_between(first[1], 3000, INF)
	check_eq(await soak(1, 5000), first)
	check(await soak(2, 5000) != first)


func test_a_long_run_logs_nothing_and_leaves_nothing():
	var operations := maxi(int(OS.get_environment("HAMMERITE_SOAK")), 20_000)
	await draw_labels()
	await soak(3, 2000)
	await ticks(2)
	var objects := Performance.get_monitor(Performance.OBJECT_COUNT)
	var megabytes := [await long_run(operations), await long_run(operations)]
	await ticks(2)
	# The engine holds the odd coroutine or playback a little longer. One that is never let go fails the suite at exit.
	check_near(Performance.get_monitor(Performance.OBJECT_COUNT), objects, 3)
	# Allocators keep their high-water marks. The first run sets most of those, since the second does the same.
	# Which thread gets which search differs, and each has a heap of its own.
	check_between(megabytes[1] - megabytes[0], -INF, 10.0, str(megabytes))
