class_name Board
extends Node3D
## The squares that can be walked on, found by feeling the level's colliders outwards from this node.

const SQUARE := 2.0
const WAYS: Array[Vector2i] = [Vector2i.LEFT, Vector2i.RIGHT, Vector2i.UP, Vector2i.DOWN]

var _graph := AStar3D.new()
var _ids: Dictionary[Vector2i, int] = {}
var _stairs: Array[Vector2i] = []


func _ready() -> void:
	var open: Array[Vector2i] = [square_at(global_position)]
	_add(open[0])
	while open:
		var square: Vector2i = open.pop_back()
		for way: Vector2i in WAYS:
			var knee := place(square) + Vector3.UP * 0.9
			if _ray(knee, knee + Vector3(way.x, 0.0, way.y) * SQUARE):
				continue
			if square + way not in _ids:
				_add(square + way)
				open.append(square + way)
			_graph.connect_points(_ids[square], _ids[square + way])


func square_at(point: Vector3) -> Vector2i:
	return Vector2i(roundi(point.x / SQUARE), roundi(point.z / SQUARE))


func place(square: Vector2i) -> Vector3:
	return _graph.get_point_position(_ids[square])


func can_step(square: Vector2i, way: Vector2i) -> bool:
	return square + way in _ids and _graph.are_points_connected(_ids[square], _ids[square + way])


func is_stairs(square: Vector2i) -> bool:
	return square in _stairs


## The places on the shortest way, with both ends.
func path(from: Vector2i, to: Vector3) -> PackedVector3Array:
	return _graph.get_point_path(_ids[from], _graph.get_closest_point(to))


func in_sight(from: Vector3, to: Vector3, distance: float) -> bool:
	return from.distance_to(to) <= distance and not _ray(from + Vector3.UP * 1.5, to + Vector3.UP * 1.5)


func _add(square: Vector2i) -> void:
	var column := Vector3(square.x, 0.0, square.y) * SQUARE
	var ground := _ray(column + Vector3.UP * 9.0, column + Vector3.DOWN)
	_ids[square] = _graph.get_point_count()
	_graph.add_point(_ids[square], ground.position)
	if ground.normal.y < 0.95:
		_stairs.append(square)


func _ray(from: Vector3, to: Vector3) -> Dictionary:
	return get_world_3d().direct_space_state.intersect_ray(PhysicsRayQueryParameters3D.create(from, to))
