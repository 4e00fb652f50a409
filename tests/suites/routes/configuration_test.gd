extends TestCase
## The configurations really differ.


func test_the_physics_engine_is_the_chosen_one():
	var space := get_viewport().find_world_3d().direct_space_state
	check_eq(space.get_class().begins_with("Jolt"), "feature=jolt" in OS.get_cmdline_user_args())
