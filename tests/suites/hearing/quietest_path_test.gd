extends TestCase
## `get_quietest_path`, held against `preview` along the path and against Godot's own paths.

const FROM := Vector3(2, 0, 3)
const TO := Vector3(38, 0, 3)

var level: TestLevel


## Two corridors from end to end, north and south of a block. The northern one is the short way.
func before_each():
	level = TestLevel.new(self)
	level.room(Rect2(0, 0, 40, 20))
	level.block(Rect2(6, 6, 28, 8), 0, TestLevel.HEIGHT)
	level.bake(0.5)
	level.define(&"step", {range = 8.0})


func path(from := FROM, to := TO, emitter: Node = null) -> PackedVector3Array:
	return level.manager.hearing.get_quietest_path(&"step", from, to, emitter)


func length_of(points) -> float:
	return range(1, points.size()).reduce(func(sum, at): return sum + points[at].distance_to(points[at - 1]), 0.0)


func steps_on(points) -> Array:
	var steps := []
	for at in range(1, points.size()):
		var count := ceili(points[at].distance_to(points[at - 1]) / 0.25)
		steps.append_array(range(count).map(func(step): return points[at - 1].lerp(points[at], float(step) / count)))
	return steps


## What guards would hear in all, for each metre.
func noise_on(points) -> float:
	var sum := 0.0
	for step in steps_on(points):
		for sound in level.manager.hearing.preview(&"step", step):
			sum += sound.strength * 0.25
	return sum


func goes_south(points) -> bool:
	return Array(points).any(func(point): return point.z > 13)


func test_with_nobody_to_hear_it_is_the_shortest_way():
	var map := await level.served_map(FROM)
	for to in [TO, Vector3(37, 0, 18), Vector3(15, 0, 17)]:
		var shortest := length_of(NavigationServer3D.map_get_path(map, FROM, to, true))
		check_between(length_of(path(FROM, to)), 0.9 * shortest, 1.03 * shortest)


func test_it_goes_round_a_guard_and_keeps_to_the_mesh():
	var map := await level.served_map(FROM)
	var guard := level.ear(Vector3(20, 1.6, 3))
	var points := path()
	check(goes_south(points))
	check_eq(noise_on(points), 0.0)
	check(noise_on([FROM, TO]) > 500)
	for step in steps_on(points):
		check_near(NavigationServer3D.map_get_closest_point(map, step), step, 0.05)
	check_near(points[0] * Vector3(1, 0, 1), FROM, 0.01)
	check_near(points[-1] * Vector3(1, 0, 1), TO, 0.01)
	check(not goes_south(path(FROM, TO, guard)), "his own steps")
	check_eq([guard.sounds, level.manager.get_stats().reported], [[], 0])


func test_where_it_must_be_heard_it_is_heard_no_more_than_on_any_lane():
	level.ear(Vector3(20, 1.6, 3))
	level.ear(Vector3(20, 1.6, 15))
	var lanes := []
	for z in [0.8, 3.0, 5.2, 14.8, 17.0, 19.2]:
		lanes.append(noise_on([FROM, Vector3(4, 0, z), Vector3(36, 0, z), TO].map(func(at): return at + Vector3.UP * 0.5)))
	check(noise_on(path()) < 1.1 * lanes.min(), "%f against %s" % [noise_on(path()), lanes])


func test_it_takes_a_shut_door_and_noise_into_account():
	level.wall(Vector2(14, 1.5), Vector2(26, 1.5), [6.0])
	for x in [14, 26]:
		level.wall(Vector2(x, 0), Vector2(x, 1.5))
	level.bake(0.5)
	var door := level.portal(Vector2(20, 1.5), 1.0, 0.0, 0.0)
	level.ear(Vector3(20, 1.6, 0.7))
	check(goes_south(path()))
	door.openness = 0.0
	check(not goes_south(path()), "behind a shut door")
	door.openness = 1.0
	level.manager.ambient_noise = 300
	check(not goes_south(path()), "in the rain")
	level.manager.ambient_noise = 0
	var river := HammeriteAudioNoiseArea3D.new()
	river.strength = 400
	river.fade_distance = 0
	level.box(Vector3(20, 0, 4), Vector3(24, 2, 3), river)
	check(not goes_south(path()), "in a river")
	check_eq(noise_on(path()), 0.0)


func test_it_keeps_to_one_way_links_and_to_layers():
	level.region.navigation_mesh = TestLevel.mesh_of([Rect2(1, 1, 10, 4), Rect2(30, 1, 9, 4)])
	check_eq(path().size(), 0)
	var drop := NavigationLink3D.new()
	drop.start_position = Vector3(10, 0, 3)
	drop.end_position = Vector3(31, 0, 3)
	drop.bidirectional = false
	drop.navigation_layers = 2
	level.add_child(drop)
	check_near(length_of(path()), 36.0, 0.3)
	check_eq(path(TO, FROM).size(), 0)
	level.manager.navigation_layers = 1
	check_eq(path().size(), 0)


func test_in_2d_it_needs_no_mesh_and_gives_pixels():
	var rows := ["#############", "#...........#", "#.#########.#", "#...........#", "#############"]
	var flat := TileLevel.new(self).paint(rows)
	flat.define(&"step", {range = 3.0})
	var sneak := flat.manager.hearing.get_quietest_path.bind(&"step", flat.at(1, 1), flat.at(11, 1))
	check_near(length_of(sneak.call()), 320.0, 5.0)
	flat.ear(flat.at(6, 1))
	var points: PackedVector2Array = sneak.call()
	check_between(length_of(points), 380.0, 440.0)
	for step in steps_on(points):
		check_eq(flat.manager.hearing.who_would_hear(&"step", step), [])
		check_eq(flat.layer.get_cell_atlas_coords(flat.layer.local_to_map(step)), TileLevel.FLOOR)
