extends Node
## Times each load that has a limit, at a tenth of a size and at that size.

const HERE := Vector3(0, 1.6, 0)

var _level: TestLevel


func run() -> void:
	print("\n%-28s %7s %8s %10s %10s" % ["ten times the load", "of", "ms", "the time", "the memory"])
	var loads: Dictionary[String, int] = {
		"sounds_in_a_tick": 4000, "waiting_sounds": 1000, "receivers": 20_000, "portals": 2000
	}
	for title: String in loads:
		var small := await _measure(title, loads[title] / 10)
		var large := await _measure(title, loads[title])
		var figures := [title.replace("_", " "), loads[title], large.x / 1000, large.x / small.x, large.y / small.y]
		print("%-28s %7d %8.1f %9.1f× %9.1f×" % figures)


## The least time of five in microseconds, and how much Godot's heap has grown by the end.
func _measure(title: String, count: int) -> Vector2:
	var least := Vector2.INF
	for _round: int in 5:
		_level = TestLevel.open_ground(self)
		_level.manager.path_finder = HammeriteAudioManager.PATH_FINDER_WAVEFRONT
		_level.define(&"step", {masks = false})
		for _tick: int in 3:
			await get_tree().physics_frame
		var memory := OS.get_static_memory_usage()
		var start := Time.get_ticks_usec()
		call("_" + title, count)
		memory = OS.get_static_memory_usage() - memory
		_level.free()
		least = least.min(Vector2(Time.get_ticks_usec() - start, memory))
	return least


func _sounds_in_a_tick(count: int) -> void:
	var ears := [_level.ear(Vector3(-20, 1, -20)), _level.ear(Vector3(20, 1, 20))]
	ears += [_level.ear(Vector3(-20, 1, 20)), _level.ear(Vector3(20, 1, -20))]
	for number: int in count:
		HammeriteAudio.report_sound(&"step", ears[number % 4].position + Vector3(number * 0.001, 0, 0))
	for ear: TestEar in ears:
		ear.listen()


func _waiting_sounds(count: int) -> void:
	var ear := _level.ear(HERE, [&"step"], {listen_mode = HammeriteAudioReceiver3D.LISTEN_MANUAL})
	for number: int in count:
		HammeriteAudio.report_sound(&"step", HERE + Vector3(number * 0.01, 0, 0))
	ear.listen()


func _receivers(count: int) -> void:
	var ears: Array[TestEar] = []
	for number: int in count:
		ears.append(_level.ear(HERE + Vector3(number * 0.0005, 0, 0)))
	HammeriteAudio.report_sound(&"step", HERE)
	for ear: TestEar in ears:
		ear.listen()


func _portals(count: int) -> void:
	var side := ceili(sqrt(count))
	for number: int in count:
		_level.portal(Vector2(number % side, number / side) * 1.3 - Vector2(29, 29), 0.5)
	_level.route(Vector3(-28.5, 1.6, -29), Vector3(-25, 1.6, -26), 20.0)
