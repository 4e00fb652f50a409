extends SceneTree
## Runs one suite. The lines that begin with "@@" are for `cargo xtask test`, which judges the log.

const Mixer := preload("mixer.gd")

var _options := {}


func _initialize() -> void:
	for argument in OS.get_cmdline_user_args():
		var name := argument.get_slice("=", 0)
		_options[name] = argument.trim_prefix(name + "=")
	TestCase.path_finder = int(_options.get("path_finder", "0"))
	TestCase.data_dir = _options.get("data", "")
	if _options.get("real_time") != "true":
		OS.low_processor_usage_mode_sleep_usec = 1
	Mixer.wait_in_each_frame(self)
	await process_frame
	# A browser starts the mixer in its own time, and Godot fails if it has quit by then.
	if OS.has_feature("web"):
		await Mixer.wait_until_released(self)
	await _run_suite(load(_options["suite"]))
	# Elsewhere the addon has the mixer drop what was stopped as the game quits. The web mixes only between frames,
	# and a quarter of a mix at a time.
	for _wait in 4 if OS.has_feature("web") else 0:
		await Mixer.wait_until_released(self)
	print("@@done")
	quit()


func _run_suite(suite: GDScript) -> void:
	if suite == null or not suite.can_instantiate():
		print("@@fail the suite does not compile")
		return
	var names: Array[String] = []
	for method in suite.get_script_method_list():
		if method.name.begins_with("test_") and method.name not in names:
			names.append(method.name)
	if names.is_empty():
		print("@@fail the suite has no test_ method")
	var filter: String = _options.get("filter", "")
	var left_out: PackedStringArray = _options.get("left_out", "").split(",")
	for name in names:
		if (filter.is_empty() or filter in name) and name.trim_prefix("test_") not in left_out:
			await _run_test(suite, name)


func _run_test(suite: GDScript, name: String) -> void:
	print("@@begin ", name.trim_prefix("test_"))
	var test: TestCase = suite.new()
	root.add_child(test)
	await test.before_each()
	await test.call(name)
	await test.after_each()
	if test.assertions == 0:
		print("@@fail the test asserts nothing")
	# The test may have ended inside a signal of one of its own nodes.
	await process_frame
	test.free()
	paused = false
	Engine.time_scale = 1.0
	# The servers let go of the test's level, and whatever that logs still belongs to this test.
	await physics_frame
	await process_frame
	print("@@end")
