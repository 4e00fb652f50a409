class_name ChangingLevel
extends TestLevel
## Open ground with walls from every kind of source. Two with one seed stay the same through all their `change_*` calls.

## The walls stand within so many metres of the origin.
const HALF := 14
const LENGTH := 8
## The terrain is most of the level, so the voxels keep their places on it. They decide about gaps that are very narrow.
const TERRAIN := 161

var random := RandomNumberGenerator.new()
var terrain := HeightMapShape3D.new()
var large_grid := GridMap.new()
var small_grid := GridMap.new()
var library := MeshLibrary.new()
var many_shapes := StaticBody3D.new()
var mesh := ConcavePolygonShape3D.new()
var hut := Node3D.new()
var bodies := []
var on_server: ServerBodies


func _init(parent: Node, with_seed: int):
	super(parent)
	random.seed = with_seed
	on_server = ServerBodies.new(self)
	terrain.map_width = TERRAIN
	terrain.map_depth = TERRAIN
	box(Vector3.ZERO, Vector3.ONE).get_child(0).shape = terrain
	library.create_item(0)
	change_library()
	for grid in [large_grid, small_grid]:
		grid.cell_size = Vector3.ONE
		grid.mesh_library = library
		add_child(grid)
	for number in 4200:
		large_grid.set_cell_item(Vector3i(number % 70 - 35, -12, number / 70 - 30), 0)
	add_child(many_shapes)
	for number in 30:
		add_shape(Transform3D(Basis(), Vector3(number - 15, 1.5, 30)))
	change_mesh()
	box(Vector3.ZERO, Vector3.ONE).get_child(0).shape = mesh
	add_child(hut)
	for side in 3:
		var turn := Basis(Vector3.UP, side * PI / 2)
		var hut_wall := box(turn * Vector3(0, 1.5, 2), Vector3(4.2, 3, 0.2))
		hut_wall.basis = turn
		hut_wall.reparent(hut, false)


func changes() -> Array:
	var names := get_method_list().map(func(method): return method.name)
	return names.filter(func(method): return method.begins_with("change_"))


func renew_manager():
	manager.free()
	manager = HammeriteAudioManager.new()
	add_child(manager)


func spot() -> Vector3:
	return Vector3(random.randi_range(-HALF, HALF), 0, random.randi_range(-HALF, HALF))


func wall_pose() -> Transform3D:
	return Transform3D(Basis(Vector3.UP, random.randf() * PI), spot() + Vector3.UP * 1.5)


func wall_shape() -> BoxShape3D:
	var shape := BoxShape3D.new()
	shape.size = Vector3(random.randf_range(3, LENGTH), 3, 0.3)
	return shape


func any(of: Array):
	return of[random.randi() % of.size()]


func add_shape(pose: Transform3D):
	var holder := CollisionShape3D.new()
	holder.shape = wall_shape()
	holder.transform = pose
	many_shapes.add_child(holder)


func change_heights():
	var heights := terrain.map_data
	var start := Vector3i(spot()) + Vector3i(TERRAIN, 0, TERRAIN) / 2
	var height: float = any([0.0, 4.0])
	for step in LENGTH:
		heights[start.z * TERRAIN + start.x + step] = height
	terrain.map_data = heights


func change_cells():
	for grid in [large_grid, small_grid]:
		var walls: Array = grid.get_used_cells().filter(func(cell): return cell.y == 0)
		walls.slice(0, any([0, LENGTH])).map(func(cell): grid.set_cell_item(cell, -1))
		var start := Vector3i(spot())
		var along: Vector3i = any([Vector3i.RIGHT, Vector3i.BACK])
		for step in LENGTH:
			grid.set_cell_item(start + along * step, 0)


func change_library():
	var shape := BoxShape3D.new()
	shape.size = Vector3(1, any([0.5, 3.0, 4.0]), 1)
	library.set_item_shapes(0, [shape, Transform3D(Basis(), Vector3.UP * (shape.size.y / 2 - 0.5))])


func change_shape_in_library():
	library.get_item_shapes(0)[0].size.x = any([0.4, 1.0, 1.5])


func change_grids_place_or_layer():
	var grid: GridMap = any([large_grid, small_grid])
	grid.position.x = random.randi_range(-2, 2)
	grid.collision_layer = any([0, 1, 1])


func change_shapes_of_a_body():
	add_shape(wall_pose())
	any(many_shapes.get_children()).transform = wall_pose()
	any(many_shapes.get_children()).disabled = random.randf() < 0.5
	any(many_shapes.get_children()).shape.size.x = random.randf_range(1, LENGTH)
	many_shapes.get_child(any([0, -1])).free()
	add_shape(wall_pose())


func change_mesh():
	var faces := mesh.get_faces().slice(0, any([36, 72]))
	var panel := BoxMesh.new()
	panel.size = wall_shape().size
	mesh.set_faces(wall_pose() * panel.get_faces() + faces)


func change_bodies():
	if bodies.size() > 3:
		bodies.pop_front().free()
	var body: Node3D = any([StaticBody3D, AnimatableBody3D, RigidBody3D, CSGBox3D]).new()
	if body is CSGBox3D:
		body.size = wall_shape().size
		body.use_collision = true
		add_child(body)
	else:
		box(Vector3.ZERO, wall_shape().size, body)
	body.set(&"freeze", true)
	body.set(&"sync_to_physics", false)
	bodies.append(body)
	body.transform = wall_pose()
	any(bodies).transform = wall_pose()
	any(bodies).collision_layer = any([0, 1])


func change_huts_place():
	hut.transform = wall_pose().translated(Vector3.DOWN * 1.5)


func change_bodies_on_the_server():
	if on_server.shapes.size() > 2:
		on_server.remove(on_server.shapes.keys()[0])
	on_server.solid(wall_shape(), global_transform * wall_pose())
	on_server.shift(any(on_server.shapes.keys()), spot() / HALF)
	any(on_server.shapes.values()).size.x = random.randf_range(3, LENGTH)
