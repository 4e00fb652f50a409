extends Node
## What the air costs: building it for a level that has just loaded, following what moves, and a shot from far off.

const Race := preload("race.gd")
const Stage := preload("stage.gd")
const TOWN_SIDE := 200.0
const TERRAIN_SIDE := 2049

var _rng := RandomNumberGenerator.new()
var _noise := FastNoiseLite.new()
## It includes the time in which a worker thread had the main thread's core.
var _worst_by_clock := 0


func run() -> void:
	_rng.seed = 1
	var columns := ["building the air", "ready ms", "MB", "median µs", "worst µs", "by clock", "without it", "entering"]
	print("\n%-30s %9s %7s %10s %10s %10s %10s %10s" % columns)
	var house := FurnishedHouse.new(self, 1)
	await _build("a furnished house", house, [house.random_point(), house.random_point()])
	house.free()
	var terrain := _terrain()
	await _build("2 by 2 km of terrain, 8 ears", terrain, range(8).map(_on_terrain))
	terrain.free()
	for height: float in [20.0, 300.0]:
		var blocks := _blocks(height)
		await _build("300 by 300 m, a tower of %d m" % height, blocks, range(25).map(_in_town))
		blocks.free()
	var town := _town()
	await _build("a town of 200 by 200 m", town, range(25).map(_in_town))
	await _move(town)
	_shoot(town)
	town.free()


## From when the manager enters a level that is in the tree, at 60 frames a second.
func _build(title: String, level: TestLevel, ears: Array) -> void:
	level.remove_child(level.manager)
	ears.map(level.ear)
	await _frames(10)
	var bare := await _frames(30)
	var started := Time.get_ticks_usec()
	level.add_child(level.manager)
	var entering := Time.get_ticks_usec() - started
	var is_ready: Array[bool] = [false]
	level.manager.level_ready.connect(func() -> void: is_ready[0] = true)
	var building := Race.Result.new()
	_worst_by_clock = 0
	while not is_ready[0]:
		building.times.append_array((await _frames(1)).times)
	var milliseconds := (Time.get_ticks_usec() - started) / 1000
	var megabytes: float = level.manager.get_air_stats().bytes / 1e6
	var figures := [title, milliseconds, megabytes, building.median(), building.worst(), _worst_by_clock]
	figures += [bare.worst(), entering]
	print("%-30s %9d %7.1f %10d %10d %10d %10d %10d" % figures)


func _move(town: TestLevel) -> void:
	town.define(&"step", {range = Race.REACH, duration = 0.0})
	var platform := town.box(Vector3(118, 1, 100), Vector3(3, 0.3, 3), AnimatableBody3D.new()) as AnimatableBody3D
	platform.sync_to_physics = false
	var step := func() -> void: HammeriteAudio.report_sound(&"step", town.to_global(Vector3(105, 0, 105)))
	var lift := func() -> void: platform.position.y = 3 + 2 * sin(Engine.get_physics_frames() / 30.0)
	var sail := func() -> void: town.position.x += 0.1
	print("\n%-50s %10s %10s %12s" % ["a frame with a step in the town, while", "median µs", "worst µs", "without it"])
	var moves: Dictionary[String, Array] = {
		"nothing moves": [], "a platform moves": [lift], "the whole town moves": [sail]
	}
	for title: String in moves:
		await _frames(10, moves[title] + [step])
		var with := await _frames(60, moves[title] + [step])
		town.remove_child(town.manager)
		var without := await _frames(60, moves[title])
		town.add_child(town.manager)
		await town.manager.level_ready
		await _frames(1)
		print("%-50s %10d %10d %12d" % [title, with.median(), with.worst(), without.median()])


func _shoot(town: TestLevel) -> void:
	var times: PackedInt64Array = []
	var route: HammeriteAudioRoute
	for _shot: int in 2:
		var started := Time.get_ticks_usec()
		route = town.route(town.to_global(Vector3(-496, 1.5, 3)), town.to_global(Vector3(4, 1.6, 3)), 800.0)
		times.append(Time.get_ticks_usec() - started)
	var figures := [route.distance, times[0], times[1]]
	print("\na shot 500 m from a house, %.0f m by its far door: %d µs, and %d µs again" % figures)


## Each of [param actions] is called in each frame, and the frame's own work is timed.
func _frames(count: int, actions := []) -> Race.Result:
	var result := Race.Result.new()
	for _frame: int in count:
		var worked := Stage.thread_usec()
		var started := Time.get_ticks_usec()
		for action: Callable in actions:
			action.call()
		await get_tree().process_frame
		var by_clock := Time.get_ticks_usec() - started
		_worst_by_clock = maxi(_worst_by_clock, by_clock)
		result.times.append(Stage.thread_usec() - worked)
		OS.delay_usec(maxi(Stage.FRAME_USEC - by_clock, 1))
	return result


## A hundred houses of two storeys and eight furnished rooms, each with a door to the east.
func _town() -> TestLevel:
	var level := TestLevel.new(self)
	level.slab(Rect2(-600, -100, 900, 400))
	for number: int in 100:
		@warning_ignore("integer_division")
		var corner := Vector2(number % 10, number / 10) * TOWN_SIDE / 10 + Vector2(_rng.randf(), _rng.randf())
		for y: float in [0.0, TestLevel.STOREY]:
			level.slab(Rect2(corner, Vector2(12, 12)), y + TestLevel.STOREY)
			for line: int in 3:
				var doors := [_rng.randf_range(1, 5), _rng.randf_range(7, 11)]
				level.wall(corner + Vector2(line * 6, 0), corner + Vector2(line * 6, 12), doors if line > 0 else [], y)
				level.wall(corner + Vector2(0, line * 6), corner + Vector2(12, line * 6), doors if line == 1 else [], y)
			for _table: int in 4:
				level.block(Rect2(corner + Vector2(_rng.randf(), _rng.randf()) * 10, Vector2(1.6, 0.9)), y + 0.7, y + 0.8)
	return level


## Streets between 64 buildings, of which one is a tower of [param height].
func _blocks(height: float) -> TestLevel:
	var level := TestLevel.new(self)
	level.slab(Rect2(0, 0, 300, 300))
	for number: int in 64:
		var corner := Vector2(number % 8, floori(number / 8.0)) * 37.5 + Vector2(_rng.randf(), _rng.randf()) * 4
		level.block(Rect2(corner, Vector2(18, 18)), 0, height if number == 27 else _rng.randf_range(4, 15))
	return level


func _in_town(number: int) -> Vector3:
	return Vector3(number % 5 * 40 + 23, 1.6, floorf(number / 5.0) * 40 + 23)


func _terrain() -> TestLevel:
	var level := TestLevel.new(self)
	var image := _noise.get_image(TERRAIN_SIDE, TERRAIN_SIDE)
	image.convert(Image.FORMAT_RF)
	var shape := HeightMapShape3D.new()
	shape.update_map_data_from_image(image, -15, 15)
	(level.box(Vector3.ZERO, Vector3.ONE).get_child(0) as CollisionShape3D).shape = shape
	return level


func _on_terrain(number: int) -> Vector3:
	return Vector3(number * 10, 10, number % 3 * 20)
