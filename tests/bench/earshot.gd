extends Node
## The earshot of a step that carries 20 m, beside a script that asks get_route() about the same places.

const Race := preload("race.gd")
const SOUNDS := 60
## The script takes long, so it gets only one sound in so many.
const SCRIPT_GAP := 6
const SIDE := 96
const ROOM := 8


func run() -> void:
	print("\nthe earshot of a 20 m step, in µs")
	print("%-44s %7s %8s %8s %12s %8s" % ["", "places", "median", "worst", "by get_route", "agree"])
	for has_walls: bool in [true, false]:
		var level := TileLevel.new(self)
		for y: int in SIDE:
			for x: int in SIDE:
				var is_wall := (x % ROOM == 0 and y % ROOM != 3) or (y % ROOM == 0 and x % ROOM != 5) or randf() < 0.02
				level.put(Vector2i(x, y), is_wall if has_walls else x + y == 0)
		var title := "2D, rooms" if has_walls else "2D, open ground"
		var place := func() -> Vector2: return level.at(randi_range(3, 8) * ROOM + 5, randi_range(3, 8) * ROOM + 3)
		await _time(title + ": points", level.manager, place, &"points")
		await _time(title + ": polygons", level.manager, place, &"polygons")
		level.free()
	for house_seed: int in 2:
		var house := FurnishedHouse.new(self, house_seed)
		await _time("furnished house %d: points" % house_seed, house.manager, house.random_point.bind(0.3), &"points")
		house.free()
	var town := TestLevel.new(self)
	town.slab(Rect2(-40, -40, 80, 80))
	for plot: int in 16:
		town.block(Rect2(plot % 4 * 14 - 25, floori(plot / 4.0) * 14 - 25, 8, 8), 0, 6)
	await _time("a town: points", town.manager, func() -> Vector3: return Vector3(randf_range(-10, 10), 0, 0), &"points")
	town.free()


## Each time is that of the first question of a tick, and of reading one member.
func _time(title: String, manager: Node, place: Callable, member: StringName) -> void:
	await get_tree().physics_frame
	while not manager.is_level_ready():
		await get_tree().physics_frame
	var result := Race.Result.new()
	var script := Race.Result.new()
	var places := 0
	var agreeing := 0
	for number: int in SOUNDS:
		var sound: Variant = place.call()
		await get_tree().physics_frame
		var started := Time.get_ticks_usec()
		var earshot: RefCounted = manager.hearing.get_earshot(&"step", sound)
		earshot.get(member)
		result.times.append(Time.get_ticks_usec() - started)
		if number % SCRIPT_GAP == 0:
			var points := Array(earshot.points)
			var strengths := Array(earshot.strengths)
			started = Time.get_ticks_usec()
			for at: int in points.size():
				var distance: float = manager.mixer.get_route(sound, points[at], 20.0).distance
				agreeing += int(absf(maxf(100.0 - 5.0 * distance, 0.0) - strengths[at]) <= 8.0)
			script.times.append(Time.get_ticks_usec() - started)
			places += points.size()
	var figures := [title, places / float(script.times.size()), result.median(), result.worst(), script.median()]
	print("%-44s %7d %8d %8d %12d %7.1f%%" % (figures + [100.0 * agreeing / places]))
