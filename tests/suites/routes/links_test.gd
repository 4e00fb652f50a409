extends TestCase
## Links carry sound with no mesh, and it bends before and after them.

const SOUND := Vector3(2, 1.5, 2)
const EAR := Vector3(108, 1.5, 2)
const INLET := Vector3(8, 1.5, 2)
const OUTLET := Vector3(102, 1.5, 2)
## From the sound to the inlet, and from the outlet to the ear, each round the end of a wall.
const BENT := 2 * 4.94 + 0.2

var level: TestLevel


func before_each():
	level = TestLevel.new(self)
	for x in [0, 100, 200]:
		level.room(Rect2(x, 0, 10, 10))
		level.block(Rect2(x + 4.9, 0, 0.2, 6), 0, 3)


func link(from: Vector3, to: Vector3, properties := {}) -> HammeriteAudioLink3D:
	var node := HammeriteAudioLink3D.new()
	node.position = from
	node.end_position = to - from
	for property in properties:
		node.set(property, properties[property])
	level.add_child(node)
	return node


func test_sound_bends_to_a_link_and_from_it_and_seems_to_come_from_its_end():
	var tube := link(INLET, OUTLET)
	var route := level.route(SOUND, EAR)
	check_near(route.distance, 2 * BENT + 94, 0.1)
	check_eq(route.length, route.distance)
	check_near(level.route(EAR, SOUND).distance, route.distance)
	check(INLET in route.points and OUTLET in route.points)
	var beside := OUTLET + Vector3.BACK * 3
	check_eq(level.route(SOUND, beside).apparent_position, OUTLET)
	check_eq(level.route(INLET + Vector3.BACK, beside).muffling, 0.0)
	tube.muffling = 0.4
	check_near(level.route(INLET + Vector3.BACK, beside).muffling, 0.4)


func test_a_link_follows_its_node_at_once():
	var tube := link(INLET, OUTLET, {length = 3})
	check_near(level.route(SOUND, EAR).distance, 2 * BENT + 3, 0.1)
	tube.position.x += 100
	check(not level.route(SOUND, EAR).reachable)
	tube.position.x -= 100
	tube.enabled = false
	check(not level.route(SOUND, EAR).reachable)
	tube.enabled = true
	level.position = Vector3(500, 20, 0)
	check_near(level.route(level.to_global(SOUND), level.to_global(EAR), 30).distance, 2 * BENT + 3, 0.1)
	tube.free()
	check(not level.route(level.to_global(SOUND), level.to_global(EAR)).reachable)


func test_a_guard_hears_by_short_stairs_what_is_far_out_of_range_in_a_straight_line():
	link(INLET, OUTLET, {length = 2})
	level.define(&"step", {masks = false})
	var guard := level.ear(OUTLET + Vector3.BACK * 3, [&"step", &"hum"])
	HammeriteAudio.report_sound(&"step", INLET + Vector3.BACK * 4)
	await ticks(1)
	check_near(guard.sounds[0].distance, 9.0)
	level.define(&"hum", {strength = 1000, range = 20, background = true})
	var machine := HammeriteAudioEmitter3D.new()
	machine.sound_type = &"hum"
	machine.position = INLET + Vector3.BACK * 5
	level.add_child(machine)
	machine.play()
	await ticks(2)
	check_near(guard.get_noise_level(), 500.0, 0.1, "and its noise masks for him")
	level.block(Rect2(100, 3, 5, 0.2), 0, 3)
	await ticks(2)
	check_eq(guard.get_noise_level(), 0.0, "until a wall is built at his end")


func test_sound_takes_the_cheapest_chain_of_links():
	var far := EAR + Vector3.RIGHT * 100
	link(INLET, OUTLET, {length = 2})
	link(OUTLET + Vector3.RIGHT * 100, EAR, {length = 2})
	var direct := link(SOUND + Vector3.BACK, far + Vector3.BACK, {length = 50})
	check_near(level.route(SOUND, far).distance, 3 * BENT + 4, 0.15)
	check_near(level.route(far, SOUND).distance, 3 * BENT + 4, 0.15)
	direct.length = 20
	check_near(level.route(SOUND, far).distance, 22.0)


func test_a_link_whose_end_is_in_a_wall_or_behind_a_door_pays_its_way():
	link(Vector3(9.95, 1.5, 2), Vector3(100.05, 1.5, 2), {length = 1})
	level.wall(Vector2(100, 4), Vector2(105, 4), [2.0])
	level.portal(Vector2(102, 4), 0.0, 0.0, 0.0)
	var route := level.route(INLET, Vector3(102, 1.5, 6))
	check_near(route.distance - route.length, 10.0)
	check_between(route.length, 7.3, 7.6)


func test_a_navigation_link_needs_no_mesh():
	var ladder := NavigationLink3D.new()
	ladder.start_position = INLET * Vector3(1, 0, 1)
	ladder.end_position = OUTLET * Vector3(1, 0, 1)
	level.add_child(ladder)
	check_near(level.route(SOUND, EAR).distance, 2 * BENT + 94, 0.2)


func test_a_link_works_where_a_mesh_has_no_colliders():
	level.free()
	level = TestLevel.new(self)
	level.region.navigation_mesh = TestLevel.mesh_of([Rect2(0, 0, 10, 10), Rect2(100, 0, 10, 10)])
	link(INLET, OUTLET, {length = 2})
	check_near(level.route(SOUND, EAR).distance, 14.0, 0.01)


func test_a_bad_value_is_refused_and_names_its_link():
	var tube := link(INLET, OUTLET, {name = "Tube"})
	expect_message("Tube: a", 3)
	for bad in [["length", NAN], ["muffling", 2.0], ["end_position", Vector3.INF]]:
		tube.set(bad[0], bad[1])
	check_near(level.route(SOUND, EAR).distance, 2 * BENT + 94, 0.1)
