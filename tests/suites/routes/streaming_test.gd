extends TestCase
## Large levels that change: the work, and the answers, depend only on what is near the sound.

const Stage := preload("res://bench/stage.gd")
## On both sides of a gap in the mesh from (50, 45) to (51, 56).
const SOUND := Vector3(48, 0, 50)
const EAR := Vector3(53, 0, 50)
const ROUND_THE_GAP := 1 + 2 * 5.385

var level: TestLevel


func before_each():
	level = TestLevel.new(self)


func gapped_mesh() -> NavigationMesh:
	return Stage.grid_mesh(range(121), func(x, z): return x != 50 or z < 45 or z > 55)


func until_ready():
	while not level.manager.is_level_ready():
		await ticks(1)


func test_sounds_keep_their_ticks_while_a_chunk_streams_in_far_off_or_under_them():
	level.region.navigation_mesh = gapped_mesh()
	var far := NavigationRegion3D.new()
	far.position.x = 1000
	level.add_child(far)
	level.define(&"cough", {strength = 600})
	var ear := level.ear(EAR, [&"step", &"cough"])
	await until_ready()
	for region in [far, level.region]:
		region.navigation_mesh = gapped_mesh()
		for type in [&"step", &"cough"]:
			HammeriteAudio.report_sound(type, SOUND)
			await ticks(1)
			check_eq(ear.types(), [type])
			check_near(ear.sounds.pop_back().distance, ROUND_THE_GAP, 0.01)
		await ticks(30)


func test_a_question_gets_the_new_floor_before_all_of_it_is_joined():
	level.region.navigation_mesh = gapped_mesh()
	check_near(level.route(SOUND, EAR, 20).distance, ROUND_THE_GAP, 0.01)
	await until_ready()
	level.region.navigation_mesh = Stage.grid_mesh(range(121))
	check_near(level.route(SOUND, EAR, 20).distance, 5.0)
	level.region.navigation_mesh = gapped_mesh()
	check_near(level.route(SOUND, EAR).distance, ROUND_THE_GAP, 0.01, "with no limit")


func test_a_portal_that_moves_while_the_mesh_is_joined_is_charged_at_its_new_place():
	var portal := level.portal(Vector2(20.5, 20), 0.0)
	portal.size.x = 60
	level.region.navigation_mesh = Stage.grid_mesh(range(121))
	check_near(level.route(Vector3(18, 0, 20), Vector3(22, 0, 20), 20).distance, 14.0, 0.01)
	portal.position.x = 80.5
	for _look in 2:
		check_near(level.route(Vector3(18, 0, 20), Vector3(22, 0, 20), 20).distance, 4.0, 0.01)
		check_near(level.route(Vector3(78, 0, 20), Vector3(82, 0, 20), 20).distance, 14.0, 0.01)
		level.manager.get_mesh_stats()


func test_the_search_grows_with_the_polygons_in_a_hall_of_pillars():
	level.manager.path_finder = HammeriteAudioManager.PATH_FINDER_WAVEFRONT
	var visits_each := []
	for side in [60, 180]:
		var has_floor := func(x, z): return (x % 4 != 2 or z % 4 != 2) and (x != side - 11 or z == 0)
		level.region.navigation_mesh = Stage.grid_mesh(range(side + 1), has_floor)
		var before: int = level.manager.get_mesh_stats().searched
		var route := level.route(Vector3(side - 15, 0, side - 5), Vector3(side - 5, 0, side - 5))
		check_between(route.distance, 2 * side - 12, 2 * side - 9)
		var stats := level.manager.get_mesh_stats()
		visits_each.append(float(stats.searched - before) / stats.polygons)
	check_between(visits_each[1], 0, 3 * visits_each[0], "for nine times the polygons")
	check_between(visits_each[1], 0, 12)


func test_a_locked_room_is_refused_quickly_from_either_side():
	var is_wall := func(x, z): return maxi(absi(x - 60), absi(z - 60)) == 4 and Vector2i(x, z) != Vector2i(64, 60)
	level.region.navigation_mesh = Stage.grid_mesh(range(201), func(x, z): return not is_wall.call(x, z))
	level.portal(Vector2(64.5, 60.5), 0.0).closed_loss = INF
	var ends := [Vector3(58.5, 0, 58.5), Vector3(30.5, 0, 40.5)]
	for _side in 2:
		var before: int = level.manager.get_mesh_stats().searched
		check(not level.route(ends[0], ends[1]).reachable)
		check_between(level.manager.get_mesh_stats().searched - before, 1, 10_000, "of 40,000 polygons")
		ends.reverse()
