class_name Sight
extends MeshInstance3D
## A guard's eyes, which look along -Z, and the patch of torchlight that shows what they cover.

const WALLS_AND_DOORS := 0b11
const RANGE := 7.0
const HALF_ANGLE := deg_to_rad(36.0)
## Anyone this close is noticed, even from behind.
const ELBOW_ROOM := 1.3
const EYES := Vector3.UP * 1.5
const RAYS := 20

var color := Color.GOLD

var _fan := ImmediateMesh.new()


func _ready() -> void:
	mesh = _fan


func _physics_process(_delta: float) -> void:
	_fan.clear_surfaces()
	_fan.surface_begin(Mesh.PRIMITIVE_TRIANGLE_STRIP)
	for ray: int in RAYS + 1:
		var way := Vector3.FORWARD.rotated(Vector3.UP, lerpf(-HALF_ANGLE, HALF_ANGLE, float(ray) / RAYS))
		var distance := _clear_distance(to_global(way * RANGE))
		_fan.surface_set_color(Color(color, 0.45))
		_fan.surface_add_vertex(Vector3.ZERO)
		_fan.surface_set_color(Color(color, lerpf(0.45, 0.12, distance / RANGE)))
		_fan.surface_add_vertex(way * distance)
	_fan.surface_end()


func sees(target: Vector3) -> bool:
	var offset := to_local(target)
	var in_view := offset.length() < RANGE and offset.angle_to(Vector3.FORWARD) < HALF_ANGLE
	return (in_view or offset.length() < ELBOW_ROOM) and _clear_distance(target) > offset.length() - 0.01


func _clear_distance(target: Vector3) -> float:
	var query := PhysicsRayQueryParameters3D.create(global_position + EYES, target + EYES, WALLS_AND_DOORS)
	var hit := get_world_3d().direct_space_state.intersect_ray(query)
	return query.from.distance_to(hit.get("position", query.to))
