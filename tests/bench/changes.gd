extends Node
## What large and changing levels cost: each row with a manager and a guard, beside the same ticks with neither.

const Stage := preload("stage.gd")
const TICKS := 15

var _stage := Stage.new()
var _level: Node
var _manager: Node


func run() -> void:
	add_child(_stage)
	print("\n%-58s %15s %15s" % ["main thread, ms: median and worst", "Godot alone", "with the addon"])
	for part: Callable in [_terrain, _grid_map, _many_shapes, _lift, _ship, _tile_map, _tile_layers, _huge_tile_map]:
		await part.call()
		_level.free()


func _terrain() -> void:
	var level := _solid_level()
	var ground := HeightMapShape3D.new()
	ground.map_width = 257
	ground.map_depth = 257
	level.box(Vector3.ZERO, Vector3.ONE).get_child(0).shape = ground
	level.wall(Vector2(0, -3), Vector2(0, 3))
	level.ear(Vector3(3, 1.6, 0))
	var dig := func(tick: int) -> void:
		var heights := ground.map_data
		heights[tick] -= 1
		ground.map_data = heights
	await _compare("terrain of 256 m: a step, and a far height changes", _step.bind(Vector3(-3, 0, 0)), dig)


func _grid_map() -> void:
	var level := _solid_level()
	var grid := GridMap.new()
	var cube := BoxShape3D.new()
	cube.size = grid.cell_size
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(0)
	grid.mesh_library.set_item_shapes(0, [cube, Transform3D()])
	for x: int in 320:
		for z: int in 320:
			grid.set_cell_item(Vector3i(x, -1, z), 0)
	for z: int in range(8, 12):
		grid.set_cell_item(Vector3i(10, 0, z), 0)
	level.add_child(grid)
	level.ear(Vector3(25, 1.6, 20))
	var step := _step.bind(Vector3(18, 0, 20))
	await _compare("GridMap of 102,400 cells: a step", step)
	var add_cell := func(tick: int) -> void: grid.set_cell_item(Vector3i(16, 0, tick), 0)
	await _compare("  and a new cell 15 m away", step, add_cell)


func _many_shapes() -> void:
	var level := _solid_level()
	var body := level.slab(Rect2(-10, -10, 260, 220))
	for number: int in 3000:
		var pillar := CollisionShape3D.new()
		pillar.shape = BoxShape3D.new()
		pillar.shape.size = Vector3(1, 3, 1)
		pillar.position = Vector3(number % 60 * 4, 1.5, floori(number / 60.0) * 4) - body.position
		body.add_child(pillar)
	level.ear(Vector3(46, 1.6, 40))
	await _compare("3,000 shapes in one body: a step", _step.bind(Vector3(38, 0, 40)))
	var ask := func(tick: int) -> void:
		for question: int in 10:
			level.route(Vector3(38, 0, 40 + tick * 0.01), Vector3(46, 1.6, 40 + question * 0.01))
	await _compare("  ten questions", ask)


func _lift() -> void:
	var level := _solid_level()
	_add_cabins(level, 0)
	level.merge_boxes()
	var lift := Node3D.new()
	level.add_child(lift)
	for side: int in 4:
		level.box(Vector3(100, side, 0), Vector3(3, 0.2, 3)).reparent(lift)
	level.ear(Vector3(9, 1.6, 2))
	var rise := func(tick: int) -> void: lift.position.y = tick * 0.05
	await _compare("one trimesh: a step, and a far lift of four bodies", _step.bind(Vector3(3, 0, 2)), rise)


func _ship() -> void:
	var level := _solid_level()
	var ship := Node3D.new()
	level.add_child(ship)
	_add_cabins(level, 5)
	for body: Node in level.region.get_children():
		body.reparent(ship)
	var ground := HeightMapShape3D.new()
	ground.map_width = 257
	ground.map_depth = 257
	level.box(Vector3.ZERO, Vector3.ONE).get_child(0).shape = ground
	level.wall(Vector2(0, 97), Vector2(0, 103))
	level.ear(Vector3(3, 1.6, 100))
	var sail := func(tick: int) -> void: ship.position.x = tick * 0.1
	var title := "a ship of %d bodies sails through a landscape: a step ashore" % ship.get_child_count()
	await _compare(title, _step.bind(Vector3(-3, 0, 100)), sail)
	level.ear(ship.to_global(Vector3(9, 6.6, 2))).reparent(ship)
	await _compare("  a step aboard", func(tick: int) -> void: _step(tick, ship.to_global(Vector3(3, 5, 2))), sail)


func _tile_map() -> void:
	var level := _flat_level(512)
	var layer := level.layer
	var step := _step.bind(level.at(47, 52))
	var add_cell := func(tick: int) -> void: level.put(Vector2i(512 + tick, 30), true)
	await _compare("tile map of 512 by 512: a step, and a new cell at its edge", step, add_cell)
	await _compare("  it fades", step, func(_tick: int) -> void: layer.self_modulate.a -= 0.01)
	await _compare("  it moves by a pixel", step, func(_tick: int) -> void: layer.position.x += 1)


func _tile_layers() -> void:
	var level := _flat_level(32)
	for number: int in range(1, 400):
		var layer: TileMapLayer = level.layer.duplicate()
		layer.position = Vector2(number % 20, floori(number / 20.0)) * 32 * TileLevel.TILE
		level.add_child(layer)
	await _compare("400 tile layers: silence", func(_tick: int) -> void: pass)
	await _compare("  a step", _step.bind(level.at(47, 52)))


func _huge_tile_map() -> void:
	var level := _flat_level(1024)
	await _time_ticks(func(_tick: int) -> void: pass)
	var started := Time.get_ticks_usec()
	await _add_manager()
	print("tile map of 1024 by 1024: ready after %.2f s" % ((Time.get_ticks_usec() - started) / 1e6))
	var figures := await _time_ticks(_step.bind(level.at(47, 52)))
	print("%-58s %15s %7.2f %7.2f" % ["  a step while the rest is read", "", figures.x, figures.y])


## Six by two, each with a door to the next.
func _add_cabins(level: TestLevel, floor_height: float) -> void:
	level.room(Rect2(0, 0, 36, 12), floor_height)
	level.wall(Vector2(0, 6), Vector2(36, 6), range(3, 36, 6), floor_height)
	for x: int in range(6, 36, 6):
		level.wall(Vector2(x, 0), Vector2(x, 12), [4, 8], floor_height)


## Its manager is out of the tree.
func _solid_level() -> TestLevel:
	var level := TestLevel.new(self)
	_take(level, level.manager)
	return level


## Rooms of 10 by 10 tiles, with a guard in one.
func _flat_level(side: int) -> TileLevel:
	var level := TileLevel.new(self)
	_take(level, level.manager)
	for x: int in side:
		for y: int in side:
			level.put(Vector2i(x, y), (x % 10 == 0 and y % 10 != 5) or (y % 10 == 0 and x % 10 != 5))
	level.ear(level.at(53, 53))
	return level


func _take(level: Node, manager: Node) -> void:
	_level = level
	_manager = manager
	level.remove_child(manager)


func _step(tick: int, at: Variant) -> void:
	at.x += tick * 0.01
	if at is Vector3:
		HammeriteAudio.report_sound(&"step", at)
	else:
		HammeriteAudio2D.report_sound(&"step", at)


func _add_manager() -> void:
	_level.add_child(_manager)
	while not _manager.is_level_ready():
		await _stage.time_tick(func() -> void: pass)


## [param change] runs in each tick of both sides, and [param sound] after it in those with the addon.
func _compare(title: String, sound: Callable, change := func(_tick: int) -> void: pass) -> void:
	if _manager.is_inside_tree():
		_level.remove_child(_manager)
	await _time_ticks(func(_tick: int) -> void: pass)
	var alone := await _time_ticks(change)
	await _add_manager()
	# The first sounds, and on a large map the tiles that are far from them.
	for tick: int in 300:
		sound.call(tick % TICKS)
		await get_tree().physics_frame
	var both := func(tick: int) -> void:
		change.call(TICKS + tick)
		sound.call(tick)
	var with_addon := await _time_ticks(both)
	print("%-58s %7.2f %7.2f %7.2f %7.2f" % [title, alone.x, alone.y, with_addon.x, with_addon.y])


## The median and the worst.
func _time_ticks(action: Callable) -> Vector2:
	var times: Array[float] = []
	for tick: int in TICKS:
		var started := Stage.thread_usec()
		await _stage.time_tick(action.bind(tick))
		times.append((Stage.thread_usec() - started) / 1000.0)
	times.sort()
	return Vector2(times[TICKS >> 1], times[-1])
