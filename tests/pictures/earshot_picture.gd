@tool
extends "editor_plugin.gd"
## The editor on the heist, with the earshot of a bottle on the ground floor, under the upper storey and a roof.


func pose() -> Node:
	var heist: Node3D = await open("res://heist/heist.tscn", "3D")
	var upstairs := AABB(Vector3.UP * 3, Vector3.ZERO)
	for mesh in heist.get_node("House/Upstairs").find_children("*", "MeshInstance3D"):
		upstairs = upstairs.merge(mesh.global_transform * mesh.get_aabb())
	var roof := MeshInstance3D.new()
	roof.mesh = PrismMesh.new()
	roof.mesh.size = Vector3(upstairs.size.x + 1, 2, upstairs.size.z + 1)
	roof.position = upstairs.get_center() + Vector3.UP * (upstairs.size.y / 2 + 1)
	heist.add_child(roof)
	var bottle := HammeriteAudioEmitter3D.new()
	bottle.name = "Bottle"
	bottle.sound_type = &"bottle"
	bottle.position = Vector3(-2, 0.5, 2.5)
	heist.add_child(bottle)
	heist.move_child(bottle, 1)
	bottle.owner = heist
	EditorInterface.get_editor_viewport_3d().get_camera_3d().look_at_from_position(Vector3(1, 19, 9), Vector3(1, 0, 0))
	return bottle
