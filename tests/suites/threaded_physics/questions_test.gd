extends TestCase


func test_questions_outside_the_tick_go_by_the_mesh_and_log_nothing():
	await get_tree().physics_frame
	var asker := preload("res://support/asker.gd").new(TestLevel.two_rooms(self, [8.0]).bake())
	await asker.ask_everywhere()
	check_eq(asker.answers, {input = [13, 1, 1], process = [13, 1, 1], physics = [13, 1, 1]})


func test_open_air_is_left_out_only_outside_the_tick():
	var level := TestLevel.new(self)
	level.slab(Rect2(0, 0, 8, 8))
	level.slab(Rect2(12, 0, 8, 8))
	level.bake()
	var ear := level.ear(Vector3(16, 1.6, 4))
	await ticks(2)
	check(not level.route(Vector3(4, 1.6, 4), ear.position).reachable)
	HammeriteAudio.report_sound(&"step", Vector3(4, 1.6, 4))
	await ticks(1)
	check_eq(ear.strengths(), [40])
