@tool
class_name Figure
extends Node3D
## A person's looks. It faces along -Z, and sways as it is carried along.

@export var coat := Color.WHITE:
	set(value):
		coat = value
		if is_node_ready():
			_dress()

var _walked := 0.0
var _last_position := Vector3.ZERO

@onready var _body: MeshInstance3D = $Body


func _ready() -> void:
	_dress()
	set_physics_process(not Engine.is_editor_hint())


func _physics_process(_delta: float) -> void:
	var step := global_position.distance_to(_last_position)
	_last_position = global_position
	_walked += step
	_body.rotation.z = lerpf(_body.rotation.z, 0.16 * sin(_walked * 4.0) if step > 0.005 else 0.0, 0.3)


## Turns part of the way, by [param weight], towards a direction on the floor.
func face(direction: Vector3, weight := 1.0) -> void:
	if Vector2(direction.x, direction.z).length() > 0.01:
		global_rotation.y = lerp_angle(global_rotation.y, atan2(-direction.x, -direction.z), weight)


func _dress() -> void:
	var cloth := StandardMaterial3D.new()
	cloth.albedo_color = coat
	for part: MeshInstance3D in [_body, $Body/Cap, $Body/Cap/Peak]:
		part.material_override = cloth
