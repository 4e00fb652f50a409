class_name BruteForce
## Shortest ways between boxes, by Godot's AStar3D on a lattice. Each is a real way, so the truth is no longer.

const STEP := 0.25

var _boxes: Array[AABB]
var _bounds: AABB
var _counts: Vector3i
var _search := AStar3D.new()


func _init(boxes: Array[AABB], bounds: AABB):
	_boxes = boxes
	_bounds = bounds
	_counts = Vector3i(bounds.size / STEP) + Vector3i.ONE
	var is_solid := PackedByteArray()
	is_solid.resize(_counts.x * _counts.y * _counts.z)
	for box in boxes:
		# Grown by half a step, so that no box fits between two free neighbours.
		var low := Vector3i(((box.position - bounds.position) / STEP - Vector3.ONE / 2).ceil()).maxi(0)
		var high := Vector3i(((box.end - bounds.position) / STEP + Vector3.ONE / 2).floor()).min(_counts - Vector3i.ONE)
		for x in range(low.x, high.x + 1):
			for y in range(low.y, high.y + 1):
				for z in range(low.z, high.z + 1):
					is_solid[_id(Vector3i(x, y, z))] = 1
	var earlier := range(13).map(func(at): return _id(Vector3i(at / 9, at / 3 % 3, at % 3) - Vector3i.ONE))
	for x in range(1, _counts.x - 1):
		for y in range(1, _counts.y - 1):
			for z in range(1, _counts.z - 1):
				var id := _id(Vector3i(x, y, z))
				if not is_solid[id]:
					_search.add_point(id, bounds.position + Vector3(x, y, z) * STEP)
					for offset in earlier:
						if _search.has_point(id + offset):
							_search.connect_points(id, id + offset)


## INF if there is no way. Both ends have to be a step clear of the boxes.
func distance(from: Vector3, to: Vector3) -> float:
	var ids := [from, to].map(func(end): return _id(Vector3i(((end - _bounds.position) / STEP).round())))
	var path := _search.get_point_path(ids[0], ids[1])
	if path.is_empty():
		return INF
	path.append(to)
	var length := 0.0
	var corner := from
	for at in range(1, path.size()):
		if _boxes.any(func(box): return box.intersects_segment(corner, path[at]) != null):
			length += corner.distance_to(path[at - 1])
			corner = path[at - 1]
	return length + corner.distance_to(to)


func _id(cell: Vector3i) -> int:
	return (cell.x * _counts.y + cell.y) * _counts.z + cell.z
