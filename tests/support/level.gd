class_name TestLevel
extends Node3D
## A level for one test: boxes with colliders under a region that Godot bakes, and a manager.
##
## Plan coordinates are Vector2(x, z). Walls are 0.2 m thick and 3 m high, and doorways fit a portal's default size.

const WALL := 0.2
const HEIGHT := 3.0
const DOOR := Vector2(1.2, 2.2)
## From one floor to the next.
const STOREY := HEIGHT + WALL

var region := NavigationRegion3D.new()
var manager := HammeriteAudioManager.new()


## Adds itself to [param parent], if there is one.
func _init(parent: Node = null):
	manager.path_finder = TestCase.path_finder
	add_child(region)
	add_child(manager)
	if parent:
		parent.add_child(self)


## Two rooms of 10 m by 10 m, side by side from x = 0 to 20, with doorways in the wall between them at these z.
static func two_rooms(parent: Node, doors := [5.0]) -> TestLevel:
	var level := TestLevel.new(parent)
	level.room(Rect2(0, 0, 20, 10))
	level.wall(Vector2(10, 0), Vector2(10, 10), doors)
	return level


## A baked floor of 60 m by 60 m round the origin.
static func open_ground(parent: Node) -> TestLevel:
	var level := TestLevel.new(parent)
	level.slab(Rect2(-30, -30, 60, 60))
	level.bake(0.5)
	return level


static func new_mesh(agent_radius := 0.25) -> NavigationMesh:
	var mesh := NavigationMesh.new()
	mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	mesh.agent_radius = agent_radius
	return mesh


## A mesh of flat rectangles, for levels with no colliders.
static func mesh_of(rectangles: Array, y := 0.0) -> NavigationMesh:
	var mesh := NavigationMesh.new()
	var vertices := PackedVector3Array()
	for area in rectangles:
		mesh.add_polygon(PackedInt32Array(range(vertices.size(), vertices.size() + 4)))
		for corner in [area.position, Vector2(area.end.x, area.position.y), area.end, Vector2(area.position.x, area.end.y)]:
			vertices.append(Vector3(corner.x, y, corner.y))
	mesh.vertices = vertices
	return mesh


## The level has to be in the tree.
func bake(agent_radius := 0.25) -> TestLevel:
	region.navigation_mesh = new_mesh(agent_radius)
	region.bake_navigation_mesh(false)
	return self


## A static body, unless another is given.
func box(center: Vector3, size: Vector3, body: CollisionObject3D = null) -> CollisionObject3D:
	body = body if body else StaticBody3D.new()
	var shape := CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = size
	body.add_child(shape)
	body.position = center
	region.add_child(body)
	return body


## A box that stands on [param area], from height [param low] to [param high].
func block(area: Rect2, low: float, high: float) -> CollisionObject3D:
	var center := area.get_center()
	return box(Vector3(center.x, (low + high) / 2, center.y), Vector3(area.size.x, high - low, area.size.y))


## A floor whose top is at [param y].
func slab(area: Rect2, y := 0.0) -> CollisionObject3D:
	return block(area, y - WALL, y)


## Along x or along z. [param doors] are distances from its start, rising.
func wall(from: Vector2, to: Vector2, doors := [], y := 0.0, opening := Vector2(0, DOOR.y)) -> CollisionObject3D:
	var along := from.direction_to(to)
	var stretch := func(start, end): return Rect2(from + along * start, along * (end - start)).abs().grow_individual(
		absf(along.y) * WALL / 2, absf(along.x) * WALL / 2, absf(along.y) * WALL / 2, absf(along.x) * WALL / 2
	)
	var start := -WALL / 2
	for door in doors:
		block(stretch.call(start, door - DOOR.x / 2), y, y + HEIGHT)
		start = door + DOOR.x / 2
		block(stretch.call(door - DOOR.x / 2, start), y + opening.y, y + HEIGHT)
		if opening.x > 0:
			block(stretch.call(door - DOOR.x / 2, start), y, y + opening.x)
	return block(stretch.call(start, from.distance_to(to) + WALL / 2), y, y + HEIGHT)


func outer_walls(area: Rect2, y := 0.0):
	var corners := [area.position, Vector2(area.end.x, area.position.y), area.end, Vector2(area.position.x, area.end.y)]
	for side in 4:
		wall(corners[side], corners[(side + 1) % 4], [], y)


## Four walls round [param area], under open sky, with a gate of 4 m in the middle of the side with the least x.
func yard(area: Rect2):
	var corners := [area.position, Vector2(area.end.x, area.position.y), area.end, Vector2(area.position.x, area.end.y)]
	var gate: Vector2 = corners[0].lerp(corners[3], 0.5)
	var line := [gate + Vector2(0, -2)] + corners + [gate + Vector2(0, 2)]
	for side in 5:
		wall(line[side], line[side + 1])


## Floor, four walls and a ceiling.
func room(area: Rect2, y := 0.0):
	slab(area.grow(WALL / 2), y)
	outer_walls(area, y)
	slab(area.grow(WALL / 2), y + STOREY)


## Puts one trimesh in the place of the boxes.
func merge_boxes():
	var faces := PackedVector3Array()
	for body in region.get_children():
		var mesh := BoxMesh.new()
		mesh.size = body.get_child(0).shape.size
		faces.append_array(body.transform * mesh.get_faces())
		body.free()
	var shape := ConcavePolygonShape3D.new()
	shape.set_faces(faces)
	box(Vector3.ZERO, Vector3.ONE).get_child(0).shape = shape


## A slope along x whose top runs from [param from] to [param to].
func ramp(from: Vector3, to: Vector3, width: float):
	var turn := Basis(Vector3.BACK, atan((to.y - from.y) / (to.x - from.x)))
	var body := box((from + to) / 2 - turn.y * WALL / 2, Vector3(from.distance_to(to), WALL, width))
	body.basis = turn


## In a doorway of a wall that runs along z, unless [param yaw] says otherwise.
func portal(at: Vector2, openness := 1.0, y := 0.0, yaw := PI / 2) -> HammeriteAudioPortal3D:
	var node := HammeriteAudioPortal3D.new()
	node.position = Vector3(at.x, y + DOOR.y / 2, at.y)
	node.rotation.y = yaw
	node.openness = openness
	add_child(node)
	return node


func ear(at: Vector3, types := [&"step"], properties := {}) -> TestEar:
	var node := TestEar.new()
	node.position = at
	node.heard_types = types
	for property in properties:
		node.set(property, properties[property])
	add_child(node)
	return node


func define(type: StringName, properties := {}) -> HammeriteAudioSoundType:
	var sound_type := HammeriteAudioSoundType.new()
	sound_type.name = type
	for property in properties:
		sound_type.set(property, properties[property])
	manager.add_sound_type(sound_type)
	return sound_type


func route(from: Vector3, to: Vector3, max_distance := INF) -> HammeriteAudioRoute:
	return manager.mixer.get_route(from, to, max_distance)


## Lets ticks pass until the other threads have found every route, and its sound is heard.
func until_worked_out():
	await get_tree().process_frame
	while manager.has_pending_sounds():
		OS.delay_usec(200)
		await get_tree().process_frame


func until_ready():
	await get_tree().process_frame
	while not manager.is_level_ready():
		OS.delay_msec(1)
		await get_tree().process_frame


## The game's own navigation map, once it answers for [param near] on this level's region.
func served_map(near := Vector3.ZERO) -> RID:
	var map := get_world_3d().navigation_map
	while (
		NavigationServer3D.map_get_iteration_id(map) == 0
		or NavigationServer3D.map_get_closest_point_owner(map, near) != region.get_rid()
	):
		await get_tree().physics_frame
	return map
