@tool
extends "editor_plugin.gd"
## The editor on the house, with the earshot of a bottle on the ground floor, under the upper storey and the roof.


func pose() -> Node:
	var house: Node3D = await open("res://house/house.tscn", "3D")
	# With two doorways open and no rain in the view, the colours show the whole storey.
	for path in ["BedroomDoor", "ParlourDoor", "Monster", "Visitor"]:
		house.get_node(path).free()
	house.get_node("Yard").hide()
	for place in [Vector3(2.5, 1.6, 1.5), Vector3(11, 1.6, 2.6), Vector3(9.5, 1.6, 6.2)]:
		var ears := HammeriteAudioReceiver3D.new()
		ears.heard_types = [&"bottle"]
		add(house, ears, "Ears", place)
	var bottle := HammeriteAudioEmitter3D.new()
	bottle.sound_type = &"bottle"
	bottle.loudness = 0.8
	add(house, bottle, "Bottle", Vector3(6, 0.5, 2.4))
	house.move_child(bottle, 1)
	var camera := EditorInterface.get_editor_viewport_3d().get_camera_3d()
	camera.look_at_from_position(Vector3(9, 12.5, 11), Vector3(7, 0.5, 4.2))
	return bottle


func add(house: Node, node: Node3D, node_name: String, place: Vector3):
	node.name = node_name
	node.position = place
	house.add_child(node, true)
	node.owner = house
