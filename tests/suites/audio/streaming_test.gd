extends AudioCase
## What the player hears while a large navigation mesh is joined, or many colliders are copied.

const Stage := preload("res://bench/stage.gd")


func test_a_sound_waits_for_the_first_mesh_and_follows_the_next():
	var level := TestLevel.new(self)
	var with_long_gap := Stage.grid_mesh(range(121), func(x, z): return x != 50 or z < 20 or z > 80)
	camera.position = Vector3(53, 1, 50)
	await silence()
	level.region.navigation_mesh = with_long_gap
	place(HammeriteAudioEmitter3D.new(), Vector3(48, 1, 50), {stream = Tones.loop(), autoplay = true})
	await until_ready(level)
	var from_the_start := await end_recording(0.3)
	var round_the_gap := await steady()
	check(round_the_gap.level() > 0.001)
	check(from_the_start.peak() < 1.2 * round_the_gap.peak(), "it never came straight across")
	level.region.navigation_mesh = Stage.grid_mesh(range(121))
	await ticks(5)
	await until_ready(level)
	check((await steady()).decibels() > round_the_gap.decibels() + 12.0)


func test_new_colliders_are_copied_over_many_ticks_and_a_sound_behind_them_waits():
	var level := TestLevel.new(self)
	level.slab(Rect2(-60, -60, 120, 120))
	add_bricks(level, -50, 5000)
	camera.position = Vector3(0, 1, 0)
	place(HammeriteAudioEmitter3D.new(), Vector3(-2, 1, 0), {stream = Tones.loop([Tones.HIGH]), autoplay = true})
	await until_ready(level)
	var before := (await steady()).amplitude(Tones.HIGH)
	start_recording()
	add_bricks(level, 50, 4000)
	level.room(Rect2(4, -2, 4, 4))
	var sealed := place(HammeriteAudioEmitter3D.new(), Vector3(6, 1, 0), {stream = Tones.loop(), autoplay = true})
	var routes: int = level.manager.get_playback_stats().routes
	await ticks(2)
	check_eq(level.manager.get_playback_stats().routes, routes)
	while sealed.get_playback_position() == 0.0:
		await ticks(1)
	var heard := await end_recording(0.3)
	check(heard.amplitude(Tones.LOW) < 0.01 * before, "it never came through the walls")
	check_near(heard.amplitude(Tones.HIGH), before, 0.05 * before, "the other one played on")


func test_debris_that_comes_in_every_tick_holds_no_sound_back():
	var level := TestLevel.two_rooms(self)
	level.manager.tick_budget_ms = 0.1
	camera.position = Vector3(2, 1, 5)
	await until_ready(level)
	var routes: int = level.manager.get_playback_stats().routes
	place(HammeriteAudioEmitter3D.new(), Vector3(4, 1, 5), {stream = Tones.loop(), autoplay = true})
	for tick in 30:
		for number in 2:
			level.box(Vector3(12 + tick * 0.2, 1, 2 + number), Vector3.ONE * 0.1, RigidBody3D.new())
		await ticks(1)
	check(level.manager.get_playback_stats().routes > routes)


func test_another_budget_renews_no_route():
	var level := TestLevel.two_rooms(self)
	camera.position = Vector3(2, 1, 5)
	place(HammeriteAudioEmitter3D.new(), Vector3(4, 1, 5), {stream = Tones.loop(), autoplay = true})
	await until_ready(level)
	await steady()
	var routes: int = level.manager.get_playback_stats().routes
	for tick in 30:
		level.manager.tick_budget_ms = 2.0 + tick % 2
		await ticks(1)
	check(routes > 0)
	check_eq(level.manager.get_playback_stats().routes, routes)


func add_bricks(level: TestLevel, x: float, count: int):
	for number in count:
		level.block(Rect2(x, number / 50 - 50, 0.3, 1), number % 50 * 0.1, number % 50 * 0.1 + 0.1)


func until_ready(level: TestLevel):
	while not level.manager.is_level_ready():
		await ticks(1)
