extends SceneTree
## What hearing and playing cost the one thread of a web game. `cargo xtask bench --web` runs it.
##
## The frames follow each other at once, and physics ticks at 60 Hz. A browser's clock has steps of 0.1 ms.

const ROOMS_ACROSS := 8
const GUARDS := 100
const STEPS := 300
const VOICES := 16
const BUDGET_MS := 2.0
## Voices are timed in so many turns of a second, between turns of silence.
const TURNS := 5

var _house: TestHouse
var _ears: Array[TestEar] = []


func _initialize() -> void:
	OS.low_processor_usage_mode_sleep_usec = 1
	await process_frame
	await _time_loading()
	await _time_steps()
	for budget: float in [0.0, BUDGET_MS]:
		await _time_shouts(budget)
	for ear: TestEar in _ears:
		ear.free()
	await _time_voices()
	_house.free()
	await TestCase.Mixer.wait_until_released(self)
	quit()


func _time_loading() -> void:
	_house = TestHouse.new(root, 1, ROOMS_ACROSS, 1)
	_house.remove_child(_house.manager)
	for _guard: int in GUARDS:
		_ears.append(_house.ear(_house.random_point(1.6)))
	await create_timer(1.0).timeout
	var bare: Array[float] = []
	for _tick: int in 30:
		bare.append(await _time_tick())
	_print_ticks("a house of %d rooms, with no manager" % (ROOMS_ACROSS * ROOMS_ACROSS), bare)
	_house.add_child(_house.manager)
	var times: Array[float] = []
	var is_ready: Array[bool] = []
	_house.manager.level_ready.connect(is_ready.append.bind(true))
	while is_ready.is_empty():
		times.append(await _time_tick())
	_print_ticks("until its level is ready", times)


func _time_steps() -> void:
	var times: Array[float] = []
	var heard_before: int = _house.manager.get_stats().heard
	for _step: int in STEPS:
		var place := _house.random_point(0.1)
		times.append(await _time_tick(func() -> void: HammeriteAudio.report_sound(&"step", place)))
	var hearers: float = float(_house.manager.get_stats().heard - heard_before) / STEPS
	_print_ticks("a step in each, which %.1f guards hear" % hearers, times)


func _time_shouts(budget: float) -> void:
	_house.manager.tick_budget_ms = budget
	var shout := func() -> void:
		for ear: TestEar in _ears:
			# Each time from another place, so that no route is known.
			HammeriteAudio.report_sound(&"step", ear.position + Vector3.UP * (0.1 + budget / 10), ear, 2.0)
	var times: Array[float] = [await _time_tick(shout)]
	while _house.manager.has_pending_sounds():
		times.append(await _time_tick())
	_print_ticks("%d shouts at once, with a budget of %d ms" % [GUARDS, budget], times)


## The mixer works between the frames, so what it takes shows as frames that are not made.
func _time_voices() -> void:
	var camera := Camera3D.new()
	camera.position = _house.random_point(1.6)
	_house.add_child(camera)
	var stream := Tones.noise(1.0, true)
	var places: Array[Vector3] = []
	while places.size() < VOICES:
		var place := _house.random_point(1.0)
		if place.distance_to(camera.position) < 15:
			places.append(place)
	for kind: StringName in [&"AudioStreamPlayer3D", &"HammeriteAudioEmitter3D"]:
		var shares: Array[float] = []
		for _turn: int in TURNS:
			var in_silence := await _count_frames([], places)
			var players: Array[Node3D] = []
			for place: Vector3 in places:
				players.append(_play(kind, stream, place))
			shares.append(100.0 - 100.0 * await _count_frames(players, places) / in_silence)
			for player: Node3D in players:
				player.free()
		shares.sort()
		var figures := [VOICES, kind, shares[TURNS >> 1], shares[0], shares[-1]]
		print("%d moving voices of %s: %.0f%% of the thread, from %.0f to %.0f" % figures)


func _play(kind: StringName, stream: AudioStream, place: Vector3) -> Node3D:
	var player: Node3D = ClassDB.instantiate(kind)
	player.position = place
	player.set("stream", stream)
	player.set("playback_type", AudioServer.PLAYBACK_TYPE_STREAM)
	_house.add_child(player)
	player.call("play")
	return player


## In one second, after half of one to settle.
func _count_frames(players: Array[Node3D], places: Array[Vector3]) -> int:
	var move := func() -> void:
		for index: int in players.size():
			var angle := index + 0.05 * Engine.get_physics_frames()
			players[index].position = places[index] + 0.4 * Vector3.RIGHT.rotated(Vector3.UP, angle)
	physics_frame.connect(move)
	await create_timer(0.5).timeout
	var first := Engine.get_process_frames()
	await create_timer(1.0).timeout
	physics_frame.disconnect(move)
	return Engine.get_process_frames() - first


## In milliseconds.
func _time_tick(at_its_start := Callable()) -> float:
	# One tick to a frame, or a slow one would be timed together with those that catch up.
	Engine.max_physics_steps_per_frame = 1
	await physics_frame
	var start := Time.get_ticks_usec()
	if at_its_start:
		at_its_start.call()
	await process_frame
	return (Time.get_ticks_usec() - start) / 1000.0


func _print_ticks(title: String, times: Array[float]) -> void:
	times.sort()
	var figures := [title, times.size(), times[times.size() >> 1], times[-1]]
	print("%-48s %5d ticks, median %6.1f ms, worst %6.1f ms" % figures)
