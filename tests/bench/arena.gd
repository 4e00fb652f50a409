extends RefCounted
## A level to measure on, with seeded places for ears and sounds.

const LISTENERS := 300
const SOUNDS := 300
const GROUND_SIDE := 200.0

var title: String
var level: TestLevel
var ears: PackedVector3Array = []
var sounds: PackedVector3Array = []


## A mesh with no colliders. [param copies] lie side by side; ears and sounds are on the first.
func lay_out(parent: Node, mesh_title: String, mesh: NavigationMesh, copies := 1) -> void:
	title = mesh_title
	level = TestLevel.new(parent)
	level.region.navigation_mesh = mesh
	var bounds := AABB()
	for vertex: Vector3 in mesh.vertices:
		bounds = bounds.expand(vertex)
	for copy: int in range(1, copies):
		var region := NavigationRegion3D.new()
		region.navigation_mesh = mesh
		region.position.x = copy * (bounds.size.x + 5.0)
		level.add_child(region)
	var rng := RandomNumberGenerator.new()
	rng.seed = 1
	var faces: Array[PackedVector3Array] = []
	var areas: PackedFloat32Array = []
	var vertices := mesh.vertices
	for number: int in mesh.get_polygon_count():
		var corners := mesh.get_polygon(number)
		faces.append(PackedVector3Array([vertices[corners[0]], vertices[corners[1]], vertices[corners[2]]]))
		areas.append((faces[-1][1] - faces[-1][0]).cross(faces[-1][2] - faces[-1][0]).length())
	_scatter(
		func(height: float) -> Vector3:
			var face := faces[rng.rand_weighted(areas)]
			return face[0].lerp(face[1].lerp(face[2], rng.randf()), sqrt(rng.randf())) + Vector3.UP * height
	)


## Three storeys of a hundred rooms, with colliders, tables and doors.
func build(parent: Node) -> void:
	title = "building"
	var house := TestHouse.new(parent, 1, 10, 3)
	# The baseline knows nothing of doors, so with dearer ones the two sides would not hear the same.
	for portal: Node in house.find_children("*", "HammeriteAudioPortal3D", false, false):
		portal.set("closed_loss", 1.0)
	level = house
	_scatter(house.random_point)


## Two storeys of 36 rooms as an imported level has them: one trimesh, with tables and round stools.
func furnish(parent: Node) -> void:
	title = "furnished trimesh"
	var house := TestHouse.new(parent, 2, 6, 2)
	var faces: PackedVector3Array = []
	for body: Node3D in house.region.get_children():
		var box := BoxMesh.new()
		box.size = ((body.get_child(0) as CollisionShape3D).shape as BoxShape3D).size
		faces.append_array(body.transform * box.get_faces())
		body.free()
	var stool := CylinderMesh.new()
	stool.top_radius = 0.2
	stool.bottom_radius = 0.25
	stool.height = 0.5
	stool.radial_segments = 16
	for _stool: int in 200:
		faces.append_array(Transform3D(Basis(), house.random_point(0.25)) * stool.get_faces())
	var shape := ConcavePolygonShape3D.new()
	shape.set_faces(faces)
	(house.box(Vector3.ZERO, Vector3.ONE).get_child(0) as CollisionShape3D).shape = shape
	for portal: Node in house.find_children("*", "HammeriteAudioPortal3D", false, false):
		portal.set("closed_loss", 1.0)
	level = house.bake()
	_scatter(house.random_point)


## A field strewn with huts and fences, baked by Godot.
static func open_ground() -> NavigationMesh:
	var rng := RandomNumberGenerator.new()
	rng.seed = 1
	var source := NavigationMeshSourceGeometryData3D.new()
	var far := Vector3(GROUND_SIDE, 0, GROUND_SIDE)
	var corners := [Vector3.ZERO, Vector3(far.x, 0, 0), far, Vector3.ZERO, far, Vector3(0, 0, far.z)]
	source.add_faces(corners, Transform3D())
	for _hut: int in 400:
		var place := Transform3D(Basis(Vector3.UP, rng.randf() * TAU), far * Vector3(rng.randf(), 0, rng.randf()))
		var size := Vector3(rng.randf_range(1, 9), 0, rng.randf_range(0.5, 4))
		var outline := PackedVector3Array([Vector3.ZERO, Vector3(size.x, 0, 0), size, Vector3(0, 0, size.z)])
		source.add_projected_obstruction(place * outline, -1.0, 5.0, false)
	var mesh := NavigationMesh.new()
	NavigationServer3D.bake_from_source_geometry_data(mesh, source)
	return mesh


func _scatter(point_at: Callable) -> void:
	for _ear: int in LISTENERS:
		ears.append(point_at.call(1.6))
	for _sound: int in SOUNDS:
		sounds.append(point_at.call(0.0))
