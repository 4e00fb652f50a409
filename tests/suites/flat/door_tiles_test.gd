extends TestCase
## Doors that fill a tile or a cell: with a portal across it, or with a loss.

const Checks := preload("res://support/earshot_checks.gd")
const ROOMS := ["#########", "#...#...#", "#...#...#", "#...#...#", "#########"]
const DOOR := Vector2i(4, 2)
const SHAPES := [TileSet.TILE_SHAPE_SQUARE, TileSet.TILE_SHAPE_ISOMETRIC, TileSet.TILE_SHAPE_HEXAGON]


## The alternative of the wall tile that has this loss.
func tile_with_loss(level: TileLevel, loss) -> int:
	var tile_set := level.layer.tile_set
	if tile_set.get_custom_data_layers_count() == 0:
		tile_set.add_custom_data_layer()
		tile_set.set_custom_data_layer_name(0, "hammerite_loss")
	var atlas: TileSetAtlasSource = tile_set.get_source(0)
	var alternative := atlas.create_alternative_tile(TileLevel.WALL)
	var data := atlas.get_tile_data(TileLevel.WALL, alternative)
	data.set_custom_data("hammerite_loss", loss)
	if tile_set.get_physics_layers_count() > 0:
		data.add_collision_polygon(0)
		data.set_collision_polygon_points(0, 0, TileLevel.outline_of(tile_set.tile_shape))
	return alternative


func portal(level: TileLevel, at: Vector2, width := 32.0, turn := PI / 2) -> HammeriteAudioPortal2D:
	var node := HammeriteAudioPortal2D.new()
	node.transform = Transform2D(turn, at)
	node.width = width
	node.openness = 0
	level.add_child(node)
	return node


func grid() -> TileLevel:
	var level := TileLevel.new(self).paint(ROOMS)
	level.manager.set_solid_cells(level.layer.get_used_cells_by_id(0, TileLevel.WALL), Vector2(32, 32))
	level.layer.clear()
	return level


## What a sound loses on the straight line through the middle wall, in a turn that begins now.
func loss(level: TileLevel, from := Vector2i(2, 2), to := Vector2i(6, 2)) -> float:
	var ends := [level.at(from.x, from.y), level.at(to.x, to.y)]
	var ear := level.ear(ends[1], {listen_mode = HammeriteAudioReceiver2D.LISTEN_MANUAL, sensitivity = 5})
	HammeriteAudio2D.report_sound(&"step", ends[0])
	var sounds := ear.listen()
	ear.free()
	return sounds[0].distance - ends[0].distance_to(ends[1]) / level.manager.pixels_per_meter if sounds else INF


func test_a_portal_takes_the_place_of_a_solid_tile_or_cell_for_as_long_as_it_is_there():
	for kind in 3:
		var level := grid() if kind == 2 else TileLevel.new(self, true, kind == 1).paint(ROOMS)
		check_eq(loss(level), INF)
		var door := portal(level, level.at(4, 2))
		check_near(loss(level), 10, 0.05)
		door.openness = 1
		check_near(loss(level), 0, 0.05)
		door.position = level.at(4, 1)
		check_between(loss(level), 0.1, 0.5)
		door.free()
		check_eq(loss(level), INF)
		level.free()


func test_a_portal_of_any_width_opens_no_way_past_itself():
	for pixels_per_meter in [8, 16, 32]:
		for case in [[8, PI / 2], [32, PI / 2], [50, PI / 2], [64, PI / 2], [90, PI / 2], [32, 0.0], [32, 0.7]]:
			var level := TileLevel.new(self).paint(ROOMS)
			level.manager.pixels_per_meter = pixels_per_meter
			portal(level, level.at(4, 2), case[0], case[1])
			for row in [1, 2, 3]:
				var most := 20.0 if case[0] >= 32 and case[1] > 1 else INF
				check_between(loss(level, Vector2i(2, row), Vector2i(6, row)), 9.9, most, str(pixels_per_meter, case))
			level.free()


func test_a_double_door_takes_two_tiles_and_a_wide_portal_in_a_doorway_takes_none():
	var level := TileLevel.new(self).paint(ROOMS)
	var door := portal(level, level.at(4, 2) + Vector2(0, 16), 64)
	check_near(loss(level) + loss(level, Vector2i(2, 3), Vector2i(6, 3)), 20, 0.05)
	level.put(DOOR, false)
	door.position = level.at(4, 2)
	door.width = 90
	door.openness = 1
	check_between(loss(level, Vector2i(3, 1), Vector2i(5, 1)), 0.3, 0.6)


func test_a_tile_with_a_loss_lets_sound_through_at_that_loss():
	for shape in SHAPES:
		for kind in [[true, false], [false, true], [true, true]]:
			var level := TileLevel.new(self, kind[0], kind[1], shape).paint(ROOMS)
			level.layer.set_cell(DOOR, 0, TileLevel.WALL, tile_with_loss(level, 7))
			check_near(loss(level), 7, 0.05, str(shape, kind))
			check_between(loss(level, Vector2i(3, 1), Vector2i(5, 3)), 7, 8, str(shape, kind))
			check_near(loss(level, Vector2i(2, 2), DOOR), 3.5, 0.05, "in the tile")
			check_between(level.manager.mixer.get_route(level.at(2, 2), level.at(6, 2)).muffling, 0.5, 0.7)
			level.put(DOOR, false)
			check_near(loss(level), 0, 0.05)
			level.free()


func test_a_row_of_such_tiles_costs_one_loss_at_any_angle_and_two_rows_cost_two():
	var level := TileLevel.new(self).paint(ROOMS)
	var window := tile_with_loss(level, 5.0)
	for y in [1, 2, 3]:
		level.layer.set_cell(Vector2i(4, y), 0, TileLevel.WALL, window)
	for from in 9:
		for to in 9:
			var ends := [Vector2i(1 + from % 3, 1 + floori(from / 3.0)), Vector2i(5 + to % 3, 1 + floori(to / 3.0))]
			check_between(loss(level, ends[0], ends[1]), 4.99, 5.5)
	var checks := Checks.new(1.0)
	checks.add(level.manager, level.define(&"step", {range = 20}), level.at(1, 1), [])
	check_eq([checks.count, checks.misses], [21, []])
	for y in [1, 2, 3]:
		level.layer.set_cell(Vector2i(5, y), 0, TileLevel.WALL, window)
	check_near(loss(level), 10, 0.05)


func test_such_a_tile_seals_a_thin_wall_and_one_whose_tiles_are_drawn_too_small():
	for outline in [Rect2(-2, -16, 4, 32), Rect2(8, -16, 8, 32), Rect2(-15, -15, 30, 30)]:
		var level := TileLevel.new(self).paint(ROOMS)
		var thin := tile_with_loss(level, 0)
		var to_outline := Transform2D(0, outline.size / TileLevel.TILE, 0, outline.get_center())
		var corners := to_outline * TileLevel.outline_of(TileSet.TILE_SHAPE_SQUARE)
		level.layer.tile_set.get_source(0).get_tile_data(TileLevel.WALL, thin).set_collision_polygon_points(0, 0, corners)
		level.layer.set_cell(Vector2i(4, 1), 0, TileLevel.WALL, thin)
		level.layer.set_cell(Vector2i(4, 3), 0, TileLevel.WALL, thin)
		level.layer.set_cell(DOOR, 0, TileLevel.WALL, tile_with_loss(level, 7))
		for row in [1, 2, 3]:
			check_between(loss(level, Vector2i(2, row), Vector2i(6, row)), 6.99, 8, str(outline))
		level.free()


func test_sound_goes_round_a_curtain_that_costs_more_than_the_way_round():
	var level := TileLevel.new(self).paint(ROOMS)
	level.put(Vector2i(4, 1), false)
	level.layer.set_cell(DOOR, 0, TileLevel.WALL, tile_with_loss(level, 7))
	check_between(loss(level), 0.1, 0.3)


func test_a_script_gives_a_cell_a_loss():
	var level := grid()
	var manager := level.manager
	for case in [[4.0, 4.0], [9.0, 9.0], [INF, INF], [0.0, INF], [2.0, 2.0]]:
		manager.set_cell_loss(DOOR, case[0])
		check_near(loss(level), case[1], 0.05)
		check_eq(manager.get_cell_loss(DOOR), case[0])
	manager.set_cell_solid(DOOR, false)
	check_near(loss(level), 0, 0.05)
	manager.set_cell_loss(DOOR, 3)
	check_near(loss(level), 3, 0.05)


func test_wrong_losses_get_a_message_and_open_nothing():
	expect_message("set_cell_loss() does not know the size of a cell")
	expect_message("the meters of set_cell_loss()")
	expect_message("the custom data hammerite_loss")
	var level := TileLevel.new(self).paint(ROOMS)
	level.manager.set_cell_loss(DOOR, 1)
	level.manager.set_solid_cells([], Vector2(32, 32))
	level.manager.set_cell_loss(DOOR, NAN)
	level.layer.set_cell(DOOR, 0, TileLevel.WALL, tile_with_loss(level, "loud"))
	check_eq([loss(level), level.manager.get_cell_loss(DOOR)], [INF, 0.0])
