extends "stage.gd"
## What rain, a river, loudspeakers and more ears add to a tick, beside one emitter at a point.

const TICKS := 240
## In metres for each tick, which is a brisk walk.
const STEP := 0.05

var _noise := Tones.noise(1.0, true)
var _ear: Camera3D


func run() -> void:
	print("\n%-52s %9s %9s %9s" % ["with a walking ear, the tick in µs", "median", "worst", "processor"])
	_build_village()
	_ear = camera(Vector3.ZERO)
	await settle()
	var bends := range(-250, 251, 10).map(func(x: int) -> Vector3: return Vector3(x, 0.1, -12 + 2 * sin(x)))
	var river: Node = Sources.path(level, bends)
	var horns := range(50).map(func(at: int) -> Vector3: return Vector3(at / 2 * 20 - 243, 2.5, at % 2 * 20))
	var speakers := Sources.markers(level, horns)
	for place: String in ["outdoors", "indoors"]:
		var middle := Vector3(10, 1.6, 8) if place == "outdoors" else Vector3(0, 1.6, 0)
		await _row("%s, no sound" % place, middle, null)
		await _row("one emitter at a point", middle, _emitter([]))
		await _row("rain", middle, HammeriteAudioAmbience3D.new())
		await _row("a river of 500 m", middle, _emitter([river]))
		await _row("50 loudspeakers", middle, _emitter(speakers))
	await _with_four_ears()
	await _for_guards(river)


## 25 houses in a row, each with a doorway.
func _build_village() -> void:
	on_ground(null).slab(Rect2(-260, -40, 520, 80))
	for x: int in range(-240, 241, 20):
		level.slab(Rect2(x - 5.1, -5.1, 10.2, 10.2), TestLevel.STOREY)
		for side: Array in [[-5, -5, 5, -5], [-5, 5, 5, 5], [-5, -5, -5, 5]]:
			level.wall(Vector2(x + side[0], side[1]), Vector2(x + side[2], side[3]))
		level.wall(Vector2(x + 5, -5), Vector2(x + 5, 5), [5.0])


func _emitter(places: Array) -> HammeriteAudioEmitter3D:
	var node := HammeriteAudioEmitter3D.new()
	node.places.assign(places)
	node.position = Vector3(0, 0.1, -12)
	return node


func _with_four_ears() -> void:
	var views: Array[Node] = []
	for player: int in 3:
		views.append(Sources.add(level, SubViewport.new(), {audio_listener_enable_3d = true}))
		Sources.add(views[-1], Camera3D.new(), {position = Vector3(20 * player + 20, 1.6, 0)})
	await _row("one emitter, and three more ears that stand", Vector3(0, 1.6, 0), _emitter([]))
	for view: Node in views:
		view.free()


func _for_guards(river: Node) -> void:
	_ear.clear_current(false)
	var walker := guard(Vector3.ZERO)
	level.define(&"water", {strength = 400, range = 30.0, background = true, covers = true})
	var step := func(at: Vector3) -> void:
		walker.position = at
		HammeriteAudio.report_sound(&"step", Vector3(-at.x, 0, -at.z))
	await _time("a step and a guard who walk indoors", Vector3(0, 1.6, 0), step)
	var rain: Node = Sources.add(level, HammeriteAudioAmbience3D.new(), {strength = 300.0, autoplay = true})
	await _time("the same in rain of strength 300", Vector3(0, 1.6, 0), step)
	rain.free()
	Sources.add(level, _emitter([river]), {sound_type = &"water", autoplay = true})
	await _time("the same near a river that masks and covers", Vector3(0, 1.6, 0), step)


func _row(title: String, middle: Vector3, sound: Node) -> void:
	if sound:
		Sources.add(level, sound, {stream = _noise, autoplay = true})
	await _time(title, middle, _ear.set_position)
	if sound:
		sound.free()


## [param act] is called before each tick, with a point that goes round [param middle]. The last figure is the
## mean of the main thread's processor time, which other programs on the machine do not change.
func _time(title: String, middle: Vector3, act: Callable) -> void:
	var times: Array[int] = []
	var started := 0
	for tick: int in 30 + TICKS:
		started = thread_usec() if tick == 30 else started
		var time := await time_tick(act.bind(middle + Vector3.RIGHT.rotated(Vector3.UP, tick * STEP / 3.0) * 3.0))
		if tick >= 30:
			times.append(time)
	times.sort()
	print("%-52s %9d %9d %9d" % [title, times[TICKS / 2], times[-1], (thread_usec() - started) / TICKS])
