extends TestCase
## Routes on 2D levels, as people make them.

const TWO_ROOMS := [
	"#########",
	"#...#...#",
	"#...#...#",
	"#...#...#",
	"#.......#",
	"#########",
]
## From (2, 1) to (6, 1), round the end of the wall.
const ROUND_THE_WALL := 1 + 2 * 2.915


func rectangle(size: Vector2) -> RectangleShape2D:
	var shape := RectangleShape2D.new()
	shape.size = size
	return shape


func test_colliders_alone_a_mesh_alone_and_both_give_the_same_route():
	for kinds in [[true, false], [false, true], [true, true]]:
		var level := TileLevel.new(self, kinds[0], kinds[1]).paint(TWO_ROOMS)
		var route = level.manager.mixer.get_route(level.at(2, 1), level.at(6, 1))
		check_near(route.distance, ROUND_THE_WALL, 0.06, str(kinds))
		check_near(route.apparent_position, Vector2(5, 4) * 32, 1.0, "in pixels")
		var queries := 0
		while kinds[1] and path_finder == 0 and queries == 0:
			# The server builds its map on a thread of its own.
			await ticks(1)
			check_eq(level.distance(level.at(2, 1), level.at(6, 1)), route.distance)
			queries = level.manager.get_stats().server_queries
		check_eq(level.manager.get_stats().server_queries, queries)
		level.put(Vector2i(4, 4), true)
		check_eq(level.distance(level.at(2, 1), level.at(6, 1)), INF, "sealed, with no frame in between")
		level.put(Vector2i(4, 1), false)
		check_near(level.distance(level.at(2, 1), level.at(6, 1)), 4.0, 0.001, "dug through")
		level.free()


func test_sound_does_not_pass_between_walls_that_touch_at_a_corner():
	for kinds in [[true, false], [false, true]]:
		var rows := ["######", "#..###", "#..###", "###..#", "###..#", "######"]
		var level := TileLevel.new(self, kinds[0], kinds[1]).paint(rows)
		for ends in [[2, 2, 3, 3], [1, 1, 4, 4], [1, 2, 4, 3]]:
			check_eq(level.distance(level.at(ends[0], ends[1]), level.at(ends[2], ends[3])), INF, str(kinds, ends))
		level.free()


func test_a_layer_of_walls_stops_sound_on_a_floor_that_runs_under_it():
	var level := TileLevel.new(self, true, true)
	var ground := TileMapLayer.new()
	ground.tile_set = level.layer.tile_set
	for cell in 30 * 30:
		ground.set_cell(Vector2i(cell % 30 - 10, cell / 30 - 10), 0, TileLevel.FLOOR)
	level.add_child(ground)
	level.paint(TWO_ROOMS)
	level.layer.navigation_enabled = false
	check_near(level.distance(level.at(2, 1), level.at(6, 1)), ROUND_THE_WALL, 0.06)
	check_eq(level.distance(level.at(2, 1), level.at(12, 1)), INF)
	level.layer.collision_enabled = false
	check_near(level.distance(level.at(2, 1), level.at(12, 1)), 10.0)


func test_a_crate_does_not_make_walls_without_colliders_transparent():
	var level := TileLevel.new(self, false, true).paint(TWO_ROOMS)
	level.body(rectangle(Vector2(10, 10)), level.at(3, 3) - Vector2(4, 0))
	check_between(level.distance(level.at(2, 1), level.at(6, 1)), ROUND_THE_WALL - 0.01, ROUND_THE_WALL + 0.3)


func test_random_maps_of_each_tile_shape_agree_with_a_brute_force_search():
	var counts := {reached = 0, sealed = 0}
	for number in 9:
		var rng := RandomNumberGenerator.new()
		rng.seed = number
		var shape: int = [TileSet.TILE_SHAPE_SQUARE, TileSet.TILE_SHAPE_ISOMETRIC, TileSet.TILE_SHAPE_HEXAGON][number % 3]
		var level := TileLevel.new(self, number < 6, number >= 3, shape)
		var walls := []
		var floors := []
		for index in 121:
			var cell := Vector2i(index % 11, index / 11)
			var is_wall: bool = cell.x % 10 == 0 or cell.y % 10 == 0 or rng.randf() < 0.3
			level.put(cell, is_wall)
			(walls if is_wall else floors).append(level.at(cell.x, cell.y))
		var sound: Vector2 = floors[rng.randi() % floors.size()]
		var truths := FlatBruteForce.new(walls, TileLevel.outline_of(shape)).distances(sound, floors)
		for index in floors.size():
			var truth: float = truths[index] / TileLevel.TILE
			check_near(level.distance(sound, floors[index]), truth, minf(0.05 * truth, 1) + 0.001, "map %d" % number)
			counts["sealed" if truth == INF else "reached"] += 1
		level.free()
	check(counts.reached > 200 and counts.sealed > 30, str(counts))


func test_a_flipped_tile_blocks_where_it_is_drawn():
	var level := TileLevel.new(self)
	var left_half := [Vector2(-16, -16), Vector2(0, -16), Vector2(0, 16), Vector2(-16, 16)]
	level.layer.tile_set.get_source(0).get_tile_data(TileLevel.WALL, 0).set_collision_polygon_points(0, 0, left_half)
	var flips := [0, TileSetAtlasSource.TRANSFORM_FLIP_H, TileSetAtlasSource.TRANSFORM_TRANSPOSE]
	flips.append(TileSetAtlasSource.TRANSFORM_TRANSPOSE | TileSetAtlasSource.TRANSFORM_FLIP_V)
	var lines := [[Vector2(8, -32), Vector2(8, 64)], [Vector2(-32, 8), Vector2(64, 8)]]
	var blocked := []
	for flip in flips:
		level.layer.set_cell(Vector2i.ZERO, 0, TileLevel.WALL, flip)
		blocked.append(lines.map(func(line): return level.distance(line[0], line[1]) > 3.001))
	check_eq(blocked, [[true, true], [false, true], [true, true], [true, false]])


func test_a_body_of_any_shape_is_in_the_way_until_it_is_switched_off_or_moved():
	var level := TileLevel.new(self)
	var circle := CircleShape2D.new()
	circle.radius = 32
	var capsule := CapsuleShape2D.new()
	capsule.height = 64
	var convex := ConvexPolygonShape2D.new()
	convex.points = [Vector2(0, -32), Vector2(10, 0), Vector2(0, 32), Vector2(-10, 0)]
	var concave := ConcavePolygonShape2D.new()
	concave.segments = [Vector2(0, -32), Vector2(20, 0), Vector2(20, 0), Vector2(0, 32)]
	var segment := SegmentShape2D.new()
	segment.a = Vector2(0, -32)
	segment.b = Vector2(0, 32)
	level.body(rectangle(Vector2.ONE), Vector2(0, 999))
	for shape in [rectangle(Vector2(2, 64)), circle, capsule, convex, concave, segment]:
		var body := level.body(shape, Vector2.ZERO)
		var measure := level.distance.bind(Vector2(-96, 0), Vector2(96, 0))
		check_near(measure.call(), 2 * sqrt(10), 0.04, shape.get_class())
		body.get_child(0).disabled = true
		check_near(measure.call(), 6.0)
		body.get_child(0).disabled = false
		check(measure.call() > 6.2)
		body.position.y = 40
		check_near(measure.call(), 6.0)
		body.free()
	level.body(WorldBoundaryShape2D.new(), Vector2.ZERO)
	level.body(rectangle(Vector2(2, 64)), Vector2(0, -31))
	check_near(level.distance(Vector2(-96, -1), Vector2(96, -1)), 2 * Vector2(3, 62 / 32.0).length(), 0.08, "over the top")


func test_regions_and_a_link_carry_sound():
	var level := TileLevel.new(self)
	for corner in [Vector2.ZERO, Vector2(320, 320)]:
		var region := NavigationRegion2D.new()
		region.navigation_polygon = NavigationPolygon.new()
		region.navigation_polygon.vertices = Transform2D(0, Vector2(4, 4), 0, Vector2.ZERO) * TileLevel.outline_of(0)
		region.navigation_polygon.add_polygon([0, 1, 2, 3])
		region.position = corner
		level.add_child(region)
	check_eq(level.distance(Vector2(32, 0), Vector2(320, 352)), INF)
	var link := NavigationLink2D.new()
	link.end_position = Vector2(320, 320)
	level.add_child(link)
	check_near(level.distance(Vector2(32, 0), Vector2(320, 352)), 2 + sqrt(200), 0.01)


func test_a_link_carries_sound_through_a_wall_of_colliders():
	var level := TileLevel.new(self, true, true).paint(TWO_ROOMS)
	var link := NavigationLink2D.new()
	link.start_position = level.at(3, 1)
	link.end_position = level.at(5, 1)
	level.add_child(link)
	check_near(level.distance(level.at(2, 1), level.at(6, 1)), 4.0, 0.01)
	link.free()
	check_near(level.distance(level.at(2, 1), level.at(6, 1)), ROUND_THE_WALL, 0.06)


func test_a_portal_charges_as_far_as_it_or_its_door_is_shut():
	for kinds in [[true, false], [false, true], [true, true]]:
		var level := TileLevel.new(self, kinds[0], kinds[1]).paint(TWO_ROOMS)
		var measure := level.distance.bind(level.at(2, 1), level.at(6, 1))
		var portal := HammeriteAudioPortal2D.new()
		portal.transform = Transform2D(PI / 2, level.at(4, 4))
		portal.width = 24 if kinds == [true, false] else 32
		portal.openness = 0.5
		level.add_child(portal)
		check_near(measure.call(), ROUND_THE_WALL + 5, 0.06, str(kinds))
		var door := level.body(rectangle(Vector2(6, 32)), level.at(4, 4) - Vector2(0, 16))
		door.get_child(0).position.y = 16
		portal.door = door
		check_near(measure.call(), ROUND_THE_WALL + 10, 0.06, "shut")
		door.rotation_degrees = 90
		check_near(measure.call(), ROUND_THE_WALL, 0.06, "swung open")
		level.free()


func test_a_wall_of_several_tiles_is_one_wall():
	var level := TileLevel.new(self).paint(["########", "#..##..#", "#..##..#", "########"])
	level.manager.through_walls = true
	level.manager.wall_loss_per_meter = 1
	check_near(level.distance(level.at(1, 1), level.at(6, 2)), sqrt(26) * 1.4 + 30, 0.01)
	level.layer.set_meta(&"hammerite_wall_loss", 2)
	check_near(level.distance(level.at(1, 1), level.at(6, 1)), 5 + 2 + 2, 0.01)


func test_a_grid_from_a_script_stands_in_for_colliders():
	var level := TileLevel.new(self, false, false)
	var cells: Array[Vector2i] = []
	for index in 9 * 6:
		if TWO_ROOMS[index / 9][index % 9] == "#":
			cells.append(Vector2i(index % 9, index / 9))
	level.manager.set_solid_cells(cells, Vector2(32, 32))
	var measure := level.distance.bind(level.at(2, 1), level.at(6, 1))
	check_near(measure.call(), ROUND_THE_WALL, 0.06)
	level.manager.set_cell_solid(Vector2i(4, 4), true)
	check_eq([measure.call(), level.manager.is_cell_solid(Vector2i(4, 4))], [INF, true])
	level.remove_child(level.manager)
	level.manager.set_cell_solid(Vector2i(4, 4), false)
	level.add_child(level.manager)
	check_near(measure.call(), ROUND_THE_WALL, 0.06, "it outlasts a time out of the tree")


func test_pixels_per_meter_scales_the_level():
	var level := TileLevel.new(self).paint(TWO_ROOMS)
	check_near(level.distance(level.at(2, 1), level.at(6, 1)), ROUND_THE_WALL, 0.06)
	level.manager.pixels_per_meter = 16
	check_near(level.distance(level.at(2, 1), level.at(6, 1)), 2 * ROUND_THE_WALL, 0.06)


func test_a_tile_beside_a_sound_counts_at_once_when_its_ear_is_far_off():
	var level := TileLevel.new(self)
	for x in 400:
		for y in 3:
			level.put(Vector2i(x, y), y != 1 or x in [0, 55, 399])
	while not level.manager.is_level_ready():
		await ticks(1)
	check_eq(level.distance(level.at(2, 1), level.at(398, 1)), INF)
	level.put(Vector2i(55, 1), false)
	check_near(level.distance(level.at(2, 1), level.at(398, 1)), 396.0)


func test_tiles_anywhere_round_a_loud_sound_count_at_once():
	var level := TileLevel.new(self)
	for index in 128 * 128:
		level.put(Vector2i(index % 128, index / 128), index % 128 == 64)
	while not level.manager.is_level_ready():
		await ticks(1)
	for gap in [36, 50, 64, 77, 92]:
		level.put(Vector2i(64, gap), false)
		var truth := 1 + 2 * Vector2(9.5, maxf(absi(gap - 64) - 0.5, 0)).length()
		check_near(level.distance(level.at(54, 64), level.at(74, 64)), truth, 0.06)
		level.put(Vector2i(64, gap), true)


func test_a_tile_far_into_a_large_map_counts_at_once():
	var level := TileLevel.new(self)
	for index in 128 * 128:
		level.put(Vector2i(index % 128, index / 128), index % 4 == 0 and index / 128 % 8 != 4)
	while not level.manager.is_level_ready():
		await ticks(1)
	var measure: Callable = func(): return level.manager.mixer.get_route(level.at(99, 97), level.at(101, 97), 20).distance
	check_near(measure.call(), 1 + 2 * Vector2(0.5, 2.5).length(), 0.06)
	level.put(Vector2i(100, 97), false)
	check_near(measure.call(), 2.0)
	level.put(Vector2i(100, 97), true)
	level.put(Vector2i(100, 100), true)
	check_near(measure.call(), 1 + 2 * Vector2(0.5, 4.5).length(), 0.06)
