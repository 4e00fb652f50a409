extends TestCase
## The configurations really differ.


func test_the_physics_engine_is_the_chosen_one():
	var space := get_viewport().find_world_3d().direct_space_state
	check_eq(space.get_class().begins_with("Jolt"), "feature=jolt" in OS.get_cmdline_user_args())


func test_the_addon_has_threads_unless_they_are_turned_off():
	var level := TestLevel.two_rooms(self)
	await level.until_ready()
	# Only Linux lists a process's threads.
	if OS.get_name() != "Linux":
		return check(level.manager.is_level_ready())
	var name_of := func(thread): return FileAccess.open("/proc/self/task/%s/comm" % thread, FileAccess.READ).get_line()
	var names := Array(DirAccess.get_directories_at("/proc/self/task")).map(name_of)
	check_eq("Hammerite Audio" in names, not "feature=hammerite_no_threads" in OS.get_cmdline_user_args(), str(names))
