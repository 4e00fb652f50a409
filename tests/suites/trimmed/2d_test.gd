extends TrimmedCase
## A 2D game in an engine without 3D or navigation.

const TILE := 32
## A wall of five tiles stands between these.
const SOUND := Vector2(-1.5, 2.5) * TILE
const EAR := Vector2(2.5, 2.5) * TILE
## In metres, of which a tile is one: to the wall's near corner, along its end, and down again.
const ROUND_THE_WALL := 2 * sqrt(1.5 * 1.5 + 2.5 * 2.5) + 1

var manager: HammeriteAudioManager2D


func before_each():
	manager = add(HammeriteAudioManager2D.new())
	add(AudioListener2D.new(), {position = EAR}).make_current()
	# A level with nothing in it gets a warning.
	wall_of_a_body().position.y += 100 * TILE


func wall_of_tiles() -> TileMapLayer:
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(Image.create(TILE, TILE, false, Image.FORMAT_L8))
	atlas.texture_region_size = Vector2i(TILE, TILE)
	atlas.create_tile(Vector2i.ZERO)
	var tiles := TileSet.new()
	tiles.tile_size = atlas.texture_region_size
	tiles.add_physics_layer()
	tiles.add_source(atlas, 0)
	var corners := [Vector2(-1, -1), Vector2(1, -1), Vector2(1, 1), Vector2(-1, 1)]
	atlas.get_tile_data(Vector2i.ZERO, 0).add_collision_polygon(0)
	atlas.get_tile_data(Vector2i.ZERO, 0).set_collision_polygon_points(0, 0, corners.map(func(it): return it * TILE / 2))
	var layer: TileMapLayer = add(TileMapLayer.new(), {tile_set = tiles})
	for y in 5:
		layer.set_cell(Vector2i(0, y), 0, Vector2i.ZERO)
	return layer


func wall_of_a_body() -> StaticBody2D:
	var body := StaticBody2D.new()
	body.add_child(CollisionShape2D.new())
	body.get_child(0).shape = RectangleShape2D.new()
	body.get_child(0).shape.size = Vector2(1, 5) * TILE
	return add(body, {position = Vector2(0.5, 2.5) * TILE})


func test_the_engine_is_trimmed_and_the_3d_nodes_cannot_be_made():
	check_engine_lacks(["Node3D", "PhysicsServer3D", "NavigationServer2D", "CSGShape3D", "GridMap", "ENetConnection"])
	check(not ClassDB.can_instantiate("HammeriteAudioEmitter3D") and ClassDB.can_instantiate("HammeriteAudioEmitter2D"))


func test_a_guard_hears_round_tiles_and_bodies_with_each_path_finder():
	manager.debug_draw = true
	var ear := add(HammeriteAudioReceiver2D.new(), {position = EAR})
	ear.add_heard_type(&"step")
	var captions := add(HammeriteAudioCaptions.new(), {receiver_2d = ear})
	for build in [wall_of_tiles, wall_of_a_body]:
		var wall: Node = build.call()
		for finder in 2:
			manager.path_finder = finder
			await ticks(3)
			HammeriteAudio2D.report_sound(&"step", SOUND, null, 3.0)
			check_near((await ear.heard).distance, ROUND_THE_WALL, 0.02 * ROUND_THE_WALL)
		wall.free()
	await ticks(2)
	check(not captions.get_lines().is_empty())
	check_near(manager.mixer.get_route(SOUND, EAR).distance, 4.0)


func test_a_wall_makes_an_emitter_quieter():
	# Any stream but a plain recording gets a second hidden player.
	var stream := AudioStreamRandomizer.new()
	stream.add_stream(0, Tones.chord())
	add(HammeriteAudioEmitter2D.new(), {stream = stream, position = SOUND, max_distance = 400.0}).play()
	var in_the_open := (await listen()).level()
	wall_of_a_body()
	check_between(in_the_open, 0.005, 1.0)
	check_between((await listen()).level() / in_the_open, 0.05, 0.8)


func test_a_3d_one_shot_is_refused():
	expect_message("needs 3D")
	check_eq(HammeriteAudio.play_one_shot(Tones.loop(), &"", Vector3.ZERO), null)


func test_the_whole_api_can_be_used():
	wall_of_tiles()
	var known := {
		&"HammeriteAudioManager2D": manager,
		&"HammeriteAudioHearing2D": manager.hearing,
		&"HammeriteAudioMixer2D": manager.mixer,
		&"HammeriteAudioEmitter2D": add(HammeriteAudioEmitter2D.new(), {stream = Tones.loop(), autoplay = true}),
	}
	check_between(await use_the_whole_api(known), 12, INF)
