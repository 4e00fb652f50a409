extends Node
## 2D levels of 256 by 256 tiles: one sound among 100 listeners, beside a script on AStarGrid2D, and a changed tile.

signal lap_ended

const Race := preload("race.gd")
const SIDE := 256
const ROOM := 8
const LISTENERS := 100
const SOUNDS := 200
const ALARMS := 40
## The script and the addon take turns after so many sounds, since a shared machine's speed drifts within seconds.
const SOUNDS_IN_A_TURN := 5
## The share of a dungeon's walls that have a door although there is another way.
const LOOPS := 0.1
## The side of the square that holds the listeners and the sounds, and a sound's range, both in tiles: a step on the
## whole map, a step in a crowded part of it, and an alarm that all hear.
const CASES: Array[Vector2i] = [Vector2i(SIDE, 25), Vector2i(64, 25), Vector2i(SIDE, 1000)]

var _level: TileLevel
var _grid := AStarGrid2D.new()
var _ears: Array[HammeriteAudioReceiver2D] = []
var _result: Race.Result
var _step: HammeriteAudioSoundType


func _init() -> void:
	# After the manager, so that the deferred end of a lap comes after the deferred turn.
	process_physics_priority = 100


func _physics_process(_delta: float) -> void:
	lap_ended.emit.call_deferred()


func run() -> void:
	# Godot would spend a core for minutes on looking for gaps between 50,000 tiles, and spoil the figures that follow.
	NavigationServer2D.map_set_use_edge_connections(get_viewport().world_2d.navigation_map, false)
	for loops: float in [1.0, LOOPS]:
		for has_mesh: bool in [false, true]:
			seed(1)
			await _build(has_mesh, _doors(loops))
			var title := "a door in every wall" if loops == 1.0 else "a dungeon"
			title += ", colliders and a mesh" if has_mesh else ", colliders"
			for case: Vector2i in CASES:
				_step.range = case.y
				await _compare(title, case.x, has_mesh)
			await _change_tiles()
			await _sound_alarms_after_changes()
			_level.free()


## The cells of the doors. Kruskal's method joins each room to all others, and a share of the other walls get one too.
func _doors(loops: float) -> Dictionary[Vector2i, bool]:
	var across := floori(SIDE / float(ROOM))
	var groups := range(across * across)
	var walls := range(2 * groups.size())
	walls.shuffle()
	var doors: Dictionary[Vector2i, bool] = {}
	for wall: int in walls:
		var number := wall % groups.size()
		var room := Vector2i(number % across, floori(number / float(across)))
		var is_west := wall < groups.size()
		if (room.x if is_west else room.y) == 0:
			continue
		var joined: Array[int] = [groups[number], groups[number - (1 if is_west else across)]]
		if joined[0] != joined[1] or randf() < loops:
			doors[room * ROOM + (Vector2i(0, 3) if is_west else Vector2i(5, 0))] = true
			groups = groups.map(func(group: int) -> int: return joined[0] if group == joined[1] else group)
	return doors


func _build(has_mesh: bool, doors: Dictionary[Vector2i, bool]) -> void:
	_level = TileLevel.new(self, true, has_mesh)
	_step = _level.define(&"step", {duration = 0.0})
	_grid.region = Rect2i(0, 0, SIDE, SIDE)
	_grid.diagonal_mode = AStarGrid2D.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES
	_grid.update()
	for y: int in SIDE:
		for x: int in SIDE:
			var is_pillar := x % ROOM in range(2, ROOM - 1) and y % ROOM in range(2, ROOM - 1) and randf() < 0.04
			var is_wall := is_pillar or (x % ROOM == 0 or y % ROOM == 0) and not doors.has(Vector2i(x, y))
			_level.put(Vector2i(x, y), is_wall)
			_grid.set_point_solid(Vector2i(x, y), is_wall)
	_ears.clear()
	for number: int in LISTENERS:
		var ear := HammeriteAudioReceiver2D.new()
		ear.heard_types = [&"step"]
		ear.heard.connect(func(_sound: HammeriteAudioHeard2D) -> void: _note(number))
		_level.add_child(ear)
		_ears.append(ear)
	await get_tree().physics_frame
	while not _level.manager.is_level_ready():
		await get_tree().physics_frame


func _compare(level_title: String, spread: int, has_mesh: bool) -> void:
	for ear: HammeriteAudioReceiver2D in _ears:
		ear.position = _on_floor(spread)
	var count := SOUNDS if _step.range < SIDE else ALARMS
	var sounds := range(count).map(func(_number: int) -> Vector2: return _on_floor(spread))
	var baseline := Race.Result.new()
	var results: Dictionary[String, Race.Result] = {}
	for title: String in ["navigation server", "wavefront"] if has_mesh else ["the addon"]:
		results[title] = Race.Result.new()
	for first: int in range(0, count, SOUNDS_IN_A_TURN):
		var turn := sounds.slice(first, first + SOUNDS_IN_A_TURN)
		await _time(turn, _report_in_script, baseline)
		for finder: int in results.size():
			_level.manager.path_finder = finder
			await _time(turn, _report_to_addon, results.values()[finder])
	var figures := [level_title, spread, _step.range, baseline.heard.size() / float(count)]
	print("\n256 by 256 tiles, %s, 100 listeners in a square of %d, a range of %d: %.1f hear it" % figures)
	print("%-34s %10s %10s %9s %10s" % ["", "median µs", "worst µs", "as fast", "same ears"])
	_print_row("GDScript on AStarGrid2D", baseline, baseline)
	for title: String in results:
		_print_row(title, results[title], baseline)


func _change_tiles() -> void:
	var places := range(SOUNDS).map(func(_number: int) -> Vector2: return _on_floor(SIDE))
	var ask := func(at: Vector2) -> void: _level.manager.mixer.get_route(at, at + Vector2(96, 96), 12.0)
	var result := Race.Result.new()
	for at: Vector2 in places:
		await get_tree().physics_frame
		ask.call(at)
		var started := Time.get_ticks_usec()
		ask.call(at)
		var middle := Time.get_ticks_usec()
		_level.put(_level.layer.local_to_map(at) + Vector2i.ONE, true)
		ask.call(at)
		result.times.append(Time.get_ticks_usec() - middle - (middle - started))
	print("a changed tile, as what it adds to the next route: %d µs, at worst %d" % [result.median(), result.worst()])


func _sound_alarms_after_changes() -> void:
	var build_and_report := func(at: Vector2) -> void:
		_level.put(_level.layer.local_to_map(at) + Vector2i.ONE, true)
		_report_to_addon(at)
	var result := Race.Result.new()
	await _time(range(ALARMS).map(func(_number: int) -> Vector2: return _on_floor(SIDE)), build_and_report, result)
	print("an alarm in the tick of a changed tile: %d µs, at worst %d" % [result.median(), result.worst()])


## Each time runs from the report to the end of its tick. Each ear has moved a little since the last.
func _time(sounds: Array, report: Callable, result: Race.Result) -> void:
	_result = result
	for at: Vector2 in sounds:
		await get_tree().physics_frame
		for ear: HammeriteAudioReceiver2D in _ears:
			ear.position.x += 0.01
		var started := Time.get_ticks_usec()
		report.call(at)
		await lap_ended
		_result.times.append(Time.get_ticks_usec() - started)


func _report_to_addon(at: Vector2) -> void:
	HammeriteAudio2D.report_sound(&"step", at)


func _report_in_script(at: Vector2) -> void:
	var from := _level.layer.local_to_map(at)
	var reach := _step.range
	for number: int in LISTENERS:
		var ear := _ears[number].global_position
		if ear.distance_to(at) > reach * TileLevel.TILE:
			continue
		var path := _grid.get_point_path(from, _level.layer.local_to_map(ear))
		var length := 0.0
		for step: int in range(1, path.size()):
			length += path[step].distance_to(path[step - 1])
		if path and length < reach:
			_note(number)


func _note(ear: int) -> void:
	_result.heard.append(_result.times.size() * 1_000_000 + ear)


func _on_floor(spread: int) -> Vector2:
	var cell := Vector2i(randi() % spread, randi() % spread)
	return _on_floor(spread) if _grid.is_point_solid(cell) else _level.at(cell.x, cell.y)


func _print_row(title: String, result: Race.Result, baseline: Race.Result) -> void:
	var figures := [title, result.median(), result.worst(), baseline.median() / result.median()]
	print("%-34s %10d %10d %8.1f× %9.0f%%" % (figures + [100 * result.agreement(baseline)]))
