extends Node
## What found doors cost, beside the same doors with portals and beside empty doorways.

const Stage := preload("stage.gd")
## That makes 312 doorways.
const ACROSS := 13
const ROUNDS := 3
const WAYS: PackedStringArray = ["no doors", "doors with portals", "found doors", "found doors, standing open"]

var _stage := Stage.new()


func run() -> void:
	add_child(_stage)
	var results: Dictionary[String, Array] = {}
	for _round: int in ROUNDS:
		for way: String in WAYS:
			results.get_or_add(way, []).append(await _measure(way))
	print("\n%-28s %12s %16s %16s" % ["312 doorways", "ready, ms", "silent tick, µs", "with a step, µs"])
	for way: String in WAYS:
		var medians: Array = [way]
		for figure: int in 3:
			var all := results[way].map(func(result: Vector3) -> float: return result[figure])
			all.sort()
			medians.append(all[ROUNDS >> 1])
		print("%-28s %12.0f %16.0f %16.0f" % medians)


## The time until the level is ready at a game's pace, and the medians of a silent tick and of one with a step.
func _measure(way: String) -> Vector3:
	var level := _stage.building(ACROSS)
	for portal: HammeriteAudioPortal3D in _stage.portals:
		if way != "no doors":
			portal.door = _door_at(portal.transform, PI / 2 if way.ends_with("open") else 0.0)
		if way != "doors with portals":
			portal.free()
	_stage.guard(Vector3(12, 1.6, 4))
	var started := Time.get_ticks_usec()
	while not level.manager.is_level_ready():
		await _stage.time_tick(func() -> void: pass)
	var ready_ms := (Time.get_ticks_usec() - started) / 1000.0
	var step := func() -> void: HammeriteAudio.report_sound(&"step", Vector3(6, 0, 3 + randf()))
	return Vector3(ready_ms, await _median_tick(func() -> void: pass), await _median_tick(step))


func _door_at(doorway: Transform3D, swing: float) -> Node3D:
	var hinge := Node3D.new()
	hinge.name = "Door"
	hinge.transform = doorway.translated_local(Vector3.LEFT * 0.6).rotated_local(Vector3.UP, swing)
	_stage.level.add_child(hinge, true)
	_stage.level.box(Vector3.RIGHT * 0.6, Vector3(1.18, 2.18, 0.06)).reparent(hinge, false)
	return hinge


func _median_tick(action: Callable) -> float:
	var times: Array[int] = []
	for _tick: int in 41:
		times.append(await _stage.time_tick(action))
	times.sort()
	return times[20]
