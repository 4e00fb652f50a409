extends Node
## Hearing as people write it today: a range check, a path for each ear in range, its legs summed, masking, a signal.

const STRENGTH := 100.0

var reach := 25.0
var ears: Array[Ear] = []


class Ear:
	extends Node3D

	signal heard(strength: float, direction: Vector3)

	var arrivals: Array[Vector4] = []


func report_sound(position: Vector3) -> void:
	var map: RID = get_viewport().find_world_3d().navigation_map
	var reached: Array[Ear] = []
	for ear: Ear in ears:
		var head: Vector3 = ear.global_position
		if head.distance_squared_to(position) >= reach * reach:
			continue
		var path: PackedVector3Array = NavigationServer3D.map_get_path(map, position, head, true)
		if path.size() < 2 or path[-1].distance_to(head) > 2.0:
			continue
		var length := 0.0
		for leg: int in path.size() - 1:
			length += path[leg].distance_to(path[leg + 1])
		if length < reach:
			var toward: Vector3 = head.direction_to(path[-2])
			ear.arrivals.append(Vector4(toward.x, toward.y, toward.z, STRENGTH * (1.0 - length / reach)))
			reached.append(ear)
	for ear: Ear in reached:
		_take_turn(ear)


func _take_turn(ear: Ear) -> void:
	var strongest := 0.0
	for arrival: Vector4 in ear.arrivals:
		strongest = maxf(strongest, arrival.w)
	for arrival: Vector4 in ear.arrivals:
		if arrival.w >= strongest / 2.0:
			var left: float = arrival.w if arrival.w == strongest else arrival.w - strongest / 4.0
			ear.heard.emit(left, Vector3(arrival.x, arrival.y, arrival.z))
	ear.arrivals.clear()
