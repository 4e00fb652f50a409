extends TestCase
## Meshes with no colliders, as scripts make them.


func test_a_mesh_that_is_edited_in_place_is_followed():
	var level := TestLevel.new(self)
	var halves := [Rect2(0, 0, 5, 10), Rect2(6, 0, 5, 10)]
	var mesh := TestLevel.mesh_of(halves + [Rect2(5, 0, 1, 1), Rect2(5, 9, 1, 1)])
	var polygons := range(4).map(mesh.get_polygon)
	for gap in [[2, 18.75], [3, 6.0]]:
		mesh.clear_polygons()
		for number in [0, 1, gap[0]]:
			mesh.add_polygon(polygons[number])
		level.region.navigation_mesh = null
		level.region.navigation_mesh = mesh
		check_near(level.route(Vector3(2, 0, 9.5), Vector3(8, 0, 9.5)).distance, gap[1], 0.1)


## Three flights, each 4 m wide, side by side and joined by landings, so that the way winds round their shared line.
func test_switchback_stairs_whose_flights_share_a_line_keep_their_routes():
	var level := TestLevel.new(self)
	var quads := [
		[[10, 5, -4], [0, 0, -4], [0, 0, 0], [10, 5, 0]],
		[[0, 0, -4], [-3, 0, -4], [-3, 0, 0], [0, 0, 0]],
		[[0, 0, 0], [-3, 0, 0], [-3, 0, 4], [0, 0, 4]],
		[[0, 0, 0], [0, 0, 4], [10, -5, 4], [10, -5, 0]],
		[[10, -5, 0], [10, -5, 4], [13, -5, 4], [13, -5, 0]],
		[[10, -5, 0], [13, -5, 0], [13, -5, -4], [10, -5, -4]],
		[[10, -5, 0], [10, -5, -4], [0, -10, -4], [0, -10, 0]],
	]
	var corners := [Vector3(6, 3, -2), Vector3.ZERO, Vector3(10, -5, 0), Vector3(4, -8, -2)]
	var length: float = corners[1].distance_to(corners[2]) + 14
	for degrees in range(1, 360, 10):
		var turn := Transform3D(Basis(Vector3.UP, deg_to_rad(degrees)), Vector3(3.46, 1.75, -7.83))
		var mesh := NavigationMesh.new()
		for quad in quads:
			mesh.add_polygon(range(mesh.vertices.size(), mesh.vertices.size() + 4))
			mesh.vertices += turn * PackedVector3Array(quad.map(func(at): return Vector3(at[0], at[1], at[2])))
		level.region.navigation_mesh = mesh
		var route := RouteChecks.check_pair(self, level, turn * corners[0], turn * corners[3])
		check_near(route.distance, length, 0.1, str(degrees))
