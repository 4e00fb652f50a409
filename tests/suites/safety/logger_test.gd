extends ReentryCase
## A logger is a script that Godot runs in the middle of any message.


class OnError:
	extends Logger
	var calls: Array[Callable] = []

	func _log_error(_function, _file, _line, _code, _why, _notify, _type, _traces):
		while calls:
			calls.pop_back().call()


func test_what_a_logger_frees_while_the_map_is_at_work_is_removed():
	expect_message("was not finite")
	var logger := OnError.new()
	for node in [level.ear(HERE, [&"step", &"cough"]), hum(), shut_door()]:
		logger.calls.append(func(): node.free())
	level.ear(Vector3.INF)
	OS.add_logger(logger)
	HammeriteAudio.report_sound(&"step", HERE)
	await ticks(1)
	OS.remove_logger(logger)
	check(logger.calls.is_empty() and not HammeriteAudio.anyone_hears(&"cough"))
	await check_the_game_goes_on()
