class_name LevelFiles
## Reads the public levels that the tests and the benchmark take by path.


## The walkable faces of a Polyanya .mesh file.
static func read_mesh(path: String) -> NavigationMesh:
	var lines := FileAccess.get_file_as_string(path).split("\n", false)
	var counts := lines[2].split_floats(" ", false)
	var mesh := NavigationMesh.new()
	var vertices := PackedVector3Array()
	for line in lines.slice(3, 3 + int(counts[0])):
		var plan := line.split_floats(" ", false)
		vertices.append(Vector3(plan[0], 0, plan[1]))
	mesh.vertices = vertices
	for line in lines.slice(3 + int(counts[0])):
		var face := Array(line.split_floats(" ", false))
		if face and face[0] == 1:
			mesh.add_polygon(PackedInt32Array(face.slice(2, 2 + int(face[1])).map(func(vertex): return int(vertex) - 1)))
	return mesh


## Each route of a .scen file as [start, goal, shortest length].
static func read_routes(path: String) -> Array:
	var routes := []
	for line in FileAccess.get_file_as_string(path).split("\n", false).slice(1):
		var row := line.split_floats("\t")
		routes.append([Vector3(row[4], 0, row[5]), Vector3(row[6], 0, row[7]), row[8]])
	return routes


## The faces of an .obj file as one collider.
static func read_obj(path: String) -> StaticBody3D:
	var vertices := []
	var faces := PackedVector3Array()
	for line in FileAccess.get_file_as_string(path).split("\n", false):
		var words := line.strip_edges().split(" ", false)
		if line.begins_with("v "):
			vertices.append(Vector3(float(words[1]), float(words[2]), float(words[3])))
		elif line.begins_with("f "):
			for corner in range(3, words.size()):
				# Godot's front faces are clockwise.
				for word in [words[1], words[corner], words[corner - 1]]:
					faces.append(vertices[int(word.get_slice("/", 0)) - 1])
	var shape := CollisionShape3D.new()
	shape.shape = ConcavePolygonShape3D.new()
	shape.shape.set_faces(faces)
	var body := StaticBody3D.new()
	body.add_child(shape)
	return body
