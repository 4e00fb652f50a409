extends TestCase

## An L of two arms, each 2 m wide, and two points that have to go round its inner corner at (8, 2).
const ARMS := [Rect2(0, 0, 8, 2), Rect2(8, 0, 2, 2), Rect2(8, 2, 2, 8)]
const SOUND := Vector3(1, 0, 1)
const EAR := Vector3(9, 0, 9)
const ROUND_THE_CORNER := 14.142

var level: TestLevel


func before_each():
	level = TestLevel.new(self)


func after_each():
	get_tree().paused = false


func add_region(rectangles: Array, transform := Transform3D()) -> NavigationRegion3D:
	var region := NavigationRegion3D.new()
	region.navigation_mesh = TestLevel.mesh_of(rectangles)
	region.transform = transform
	level.add_child(region)
	return region


## For changes that only the server tells of, which it does some ticks later.
func until_reachable_is(wanted: bool, from := SOUND, to := EAR):
	var deadline := Time.get_ticks_msec() + 20_000
	while level.route(from, to).reachable != wanted and Time.get_ticks_msec() < deadline:
		await ticks(1)
	check_eq(level.route(from, to).reachable, wanted)


func test_a_level_without_colliders_is_not_transparent():
	add_region(ARMS + [Rect2(0, 5, 4, 4)])
	check_near(level.route(SOUND, EAR).distance, ROUND_THE_CORNER, 0.01)
	var nowhere := level.route(SOUND, Vector3(2, 0, 7))
	check_eq([nowhere.reachable, nowhere.distance, nowhere.points.size()], [false, INF, 0])
	check(not level.route(SOUND, EAR, 14.0).reachable)


func test_without_a_mesh_colliders_decide_and_an_empty_level_is_mentioned_once():
	expect_message("no navigation mesh")
	check_near(level.route(SOUND, EAR).distance, SOUND.distance_to(EAR), 0.001, "neither mesh nor colliders")
	level.block(Rect2(4.5, 4.5, 1, 1), -1, 3)
	check_between(level.route(SOUND, EAR).distance, 11.35, 11.6, "round the pillar")
	level.block(Rect2(7, 5, 0.2, 4), -1, 3)
	check_near(level.route(SOUND, EAR).distance, 11.61, 0.05, "under both")
	level.manager.through_air = false
	level.manager.through_walls = true
	check_near(level.route(SOUND, EAR).distance, SOUND.distance_to(EAR) + 60)


func test_regions_join_when_turned_apart_by_a_margin_or_unevenly():
	add_region([Rect2(0, 0, 10, 2)])
	for gap in [0.0, 0.2, -0.1]:
		var arm := add_region([Rect2(0, 0, 8, 2)], Transform3D(Basis(Vector3.UP, -PI / 2), Vector3(10, 0.1, 2 + gap)))
		check_near(level.route(SOUND, EAR).distance, ROUND_THE_CORNER, 0.3 if gap < 0 else 0.05, "gap %s" % gap)
		arm.free()


func test_regions_are_followed_as_they_come_go_move_and_change_layers():
	add_region([ARMS[0], ARMS[2]])
	check(not level.route(SOUND, EAR).reachable)
	var corner := add_region([ARMS[1]])
	check(level.route(SOUND, EAR).reachable, "at once")
	level.manager.navigation_layers = 2
	expect_message("no navigation mesh")
	check_near(level.route(SOUND, EAR).distance, SOUND.distance_to(EAR))
	level.manager.navigation_layers = 1
	await ticks(5)
	for change in [["enabled", false, true], ["position", Vector3(0, 0, -5), Vector3.ZERO], ["navigation_layers", 2, 1]]:
		corner.set(change[0], change[1])
		await until_reachable_is(false)
		corner.set(change[0], change[2])
		await until_reachable_is(true)
	corner.free()
	check(not level.route(SOUND, EAR).reachable, "at once")


func test_a_rebake_is_followed():
	level.room(Rect2(0, 0, 20, 10))
	level.wall(Vector2(10, 0), Vector2(10, 10), [8.0])
	var rubble := level.block(Rect2(9, 7, 2, 2), 0, 3)
	level.bake()
	check(not level.route(SOUND, Vector3(12, 0, 1)).reachable)
	await ticks(20)
	rubble.free()
	level.region.bake_navigation_mesh(false)
	check(level.route(SOUND, Vector3(12, 0, 1)).reachable)


func test_a_one_way_link_carries_sound_both_ways_at_its_own_length():
	add_region([Rect2(0, 0, 4, 2), Rect2(8, 8, 4, 2)])
	var link := NavigationLink3D.new()
	link.start_position = Vector3(3, 0, 1)
	link.end_position = Vector3(11, 0, 9)
	link.bidirectional = false
	link.travel_cost = 50
	link.enter_cost = 50
	level.add_child(link)
	check_near(level.route(SOUND, EAR).distance, 4 + sqrt(128), 0.01)
	check_near(level.route(EAR, SOUND).distance, 4 + sqrt(128), 0.01)
	link.enabled = false
	await until_reachable_is(false)


func test_a_swamp_does_not_bend_sound_and_the_games_map_is_left_alone():
	level.region.navigation_mesh = TestLevel.mesh_of([ARMS[0], ARMS[2], Rect2(0, 2, 1, 12), Rect2(1, 10, 9, 4)])
	var swamp := add_region([ARMS[1]])
	swamp.travel_cost = 100
	swamp.enter_cost = 100
	level.portal(Vector2(5, 1))
	var map := await level.served_map()
	var maps := NavigationServer3D.get_maps()
	var changed := []
	var note := func(changed_map): changed.append(changed_map)
	NavigationServer3D.map_changed.connect(note)
	check_near(level.route(SOUND, EAR).distance, ROUND_THE_CORNER, 0.01)
	NavigationServer3D.map_changed.disconnect(note)
	check_eq([changed, NavigationServer3D.get_maps()], [[], maps])
	check_eq(NavigationServer3D.map_get_regions(map).size(), 2)
	check_eq(NavigationServer3D.region_get_travel_cost(swamp.get_rid()), 100.0)


func test_a_region_made_on_the_server_alone_is_waited_for_and_asked():
	add_region([ARMS[0]])
	var region := NavigationServer3D.region_create()
	NavigationServer3D.region_set_navigation_mesh(region, TestLevel.mesh_of([ARMS[1], ARMS[2], Rect2(0, 5, 4, 4)]))
	NavigationServer3D.region_set_map(region, level.get_world_3d().navigation_map)
	level.portal(Vector2(5, 1), 0.8).size.x = 3
	var ears := [level.ear(EAR), level.ear(Vector3(2, 0, 7))]
	# The server lists the region at the end of this tick, and has its polygons some ticks later.
	await ticks(1)
	HammeriteAudio.report_sound(&"step", SOUND)
	await ears[0].heard
	check_near(ears[0].sounds[0].distance, ROUND_THE_CORNER + 2, 0.01)
	check_near(level.route(EAR, SOUND).distance, ROUND_THE_CORNER + 2, 0.01)
	check_eq(ears[1].sounds.size(), 0, "a path that stops short is no route")
	NavigationServer3D.free_rid(region)
	await until_reachable_is(false)


func test_a_gridmap_carries_sound_on_its_cells_and_blocks_it_with_them():
	var library := MeshLibrary.new()
	for item in 2:
		var shape := BoxShape3D.new()
		shape.size = Vector3(2, [0.2, 6][item], 2)
		library.create_item(item)
		library.set_item_shapes(item, [shape, Transform3D().translated(Vector3(0, -0.1, 0))])
	library.set_item_navigation_mesh(0, TestLevel.mesh_of([Rect2(-1, -1, 2, 2)]))
	var grid := GridMap.new()
	grid.mesh_library = library
	grid.bake_navigation = true
	grid.cell_center_y = false
	for x in 5:
		for z in 5:
			grid.set_cell_item(Vector3i(x, 0, z), 0 if z == 0 or x == 4 else 1, [0, 10, 16][z % 3])
	level.add_child(grid)
	var ear := level.ear(EAR)
	HammeriteAudio.report_sound(&"step", SOUND)
	await ticks(2)
	check_near(ear.sounds[0].distance, ROUND_THE_CORNER, 0.01)
	check_eq(level.manager.get_mesh_stats().polygons, 9, "read, and not asked on the game's map")


func test_csg_blocks_a_sound_that_is_made_as_it_enters():
	var wall := CSGBox3D.new()
	wall.size = Vector3(0.2, 40, 40)
	wall.position.x = 5
	wall.use_collision = true
	level.add_child(wall)
	var ears := [level.ear(EAR), level.ear(EAR, [&"step"], {listen_mode = 1}), level.ear(Vector3(3, 0, 9))]
	HammeriteAudio.report_sound(&"step", SOUND)
	await ticks(3)
	ears[1].listen()
	check_eq(ears.map(func(ear): return ear.sounds.size()), [0, 0, 1])


func test_a_baked_csg_level_keeps_sound_in_its_rooms():
	var house := CSGCombiner3D.new()
	house.use_collision = true
	for part in [[10, 5, 20.4, 10.4, 3.4], [4.95, 5, 9.9, 10, 3], [15.05, 5, 9.9, 10, 3], [10, 8, 1, 1.6, 3]]:
		var box := CSGBox3D.new()
		box.position = Vector3(part[0], 1.5, part[1])
		box.size = Vector3(part[2], part[4], part[3])
		box.operation = CSGShape3D.OPERATION_SUBTRACTION if house.get_child_count() else CSGShape3D.OPERATION_UNION
		house.add_child(box)
	level.region.add_child(house)
	await ticks(3)
	expect_message("had to parse RenderingServer meshes")
	level.bake()
	for sound in [Vector3(9.8, 0, 2), Vector3(9.92, 1.2, 2), Vector3(9.5, 2.95, 2)]:
		check_between(level.route(sound, Vector3(11, 1.6, 2)).distance, 10.5, 12.5, str(sound))
	level.manager.through_walls = true
	level.manager.wall_loss = 2
	check_near(level.route(Vector3(9, 1.6, 2), Vector3(11, 1.6, 2)).distance, 4.0)


## One corridor of 20,000 squares, 100 rows of 199 joined at alternate ends.
func maze() -> Array:
	var squares := []
	for row in 100:
		for x in 199:
			squares.append(Rect2(x, row * 2, 1, 1))
		squares.append(Rect2(198 * (row % 2), row * 2 + 1, 1, 1))
	return squares


func test_a_gunshot_gets_through_a_maze_of_20000_polygons():
	add_region(maze())
	level.define(&"step", {range = 30_000})
	var ear := level.ear(Vector3(100.5, 1.6, 198.5))
	HammeriteAudio.report_sound(&"step", Vector3(100.5, 1.6, 0.5))
	await ticks(35)
	check_eq(level.manager.get_mesh_stats().polygons, 20_000)
	check_between(ear.sounds[0].distance, 19_500, 19_700)


func test_a_sealed_or_distant_ear_costs_a_bounded_search():
	add_region(maze() + [Rect2(-10, 0, 5, 5)])
	check(not level.route(SOUND, Vector3(-7, 0, 2)).reachable)
	check_eq(level.manager.get_mesh_stats().searched, 0)
	check(not level.route(Vector3(100.5, 0, 0.5), Vector3(100.5, 0, 4.5), 25.0).reachable)
	check_between(level.manager.get_mesh_stats().searched, 0, 100)


func test_questions_are_answered_in_process_in_input_and_while_paused():
	level.free()
	level = TestLevel.two_rooms(self, [8.0]).bake()
	var asker := preload("res://support/asker.gd").new(level)
	get_tree().paused = true
	await asker.ask_everywhere()
	check_eq(asker.answers, {input = [13, 1, 1], process = [13, 1, 1], physics = [13, 1, 1]})


func test_a_level_10_km_from_the_origin_gives_the_same_answers():
	level.free()
	level = TestLevel.two_rooms(self, [3.0, 8.0]).bake()
	level.portal(Vector2(10, 3), 0.0)
	level.portal(Vector2(10, 8), 0.9)
	var ends := [Vector3(6, 0, 3), Vector3(14, 1.6, 3)]
	var near := level.route(ends[0], ends[1]).distance
	remove_child(level)
	level.transform = Transform3D(Basis(Vector3.UP, 0.7), Vector3(10_000, 300, -10_000))
	add_child(level)
	check_near(level.route(level.to_global(ends[0]), level.to_global(ends[1])).distance, near, 0.05)
