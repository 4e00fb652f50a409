@tool
extends "check.gd"
## The tools in the menu fit portals, convert players and check the level.

const Level := preload("level.gd")


func run():
	for body in at("Region").get_children():
		var mesh := BoxMesh.new()
		mesh.size = body.get_node("Shape").shape.size
		Level.add(body, MeshInstance3D.new(), "Mesh", {mesh = mesh})
	await checking()
	await finding_doors()
	await fitting()
	await converting()
	await converting_a_level()
	await converting_a_scene_of_its_own()


func checking():
	await finds(["Nothing was found"])
	Level.box(level, "Fence", Vector3(16, 1.5, 5), Vector3(0.2, 3, 4))
	Level.box(level, "Kerb", Vector3(15, 0.1, 5), Vector3(0.2, 0.2, 4))
	Level.box(level, "DoorFrame", Vector3(4, 1, 9), Vector3(0.1, 1.9, 0.1))
	Level.box(level, "PantryDoor2", Vector3(4, 1, 5), Vector3(0.9, 1.9, 0.05))
	Level.add(level, HammeriteAudioPortal3D.new(), "Loose", {position = Vector3(7, 1.1, 5)})
	var cell := Level.add(at("Region"), CSGBox3D.new(), "Cell", {position = Vector3(18, 1.5, 8), size = Vector3.ONE * 2.5})
	Level.add(cell, CSGBox3D.new(), "Hollow", {size = Vector3.ONE * 2, operation = CSGShape3D.OPERATION_SUBTRACTION})
	cell.use_collision = true
	Level.add(cell, HammeriteAudioReceiver3D.new(), "Prisoner", {heard_types = [&"radio"]})
	edit(at("Portal"), "openness", 0.0)
	var route := func(): return at("Manager").mixer.get_route(at("Radio").position, Vector3(13, 1.6, 2)).distance
	await frames(10)
	at("Region").bake_navigation_mesh(false)
	await frames(10)
	var distance: float = route.call()
	await finds([
		"PantryDoor2: This door has no portal", "Loose: Sound gets round",
		"Region/Cell/Prisoner: This receiver is sealed off", "Fence: This large collider cannot be seen",
	])
	check(distance > 25 and is_equal_approx(route.call(), distance), "the check leaves the doors as they were")

	in_editor("LevelCheck").item_selected.emit(3)
	var view := EditorInterface.get_editor_viewport_3d()
	var off_center := func(): return view.get_camera_3d().unproject_position(at("Fence").position) - view.size / 2.0
	await eventually(func(): return off_center.call().length() < 5, "a click brings the view there")
	check(selected() == [at("Fence")], "and selects the node")

	await use_tool("Fit Portal to Door", ["PantryDoor2"])
	at("Loose").free()
	edit(at("Fence"), "collision_layer", 2)
	edit(at("Manager"), "occlusion_mask", 1)
	edit(at("Region/Cell/Hollow"), "size", Vector3(3, 2, 2))
	await comes_to_list(["PantryDoor2Portal: Sound gets round"])
	for path in ["PantryDoor2Portal", "PantryDoor2", "Region/Cell"]:
		at(path).free()


func finding_doors():
	var portal := at("Portal")
	level.remove_child(portal)
	var scene := Level.add(level, Node3D.new(), "Scene", {position = Vector3(10, 0, 8)})
	Level.box(scene, "Panel", Vector3(0, 1.1, 0), Vector3(0.05, 2.2, 1.2))
	var leaf := at("Scene/Panel")
	for side in [-1, 1]:
		Level.box(scene, "Post%d" % side, Vector3(0, 1.1, 0.65 * side), Vector3(0.3, 2.2, 0.1))
	await finds(["Scene/Panel: The navigation mesh runs through"])
	edit(leaf, "name", "Door")
	await finds(["Scene/Door: This was found to be a door"])
	await use_tool("Fit Portal to Door", ["Scene"])
	check(at("ScenePortal").size.is_equal_approx(Vector2(1.2, 2.2)), "a portal fits the leaf, and not the frame")
	await finds(["Nothing was found"])
	edit(leaf, "rotation_degrees", Vector3(0, 45, 0))
	check(is_equal_approx(at("ScenePortal").openness, 0.5), "the inspector shows how far the door is open")
	for node in [at("ScenePortal"), scene]:
		node.free()
	level.add_child(portal)
	portal.owner = level


func fitting():
	var hinge := Level.add(level, Node3D.new(), "Hinge", {position = Vector3(10, 0, 7.4), rotation = Vector3.UP * 0.1})
	Level.box(hinge, "Leaf", Vector3(0, 1, 0.55), Vector3(0.05, 2, 1.1), AnimatableBody3D.new())
	Level.box(hinge, "Reach", Vector3(0, 1, 0.55), Vector3(3, 3, 3), Area3D.new())
	var before := values()
	await use_tool("Fit Portal to Door", ["Hinge"])
	fits(at("Portal"), hinge)
	await undo()
	check(values() == before, "one undo puts the portal back")

	at("Portal").free()
	await use_tool("Fit Portal to Door", ["Hinge"])
	fits(at("HingePortal"), hinge)
	await undo()
	check(not level.has_node("HingePortal"), "one undo takes a new portal away")
	await redo()
	fits(at("HingePortal"), hinge)
	await use_tool("Fit Portal to Door", ["Guard"])
	await was_told("No portal was fitted to Guard: it has no collision shape")


func fits(portal: HammeriteAudioPortal3D, hinge: Node3D):
	check(portal.size.is_equal_approx(Vector2(1.1, 2)), "it has the leaf's size: %s" % portal.size)
	check(portal.global_position.is_equal_approx(hinge.get_node("Leaf").global_position), "it is where the leaf is")
	check(absf(portal.global_basis.z.dot(hinge.basis.x)) > 0.9999, "it faces as the leaf does")
	check(portal.door == hinge and portal.owner == level, "it follows the door, and is saved")


func converting():
	var settings := {position = Vector3(1, 2, 3), volume_db = -7.0, unit_size = 4.0, autoplay = true}
	settings.stream = AudioStreamGenerator.new()
	var bell := Level.add(level, AudioStreamPlayer3D.new(), "Bell", settings)
	var echo := Level.add(bell, AudioStreamPlayer3D.new(), "Echo")
	var timer := Level.add(bell, Timer.new(), "Timer")
	bell.add_to_group(&"bells", true)
	bell.unique_name_in_owner = true
	bell.connect(&"finished", Callable(timer, &"start"), CONNECT_PERSIST)
	timer.connect(&"timeout", Callable(bell, &"play"), CONNECT_PERSIST)
	var held := Level.add(level, AudioStreamPlayer3D.new(), "Held")
	var holder := Level.add(level, Node.new(), "Holder", {script = preload("holder.gd"), any = echo, player = held})
	var index := bell.get_index()

	await use_tool("Convert Audio Players", ["Bell", "Held", "Guard"])
	await was_told("Held was not converted: Holder.player")
	check(at("Bell") in selected() and at("Guard") in selected(), "the selection stays, with the emitter in it")
	await undo()
	check(at("%Bell") == bell and at("Bell/Echo") == echo and holder.any == echo, "one undo brings both back")
	check(timer.timeout.is_connected(Callable(bell, &"play")) and timer.owner == level, "with their connections")
	await redo()
	# Godot 4.6 can crash when it reloads a scene in which several nodes are selected.
	await select("Guard")
	await save()
	EditorInterface.reload_scene_from_path(LEVEL)
	await frames(5)
	var emitter := at("%Bell")
	check(emitter is HammeriteAudioEmitter3D and at("Bell/Echo") is HammeriteAudioEmitter3D, "both are emitters")
	check(at("Held") is AudioStreamPlayer3D and at("Holder").any == at("Bell/Echo"), "no variable is broken")
	for property in ["position", "volume_db", "unit_size", "autoplay"]:
		check(emitter.get(property) == settings[property], property + " is kept")
	check(emitter.stream is AudioStreamGenerator, "so is the stream")
	check(emitter.is_in_group(&"bells") and emitter.get_index() == index, "so are the group and the place")
	check(emitter.is_connected(&"finished", Callable(at("Bell/Timer"), &"start")), "its signal is connected")
	check(at("Bell/Timer").timeout.is_connected(Callable(emitter, &"play")), "so is the one that leads to it")


func converting_a_level():
	for path in ["Held", "Holder", "Hinge", "HingePortal", "Fence", "Kerb", "DoorFrame"]:
		at(path).free()
	var torch := AudioStreamPlayer3D.new()
	torch.name = "Torch"
	torch.volume_db = -9
	torch.finished.connect(Callable(torch, &"play"), CONNECT_PERSIST)
	Level.add(torch, AudioStreamPlayer3D.new(), "Sparks")
	var scene := save_as_scene(torch, "res://torch.tscn")
	var props := Level.add(level, Node3D.new(), "Props")
	for number in 3:
		Level.add(props, scene.instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE), "Torch%d" % number, {unit_size = 2.0})
	Level.add(Level.add(props, Node3D.new(), "Well"), AudioStreamPlayer3D.new(), "Drip")
	Level.add(level, AudioStreamPlayer3D.new(), "Fan")
	Level.add(level, AudioStreamPlayer.new(), "Music")
	var torches := "Props/Torch0: This plain audio player and 5 more are heard through every wall. Open res://torch.tscn"
	var fan := "Fan: This plain audio player is heard through every wall"
	await finds([torches, "Props/Well/Drip: This plain audio player", fan])

	await use_tool("Convert Audio Players", ["Props"])
	check(at("Props/Well/Drip") is HammeriteAudioEmitter3D, "it takes all under a node")
	check(at("Fan") is AudioStreamPlayer3D, "and no other")
	await was_told("Torch0 was not converted, nor were 5 more like it: it comes from res://torch.tscn")
	await comes_to_list([torches, fan])
	await undo()
	await comes_to_list([torches, "Props/Well/Drip", fan])
	await use_tool("Convert Audio Players")
	await was_told("2 players were converted")
	check(at("Fan") is HammeriteAudioEmitter3D and at("Music") is AudioStreamPlayer, "no selection takes the scene")
	await comes_to_list([torches])
	await use_tool("Convert Audio Players", ["Guard"])
	await was_told("There is no AudioStreamPlayer3D or AudioStreamPlayer2D in or under the selected nodes")
	await save()


func converting_a_scene_of_its_own():
	EditorInterface.open_scene_from_path("res://torch.tscn")
	await comes_to_list(["This scene has no manager"])
	var player := level
	await use_tool("Convert Audio Players", ["."])
	check(level is HammeriteAudioEmitter3D and at("Sparks") is HammeriteAudioEmitter3D, "the root is converted")
	check(selected() == [level] and dock_item("Sparks") != null, "the editor shows the new root")
	await undo()
	check(level == player and at("Sparks") is AudioStreamPlayer3D and at("Sparks").owner == player, "undo brings it back")
	await redo()
	await save()

	EditorInterface.open_scene_from_path(LEVEL)
	await comes_to_list(["Nothing was found"])
	var torch := at("Props/Torch2")
	check(torch is HammeriteAudioEmitter3D and torch.get_node("Sparks") is HammeriteAudioEmitter3D, "the level follows")
	check([torch.volume_db, torch.unit_size] == [-9.0, 2.0], "with the scene's values and its own")
	check(torch.is_connected(&"finished", Callable(torch, &"play")), "and the connection")
