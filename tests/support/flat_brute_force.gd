class_name FlatBruteForce
extends RefCounted
## Shortest ways between tiles, by a search over points just off their corners. It shares no code with the addon.

var _walls := []
var _corners := []


## Each wall is [param outline], moved to one of the [param middles].
func _init(middles: Array, outline: PackedVector2Array):
	for middle in middles:
		_walls.append([middle, Transform2D(0, Vector2.ONE * 1.001, 0, middle) * outline])
	for middle in middles:
		for corner in Transform2D(0, Vector2.ONE * 1.01, 0, middle) * outline:
			if not _walls.any(func(wall): return Geometry2D.is_point_in_polygon(corner, wall[1])):
				_corners.append(corner)


## In pixels, to each of the [param ears]. INF where there is no way.
func distances(from: Vector2, ears: Array) -> Array:
	var points := [from] + _corners + ears
	var costs := points.map(func(_point): return INF)
	costs[0] = 0.0
	var waiting := range(1 + _corners.size())
	while waiting:
		waiting.sort_custom(func(a, b): return costs[a] > costs[b])
		var next: int = waiting.pop_back()
		for other in waiting + range(1 + _corners.size(), points.size()):
			var cost: float = costs[next] + points[next].distance_to(points[other])
			if cost < costs[other] and _is_clear(points[next], points[other]):
				costs[other] = cost
	return costs.slice(1 + _corners.size())


func _is_clear(from: Vector2, to: Vector2) -> bool:
	for wall in _walls:
		if Geometry2D.get_closest_point_to_segment(wall[0], from, to).distance_to(wall[0]) > TileLevel.TILE:
			continue
		for side in wall[1].size():
			if Geometry2D.segment_intersects_segment(from, to, wall[1][side - 1], wall[1][side]) != null:
				return false
	return true
