extends Node
## The worst ticks: loud sounds, crowds, large maps, streaming and moving portals. Each row is the time
## for a whole tick, less what a tick takes in the same level before anything sounds or listens.

const Arena := preload("arena.gd")
const Race := preload("race.gd")
const Stage := preload("stage.gd")
const ROOM := Stage.ROOM

## A NavigationMesh of a few thousand polygons with no colliders.
var ground: NavigationMesh

var _stage := Stage.new()
var _budget := 0.0
var _bare_usec := 0.0


func run() -> void:
	add_child(_stage)
	var parts := [
		_silence, _large_map, _joined_map, _crowd, _new_colliders, _first_sound, _pillars, _lift, _streaming,
		_many_receivers
	]
	for budget: float in [0.0, 2.0]:
		_budget = budget
		print("\n%-72s %10s %10s" % ["the worst ticks, with tick_budget_ms = %d" % budget, "median µs", "worst µs"])
		for part: Callable in parts:
			seed(1)
			await part.call()
	await _large_scene()
	await _questions()


## What the machine adds to any row, by holding the game up now and then.
func _silence() -> void:
	await _begin(_stage.building(4))
	await _row("nothing sounds", 120, func(_tick: int) -> void: pass)


func _large_map() -> void:
	await _shots(ground, "one shot of %d m, 100 guards, %d polygons")
	var camera := _stage.camera(_stage.on_mesh() + Vector3.UP)
	var emitters := range(50).map(func(_number: int) -> Node: return _silent_emitter(_stage.on_mesh()))
	await _row("50 emitters with default settings there: starting", 30, _play.bind(emitters))
	await _row("the same, while the camera moves", 60, func(_tick: int) -> void: camera.position.x += 0.03)


## A real map's copies need not meet at their rims, and a shot then searches only one of them.
func _joined_map() -> void:
	await _shots(Arena.open_ground(), "one shot of %d m where all 100 can be reached, %d polygons")


func _shots(mesh: NavigationMesh, title: String) -> void:
	var level := await _begin(_stage.tiled_ground(mesh, 3))
	for _guard: int in 100:
		_stage.guard(_stage.on_mesh() + Vector3.UP)
	var polygons: int = level.manager.get_mesh_stats().polygons
	for reach: float in [200.0, 500.0, 2000.0]:
		level.define(&"step", {range = reach})
		var shoot := func(_tick: int) -> void: HammeriteAudio.report_sound(&"step", _stage.on_mesh())
		await _row(title % [reach, polygons], 5, shoot)


func _crowd() -> void:
	var level := await _begin(_stage.building(13))
	var guards := range(100).map(func(_number: int) -> Node3D: return _stage.guard(_stage.in_room(13) + Vector3.UP * 1.6))
	level.define(&"step", {range = 40.0})
	var shout := func(_tick: int) -> void:
		for guard: Node3D in guards:
			guard.position.x += 0.01
			HammeriteAudio.report_sound(&"step", guard.position, guard)
	await _row("100 guards in 169 rooms shout 40 m in one tick", 2, shout)
	level.define(&"step", {range = 20.0})
	var walk := func(tick: int) -> void:
		for guard: Node3D in guards:
			guard.position.x += 0.01
		for guard: Node3D in guards.slice(tick * 3, tick * 3 + 3):
			HammeriteAudio.report_sound(&"step", guard.position - Vector3.UP * 1.6, guard)
	await _row("three of their steps in each tick", 20, walk)
	level.define(&"hum", {strength = 60.0, range = 30.0, background = true})
	for _machine: int in 50:
		_stage.emitter(_stage.in_room(13) + Vector3.UP, &"hum")
	await _row("the same among 50 machines that mask", 20, walk)


## The player walks among 20 emitters. The row begins once the game has added the bodies.
func _new_colliders() -> void:
	var level := await _begin(_stage.building(26))
	var camera := _stage.camera(Vector3(20, 1.6, 20))
	for _emitter: int in 20:
		_stage.emitter(_stage.in_room(5) + Vector3.UP)
	await _idle(30)
	var walk := func(_tick: int) -> void: camera.position.x += 0.03
	_add_bodies(level, 220)
	await _row("2,000 bodies come while emitters play", 60, walk, 0)
	await _remove_the_addon()
	_add_bodies(level, 330)
	await _row("the same in Godot alone, in silence", 60, walk, 0)


func _add_bodies(level: TestLevel, west: float) -> void:
	for number: int in 2000:
		level.block(Rect2(west + number % 50 * 2, floori(number / 50.0) * 2, 1, 1), 0, 2)


func _first_sound() -> void:
	var has_floor := func(x: int, z: int) -> bool: return x != 50 or z < 45 or z > 55
	await _begin(_stage.on_ground(Stage.grid_mesh(range(321), has_floor)))
	_stage.guard(Vector3(53, 1, 50))
	await _row("the first sounds round a corner on 102,000 polygons", 9, _step.bind(Vector3(48, 0, 50)))


func _pillars() -> void:
	for side: int in [100, 200, 320]:
		var has_floor := func(x: int, z: int) -> bool: return (x % 4 != 2 or z % 4 != 2) and (x != side - 10 or z == 0)
		var level := await _begin(_stage.on_ground(Stage.grid_mesh(range(side + 1), has_floor)))
		level.manager.path_finder = HammeriteAudioManager.PATH_FINDER_WAVEFRONT
		level.define(&"step", {range = 1000.0})
		_stage.guard(Vector3(side - 5, 1, side - 5))
		var polygons: int = level.manager.get_mesh_stats().polygons
		var title := "wavefront: one route round a hall of pillars, %d polygons" % polygons
		await _row(title, 3, _step.bind(Vector3(side - 15, 0, side - 5)))


func _lift() -> void:
	var level := await _begin(_stage.building(39))
	_stage.guard(Vector3(18, 1.6, 10))
	var lift := func(tick: int) -> void:
		_stage.portals[-1].position.y += 0.02
		_step(tick, Vector3(10, 0, 10))
	await _row("a step among %d still portals" % _stage.portals.size(), 9, _step.bind(Vector3(10, 0, 10)))
	await _row("one of them on a lift", 9, lift)
	await _locked_room()
	level.region.navigation_mesh = Stage.grid_mesh([8.5, 15.5])
	await _stage.settle()
	await _row("the lift, with no mesh under the other portals", 9, lift)


func _locked_room() -> void:
	var middle := Vector3(10.5 * ROOM, 1.6, 10.5 * ROOM)
	for portal: HammeriteAudioPortal3D in _stage.portals:
		if portal.position.distance_to(middle) < ROOM * 0.6:
			portal.openness = 0.0
			portal.closed_loss = INF
	var camera := _stage.camera(middle)
	var emitters := range(10).map(func(_number: int) -> Node: return _silent_emitter(_stage.in_room(20)))
	var pace := func(tick: int) -> void:
		_play(tick, emitters)
		camera.position.x += 0.02
	await _row("the player in a locked room, ten emitters outside", 60, pace)
	for node: Node in emitters + [camera]:
		node.free()


func _streaming() -> void:
	var has_floor := func(x: int, z: int) -> bool: return (x * 7 + z * 13) % 26 != 0 or x % 31 == 0 or z % 31 == 0
	var chunk := Stage.grid_mesh(range(0, 65, 2), has_floor)
	var level := await _begin(_stage.tiled_ground(chunk, 10, false))
	for _guard: int in 8:
		_stage.guard(Vector3(randf_range(10, 50), 1, randf_range(10, 50)))
	var regions := level.find_children("*", "NavigationRegion3D", false, false)
	var step := _step.bind(Vector3(21, 0, 21))
	await _stream("a step in each tick while a far one of 100 chunks streams", regions[-1], step)
	await _stream("a step in each tick while its own of 100 chunks streams", regions[1], step)
	await _remove_the_addon()
	await _stream("the same in Godot alone, in silence", regions[1], func(_tick: int) -> void: pass)


func _stream(title: String, region: NavigationRegion3D, action: Callable) -> void:
	# A game would load them on a thread.
	var meshes := [region.navigation_mesh.duplicate(), region.navigation_mesh]
	var stream := func(tick: int) -> void:
		if tick % 60 == 5:
			region.navigation_mesh = meshes[int(tick > 60)]
		action.call(tick)
	await _row(title, 120, stream)


func _many_receivers() -> void:
	await _begin(_stage.on_ground(Stage.grid_mesh([0, 100])))
	for number: int in 10_000:
		_stage.guard(Vector3(40 + number % 100 * 0.1, 1, 40 + number * 0.001), false)
	await _row("one sound that 10,000 receivers hear, with no handlers", 3, _step.bind(Vector3(45, 0, 45)))


func _large_scene() -> void:
	var level := await _begin(_stage.on_ground(Stage.grid_mesh([0, 100])))
	level.remove_child(level.manager)
	for _group: int in 1000:
		var group := Node3D.new()
		level.add_child(group)
		for _node: int in 100:
			group.add_child(Node3D.new())
	await _row("a manager enters a scene of 100,000 nodes", 1, func(_tick: int) -> void: level.add_child(level.manager))


func _questions() -> void:
	var level := await _begin(_stage.building(4))
	for portal: HammeriteAudioPortal3D in _stage.portals:
		portal.openness = 0.0
	level.define(&"step", {range = 30.0})
	for _guard: int in 8:
		_stage.guard(_stage.in_room(4) + Vector3.UP * 1.6)
	var hearing := level.manager.hearing
	var here := func() -> void: hearing.who_would_hear(&"step", _stage.in_room(4))
	await _ask("who_would_hear, 8 guards behind shut doors", here)
	for portal: HammeriteAudioPortal3D in _stage.portals:
		portal.openness = randi() % 2
	level.define(&"step", {range = 12.0})
	var way := func() -> void: hearing.get_quietest_path(&"step", _stage.in_room(4), _stage.in_room(4))
	await _ask("get_quietest_path, 8 guards in a house of 16 rooms", way)


func _ask(title: String, question: Callable) -> void:
	var result := Race.Result.new()
	for _question: int in 100:
		await get_tree().physics_frame
		var started := Time.get_ticks_usec()
		question.call()
		result.times.append(Time.get_ticks_usec() - started)
	print("%-72s %10d %10d" % [title, result.median(), result.worst()])


func _silent_emitter(on_floor: Vector3) -> HammeriteAudioEmitter3D:
	return _stage.emitter(on_floor + Vector3.UP, &"", false)


func _play(tick: int, emitters: Array) -> void:
	for emitter: HammeriteAudioEmitter3D in emitters if tick == 0 else []:
		emitter.play()


func _step(tick: int, at: Vector3) -> void:
	HammeriteAudio.report_sound(&"step", at + Vector3.RIGHT * 0.001 * tick)


func _begin(level: TestLevel) -> TestLevel:
	level.manager.set("tick_budget_ms", _budget)
	level.define(&"step", {range = 25.0, duration = 0.0})
	await _stage.settle()
	_bare_usec = (await _idle(15)).median()
	return level


## For a row in which Godot's own servers have much to do.
func _remove_the_addon() -> void:
	for emitter: Node in _stage.level.find_children("*", "HammeriteAudioEmitter3D", false, false):
		emitter.free()
	_stage.level.manager.free()
	_bare_usec = (await _idle(15)).median()


## Times [param count] ticks in which the benchmark does nothing.
func _idle(count: int) -> Race.Result:
	var result := Race.Result.new()
	for _tick: int in count:
		result.times.append(await _stage.time_tick(func() -> void: pass))
	return result


## Calls [param action] with the tick's number in each of [param count] ticks. With a budget, the ticks that follow
## count too, until nothing more is searched, measured or heard.
func _row(title: String, count: int, action: Callable, ticks_to_settle := 5) -> void:
	# Setting up the row's guards and doors is not part of its time.
	await _idle(ticks_to_settle)
	var result := Race.Result.new()
	for tick: int in count:
		result.times.append(await _stage.time_tick(action.bind(tick)))
	var before := {}
	var has_budget := _budget > 0 and is_instance_valid(_stage.level.manager)
	while has_budget and (_stage.is_busy() or _stage.level.manager.get_stats() != before):
		before = _stage.level.manager.get_stats()
		result.times.append_array((await _idle(1)).times)
	print("%-72s %10d %10d" % [title, maxf(result.median() - _bare_usec, 0), result.worst() - _bare_usec])
