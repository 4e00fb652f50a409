extends TestCase
## Every test here must fail.


func test_failed_assertion():
	check_eq(1, 2)


func test_nan_is_near_nothing():
	check_near(NAN, 0.0, INF)


func test_no_assertion():
	await ticks(1)


func test_script_error():
	check(true)
	get_node_or_null("Nobody").get_name()


func test_script_error_after_a_wait():
	check(true)
	await ticks(1)
	get_node_or_null("Nobody").get_name()


func test_unexpected_warning():
	check(true)
	push_warning("surprise")


func test_missing_message():
	expect_message("never said")


func test_repeated_message():
	expect_message("said once")
	push_error("said once")
	push_error("said once")


# This one fails the suite, because Godot reports leaks as it exits.
func test_leak():
	check(Node.new())
