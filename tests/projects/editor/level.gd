@tool
## The level that is edited: two rooms side by side from x = 0 to 20, with a doorway at (10, 8) in the wall between.


static func build(parent: Node) -> Node3D:
	var root := Node3D.new()
	root.name = "Level"
	parent.add_child(root)
	var region := add(root, NavigationRegion3D.new(), "Region")
	box(region, "Floor", Vector3(10, -0.1, 5), Vector3(20, 0.2, 10))
	box(region, "Wall", Vector3(10, 1.5, 3.2), Vector3(0.2, 3, 8.4))
	box(region, "Jamb", Vector3(10, 1.5, 9.8), Vector3(0.2, 3, 2.4))
	box(region, "North", Vector3(10, 1.5, -0.1), Vector3(20, 3, 0.2))
	box(region, "South", Vector3(10, 1.5, 10.1), Vector3(20, 3, 0.2))
	box(region, "Ceiling", Vector3(10, 3.1, 5), Vector3(20, 0.2, 10))
	region.navigation_mesh = NavigationMesh.new()
	region.navigation_mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	region.navigation_mesh.agent_radius = 0.25
	region.bake_navigation_mesh(false)
	add(root, HammeriteAudioManager.new(), "Manager", {sound_types = [type(&"footstep", 12), type(&"radio", 25)]})
	var radio := {position = Vector3(7, 1.6, 2), sound_type = &"radio", autoplay = true}
	radio.stream = AudioStreamGenerator.new()
	add(root, HammeriteAudioEmitter3D.new(), "Radio", radio)
	var guard := add(root, CharacterBody3D.new(), "Guard", {position = Vector3(13, 0, 2)})
	var ears := {position = Vector3.UP * 1.6, heard_types = [&"footstep", &"radio"]}
	add(guard, HammeriteAudioReceiver3D.new(), "Ears", ears)
	var door := {position = Vector3(10, 1.1, 8), rotation = Vector3.UP * PI / 2, closed_loss = 15}
	add(root, HammeriteAudioPortal3D.new(), "Portal", door)
	return root


static func type(name: StringName, reach := 0.0) -> HammeriteAudioSoundType:
	var sound_type := HammeriteAudioSoundType.new()
	sound_type.name = name
	sound_type.range = reach
	return sound_type


static func add(parent: Node, node: Node, name: String, properties := {}) -> Node:
	node.name = name
	for property in properties:
		node.set(property, properties[property])
	parent.add_child(node)
	node.owner = parent.owner if parent.owner else parent
	return node


static func box(parent: Node, name: String, center: Vector3, size: Vector3, body: Node = StaticBody3D.new()):
	var shape := BoxShape3D.new()
	shape.size = size
	add(add(parent, body, name, {position = center}), CollisionShape3D.new(), "Shape", {shape = shape})
