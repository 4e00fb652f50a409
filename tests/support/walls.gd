class_name TestWalls
## A wall of each kind of collider. Each fills the corridor of `corridor()` at x = 0, and is at most 6 m thick.

const KINDS := [
	"box", "sphere", "capsule", "cylinder", "convex", "trimesh", "one_face", "height_map", "polygon", "csg", "grid_map"
]
const SIZE := Vector3(2, 4, 4)
const WEST := Vector3(-8, 0.3, 0.4)
const EAST := Vector3(8, 0, -0.5)


## It is 20 m long, 2 m wide and 3 m high, round the origin.
static func corridor(parent: Node) -> TestLevel:
	var level := TestLevel.new(parent)
	level.room(Rect2(-10, -1, 20, 2), -1.5)
	return level


static func make(kind: String) -> Node3D:
	if kind == "csg":
		var csg := CSGBox3D.new()
		csg.size = SIZE
		csg.use_collision = true
		return csg
	if kind == "grid_map":
		var grid := GridMap.new()
		grid.mesh_library = MeshLibrary.new()
		grid.mesh_library.create_item(0)
		grid.mesh_library.set_item_shapes(0, [shape("box"), Transform3D().translated(-Vector3.ONE)])
		grid.set_cell_item(Vector3i.ZERO, 0)
		return grid
	var body := StaticBody3D.new()
	if kind == "polygon":
		var polygon := CollisionPolygon3D.new()
		polygon.polygon = [Vector2(-1, -2), Vector2(1, -2), Vector2(1, 2), Vector2(0, 1.8), Vector2(-1, 2)]
		polygon.depth = 4
		body.add_child(polygon)
		return body
	var holder := CollisionShape3D.new()
	holder.shape = shape(kind)
	if kind in ["one_face", "height_map"]:
		holder.rotation.z = PI / 2
	body.add_child(holder)
	return body


static func shape(kind: String) -> Shape3D:
	var box := BoxMesh.new()
	box.size = SIZE
	var plane := PlaneMesh.new()
	plane.size = Vector2(4, 4)
	var with := func(made, properties):
		for property in properties:
			made.set(property, properties[property])
		return made
	return {
		box = with.call(BoxShape3D.new(), {size = SIZE}),
		sphere = with.call(SphereShape3D.new(), {radius = 2.2}),
		capsule = with.call(CapsuleShape3D.new(), {radius = 1.5, height = 7.0}),
		cylinder = with.call(CylinderShape3D.new(), {radius = 1.5, height = 4.0}),
		convex = box.create_convex_shape(),
		trimesh = box.create_trimesh_shape(),
		one_face = plane.create_trimesh_shape(),
		height_map = with.call(HeightMapShape3D.new(), {map_width = 5, map_depth = 5}),
	}[kind]
