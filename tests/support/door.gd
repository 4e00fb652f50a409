class_name TestDoor
extends Node3D
## A door's scene, of one of the makes that games have. It fits a doorway of TestLevel, in a wall that runs along z.
##
## Its origin is the middle of the threshold.

const SWINGING := ["hinged", "named leaf", "rigid", "framed", "trimesh", "csg", "character", "double", "in its wall"]
const SLIDING := ["pocket", "barn", "double sliding", "portcullis", "planks", "slats", "scaled", "resized", "shape"]
const SIZE := Vector3(0.06, 2.18, 1.18)

var make := ""

## The nodes that move, each with where it is when shut.
var _shut_poses := {}


func _init(of_make: String):
	make = of_make
	name = "Door"
	match make:
		"hinged", "framed", "in its wall":
			_leaf(_hinge(-0.6), StaticBody3D.new(), Vector3(0, 1.1, 0.6), SIZE)
		"named leaf":
			name = "Scene"
			_leaf(_hinge(-0.62), StaticBody3D.new(), Vector3(0, 1.1, 0.62), SIZE).name = "door_wood"
		"rigid":
			name = "Scene"
			_rigid_leaf()
		"trimesh":
			var leaf := _leaf(_hinge(-0.6), StaticBody3D.new(), Vector3(0, 1.1, 0.6), SIZE)
			var mesh := BoxMesh.new()
			mesh.size = SIZE
			leaf.get_child(0).shape = mesh.create_trimesh_shape()
			_shape(leaf, Vector3(0, -0.1, 0.45), Vector3(0.2, 0.04, 0.12))
		"csg":
			var leaf := CSGBox3D.new()
			leaf.size = SIZE
			leaf.position = Vector3(0, 1.1, 0.6)
			leaf.use_collision = true
			_hinge(-0.6).add_child(leaf)
		"character":
			_leaf(_hinge(-0.6), CharacterBody3D.new(), Vector3(0, 1.1, 0.6), SIZE)
		"double":
			name = "Scene"
			for side in [-1, 1]:
				_leaf(_hinge(0.6 * side), _animatable(), Vector3(0, 1.1, -0.3 * side), SIZE * Vector3(1, 1, 0.5))
		"pocket", "portcullis":
			name = "Scene"
			_moves(_leaf(self, _animatable(), Vector3(0, 1.1, 0), SIZE))
		"barn":
			_moves(_leaf(self, _animatable(), Vector3(0.15, 1.15, 0), Vector3(0.06, 2.3, 1.3)))
		"double sliding":
			for side in [-1, 1]:
				_moves(_leaf(self, StaticBody3D.new(), Vector3(0, 1.1, 0.3 * side), SIZE * Vector3(1, 1, 0.5)))
		"planks":
			var leaf := _animatable()
			for plank in 8:
				_shape(leaf, Vector3(0, 1.1, 0.15 * plank - 0.525), Vector3(0.04, 2.18, 0.15))
			add_child(_moves(leaf))
		"slats":
			for slat in 5:
				_moves(_leaf(self, _animatable(), Vector3(0, 0.44 * slat + 0.22, 0), Vector3(0.04, 0.44, 1.18)))
		"scaled":
			var roll := Node3D.new()
			roll.position.y = 2.2
			add_child(_moves(roll))
			_leaf(roll, StaticBody3D.new(), Vector3(0, -1.1, 0), SIZE)
		"resized", "shape":
			_moves(_leaf(self, StaticBody3D.new(), Vector3(0, 1.1, 0), SIZE).get_child(0))
	if make in ["framed", "in its wall"]:
		for side in [-1, 1]:
			_leaf(self, StaticBody3D.new(), Vector3(0, 1.1, 0.63 * side), Vector3(0.3, 2.2, 0.08))
		_leaf(self, StaticBody3D.new(), Vector3(0, 2.23, 0), Vector3(0.3, 0.08, 1.34))
	if make == "in its wall":
		for side in [-1, 1]:
			_leaf(self, StaticBody3D.new(), Vector3(0, 1.5, 1.3 * side), Vector3(0.2, 3, 1.4))
		_leaf(self, StaticBody3D.new(), Vector3(0, 2.6, 0), Vector3(0.2, 0.8, 1.2))


## Two rooms with the door between them, at x = 10 and z = 5.
func in_two_rooms(parent: Node) -> TestLevel:
	var level := TestLevel.new(parent)
	level.room(Rect2(0, 0, 20, 10))
	if make == "in its wall":
		level.block(Rect2(9.9, 0, 0.2, 3), 0, 3)
		level.block(Rect2(9.9, 7, 0.2, 3), 0, 3)
	else:
		level.wall(Vector2(10, 0), Vector2(10, 10), [5.0])
	position = Vector3(10, 0, 5)
	level.add_child(self)
	return level


## From 0 for shut to 1 for open, which is a swing of 90 degrees.
func open(share: float):
	for node in _shut_poses:
		var shut: Transform3D = _shut_poses[node]
		var side := 1.0 if shut.origin.z > 0 else -1.0
		match make:
			"pocket", "barn", "planks", "shape":
				node.position = shut.origin + Vector3.BACK * 1.3 * share
			"double sliding":
				node.position = shut.origin + Vector3.BACK * 0.6 * share * side
			"portcullis", "slats":
				node.position = shut.origin + Vector3.UP * 2.2 * share
			"scaled":
				node.scale.y = maxf(1 - share, 0.001)
			"resized":
				node.shape.size.y = SIZE.y * maxf(1 - share, 0.001)
				node.position.y = SIZE.y * share / 2
			"rigid":
				var hinge := Transform3D(Basis.IDENTITY, Vector3(0, 0, -0.6))
				node.transform = hinge.rotated_local(Vector3.UP, share * PI / 2) * hinge.inverse() * shut
			_:
				node.rotation.y = -share * PI / 2 * side


func _moves(node: Node3D) -> Node3D:
	_shut_poses[node] = node.transform
	return node


func _hinge(z: float) -> Node3D:
	var hinge := Node3D.new()
	hinge.position.z = z
	add_child(_moves(hinge))
	return hinge


func _animatable() -> AnimatableBody3D:
	var body := AnimatableBody3D.new()
	body.sync_to_physics = false
	return body


func _rigid_leaf():
	var leaf: RigidBody3D = _moves(_leaf(self, RigidBody3D.new(), Vector3(0, 1.1, 0), SIZE))
	leaf.name = "Leaf"
	leaf.gravity_scale = 0
	leaf.collision_mask = 0
	var joint := HingeJoint3D.new()
	joint.transform = Transform3D(Basis(Vector3.RIGHT, PI / 2), Vector3(0, 1.1, -0.6))
	joint.node_a = "../Leaf"
	add_child(joint)


func _leaf(parent: Node3D, body: PhysicsBody3D, at: Vector3, size: Vector3) -> PhysicsBody3D:
	body.position = at
	_shape(body, Vector3.ZERO, size)
	parent.add_child(body)
	return body


func _shape(body: PhysicsBody3D, at: Vector3, size: Vector3):
	var shape := CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = size
	shape.position = at
	body.add_child(shape)
