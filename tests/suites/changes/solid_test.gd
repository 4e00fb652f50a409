extends TestCase
## Changes to a 3D level that nothing tells of, levels in which something large moves, and bodies that have no node.

var level: TestLevel


func before_each():
	level = TestLevel.new(self)


func after_each():
	await silence()


func distance(from: Vector3, to: Vector3) -> float:
	return level.route(from, to).distance


## Of cubes of 2 m, with a floor of so many a side under the origin.
func grid_map(side: int) -> GridMap:
	var grid := GridMap.new()
	var cube := BoxShape3D.new()
	cube.size = Vector3(2, 2, 2)
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(0)
	grid.mesh_library.set_item_shapes(0, [cube, Transform3D()])
	for number in side * side:
		grid.set_cell_item(Vector3i(number % side, -1, number / side), 0)
	level.add_child(grid)
	return grid


## Gives the level's boxes a parent of their own.
func gather_boxes() -> Node3D:
	var parent := Node3D.new()
	level.add_child(parent)
	level.region.get_children().map(func(body): body.reparent(parent))
	return parent


func test_a_far_drawbridge_does_not_tilt_the_sky():
	for size in [Vector3(6, 0.2, 1), Vector3(60, 0.2, 10)]:
		level.free()
		level = TestLevel.new(self)
		for plank in 3:
			level.box(Vector3(size.x / 2, 0, plank * size.z), size)
		var bridge := gather_boxes()
		bridge.position.x = 50
		level.slab(Rect2(-12, -12, 24, 24))
		level.outer_walls(Rect2(-10, -10, 20, 20))
		level.wall(Vector2(0, -10), Vector2(0, 10))
		level.merge_boxes()
		var before := distance(Vector3(-2, 0, 0), Vector3(2, 1.6, 0))
		check(before > level.manager.open_sky_loss, "the way is over the wall")
		for _degree in 40:
			bridge.rotation_degrees.z += 1
			await ticks(1)
			check_near(distance(Vector3(-2, 0, 0), Vector3(2, 1.6, 0)), before, 0.1, "a bridge of %s" % size)


func test_a_ship_that_sails_through_a_landscape_keeps_its_walls_and_the_land_keeps_its_own():
	level.room(Rect2(0, 0, 20, 6), 1)
	level.wall(Vector2(10, 0), Vector2(10, 6), [5.0], 1)
	for crate in 200:
		level.block(Rect2(0.5 + crate % 20 * 0.1, 0.5 + crate / 20 * 0.1, 0.1, 0.1), 1, 1.1)
	var ship := gather_boxes()
	level.slab(Rect2(-50, -50, 200, 100))
	level.room(Rect2(20, 10, 6, 6))
	level.wall(Vector2(23, 10), Vector2(23, 16), [5.0])
	level.define(&"step", {range = 60, duration = 0})
	var cabin := Vector3(7, 1, 1)
	var ears := [level.ear(Vector3(13, 2.6, 1)), level.ear(Vector3(25, 1.6, 11))]
	ears[0].reparent(ship)
	var at_rest := [distance(cabin, ears[0].position), distance(Vector3(21, 0, 11), ears[1].position)]
	for tick in 60:
		ship.position.x += 0.4
		ship.rotation = Vector3(0.05 * sin(tick / 9.0), tick * 0.002, 0)
		HammeriteAudio.report_sound(&"step", ship.to_global(cabin))
		HammeriteAudio.report_sound(&"step", Vector3(21, 0, 11))
		await ticks(1)
		for at in 2:
			check_eq(ears[at].sounds.size(), tick + 1, "each hears the step on his own side alone")
			check_near(ears[at].sounds[-1].distance, at_rest[at], 0.1, "in tick %d" % tick)


func test_a_far_wall_that_is_on_the_move_blocks_a_sound_that_gets_there():
	level.room(Rect2(-100, -1, 200, 2))
	var gate := level.box(Vector3(0, 1.5, 9), Vector3(1, 4, 4))
	for tick in 40:
		gate.position = Vector3(tick * 0.1, 1.5, 9 if tick < 20 else 0)
		await ticks(2)
		check_near(distance(Vector3(-90, 1, 0), Vector3(-85, 1, 0)), 5.0)
		check_eq(level.route(Vector3(-90, 1, 0), Vector3(90, 1, 0)).reachable, tick < 20, "in step %d" % tick)


func test_a_far_gap_counts_for_a_guard_although_the_player_has_heard_a_sound_there_first():
	level.room(Rect2(0, 0, 20, 10))
	level.wall(Vector2(10, 0), Vector2(10, 10), [8.0])
	for number in 3000:
		level.block(Rect2(number % 50 * 0.2 + (0 if number < 600 else 500), -2 - number / 50 * 0.2, 0.1, 0.1), 0, 0.1)
		if number == 300:
			level.block(Rect2(9.9, 7, 0.2, 2), 0, 3).name = "Plug"
	var camera := Camera3D.new()
	camera.position = Vector3(300, 1.6, 5)
	level.add_child(camera)
	level.ear(camera.position)
	await level.until_ready()
	level.region.get_node("Plug").get_child(0).disabled = true
	var guard := level.ear(Vector3(13, 1.6, 2))
	HammeriteAudio.play_one_shot(Tones.loop(), &"", Vector3(7, 1, 2))
	for place in [camera.position, camera.position, Vector3(7, 1, 2)]:
		HammeriteAudio.report_sound(&"step", place)
		await ticks(1)
	check_eq(guard.types(), [&"step"])


func test_a_large_thing_that_jumps_away_leaves_the_rest_of_the_level_where_it_is():
	var barge := level.box(Vector3(0, -20, 0), Vector3(300, 1, 300))
	for number in 500:
		level.block(Rect2(100 + number % 25 * 2, number / 25 * 2, 0.2, 0.2), 0, 0.2)
	level.room(Rect2(0, 0, 4, 4))
	await level.until_ready()
	barge.position.x += 1000
	check(not level.route(Vector3(2, 1, 2), Vector3(8, 1, 2)).reachable)


func test_a_crater_opens_a_way_and_the_air_far_from_it_is_kept():
	var ground := HeightMapShape3D.new()
	ground.map_width = 101
	ground.map_depth = 101
	level.box(Vector3.ZERO, Vector3.ONE).get_child(0).shape = ground
	level.slab(Rect2(-45, -45, 10, 10), -2.9)
	level.outer_walls(Rect2(-45, -45, 10, 10), -2.9)
	level.wall(Vector2(30, 20), Vector2(30, 40))
	level.ear(Vector3(35, 1.6, 30))
	await level.until_ready()
	var ends := [Vector3(-40, -1, -40), Vector3(-40, 1, -40)]
	check(not level.route(ends[0], ends[1]).reachable, "the ground is the cellar's roof")
	var bytes: int = level.manager.get_air_stats().bytes
	var heights := ground.map_data
	heights[10 * 101 + 13] = NAN
	ground.map_data = heights
	check_between(distance(ends[0], ends[1]), 2 * sqrt(5), 5.5, "through the hole, whose rim is 2 m away")
	check(level.manager.get_air_stats().bytes > 0.9 * bytes)
	check(level.manager.is_level_ready())


func test_a_grid_map_follows_its_library_whether_it_is_small_or_large():
	level.slab(Rect2(-9, -9, 1, 1))
	for side in [4, 70]:
		var grid := grid_map(side)
		level.manager.through_air = false
		grid.set_cell_item(Vector3i(1, 0, 1), 0)
		var library := grid.mesh_library
		var shapes := library.get_item_shapes(0)
		var is_open := func(): return level.route(Vector3(0.5, 1, 3), Vector3(7, 1, 3)).reachable
		check(not is_open.call())
		library.set_item_shapes(0, [])
		check(is_open.call(), "with no shapes")
		library.set_item_shapes(0, shapes)
		check(not is_open.call(), "with them back")
		shapes[0].size.y = 0.2
		shapes[1].origin.y = -0.5
		library.set_item_shapes(0, shapes)
		check(is_open.call(), "with a low shape")
		shapes[0].size.y = 2
		check(not is_open.call(), "with that shape grown")
		grid.free()


func test_cells_that_are_set_far_from_all_others_of_a_large_grid_map_count_at_once():
	var grid := grid_map(70)
	await level.until_ready()
	for number in 27:
		var offset := Vector3i(number % 3, number / 3 % 3, number / 9)
		grid.set_cell_item(Vector3i(-65, 19, 7) + offset, -1 if offset == Vector3i.ONE else 0)
	var inside := grid.map_to_local(Vector3i(-64, 20, 8))
	check(not level.route(Vector3(5, 1, 5), inside).reachable)
	check(not level.route(inside, Vector3(5, 1, 5)).reachable)


func test_each_shape_of_a_body_that_has_many_is_followed():
	level.room(Rect2(-10, -1, 20, 2), -1.5)
	var body := TestWalls.make("box")
	var wall: CollisionShape3D = body.get_child(0)
	for number in 300:
		body.add_child(wall.duplicate())
		body.get_child(-1).position = Vector3(number % 20 * 5, 0, 10 + number / 20 * 5)
	level.add_child(body)
	var is_open := func(): return level.route(TestWalls.WEST, TestWalls.EAST).reachable
	check(not is_open.call())
	wall.disabled = true
	check(is_open.call(), "disabled")
	await ticks(60)
	body.get_child(-1).position = Vector3.ZERO
	await ticks(1)
	check(not is_open.call(), "a far one is moved there")
	body.get_child(-1).free()
	check(is_open.call(), "freed")
	var shape_owner: int = body.create_shape_owner(body)
	body.shape_owner_add_shape(shape_owner, wall.shape)
	await ticks(1)
	check(not is_open.call(), "added by a script")
	body.remove_shape_owner(shape_owner)
	check(is_open.call(), "removed by a script")


func test_a_cave_on_the_server_alone_rings_as_one_of_nodes_does():
	level.room(Rect2(-10, -10, 20, 20))
	var of_nodes: HammeriteAudioRoom = level.manager.mixer.get_room(Vector3(0, 1.6, 0))
	ServerBodies.new(level).replace(level.region.get_children())
	await ticks(2)
	var on_server: HammeriteAudioRoom = level.manager.mixer.get_room(Vector3(0, 1.6, 0))
	check_eq([of_nodes.openness, on_server.openness], [0.0, 0.0])
	check_near(on_server.decay_seconds, of_nodes.decay_seconds, 0.05)


func test_a_step_on_ground_that_is_on_the_server_alone_stays_out_of_the_cellar():
	level.slab(Rect2(-20, -20, 40, 40))
	ServerBodies.new(level).replace(level.region.get_children())
	level.slab(Rect2(-5, -5, 10, 10), -3.1)
	level.outer_walls(Rect2(-5, -5, 10, 10), -3.1)
	var ears := [level.ear(Vector3(2, -1.5, 0)), level.ear(Vector3(2, 1.6, 0))]
	await ticks(2)
	HammeriteAudio.report_sound(&"step", Vector3.ZERO)
	await ticks(1)
	check_eq(ears.map(func(ear): return ear.sounds.size()), [0, 1])


func test_a_tunnel_that_is_dug_through_a_mesh_on_the_server_is_followed():
	level.room(Rect2(-10, -1, 20, 2), -1.5)
	var halves := [-1.0, 1.0].map(func(z): return Transform3D().translated(Vector3(0, 0, z * 2)))
	var faces: PackedVector3Array = TestWalls.shape("trimesh").get_faces()
	var rock := ConcavePolygonShape3D.new()
	rock.set_faces(halves[0] * faces + halves[1] * faces)
	ServerBodies.new(level).solid(rock, Transform3D())
	await ticks(2)
	for kept in 2:
		check(not level.route(TestWalls.WEST, TestWalls.EAST).reachable)
		rock.set_faces(halves[kept] * faces)
		await ticks(2)
		check(level.route(TestWalls.WEST, TestWalls.EAST).reachable)
		rock.set_faces(halves[0] * faces + halves[1] * faces)
		await ticks(2)


func test_navigation_layers_that_are_set_between_two_ticks_count():
	level.region.navigation_mesh = TestLevel.mesh_of([Rect2(0, 0, 5, 5)])
	await level.served_map(Vector3.ONE)
	await ticks(20)
	check_eq(level.manager.get_mesh_stats().polygons, 1)
	await get_tree().process_frame
	level.manager.navigation_layers = 2
	await ticks(2)
	check_eq(level.manager.get_mesh_stats().polygons, 0)
