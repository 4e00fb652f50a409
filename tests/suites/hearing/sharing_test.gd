extends TestCase
## Searches are shared and skipped, and the answers stay those of plain routes.

var house: TestHouse


func before_each():
	house = TestHouse.new(self, 5, 3, 1)
	while not house.manager.is_level_ready():
		await ticks(1)


func guards(count: int) -> Array:
	return range(count).map(func(_number): return house.ear(house.random_point(1.6)))


func machine(at: Vector3) -> HammeriteAudioEmitter3D:
	var emitter := HammeriteAudioEmitter3D.new()
	emitter.sound_type = &"hum"
	emitter.position = at
	house.add_child(emitter)
	emitter.play()
	return emitter


## How much searching one tick takes in which so many shots are fired at one point.
func work_of_shots(at: Vector3, count: int) -> int:
	var searched := func(): return house.manager.get_air_stats().searched + house.manager.get_mesh_stats().searched
	var before: int = searched.call()
	for _shot in count:
		HammeriteAudio.report_sound(&"step", at)
	await ticks(1)
	return searched.call() - before


func test_reports_from_one_point_take_one_search():
	house.define(&"step", {range = 60})
	var ears := guards(4)
	var one := await work_of_shots(Vector3(15, 1, 15), 1)
	check_between(one, 1, INF)
	check_between(await work_of_shots(Vector3(15, 1, 15), 10), 0, one)
	check(ears.any(func(ear): return ear.sounds.size() == 11))


func test_a_still_gun_reuses_its_routes_until_a_door_or_an_ear_moves():
	house.define(&"step", {range = 90})
	var ears := guards(12)
	var gun := Vector3(15, 1, 15)
	check_between(await work_of_shots(gun, 1), 1, INF)
	check_eq(await work_of_shots(gun, 1), 0)
	var changes := [
		func(): ears[0].position = Vector3(8, 1.6, 3),
		func(): house.find_children("*", "HammeriteAudioPortal3D", false, false).map(func(it): it.openness = 0.2),
	]
	for change in changes:
		change.call()
		check_between(await work_of_shots(gun, 1), 1, INF)
		for ear in ears.filter(func(ear): return ear.sounds):
			check_near(ear.sounds[-1].distance, house.route(gun, ear.position).distance, 0.05)


func test_machines_mask_as_their_plain_routes_say():
	house.define(&"step", {strength = 80, range = 40, duration = 0})
	house.define(&"hum", {strength = 160, range = 16, background = true})
	var counts := {whole = 0, weakened = 0, drowned = 0}
	# More machines than ears, then fewer, so that searches start from either end.
	for numbers in [[3, 8], [10, 2]]:
		var ears := guards(numbers[0])
		var machines := range(numbers[1]).map(func(_number): return machine(house.random_point(1.0)))
		for _step in 10:
			HammeriteAudio.report_sound(&"step", house.random_point(0.0))
			await ticks(1)
		for ear in ears:
			var hum := func(it): return 160 * (1 - house.route(it.position, ear.position).distance / 16)
			var noise: float = machines.map(hum).reduce(maxf, 0.0)
			check_near(ear.get_noise_level(), noise, 1.0)
			for sound in ear.sounds + ear.drowned_sounds:
				var arrival: float = sound.arrival_strength
				var kind := "whole" if arrival >= noise else "weakened" if arrival >= noise / 2 else "drowned"
				if minf(absf(arrival - noise), absf(arrival - noise / 2)) > 1:
					check_near(sound.strength, {whole = arrival, weakened = arrival - noise / 4, drowned = 0.0}[kind], 0.5)
					counts[kind] += 1
		(ears + machines).map(func(node): node.free())
	check(counts.values().min() >= 5, str(counts))


func test_a_machine_that_is_weaker_than_the_sound_gets_no_route():
	house.define(&"hum", {strength = 90, range = 60, background = true})
	var ear := house.ear(Vector3(15, 1.6, 15))
	for _number in 10:
		machine(house.random_point(1.0))
	HammeriteAudio.report_sound(&"step", ear.position)
	await ticks(1)
	check_eq([ear.strengths(), house.manager.get_stats().routes], [[100], 1])
