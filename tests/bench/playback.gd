extends Node
## Times playback: the audio thread with reverb, a tick with many emitters, and default emitters on a large map.

const Stage := preload("stage.gd")
const SECONDS := 4.0
## Between two ticks, so that the other threads get the time that a game would leave them.
const PAUSE_USEC := 12_000

var _stream := Tones.noise(1.0, true)
var _camera := Camera3D.new()
var _random := RandomNumberGenerator.new()


func run() -> void:
	add_child(_camera)
	_random.seed = 1
	print("\n%-44s %14s %14s" % ["playback", "plain players", "emitters"])
	var house := TestHouse.new(self, 1, 5, 1)
	house.manager.room_reverb = 1.0
	await _wait_for(house)
	var places: Array[Vector3] = []
	for _place: int in 200:
		places.append(house.random_point(1.0))
	_camera.position = house.random_point(1.6)

	var idle := (await _time_ticks(120, 0.05))[60]
	print("%-44s %11.2f ms %11.2f ms" % ["no sounds, median tick", idle, idle])

	var shares: Array[float] = []
	var starting: Array[float] = []
	var still: Array[float] = []
	var medians: Array[float] = []
	var worst: Array[float] = []
	for kind: StringName in [&"AudioStreamPlayer3D", &"HammeriteAudioEmitter3D"]:
		var players := _play(kind, places.slice(0, 64))
		await _time_ticks(120, 0.0)
		shares.append(_share_of_audio_thread())
		players += _play(kind, places.slice(64))
		starting.append((await _time_ticks(120, 0.0))[-1])
		still.append((await _time_ticks(120, 0.0))[60])
		var times := await _time_ticks(300, 0.05)
		medians.append(times[times.size() / 2])
		worst.append(times[-1])
		await _free(players)
	print("%-44s %13.1f%% %13.1f%%" % (["64 voices with reverb, of the audio thread"] + shares))
	print("%-44s %11.2f ms %11.2f ms" % (["136 more sounds start, worst tick"] + starting))
	print("%-44s %11.2f ms %11.2f ms" % (["200 sounds and a still ear, median tick"] + still))
	print("%-44s %11.2f ms %11.2f ms" % (["200 sounds and a walking ear, median tick"] + medians))
	print("%-44s %11.2f ms %11.2f ms" % (["the same, worst tick"] + worst))
	house.free()
	await _on_a_large_map()


## 57 by 57 rooms of 8 m, whose mesh has 35,000 polygons.
func _on_a_large_map() -> void:
	var level := TestLevel.new(self)
	var side := 57
	for y: float in [0.0, TestLevel.STOREY]:
		level.slab(Rect2(0, 0, side * 8, side * 8), y)
	var rectangles: Array[Rect2] = []
	for a: int in side:
		for b: int in side + 1:
			level.block(Rect2(a * 8 - 0.1, b * 8 - 3.1, 0.2, 6.2), 0, 3)
			level.block(Rect2(b * 8 - 3.1, a * 8 - 0.1, 6.2, 0.2), 0, 3)
	for i: int in side * 4 - 1:
		for j: int in side * 4 - 1:
			if (i % 4 < 3 or j % 4 == 1) and (j % 4 < 3 or i % 4 == 1):
				rectangles.append(Rect2(_line(i), _line(j), _line(i + 1) - _line(i), _line(j + 1) - _line(j)))
	level.region.navigation_mesh = TestLevel.mesh_of(rectangles)
	_camera.position = Vector3(side * 4 + 4, 1.6, side * 4 + 4)
	level.ear(_camera.position)
	await level.served_map(_camera.position)
	await _wait_for(level)
	var places: Array[Vector3] = []
	for _place: int in 50:
		places.append(Vector3(_random.randi() % side * 8 + 2, 1, _random.randi() % side * 8 + 6))
	var players := _play(&"HammeriteAudioEmitter3D", places)
	var title := "50 emitters on %d polygons" % rectangles.size()
	for phase: String in ["starting", "walking"]:
		var times := await _time_ticks(300, 0.0 if phase == "starting" else 0.05)
		var playing := players.filter(func(player: Node) -> bool: return player.call("get_playback_position") > 0.0)
		var figures := [title, phase, times[times.size() / 2], times[-1], playing.size()]
		print("%s, %s: median %.2f ms, worst %.2f ms, %d have begun" % figures)
	await _free(players)
	level.free()


## The mesh's lines: three strips in each room, and one through the wall.
func _line(index: int) -> float:
	return index / 4 * 8 + [0.5, 3.5, 4.5, 7.5][index % 4]


func _wait_for(level: TestLevel) -> void:
	await _time_ticks(10, 0.0)
	while not level.manager.is_level_ready():
		await get_tree().physics_frame


func _play(kind: StringName, places: Array[Vector3]) -> Array[Node3D]:
	var players: Array[Node3D] = []
	for place: Vector3 in places:
		var player: Node3D = ClassDB.instantiate(kind)
		player.position = place
		player.set("stream", _stream)
		add_child(player)
		player.call("play", _random.randf())
		players.append(player)
	return players


func _free(players: Array[Node3D]) -> void:
	for player: Node3D in players:
		player.free()
	await get_tree().physics_frame
	OS.delay_msec(300)


## Of whole ticks in milliseconds, sorted, while the ear goes round a circle by [param step] metres in each.
func _time_ticks(count: int, step: float) -> Array[float]:
	var times: Array[float] = []
	for _tick: int in count:
		var start := Time.get_ticks_usec()
		_camera.rotate_y(step / 0.8)
		_camera.translate(Vector3.FORWARD * step)
		await get_tree().physics_frame
		times.append((Time.get_ticks_usec() - start) / 1000.0)
		OS.delay_usec(PAUSE_USEC)
	times.sort()
	return times


## In percent, from the processor time of the threads other than the main one, which sleeps meanwhile. Linux only.
func _share_of_audio_thread() -> float:
	var before := _seconds_of_other_threads()
	OS.delay_msec(int(SECONDS * 1000))
	return 100.0 * (_seconds_of_other_threads() - before) / SECONDS


func _seconds_of_other_threads() -> float:
	if OS.get_name() != "Linux":
		return NAN
	var times := Stage.usec_of_threads()
	times.erase(str(OS.get_process_id()))
	return times.values().reduce(func(sum: float, usec: float) -> float: return sum + usec / 1e6, 0.0)
