extends Node
## Times 64 moving voices in a house with headphones, echoes and reverb, beside 64 plain players. Linux only.

const Stage := preload("stage.gd")
const VOICES := 64
const TICKS := 300
## Each voice goes round a circle of this radius in metres, by this angle in each tick.
const CIRCLE := 0.4
const TURN := 0.05

var _stream := Tones.noise(1.0, true)
var _random := RandomNumberGenerator.new()
var _camera := Camera3D.new()


func run() -> void:
	if OS.get_name() != "Linux":
		return
	_random.seed = 1
	var house := TestHouse.new(self, 1, 5, 1)
	house.manager.room_reverb = 1.0
	add_child(_camera)
	_camera.position = house.random_point(1.6)
	var places: Array[Vector3] = []
	for _place: int in VOICES:
		places.append(house.random_point(1.0))
	await get_tree().physics_frame
	while not house.manager.is_level_ready():
		await get_tree().physics_frame

	HammeriteAudio.set_headphones(true)
	var plain := await _shares_of_threads(&"AudioStreamPlayer3D", places)
	var ours := await _shares_of_threads(&"HammeriteAudioEmitter3D", places)
	HammeriteAudio.set_headphones(false)
	house.free()

	# Plain players keep no other thread busy than the main one and the mixer's.
	var main := str(OS.get_process_id())
	var others: Array = plain.keys().filter(func(thread: String) -> bool: return thread != main)
	others.sort_custom(func(a: String, b: String) -> bool: return plain[a] > plain[b])
	print("\n%-44s %14s %14s" % ["64 moving voices, headphones, echoes, reverb", "plain players", "emitters"])
	_print_row("the audio thread, of a core", plain[others[0]], ours[others[0]])
	_print_row("the main thread", plain[main], ours[main])
	_print_row("all threads", _sum(plain), _sum(ours))


func _print_row(title: String, plain: float, ours: float) -> void:
	print("%-44s %13.1f%% %13.1f%%   %.1f times" % [title, plain, ours, ours / plain])


func _sum(shares: Dictionary[String, float]) -> float:
	return shares.values().reduce(func(sum: float, share: float) -> float: return sum + share)


## In percent of a core, by the thread's id.
func _shares_of_threads(kind: StringName, places: Array[Vector3]) -> Dictionary[String, float]:
	var players: Array[Node3D] = []
	for place: Vector3 in places:
		var player: Node3D = ClassDB.instantiate(kind)
		player.position = place
		player.set("stream", _stream)
		add_child(player)
		player.call("play", _random.randf())
		players.append(player)
	await _move(players, places, TICKS / 3)
	var start := Time.get_ticks_usec()
	var before := Stage.usec_of_threads()
	await _move(players, places, TICKS)
	var shares := Stage.usec_of_threads()
	for thread: String in shares:
		shares[thread] = 100.0 * (shares[thread] - before.get(thread, 0.0)) / (Time.get_ticks_usec() - start)
	for player: Node3D in players:
		player.free()
	await get_tree().physics_frame
	OS.delay_msec(300)
	return shares


## In real time, as the mixer runs.
func _move(players: Array[Node3D], places: Array[Vector3], ticks: int) -> void:
	for tick: int in ticks:
		var start := Time.get_ticks_usec()
		_camera.rotate_y(TURN / 2)
		for index: int in players.size():
			players[index].position = places[index] + Vector3.RIGHT.rotated(Vector3.UP, index + tick * TURN) * CIRCLE
		await get_tree().physics_frame
		OS.delay_usec(maxi(Stage.FRAME_USEC - (Time.get_ticks_usec() - start), 0))
