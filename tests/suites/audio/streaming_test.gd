extends AudioCase
## What the player hears while a thread joins a large navigation mesh.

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


func until_ready(level: TestLevel):
	while not level.manager.is_level_ready():
		await ticks(1)
