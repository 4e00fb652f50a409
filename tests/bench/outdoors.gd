extends Node
## One shot and ten guards, where the way round is long or there is none.

const Race := preload("race.gd")
const Stage := preload("stage.gd")
const SHOTS := 8

var _stage := Stage.new()
var _bang := Tones.noise(0.1)


func run() -> void:
	add_child(_stage)
	var columns := ["a shot and ten guards, ms", "first", "median", "worst", "heard", "budget 2", "unbuilt", "play_at"]
	print("\n%-30s %8s %8s %8s %8s %9s %9s %9s" % columns)
	var levels: Dictionary[String, Callable] = {
		"a yard of 60 m": _yard.bind(60.0),
		"a yard of 100 m": _yard.bind(100.0),
		"a sealed building of 60 m": _sealed_building,
		"a town": _town,
		"a wood among crags": _wood
	}
	for title: String in levels:
		var shoot := _begin(levels[title], 2.0)
		await _until_copied()
		var unbuilt := await _worst_tick(shoot)
		shoot = _begin(levels[title], 0.0)
		while not _stage.level.manager.is_level_ready():
			await _stage.time_tick(func() -> void: pass)
		var shots := Race.Result.new()
		for _shot: int in SHOTS:
			shots.times.append(await _stage.time_tick(shoot))
		var figures := [title, shots.times[0] / 1000.0, shots.median() / 1000.0, shots.worst() / 1000.0]
		figures.append(_stage.level.manager.get_stats().heard / SHOTS)
		_stage.level.manager.tick_budget_ms = 2.0
		figures += [await _worst_tick(shoot), unbuilt, await _worst_tick(_play_at.bind(shoot.get_bound_arguments()[0]))]
		print("%-30s %8.1f %8.1f %8.1f %8d %9.1f %9.1f %9.1f" % figures)


## [param build] fills the level, and returns the place of the shot. Returns what fires one.
func _begin(build: Callable, budget: float) -> Callable:
	seed(1)
	var level := _stage.on_ground(null)
	level.slab(Rect2(-150, -150, 300, 300))
	level.block(Rect2(120, 120, 10, 10), 0, 20)
	level.define(&"step", {strength = 1000.0, range = 400.0, duration = 0.0})
	level.manager.tick_budget_ms = budget
	_stage.camera(Vector3(20, 1.6, 1))
	return _shoot.bind(build.call(level))


## The colliders are copied in the first ticks, long before the air is built.
func _until_copied() -> void:
	for _tick: int in 3:
		await _stage.time_tick(func() -> void: pass)


## In milliseconds, from [param action] until its sound has been heard.
func _worst_tick(action: Callable) -> float:
	var worst := await _stage.time_tick(action)
	var ticks := 0
	while ticks < 30 or _stage.is_busy():
		worst = maxi(worst, await _stage.time_tick(func() -> void: pass))
		ticks += 1
	return worst / 1000.0


func _shoot(at: Vector3) -> void:
	HammeriteAudio.report_sound(&"step", at + Vector3.BACK * randf())


func _play_at(at: Vector3) -> void:
	HammeriteAudio.play_one_shot(_bang, &"", at)


func _add_guards(area: Rect2) -> void:
	for _guard: int in 10:
		var place := area.position + area.size * Vector2(randf(), randf())
		_stage.guard(Vector3(place.x, 1.6, place.y))


## Its gate faces away from the shot.
func _yard(level: TestLevel, side: float) -> Vector3:
	level.yard(Rect2(-side / 2, -side / 2, side, side))
	_add_guards(Rect2(0, -14, side / 2 - 2, 28))
	return Vector3(side / 2 + 6, 1.5, 0)


func _sealed_building(level: TestLevel) -> Vector3:
	level.room(Rect2(-30, -30, 60, 60))
	_add_guards(Rect2(0, -14, 28, 28))
	return Vector3(36, 1.5, 0)


## Houses of 14 m on a grid of 24 m. Each has one door, and the guards are in ten of them.
func _town(level: TestLevel) -> Vector3:
	var houses: Array[Rect2] = []
	for number: int in 100:
		var corner := Vector2(number % 10, floori(number / 10.0)) * 24 - Vector2(130, 130) + Vector2(randf(), randf()) * 4
		houses.append(Rect2(corner, Vector2(14, 14)))
		level.yard(houses[-1])
		level.slab(houses[-1], TestLevel.STOREY)
	houses.shuffle()
	for house: Rect2 in houses.slice(0, 10):
		_stage.guard(Vector3(house.get_center().x, 1.6, house.get_center().y + 4))
	return Vector3(10, 1.5, 10)


## Round crowns and round crags, with the guards between them.
func _wood(level: TestLevel) -> Vector3:
	for number: int in 120:
		var radius := randf_range(4, 7) if number < 15 else randf_range(1.5, 3)
		var place := Vector3(randf_range(8, 45), 2.5, 0).rotated(Vector3.UP, randf() * TAU)
		var shape := SphereShape3D.new()
		shape.radius = radius
		level.box(place, Vector3.ONE).get_child(0).shape = shape
	_add_guards(Rect2(-40, -40, 80, 80))
	return Vector3(0, 1.5, 0)
