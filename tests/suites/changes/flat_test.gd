extends TestCase
## Changes to a 2D level that nothing tells of, levels that are large or move, and bodies that have no node.

var level: TileLevel


func before_each():
	level = TileLevel.new(self)
	# A level with nothing at all gets a warning.
	level.body(CircleShape2D.new(), Vector2(-500, -500))


func after_each():
	await silence()


## Walls round the cell, three away from it.
func hut(layer: TileMapLayer, middle: Vector2i):
	for number in 49:
		var offset := Vector2i(number % 7 - 3, number / 7 - 3)
		if maxi(absi(offset.x), absi(offset.y)) == 3:
			layer.set_cell(middle + offset, 0, TileLevel.WALL)


## Rooms of 10 by 10 tiles, with a door in each wall.
func rooms(side: int):
	for number in side * side:
		var cell := Vector2i(number % side, number / side)
		level.put(cell, (cell.x % 10 == 0 and cell.y % 10 != 5) or (cell.y % 10 == 0 and cell.x % 10 != 5))


func until_ready():
	while not level.manager.is_level_ready():
		await ticks(1)


func test_a_hut_that_is_built_far_from_any_tile_or_sound_is_shut_both_ways():
	for side in [2, 70]:
		rooms(side)
		await until_ready()
		var inside := Vector2i(-100, -side)
		hut(level.layer, inside)
		await ticks(2)
		var ends := [level.at(-5, -5), level.at(inside.x, inside.y)]
		check_eq([level.distance(ends[0], ends[1]), level.distance(ends[1], ends[0])], [INF, INF], "%d a side" % side)


func test_a_gap_that_opens_far_from_both_ends_and_off_their_line_is_found():
	for number in 200 * 40:
		var cell := Vector2i(number % 200, number / 200)
		level.put(cell, cell.x in [0, 100, 199] or cell.y in [0, 39])
	check_eq(level.distance(level.at(5, 5), level.at(195, 5)), INF)
	level.put(Vector2i(100, 35), false)
	await ticks(60)
	check_near(level.distance(level.at(5, 5), level.at(195, 5)), 2 * Vector2(94.5, 29.5).length() + 1, 0.1)


func test_cells_beyond_16_bits_block_where_they_are():
	level.manager.pixels_per_meter = 8 * TileLevel.TILE
	level.manager.smallest_opening = 0.1
	hut(level.layer, Vector2i(40_000, 0))
	check_eq(level.distance(level.at(40_000, 0), level.at(40_020, 0)), INF)


func test_a_large_map_is_ready_before_it_is_read_and_a_far_sound_finds_its_walls():
	rooms(400)
	level.ear(level.at(15, 15))
	await until_ready()
	var near_bytes: int = level.manager.get_air_stats().bytes
	var far: float = level.manager.mixer.get_route(level.at(388, 382), level.at(392, 382), 20).distance
	check_near(far, 2 * Vector2(1.5, 2.5).length() + 1, 0.1)
	check(level.manager.is_level_ready())
	check_near(level.distance(level.at(5, 5), level.at(395, 5)), 390.0, 0.1)
	check(level.manager.get_air_stats().bytes > 3 * near_bytes, "most of it was not read at first")


func test_a_map_that_moves_or_fades_stays_ready_and_its_routes_move_with_it():
	rooms(70)
	level.define(&"step", {range = 30, duration = 0})
	var ear := level.ear(level.at(12, 2))
	await until_ready()
	for tick in 30:
		level.position += Vector2(7, -3)
		level.rotation += 0.01 if tick > 15 else 0.0
		level.layer.self_modulate.a -= 0.01
		HammeriteAudio2D.report_sound(&"step", level.at(8, 2))
		await ticks(1)
		var heard: HammeriteAudioHeard2D = ear.get_meta("sounds")[tick]
		check_near(heard.distance, 2 * Vector2(1.5, 2.5).length() + 1, 0.1)
		check(heard.apparent_position.distance_to(level.at(10, 5)) < TileLevel.TILE, "it comes from the door")
		check(level.manager.is_level_ready())


func test_a_layers_script_opens_and_shuts_tiles_as_it_does_for_bodies():
	var gated := GatedLayer.new()
	gated.tile_set = level.layer.tile_set
	hut(gated, Vector2i.ZERO)
	gated.set_cell(Vector2i(0, 1), 0, TileLevel.FLOOR)
	level.add_child(gated)
	var ray := PhysicsRayQueryParameters2D.create(level.at(0, 0), level.at(6, 0))
	for is_wall in [true, false, true]:
		gated.override(Vector2i(3, 0), is_wall)
		check_eq(level.distance(ray.from, ray.to), INF if is_wall else 6.0)
		await ticks(2)
		check_eq(level.get_world_2d().direct_space_state.intersect_ray(ray).is_empty(), not is_wall)
	gated.override(Vector2i(0, 1), true)
	check_between(level.distance(level.at(0, 0), level.at(0, 2)), 2.3, 2.5, "round a floor tile that has become a wall")


func test_a_layers_script_can_read_and_set_custom_data():
	var script := GDScript.new()
	script.source_code = "\n".join([
		"extends TileMapLayer",
		"func _use_tile_data_runtime_update(cell): return cell == Vector2i(3, 0)",
		"func _tile_data_runtime_update(_cell, data): data.set_custom_data('hammerite_loss', data.get_custom_data('age'))",
	])
	script.reload()
	var tile_set := level.layer.tile_set
	for at in 2:
		tile_set.add_custom_data_layer()
		tile_set.set_custom_data_layer_name(at, ["hammerite_loss", "age"][at])
		tile_set.set_custom_data_layer_type(at, TYPE_FLOAT)
	var tile: TileData = tile_set.get_source(0).get_tile_data(TileLevel.WALL, 0)
	tile.set_custom_data("age", 7.0)
	level.layer.set_script(script)
	hut(level.layer, Vector2i.ZERO)
	check_near(level.distance(level.at(0, 0), level.at(6, 0)), 13.0, 0.01)
	check_eq(tile.get_custom_data("hammerite_loss"), 0.0, "the tile set is left alone")


func test_tiles_that_are_not_in_the_set_block_nothing_and_log_nothing():
	hut(level.layer, Vector2i.ZERO)
	check_eq(level.distance(level.at(0, 0), level.at(6, 0)), INF)
	for tile in [[0, Vector2i(3, 3), 0], [7, Vector2i.ZERO, 0], [0, TileLevel.WALL, 5]]:
		level.layer.set_cell(Vector2i(3, 0), tile[0], tile[1], tile[2])
		check_eq(level.distance(level.at(0, 0), level.at(6, 0)), 6.0)
	var ends := [level.at(0, 0), level.at(0, 6)]
	level.layer.tile_set.get_source(0).remove_tile(TileLevel.WALL)
	check_eq(level.distance(ends[0], ends[1]), 6.0, "the tile is deleted")
	level.layer.tile_set = TileLevel.new_tile_set(true, false)
	check(level.distance(ends[0], ends[1]) > 10, "another set has it")
	level.layer.tile_set = null
	check_eq(level.distance(ends[0], ends[1]), 6.0, "there is no set")


func test_an_emitter_gets_its_route_in_the_frame_in_which_a_layer_is_freed_or_loses_its_set():
	var listener := AudioListener2D.new()
	var radio := HammeriteAudioEmitter2D.new()
	listener.position.x = 200
	[listener, radio].map(level.add_child)
	listener.make_current()
	level.ear(listener.position)
	for is_freed in [true, false]:
		var chunk: TileMapLayer = level.layer.duplicate()
		hut(chunk, Vector2i.ZERO)
		level.add_child(chunk)
		await ticks(10)
		check(not radio.get_route().reachable)
		await get_tree().physics_frame
		HammeriteAudio2D.report_sound(&"step", Vector2.ZERO)
		(chunk.queue_free if is_freed else chunk.set_deferred.bind(&"tile_set", null)).call()
		await get_tree().process_frame
		check(radio.get_route() != null)
		await ticks(10)
		check(radio.get_route().reachable)


func test_a_body_of_any_shape_on_the_server_alone_blocks_as_a_node_does():
	var with := func(shape, properties):
		properties.keys().map(func(property): shape.set(property, properties[property]))
		return shape
	var corners := PackedVector2Array([Vector2(-20, -90), Vector2(30, -70), Vector2(10, 120), Vector2(-10, 100)])
	var on_server := ServerBodies.new(level)
	for shape in [
		with.call(RectangleShape2D.new(), {size = Vector2(20, 200)}),
		with.call(CircleShape2D.new(), {radius = 60}),
		with.call(CapsuleShape2D.new(), {radius = 20, height = 200}),
		with.call(ConvexPolygonShape2D.new(), {points = corners}),
		with.call(ConcavePolygonShape2D.new(), {segments = corners.slice(1) + corners.slice(0, 1)}),
		with.call(SegmentShape2D.new(), {a = corners[0], b = corners[2]}),
	]:
		var node := level.body(shape, Vector2(5, 5))
		var of_node := level.distance(Vector2(-200, 0), Vector2(200, 0))
		check(of_node > 12.8, shape.get_class())
		node.free()
		var body := on_server.flat(shape, Transform2D(0, Vector2(5, 5)))
		await ticks(2)
		check_eq(level.distance(Vector2(-200, 0), Vector2(200, 0)), of_node, shape.get_class())
		on_server.remove(body)
		await ticks(2)
		check_eq(level.distance(Vector2(-200, 0), Vector2(200, 0)), 12.5, "without the " + shape.get_class())


func test_a_world_boundary_on_the_server_alone_closes_the_way_under_a_wall():
	range(-20, 2).map(func(y): level.put(Vector2i(0, y), true))
	check(level.distance(level.at(-2, 0), level.at(2, 0)) < 6)
	ServerBodies.new(level).flat(WorldBoundaryShape2D.new(), Transform2D(0, level.at(0, 1)))
	await ticks(2)
	check_near(level.distance(level.at(-2, 0), level.at(2, 0)), 2 * Vector2(1.5, 20.5).length() + 1, 0.1)


func test_a_map_that_is_scaled_to_nothing_and_back_logs_nothing():
	rooms(70)
	var ends := [level.at(8, 2), level.at(12, 2)]
	var whole := level.distance(ends[0], ends[1])
	level.layer.transform = Transform2D(Vector2.ZERO, Vector2.DOWN, Vector2.ZERO)
	check_eq(level.distance(ends[0], ends[1]), 4.0)
	level.layer.transform = Transform2D()
	check_near(level.distance(ends[0], ends[1]), whole)


func test_the_older_tile_map_and_its_script_count_too():
	var script := GDScript.new()
	script.source_code = "\n".join([
		"extends TileMap",
		"func _use_tile_data_runtime_update(layer, cell): return layer == 1 and cell == Vector2i(3, 0)",
		"func _tile_data_runtime_update(_layer, _cell, data): data.set_collision_polygons_count(0, 0)",
	])
	script.reload()
	var map: TileMap = script.new()
	map.tile_set = level.layer.tile_set
	map.add_layer(1)
	range(-9, 10).map(func(y): map.set_cell(1, Vector2i(3, y), 0, TileLevel.WALL))
	level.add_child(map)
	await ticks(2)
	check_eq(level.distance(level.at(0, 0), level.at(6, 0)), 6.0)
	check(level.distance(level.at(0, 4), level.at(6, 4)) > 9)
