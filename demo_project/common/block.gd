@tool
class_name Block
extends StaticBody3D
## A box to build levels of, standing on its origin. After moving one, bake the navigation mesh again.

const SHADER := preload("res://common/block.gdshader")

@export var size := Vector3.ONE:
	set(value):
		size = value
		_rebuild()
## Walls are drawn cut off at this height, so that the camera sees over them. They block to their full height.
@export var drawn_height := 1.3:
	set(value):
		drawn_height = value
		_rebuild()
@export var color := Color(0.62, 0.6, 0.58):
	set(value):
		color = value
		_rebuild()
## The size of the boards or tiles on top. Zero for none.
@export var tile := Vector2.ZERO:
	set(value):
		tile = value
		_rebuild()

var _collider := CollisionShape3D.new()
var _picture := MeshInstance3D.new()


func _init() -> void:
	# Internal, so that duplicating a block does not duplicate them too.
	add_child(_collider, false, INTERNAL_MODE_BACK)
	add_child(_picture, false, INTERNAL_MODE_BACK)
	_collider.shape = BoxShape3D.new()
	_picture.mesh = BoxMesh.new()
	_picture.material_override = ShaderMaterial.new()
	_rebuild()


func _rebuild() -> void:
	var height := minf(size.y, drawn_height)
	(_collider.shape as BoxShape3D).size = size
	_collider.position.y = size.y / 2.0
	(_picture.mesh as BoxMesh).size = Vector3(size.x, height, size.z)
	_picture.position.y = height / 2.0
	var material := _picture.material_override as ShaderMaterial
	material.shader = SHADER
	material.set_shader_parameter(&"color", color)
	material.set_shader_parameter(&"tile", tile)
