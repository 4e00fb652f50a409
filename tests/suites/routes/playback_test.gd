extends TestCase
## The routes that emitters ask for, to the player's ear.

const EAR := Vector3(13, 1, 2)
const NEXT_ROOM := Vector3(4, 1, 2)

var level: TestLevel
var camera := Camera3D.new()
var stream := Tones.loop()


func before_each():
	level = TestLevel.two_rooms(self, [8.0]).bake()
	camera.position = EAR
	add_child(camera)
	while not level.route(NEXT_ROOM, EAR).reachable:
		await ticks(1)
	await ticks(10)


func after_each():
	await silence()


func radio(at: Vector3, max_distance := 0.0) -> HammeriteAudioEmitter3D:
	var emitter := HammeriteAudioEmitter3D.new()
	emitter.stream = stream
	emitter.position = at
	emitter.max_distance = max_distance
	emitter.autoplay = true
	add_child(emitter)
	return emitter


## In so many ticks. After more than one, it also waits for the other threads to answer.
func routes_in(count: int) -> int:
	var before: int = level.manager.get_playback_stats().routes
	await ticks(count)
	if count > 1:
		await level.until_worked_out()
	return level.manager.get_playback_stats().routes - before


func test_a_guard_at_the_camera_holds_the_same_route_as_the_emitter():
	level.portal(Vector2(10, 8), 0.5)
	level.define(&"radio", {range = 40.0})
	var guard := level.ear(EAR, [&"radio"])
	var emitter := radio(NEXT_ROOM)
	emitter.sound_type = &"radio"
	check(await routes_in(5) > 0)
	check(guard.sounds[0].route.points.size() > 2)
	for property in ["distance", "length", "points", "apparent_position", "muffling"]:
		check_eq(emitter.get_route().get(property), guard.sounds[0].route.get(property), property)


func test_a_still_emitter_asks_again_only_when_something_changes():
	var door := level.portal(Vector2(10, 8))
	await ticks(5)
	var emitter := radio(NEXT_ROOM)
	check_eq(await routes_in(100), 1)
	camera.rotate_y(1.0)
	emitter.volume_db = -6.0
	emitter.play()
	check_eq(await routes_in(100), 0)
	var nudge := camera.translate.bind(Vector3.UP * 0.1)
	for change in [nudge, emitter.translate.bind(Vector3.RIGHT), door.set_openness.bind(0)]:
		change.call()
		check_eq(await routes_in(100), 1, str(change))


func test_a_far_door_renews_no_route():
	level.room(Rect2(300, 0, 20, 10))
	var door := level.portal(Vector2(310, 5))
	radio(NEXT_ROOM)
	await routes_in(60)
	for openness in [0.5, 0.0]:
		door.openness = openness
		check_eq(await routes_in(30), 0)


func test_an_emitter_that_cannot_be_heard_asks_for_none():
	var far := radio(NEXT_ROOM, 5.0)
	radio(NEXT_ROOM).volume_linear = 0.0
	for step in 10:
		camera.position.z += 0.5
		check_eq(await routes_in(2), 0)
	camera.position = NEXT_ROOM + Vector3.RIGHT
	check_eq(await routes_in(2), 1)
	check_near(far.get_route().distance, 1.0)


func test_emitters_share_a_budget_and_all_get_their_turn():
	for index in 40:
		radio(Vector3(1 + 0.2 * index, 1, 2))
	check_eq([await routes_in(1), await routes_in(1), await routes_in(20)], [32, 8, 0])
	camera.position.z += 1.0
	check_eq([await routes_in(1), await routes_in(9), await routes_in(20)], [4, 36, 0])
	ProjectSettings.set_setting("hammerite_audio/playback/routes_per_tick", 25)
	camera.position.z += 1.0
	check_eq(await routes_in(1), 25)
	ProjectSettings.set_setting("hammerite_audio/playback/routes_per_tick", 4)


func test_all_emitters_that_start_in_a_tick_keep_the_route_that_a_guard_would_get():
	level.portal(Vector2(10, 8), 0.5)
	var emitters := range(8).map(func(index): return radio(Vector3(1 + index, 1, 9 - index)))
	check_eq(await routes_in(1), 8)
	for emitter in emitters:
		check_eq(emitter.get_route().points, level.route(emitter.position, EAR).points)


func test_of_many_emitters_all_follow_the_ear_in_the_end():
	var emitters := range(120).map(func(index): return radio(Vector3(11 + 0.07 * index, 1, 3)))
	await routes_in(30)
	camera.position = NEXT_ROOM
	await routes_in(200)
	await ticks(100)
	for emitter in emitters:
		check(emitter.get_child(0, true).global_position.distance_to(Vector3(10.5, 1, 7.4)) < 1.0, "at the doorway")


func test_a_sound_starts_while_the_ear_and_a_door_keep_moving_and_its_route_is_slow():
	level.slab(Rect2(-100, -100, 200, 200), -0.2)
	level.yard(Rect2(-60, -80, 60, 60))
	level.manager.open_sky_loss = INF
	var door := level.portal(Vector2(-60, -50))
	camera.position = Vector3(-5, 1, -50)
	var emitter := radio(Vector3(5, 1, -50))
	while emitter.get_playback_position() == 0.0:
		camera.position.z = -50 + sin(Engine.get_physics_frames())
		door.openness = randf()
		OS.delay_msec(2)
		await ticks(1)
	check(emitter.get_child(0, true).global_position.x < camera.position.x, "from the gate")


func test_with_no_ear_there_is_no_route():
	var emitter := radio(NEXT_ROOM)
	camera.free()
	check_eq(await routes_in(5), 0)
	check(emitter.playing and not emitter.get_route().reachable)
