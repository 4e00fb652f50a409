extends TrimmedCase
## A 3D game in an engine without navigation, CSG, GridMap or 2D physics.

## A wall 5 m wide and far higher stands between these.
const SOUND := Vector3(-2, 1, 0)
const EAR := Vector3(2, 1, 0)
## To the wall's near corner, along its end, and back again.
const ROUND_THE_WALL := 2 * sqrt(1.5 * 1.5 + 2.5 * 2.5) + 1

var manager: HammeriteAudioManager


func before_each():
	manager = add(HammeriteAudioManager.new())
	add(Camera3D.new(), {position = EAR})
	box(Vector3(0, -0.5, 0), Vector3(20, 1, 20))


func box(where: Vector3, size: Vector3) -> StaticBody3D:
	var body := StaticBody3D.new()
	body.add_child(CollisionShape3D.new())
	body.get_child(0).shape = BoxShape3D.new()
	body.get_child(0).shape.size = size
	return add(body, {position = where})


func wall() -> StaticBody3D:
	return box(Vector3(0, 5, 0), Vector3(1, 10, 5))


func test_the_engine_is_trimmed_and_a_2d_area_cannot_be_made():
	check_engine_lacks(["CSGShape3D", "GridMap", "NavigationServer3D", "NavigationServer2D", "PhysicsServer2D"])
	check(not ClassDB.can_instantiate("HammeriteAudioNoiseArea2D"))
	check(ClassDB.can_instantiate("HammeriteAudioNoiseArea3D"))


func test_a_guard_hears_round_a_wall_with_each_path_finder():
	manager.debug_draw = true
	var ear := add(HammeriteAudioReceiver3D.new(), {position = EAR})
	ear.add_heard_type(&"step")
	wall()
	for finder in 2:
		manager.path_finder = finder
		await ticks(20)
		HammeriteAudio.report_sound(&"step", SOUND, null, 3.0)
		check_near((await ear.heard).distance, ROUND_THE_WALL, 0.05 * ROUND_THE_WALL)


func test_a_wall_makes_an_emitter_quieter():
	add(HammeriteAudioEmitter3D.new(), {stream = Tones.chord(), position = SOUND, unit_size = 2.0}).play()
	var in_the_open := (await listen()).level()
	wall()
	check_between(in_the_open, 0.005, 1.0)
	check_between((await listen()).level() / in_the_open, 0.05, 0.8)


func test_a_2d_emitter_plays_without_2d_physics():
	expect_message("nothing stops a sound")
	add(HammeriteAudioManager2D.new())
	add(AudioListener2D.new()).make_current()
	add(HammeriteAudioEmitter2D.new(), {stream = Tones.chord(), position = Vector2(50, 0)}).play()
	check_between((await listen()).level(), 0.005, 1.0)


func test_the_whole_api_can_be_used():
	wall()
	var flat: HammeriteAudioManager2D = add(HammeriteAudioManager2D.new())
	var tiles: TileMapLayer = add(TileMapLayer.new(), {tile_set = TileSet.new()})
	tiles.set_cell(Vector2i.ZERO, 0, Vector2i.ZERO)
	var known := {
		&"HammeriteAudioManager": manager,
		&"HammeriteAudioHearing": manager.hearing,
		&"HammeriteAudioMixer": manager.mixer,
		&"HammeriteAudioManager2D": flat,
		&"HammeriteAudioHearing2D": flat.hearing,
		&"HammeriteAudioMixer2D": flat.mixer,
		&"HammeriteAudioEmitter3D": add(HammeriteAudioEmitter3D.new(), {stream = Tones.loop(), autoplay = true}),
	}
	check_between(await use_the_whole_api(known), 22, INF)
