extends Node
## Times sounds on one arena, from the report to the end of the tick's last handler.

signal lap_ended

const Arena := preload("arena.gd")
const Baseline := preload("baseline.gd")
const REACH := 25.0

var _arena: Arena
var _ears: Array[Node3D] = []
var _report: Callable
var _sounds: PackedVector3Array = []
var _started := 0
var _lap := 0
var _result: Result


class Result:
	## For each tick, in microseconds.
	var times: PackedInt64Array = []
	## Lap times a million, plus the ear's number.
	var heard: PackedInt64Array = []

	func median() -> float:
		var sorted := times.duplicate()
		sorted.sort()
		return sorted[sorted.size() / 2]

	func worst() -> float:
		return Array(times).max()

	## Of all that either heard, the share that both did.
	func agreement(other: Result) -> float:
		var either := {}
		for pair: int in heard + other.heard:
			either[pair] = true
		return float(heard.size() + other.heard.size() - either.size()) / maxi(either.size(), 1)


func _init(arena: Arena) -> void:
	_arena = arena
	# After the manager, so that the deferred end of a lap comes after the deferred turn.
	process_physics_priority = 100
	arena.level.define(&"step", {range = REACH, duration = 0.0})
	arena.level.add_child(self)


func use_baseline() -> void:
	await _arena.level.served_map(_arena.sounds[0])
	var baseline := Baseline.new()
	_set_ears(Baseline.Ear.new, _on_baseline_heard)
	baseline.reach = REACH
	baseline.ears.assign(_ears)
	add_child(baseline)
	_report = baseline.report_sound


func use_addon(path_finder: int) -> void:
	_arena.level.manager.path_finder = path_finder
	_set_ears(HammeriteAudioReceiver3D.new, _on_heard)
	for ear: HammeriteAudioReceiver3D in _ears:
		ear.add_heard_type(&"step")
	_report = func(position: Vector3) -> void: HammeriteAudio.report_sound(&"step", position, self)
	# The first sounds wait for the copy of the mesh: a level's loading, not its frames.
	_arena.level.manager.get_mesh_stats()
	await run(10, 1, false)


## With [param ears_walk], each ear is somewhere new for each sound, so that nothing about it can be remembered.
func run(laps: int, sounds_in_a_lap: int, ears_walk: bool) -> Result:
	_result = Result.new()
	for lap: int in laps:
		_lap = lap
		var drift := Vector3(sin(lap * 0.1), 0, cos(lap * 0.1)) * 0.05 if ears_walk else Vector3.ZERO
		for number: int in _ears.size():
			_ears[number].position = _arena.ears[number] + drift
		for number: int in range(lap * sounds_in_a_lap, (lap + 1) * sounds_in_a_lap):
			_sounds.append(_arena.sounds[number % Arena.SOUNDS] + Vector3(randf() * 0.001, 0, 0))
		await lap_ended
	return _result


func _physics_process(_delta: float) -> void:
	if _sounds:
		_started = Time.get_ticks_usec()
		for sound: Vector3 in _sounds:
			_report.call(sound)
		_end_lap.call_deferred()


func _end_lap() -> void:
	_result.times.append(Time.get_ticks_usec() - _started)
	_sounds.clear()
	lap_ended.emit()


func _on_baseline_heard(_strength: float, _direction: Vector3, ear: int) -> void:
	_result.heard.append(_lap * 1_000_000 + ear)


func _on_heard(_sound: HammeriteAudioHeard, ear: int) -> void:
	_result.heard.append(_lap * 1_000_000 + ear)


func _set_ears(make: Callable, handler: Callable) -> void:
	for child: Node in get_children():
		child.free()
	_ears.clear()
	for number: int in Arena.LISTENERS:
		var guard := Node.new()
		_ears.append(make.call())
		_ears[-1].connect("heard", handler.bind(number))
		guard.add_child(_ears[-1])
		add_child(guard)
