class_name ChangingTiles
extends TileLevel
## A floor with walls from every kind of 2D source. Two with one seed stay the same through all their `change_*` calls.

## The walls stand within so many tiles of the origin. The floor of `layer` covers only a part of that.
const HALF := 30
const LENGTH := 20

var random := RandomNumberGenerator.new()
var small_layers := []
var gated := GatedLayer.new()
var many_shapes := StaticBody2D.new()
var bodies := []
var solid_cells := {}
var on_server: ServerBodies


func _init(parent: Node, with_seed: int):
	super(parent)
	random.seed = with_seed
	on_server = ServerBodies.new(self)
	for number in 4900:
		put(Vector2i(number % 70 - 70, number / 70 - 35), false)
	gated.tile_set = layer.tile_set
	add_child(gated)
	for x in range(-HALF, HALF):
		gated.set_cell(Vector2i(x, 3), 0, WALL if x < 10 else FLOOR)
	add_child(many_shapes)
	for number in 30:
		add_shape(Transform2D(0, Vector2(number * LENGTH, 3 * HALF) * TILE))
	renew_manager()
	change_layers()


func changes() -> Array:
	var names := get_method_list().map(func(method): return method.name)
	return names.filter(func(method): return method.begins_with("change_"))


func renew_manager():
	manager.free()
	manager = HammeriteAudioManager2D.new()
	manager.set_solid_cells([], Vector2(TILE, TILE))
	add_child(manager)
	for cell in solid_cells:
		manager.set_cell_solid(cell, solid_cells[cell])


func spot() -> Vector2i:
	return Vector2i(random.randi_range(-HALF, HALF), random.randi_range(-HALF, HALF))


func row() -> Array:
	var start := spot()
	var along: Vector2i = any([Vector2i.RIGHT, Vector2i.DOWN])
	return range(LENGTH).map(func(step): return start + along * step)


func wall_pose() -> Transform2D:
	return Transform2D(random.randf() * PI, spot() * TILE)


func wall_shape() -> Shape2D:
	var shape := RectangleShape2D.new()
	shape.size = Vector2(random.randf_range(5, LENGTH), 0.5) * TILE
	return shape


func any(of: Array):
	return of[random.randi() % of.size()]


func add_shape(pose: Transform2D):
	var holder := CollisionShape2D.new()
	holder.shape = wall_shape()
	holder.transform = pose
	many_shapes.add_child(holder)


func change_cells():
	for changed in [layer, any(small_layers)]:
		changed.get_used_cells_by_id(0, WALL).slice(0, any([0, 5, LENGTH])).map(changed.erase_cell)
		row().map(func(cell): changed.set_cell(cell, 0, WALL))


func change_layers():
	if small_layers.size() > 2:
		small_layers.pop_front().free()
	var added := TileMapLayer.new()
	added.tile_set = layer.tile_set
	row().map(func(cell): added.set_cell(cell, 0, WALL))
	small_layers.append(added)
	add_child(added)


func change_a_layers_place_or_switches():
	any(small_layers + [layer]).position = Vector2(spot()) * 3
	any(small_layers + [layer]).set(any([&"enabled", &"collision_enabled"]), random.randf() < 0.7)
	any(small_layers + [layer]).self_modulate.a = random.randf()


func change_tile_set():
	var outline := Transform2D().scaled(Vector2.ONE * any([0.5, 1.0, 1.0])) * outline_of(any([0, 0, 1]))
	layer.tile_set.get_source(0).get_tile_data(WALL, 0).set_collision_polygon_points(0, 0, outline)


func change_tiles_by_script():
	var start := spot().x
	var is_wall := random.randf() < 0.5
	range(start, start + 6).map(func(x): gated.override(Vector2i(x, 3), is_wall))


func change_solid_cells():
	var old := solid_cells.keys().slice(0, any([0, LENGTH]))
	for cell in old + row():
		solid_cells[cell] = cell not in old
		manager.set_cell_solid(cell, solid_cells[cell])


func change_shapes_of_a_body():
	any(many_shapes.get_children()).transform = wall_pose()
	any(many_shapes.get_children()).disabled = random.randf() < 0.5
	any(many_shapes.get_children()).shape.size.x = random.randf_range(5, LENGTH) * TILE
	many_shapes.get_child(any([0, -1])).free()
	add_shape(wall_pose())


func change_bodies():
	if bodies.size() > 3:
		bodies.pop_front().free()
	bodies.append(body(wall_shape(), spot() * TILE))
	any(bodies).transform = wall_pose()
	any(bodies).collision_layer = any([0, 1])


func change_bodies_on_the_server():
	if on_server.shapes.size() > 2:
		on_server.remove(on_server.shapes.keys()[0])
	on_server.flat(wall_shape(), global_transform * wall_pose())
	on_server.shift(any(on_server.shapes.keys()), Vector2(spot()))
	any(on_server.shapes.values()).size.x = random.randf_range(5, LENGTH) * TILE
