extends TestCase
## The configuration really differs.


func test_physics_is_closed_outside_the_tick():
	expect_message("Space state is inaccessible")
	await ticks(2)
	check_eq(get_viewport().find_world_3d().direct_space_state, null)
