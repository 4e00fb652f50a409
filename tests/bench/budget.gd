extends Node
## Times the ticks of heavy loads with no budget, and with one of 2 ms.

const Stage := preload("stage.gd")
const TICKS := 120
## A budget gets at most so many ticks to hear all that was heard with none.
const MAX_TICKS := 3000
const ROOMS_ACROSS := 8

var _level: TestLevel
var _ears: Array[HammeriteAudioReceiver3D] = []
var _heard_with_no_budget := 0


func run() -> void:
	print("\n%-34s %9s %9s %9s %9s %9s" % ["ms in a tick", "budget", "median", "worst", "last tick", "heard"])
	for title: String in ["ten_thousand_receivers", "a_hundred_shouts", "a_still_gun", "steps", "steps_among_50_machines"]:
		for budget: float in [0.0, 2.0]:
			await _measure(title, budget)


func _measure(title: String, budget: float) -> void:
	_ears = []
	if title == "ten_thousand_receivers":
		_level = TestLevel.open_ground(self)
		for number: int in 10_000:
			_add_ear(Vector3(number % 100 * 0.2 - 10, 1.6, floori(number / 100.0) * 0.2 - 10))
	else:
		var house := TestHouse.new(self, 1, ROOMS_ACROSS, 1)
		_level = house
		for _number: int in 100:
			_add_ear(house.random_point(1.6))
		for _number: int in 50 if title.ends_with("machines") else 0:
			_add_machine(house.random_point(1.0))
	_level.define(&"hum", {strength = 60, range = 30, background = true})
	while not _level.manager.is_level_ready():
		await get_tree().physics_frame
	_level.manager.tick_budget_ms = budget

	var times: Array[float] = []
	var heard := 0
	var last_heard_in := 0
	for tick: int in MAX_TICKS:
		if tick >= TICKS and (budget == 0.0 or _level.manager.get_stats().heard >= _heard_with_no_budget):
			break
		await get_tree().physics_frame
		if tick < TICKS:
			call("_" + title.trim_suffix("_among_50_machines"), tick)
		var start := Time.get_ticks_usec()
		await get_tree().process_frame
		times.append((Time.get_ticks_usec() - start) / 1000.0)
		if _level.manager.get_stats().heard > heard:
			heard = _level.manager.get_stats().heard
			last_heard_in = tick + 1
		# The other threads get the time that a game would leave them.
		OS.delay_usec(maxi(Stage.FRAME_USEC - int(times[-1] * 1000), 1))
	times.sort()
	if budget == 0.0:
		_heard_with_no_budget = heard
	var figures := [title.replace("_", " "), budget, times[times.size() >> 1], times[-1], last_heard_in, heard]
	print("%-34s %9.0f %9.2f %9.2f %9d %9d" % figures)
	_level.free()


func _add_ear(at: Vector3) -> void:
	var ear := HammeriteAudioReceiver3D.new()
	ear.heard_types = [&"step"]
	ear.position = at
	_level.add_child(ear)
	_ears.append(ear)


func _add_machine(at: Vector3) -> void:
	var machine := HammeriteAudioEmitter3D.new()
	machine.sound_type = &"hum"
	machine.position = at
	_level.add_child(machine)
	machine.play()


func _ten_thousand_receivers(tick: int) -> void:
	if tick % 60 == 0:
		HammeriteAudio.report_sound(&"step", Vector3(tick * 0.01, 1, 0))


func _a_hundred_shouts(tick: int) -> void:
	if tick == 0:
		for ear: HammeriteAudioReceiver3D in _ears:
			HammeriteAudio.report_sound(&"step", ear.position, ear, 2.0)


func _a_still_gun(_tick: int) -> void:
	HammeriteAudio.report_sound(&"step", Vector3(21, 1, 21), null, 10.0)


## The guards walk, and one of them is heard in every other tick.
func _steps(tick: int) -> void:
	for ear: HammeriteAudioReceiver3D in _ears:
		ear.position.x += 0.001
	if tick % 2 == 0:
		var walker := _ears[tick % _ears.size()]
		HammeriteAudio.report_sound(&"step", walker.position - Vector3.UP * 1.6, walker)
