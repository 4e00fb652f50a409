class_name ServerBodies
extends Node
## Static bodies on the physics servers alone, as voxel and terrain addons make them. They are freed with this node.

## By body: its shape.
var shapes := {}


func _init(parent: Node):
	parent.add_child(self)


func _exit_tree():
	shapes.keys().map(remove)


func solid(shape: Shape3D, pose: Transform3D) -> RID:
	var body := PhysicsServer3D.body_create()
	PhysicsServer3D.body_set_mode(body, PhysicsServer3D.BODY_MODE_STATIC)
	PhysicsServer3D.body_add_shape(body, shape.get_rid())
	PhysicsServer3D.body_set_state(body, PhysicsServer3D.BODY_STATE_TRANSFORM, pose)
	PhysicsServer3D.body_set_space(body, get_viewport().find_world_3d().space)
	shapes[body] = shape
	return body


func flat(shape: Shape2D, pose: Transform2D) -> RID:
	var body := PhysicsServer2D.body_create()
	PhysicsServer2D.body_set_mode(body, PhysicsServer2D.BODY_MODE_STATIC)
	PhysicsServer2D.body_add_shape(body, shape.get_rid())
	PhysicsServer2D.body_set_state(body, PhysicsServer2D.BODY_STATE_TRANSFORM, pose)
	PhysicsServer2D.body_set_space(body, get_viewport().find_world_2d().space)
	shapes[body] = shape
	return body


## Puts a body on the server in the place of each of these nodes, which have one shape each.
func replace(nodes: Array):
	for node in nodes:
		solid(node.get_child(0).shape, node.global_transform)
		node.free()


## [param offset] is a Vector3 or a Vector2, as the body is.
func shift(body: RID, offset):
	var server = PhysicsServer3D if shapes[body] is Shape3D else PhysicsServer2D
	var state = PhysicsServer3D.BODY_STATE_TRANSFORM if shapes[body] is Shape3D else PhysicsServer2D.BODY_STATE_TRANSFORM
	server.body_set_state(body, state, server.body_get_state(body, state).translated(offset))


func remove(body: RID):
	(PhysicsServer3D if shapes[body] is Shape3D else PhysicsServer2D).free_rid(body)
	shapes.erase(body)
