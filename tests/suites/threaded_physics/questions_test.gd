extends TestCase


func test_questions_outside_the_tick_log_nothing():
	await get_tree().physics_frame
	var asker := preload("res://support/asker.gd").new(TestLevel.two_rooms(self, [8.0]).bake())
	await asker.ask_everywhere()
	check_eq(asker.answers, {input = [13, 1, 1], process = [13, 1, 1], physics = [13, 1, 1]})


func test_each_kind_of_collider_gives_whole_answers_outside_the_tick():
	var level := TestWalls.corridor(self)
	for kind in TestWalls.KINDS:
		var wall := TestWalls.make(kind)
		level.add_child(wall)
		await ticks(2)
		await get_tree().process_frame
		check(not level.route(TestWalls.WEST, TestWalls.EAST).reachable, kind)
		wall.position.z = -2.0 if kind != "capsule" and kind != "cylinder" else -1.5
		await get_tree().process_frame
		check_between(level.route(Vector3(-8, 0, -0.6), Vector3(8, 0, -0.6)).distance, 16.02, 16.15, kind)
		wall.free()


func test_open_air_is_a_route_in_the_tick_and_outside_it():
	var level := TestLevel.new(self)
	level.slab(Rect2(0, 0, 8, 8))
	level.slab(Rect2(12, 0, 8, 8))
	level.bake()
	var ear := level.ear(Vector3(16, 1.6, 4))
	await ticks(2)
	check_eq(level.route(Vector3(4, 1.6, 4), ear.position).distance, 12.0)
	HammeriteAudio.report_sound(&"step", Vector3(4, 1.6, 4))
	await ticks(1)
	check_eq(ear.strengths(), [40])


func test_a_sound_that_crosses_a_body_in_the_tick_in_which_that_is_freed_logs_nothing():
	var level := TestWalls.corridor(self)
	var ear := level.ear(TestWalls.EAST)
	var on_server := ServerBodies.new(level)
	var foe := level.box(Vector3.ZERO, TestWalls.SIZE, CharacterBody3D.new())
	var wall := on_server.solid(TestWalls.shape("box"), Transform3D().translated(Vector3.RIGHT * 4))
	await ticks(3)
	await get_tree().physics_frame
	foe.free()
	on_server.remove(wall)
	HammeriteAudio.report_sound(&"step", Vector3(-3, 0, 0))
	await ticks(2)
	check_eq(ear.sounds.size(), 1)
