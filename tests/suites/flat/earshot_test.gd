extends TestCase

const Checks := preload("res://support/earshot_checks.gd")
const SIDE := 30

var random := RandomNumberGenerator.new()


## Rooms of 6 by 6 tiles with doorways and pillars. Half of the doorways have a shut door.
func dungeon(has_colliders: bool, has_mesh: bool, shape := TileSet.TILE_SHAPE_SQUARE) -> TileLevel:
	var level := TileLevel.new(self, has_colliders, has_mesh, shape)
	for y in SIDE + 1:
		for x in SIDE + 1:
			var is_doorway := (x % 6 == 3 and y % 6 == 0 and y % SIDE != 0) or (y % 6 == 3 and x % 6 == 0 and x % SIDE != 0)
			var is_pillar := x % 6 in [2, 4] and y % 6 in [2, 4] and random.randf() < 0.3
			level.put(Vector2i(x, y), is_pillar or (x % 6 == 0 or y % 6 == 0) and not is_doorway)
			if is_doorway and shape == TileSet.TILE_SHAPE_SQUARE and random.randf() < 0.5:
				var door := HammeriteAudioPortal2D.new()
				door.transform = Transform2D(PI / 2 if x % 6 == 0 else 0.0, level.at(x, y))
				door.openness = 0
				door.closed_loss = 6
				level.add_child(door)
	return level


func on_floor(level: TileLevel) -> Vector2:
	var cell := Vector2i(random.randi() % SIDE, random.randi() % SIDE)
	if level.layer.get_cell_atlas_coords(cell) == TileLevel.WALL:
		return on_floor(level)
	return level.at(cell.x, cell.y) + Vector2(random.randf_range(-7, 7), random.randf_range(-7, 7))


## Within a quarter of a metre, by which a slanted corner may be cut.
func is_on_rim(point: Vector2, outlines: Array) -> bool:
	for line in outlines:
		for at in line.size() - 1:
			if Geometry2D.get_closest_point_to_segment(point, line[at], line[at + 1]).distance_to(point) < 8:
				return true
	return false


func agrees(level: TileLevel, settings := {}):
	var checks := Checks.new(1.0)
	var step := level.define(&"step", settings.merged({range = 20}))
	for _sound in 2:
		var sound := on_floor(level)
		var others := range(150).map(func(_at): return on_floor(level))
		checks.add(level.manager, step, sound, others)
		var earshot := level.manager.hearing.get_earshot(&"step", sound)
		var polygons := earshot.polygons
		check(polygons.all(func(polygon): return Geometry2D.triangulate_polygon(polygon).size() > 0), "each can be drawn")
		check(earshot.outlines.all(func(line): return line[0] == line[-1]), "each is closed")
		var strays := others.filter(
			func(point):
				var layers := polygons.filter(func(polygon): return Geometry2D.is_point_in_polygon(point, polygon)).size()
				return layers != int(Checks.strength_by_route(level.manager, step, sound, point) > 0)
		)
		strays = strays.filter(func(point): return not is_on_rim(point, earshot.outlines))
		check(strays.is_empty(), "the polygons are wrong about %s, from %s" % [strays, sound])
	check_between(checks.count, 150, INF)
	check(checks.misses.size() <= 0.01 * checks.count, checks.summary())
	level.free()


func test_it_agrees_with_routes_on_all_kinds_of_tile_map():
	random.seed = 1
	for shape in [TileSet.TILE_SHAPE_SQUARE, TileSet.TILE_SHAPE_ISOMETRIC, TileSet.TILE_SHAPE_HEXAGON]:
		for kind in [[true, false], [false, true], [true, true]]:
			agrees(dungeon(kind[0], kind[1], shape))


func test_it_agrees_with_routes_under_other_settings():
	random.seed = 2
	agrees(dungeon(true, false), {muffling_loss = 0.7})
	for settings in [{vertical_scale = 2}, {pixels_per_meter = 20}, {through_walls = true, wall_loss = 5}]:
		var level := dungeon(true, false)
		for property in settings:
			level.manager.set(property, settings[property])
		agrees(level)


func test_it_takes_the_stairs_to_a_floor_that_lies_far_off():
	for has_mesh in [false, true]:
		var level := TileLevel.new(self, not has_mesh, has_mesh)
		for floor_x in [0, 300]:
			for at in 7 * 5:
				var cell := Vector2i(at % 7, floori(at / 7.0))
				level.put(cell + Vector2i(floor_x, 0), cell.x in [0, 6] or cell.y in [0, 4] or cell == Vector2i(3, 2))
		var stairs := HammeriteAudioLink2D.new()
		stairs.start_position = level.at(5, 2)
		stairs.end_position = level.at(305, 2)
		stairs.length = 3
		level.add_child(stairs)
		var checks := Checks.new(1.0)
		checks.add(level.manager, level.define(&"step", {range = 20}), level.at(1, 2), [level.at(301, 2)])
		check_eq([checks.count, checks.misses], [2 * 14 + 1, []])
		check_eq(level.manager.hearing.get_earshot(&"step", level.at(1, 2)).outlines.size(), 4)
		level.free()


func test_a_sealed_room_is_its_own_outline_with_a_point_on_each_tile_however_loud_the_sound():
	var level := TileLevel.new(self).paint(["#######", "#.....#", "#..#..#", "#.....#", "#######"])
	var earshot := level.manager.hearing.get_earshot(&"step", level.at(1, 1), null, 50.0)
	var tiles := level.layer.get_used_cells_by_id(0, TileLevel.FLOOR)
	check_eq(Array(earshot.points), tiles.map(func(cell): return level.at(cell.x, cell.y)))
	check_eq(earshot.outlines.map(func(line): return line.size()), [5, 5])
	for corner in [Vector2(32, 32), Vector2(192, 32), Vector2(192, 128), Vector2(32, 128)]:
		check(Array(earshot.outlines[0]).any(func(point): return point.distance_to(corner) < 1.5), str(corner))
	check_eq(earshot.polygons.size(), 2)


func test_in_the_open_it_is_a_circle_that_ends_where_the_falloff_does():
	var level := TileLevel.new(self)
	level.put(Vector2i(500, 500), true)
	var falloff := Curve.new()
	for point in [Vector2(0, 1), Vector2(0.5, 0), Vector2(1, 0)]:
		falloff.add_point(point)
	level.define(&"hiss", {range = 20, falloff = falloff})
	for case in [[&"step", 1.0, 20.0], [&"step", 0.1, 2.0], [&"step", 50.0, 1000.0], [&"hiss", 1.0, 10.0]]:
		var polygons := level.manager.hearing.get_earshot(case[0], Vector2(-99000, 7), null, case[1]).polygons
		var radii := Array(polygons[0]).map(func(point): return point.distance_to(Vector2(-99000, 7)) / 32)
		check_eq(polygons.size(), 1)
		check_near(Vector2(radii.min(), radii.max()), Vector2.ONE * case[2], 0.04 * case[2])


func test_it_takes_a_hole_in_the_turn_in_which_it_is_dug():
	var level := TileLevel.new(self).paint(["#####", "#.#.#", "#####"])
	var before := level.manager.hearing.get_earshot(&"step", level.at(1, 1))
	level.put(Vector2i(2, 1), false)
	var after := level.manager.hearing.get_earshot(&"step", level.at(1, 1))
	check_eq([before.points.size(), after.points.size()], [1, 3])
