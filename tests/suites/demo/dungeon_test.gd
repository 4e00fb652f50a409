extends TestCase


func after_each():
	await silence()


func open(dungeon_seed: int) -> Node2D:
	var dungeon = load("res://dungeon/dungeon.tscn").instantiate()
	dungeon.dungeon_seed = dungeon_seed
	add_child(dungeon)
	return dungeon


func test_who_runs_for_the_stairs_hears_the_killer_and_sometimes_gets_out():
	var outcomes := {}
	for dungeon_seed in range(1, 13):
		var dungeon := open(dungeon_seed)
		var hunches := 0
		for cell in dungeon.caves.walk(dungeon.cell, dungeon.caves.rooms[-1].get_center()):
			if not dungeon.outcome:
				dungeon.take_turn(cell - dungeon.cell)
				hunches += int(dungeon.get_node("Hunch").visible)
		check_between(hunches, 3, INF)
		outcomes[dungeon.outcome] = true
		await ticks(1)
		dungeon.free()
	check_eq(outcomes.size(), 2, str(outcomes))
	check("" not in outcomes)


func test_the_killer_comes_to_one_who_paces_about_and_captions_warn_of_him():
	var dungeon := open(1)
	dungeon.stalker.cell = dungeon.caves.walk(dungeon.cell, dungeon.stalker.cell)[6]
	for turn in 30:
		if not dungeon.outcome:
			dungeon.take_turn(Vector2i.RIGHT if turn % 2 == 0 else Vector2i.LEFT)
	check_eq(dungeon.outcome, "He has found you.")
	check_eq(dungeon.get_node("Hud/Captions").get_lines(), PackedStringArray(["You hear a dragging step!"]))


func test_sound_takes_a_hole_in_the_turn_in_which_it_is_dug():
	var dungeon := open(1)
	var caves = dungeon.caves
	var room: Rect2i = caves.rooms[0]
	var walls := range(room.position.y, room.end.y).map(func(y): return Vector2i(room.end.x, y))
	var wall: Vector2i = walls.filter(func(cell): return caves.tile_at(cell + Vector2i.RIGHT) == caves.WALL)[0]
	var ends := [wall + Vector2i.LEFT, wall + Vector2i.RIGHT].map(caves.map_to_local)
	var mixer := HammeriteAudio2D.get_manager(dungeon).mixer
	caves.put(wall + Vector2i.RIGHT, caves.FLOOR)
	check_between(mixer.get_route(ends[0], ends[1]).distance, 3, INF)
	dungeon.cell = wall + Vector2i.LEFT
	dungeon.take_turn(Vector2i.RIGHT)
	check_near(mixer.get_route(ends[0], ends[1]).distance, 2.0, 0.01)


func test_the_ring_of_a_step_holds_the_tiles_on_which_the_killer_would_hear_it():
	var dungeon := open(1)
	dungeon.take_turn(Vector2i.RIGHT)
	var polygons: Array = dungeon.get_node("Ring").earshot.polygons
	var hearing := HammeriteAudio2D.get_manager(dungeon).hearing
	var heard := []
	for cell in dungeon.caves.walk(dungeon.cell, dungeon.caves.rooms[-1].get_center()):
		var at: Vector2 = dungeon.caves.map_to_local(cell)
		dungeon.stalker.position = at
		heard.append(hearing.who_would_hear(&"footstep", dungeon.get_node("Hero").position, null, 0.5).size() == 1)
		check_eq(polygons.any(func(polygon): return Geometry2D.is_point_in_polygon(at, polygon)), heard[-1], str(cell))
	check(true in heard and false in heard)
	dungeon.take_turn(Vector2i.ZERO)
	check_eq(dungeon.get_node("Ring").earshot, null)
