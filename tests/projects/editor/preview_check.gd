@tool
extends "check.gd"
## The preview shows what the game's routes give, follows each kind of edit, and leaves the scene alone.

const Level := preload("level.gd")
const HERE := Vector3(3, 0, 2)
const BEHIND_WALL := Vector3(12, 0, 2)

@onready var preview: Node3D = in_editor("EarshotPreview")


func run():
	await save()
	var saved := FileAccess.get_file_as_string(LEVEL)
	check(not preview.visible, "nothing is shown until something is selected")
	await of_an_emitter()
	await of_a_receiver()
	await select("Region/Floor")
	check(not preview.visible, "it goes with the selection")
	await save()
	check(FileAccess.get_file_as_string(LEVEL) == saved, "the scene is saved as it was")
	at("Radio").play()
	HammeriteAudio.report_sound(&"radio", HERE)
	check(not at("Radio").playing and at("Radio").get_child_count(true) == 0, "nothing plays")
	check(at("Manager").get_stats().reported == 0, "nothing is reported")
	await with_a_door()
	await under_a_roof()
	await with_furniture_and_no_mesh()
	await with_a_noise_area()
	await with_places()
	await with_an_ambience()
	await with_a_changing_level()
	at("Radio").free()
	await eventually(func(): return not preview.visible, "it goes with its node")


func of_an_emitter():
	await select("Radio")
	await shows("radio: 25.0 m, heard by 1")
	await has_share(HERE, 1 - 4.0 / 25)
	var route: HammeriteAudioRoute = at("Manager").mixer.get_route(at("Radio").position, BEHIND_WALL + Vector3.UP * 1.6)
	check(route.distance > 11, "the way leads through the doorway")
	await has_share(BEHIND_WALL, 1 - route.distance / 25)
	var lines: MeshInstance3D = preview.get_node("Lines")
	check(lines.get_aabb().end.z > 7 and lines.get_aabb().end.x > 12.9, "the line runs through the door to the guard")
	check(lines.get_child(0).text.begins_with("heard at"), "the guard is labelled")

	await select("Portal")
	at("Portal").openness = 0.5
	await has_share(BEHIND_WALL, 1 - (route.distance + 7.5) / 25)
	at("Portal").openness = 0
	await shows("radio: 25.0 m, heard by 0")
	await has_share(BEHIND_WALL, 0)
	check(lines.mesh == null and lines.get_child(0).text.begins_with("route too long"), "the label says why not")
	at("Portal").openness = 1

	await select("Radio")
	var deadline := Time.get_ticks_msec() + PATIENCE_MSEC
	while share(HERE) < 0.88 and Time.get_ticks_msec() < deadline:
		at("Radio").position.x = 3.2 + randf() * 0.1
		await frames(1)
	check(share(HERE) >= 0.88, "it follows a drag that never rests")
	at("Radio").position.x = 7
	edit(at("Radio"), "loudness", 0.5)
	await has_share(HERE, 1 - 4.0 / 12.5)
	await undo()
	button("Earshot").button_pressed = false
	await eventually(func(): return not preview.visible, "it can be switched off")
	button("Earshot").button_pressed = true


func of_a_receiver():
	await select("Guard")
	await shows("radio: 25.0 m")
	button("Type").select(0)
	await shows("footstep: 12.0 m")
	await has_share(Vector3(17, 0, 2), 1 - Vector2(4, 1.05).length() / 12)
	await has_share(Vector3(8, 0, 2), 0)
	button("Type").select(1)
	edit(at("Guard/Ears"), "sensitivity", 2.0)
	await shows("radio: 50.0 m")
	check(share(Vector3(8, 0, 2)) > 0.7, "keen ears hear round the corner")
	edit(at("Guard/Ears"), "min_strength", 85.0)
	await has_share(Vector3(8, 0, 2), 0)
	await undo()
	await undo()


func with_a_door():
	Level.box(level, "Leaf", at("Portal").position, Vector3(0.05, 2.2, 1.2), AnimatableBody3D.new())
	await select("Radio")
	await shows("radio: 25.0 m, heard by 1")
	edit(at("Portal"), "door", at("Leaf"))
	await shows("radio: 25.0 m, heard by 0")
	await has_share(BEHIND_WALL, 0)
	edit(at("Leaf"), "rotation", Vector3.UP * PI / 2)
	await shows("radio: 25.0 m, heard by 1")
	check(at("Portal").openness == 1, "the door does not edit the portal")
	await undo()
	await undo()
	at("Leaf").free()


func under_a_roof():
	await select("Radio")
	await shows("radio: 25.0 m, heard by 1")
	var paint: StandardMaterial3D = preview.get_node("Floor").material_override
	check(paint.no_depth_test and painted_storeys() == [0], "its own storey shows through the roof, alone")
	var choice: OptionButton = button("Storey")
	var items := range(choice.item_count).map(choice.get_item_text)
	check(items.size() == 4 and items[1].begins_with("At 3."), "the roof and the floor are offered: %s" % [items])
	choice.select(1)
	await eventually(func(): return painted_storeys() == [1], "the roof can be chosen")
	choice.select(3)
	await eventually(func(): return painted_storeys() == [0, 1] and not paint.no_depth_test, "so can all in sight")
	choice.select(0)
	edit(at("Radio"), "position", Vector3(7, 3.3, 2))
	await eventually(func(): return painted_storeys() == [1], "the storey follows the emitter")
	await undo()


## 0 for the floor and 1 for the roof.
func painted_storeys() -> Array:
	var arrays: Array = preview.get_node("Floor").mesh.surface_get_arrays(0)
	var found := {}
	for number in arrays[Mesh.ARRAY_INDEX]:
		found[int(arrays[Mesh.ARRAY_VERTEX][number].y > 3)] = true
	return [0, 1].filter(func(storey): return storey in found)


func with_furniture_and_no_mesh():
	Level.box(level, "Wardrobe", Vector3(3, 1.1, 7), Vector3(2, 2.2, 2))
	edit(at("Region"), "navigation_mesh", null)
	await eventually(func(): return share(Vector3(3, 0, 7)) < 0, "a wardrobe is not coloured")
	await shows("radio: 25.0 m, heard by 1")
	await has_share(HERE, 1 - 4.0 / 25)
	await has_share(Vector3(9.8, 0, 0.1), 1 - Vector2(2.8, 1.9).length() / 25)
	var arrays: Array = preview.get_node("Floor").mesh.surface_get_arrays(0)
	var crossings := 0
	for first in range(0, arrays[Mesh.ARRAY_INDEX].size(), 3):
		var corners := [0, 1, 2].map(func(step): return arrays[Mesh.ARRAY_VERTEX][arrays[Mesh.ARRAY_INDEX][first + step]])
		if corners.any(func(corner): return corner.x < 10) and corners.any(func(corner): return corner.x > 10):
			crossings += 1
			check(absf(corners[0].z - 8) < 0.6, "the colours do not pass the wall at %s" % corners[0])
	check(crossings > 0, "they pass the doorway")
	await undo()
	at("Wardrobe").free()
	var stage := {position = Vector3(3, 0.4, 7), size = Vector3(2, 0.8, 2), use_collision = true}
	Level.add(level, CSGBox3D.new(), "Stage", stage)
	var is_on_top := func(): return share(Vector3(3, 0.7, 7)) > 0.7 and share(Vector3(3, -0.5, 7)) < 0
	await eventually(is_on_top, "a stage of triangles is coloured on top, and not inside")
	at("Stage").free()


func with_a_noise_area():
	Level.box(level, "Boiler", Vector3(2, 1.5, 5), Vector3(4, 3, 10), HammeriteAudioNoiseArea3D.new())
	at("Boiler").strength = 300
	at("Boiler").fade_distance = 3
	await eventually(func(): return dock_item("Boiler") != null, "the area is in the dock")
	await select("Boiler/Shape")
	await shows("noise of 300")
	await has_share(HERE, 1)
	await has_share(Vector3(7.5, 0, 2), 0)
	check(absf(share(Vector3(5.5, 0, 2)) - 0.5) < 0.08, "it fades")

	await select("Radio")
	await shows("radio: 25.0 m, heard by 1")
	await has_share(HERE, 0)
	edit(at("Boiler"), "strength", 100.0)
	await has_share(HERE, 1 - 4.0 / 25 - 0.25)
	await undo()
	edit(at("Boiler/Shape"), "position", Vector3(4, 0, 0))
	await shows("radio: 25.0 m, heard by 0")
	await has_share(BEHIND_WALL, 0)
	var label: Label3D = preview.get_node("Lines").get_child(0)
	check(label.text == "100 covered by the noise area Boiler (300)", "the label names it: " + label.text)
	at("Boiler").free()
	await has_share(HERE, 1 - 4.0 / 25)


func with_places():
	var pipe := Level.add(level, Path3D.new(), "Pipe", {curve = Curve3D.new()})
	pipe.curve.add_point(Vector3(9, 1.6, 1))
	pipe.curve.add_point(Vector3(9, 1.6, 5))
	var horn := Level.add(level, Marker3D.new(), "Horn", {position = Vector3(17, 1.6, 2)})
	await select("Radio")
	at("Radio").places = [pipe, horn]
	await has_share(BEHIND_WALL, 1 - 5.0 / 25)
	await has_share(Vector3(3, 0, 4), 1 - 6.0 / 25)
	check(preview.get_node("Lines").get_aabb().position.x > 12.5, "the guard's route comes from the horn")
	horn.position.x = 14
	await has_share(BEHIND_WALL, 1 - 2.0 / 25)
	at("Radio").places = []
	pipe.free()
	horn.free()
	await has_share(HERE, 1 - 4.0 / 25)


## The level is open at both ends.
func with_an_ambience():
	Level.add(level, HammeriteAudioAmbience3D.new(), "Rain", {strength = 300.0})
	await eventually(func(): return dock_item("Rain") != null, "the ambience is in the dock")
	await select("Rain")
	# The fine pass has a search for each cell indoors, which takes a debug build too long to wait for.
	await eventually(func(): return status().begins_with("noise of 300"), "the status has its strength")
	await has_share(Vector3(2, 0, 5), 0.47)
	await has_share(Vector3(5, 0, 5), 0.24)
	at("Rain").free()


func with_a_changing_level():
	await select("Radio")
	button("Pin").button_pressed = true
	await shows("radio: 25.0 m, heard by 1")
	var round_the_corner := share(BEHIND_WALL)
	var straight := 1 - 5.0 / 25
	for path in ["Region/Wall", "Region/Wall/Shape"]:
		await select(path)
		at(path).position.y += 10
		await has_share(BEHIND_WALL, straight)
		at(path).position.y -= 10
		await has_share(BEHIND_WALL, round_the_corner)
	edit(at("Region/Wall/Shape").shape, "size", Vector3(0.2, 0.1, 0.1))
	await has_share(BEHIND_WALL, straight)
	Level.box(level, "Shutter", Vector3(10, 20, 3.2), Vector3(0.2, 3, 8.4), AnimatableBody3D.new())
	await frames(5)
	edit(at("Shutter"), "position", Vector3(10, 1.5, 3.2))
	await has_share(BEHIND_WALL, round_the_corner)
	at("Shutter").free()

	edit(at("Region/Floor/Shape").shape, "size", Vector3(30, 0.2, 10))
	await has_share(Vector3(23, 0, 2), 1 - 16.0 / 25)
	edit(at("Manager"), "through_air", false)
	await eventually(func(): return share(Vector3(23, 0, 2)) < 0, "without the air, the new floor needs a mesh")
	at("Region").bake_navigation_mesh(false)
	await has_share(Vector3(23, 0, 2), 1 - 16.0 / 25)
	edit(at("Region"), "position", Vector3(-8, 0, 0))
	await has_share(Vector3(-10, 0, 2), 1 - 17.0 / 25)


func button(button_name: String) -> Button:
	return in_editor("EarshotToolbar").get_node(button_name)


func shows(text: String):
	await frames(2)
	await eventually(func(): return status() == text and preview.visible, "the status is " + text)


func has_share(point: Vector3, expected: float):
	await eventually(func(): return absf(share(point) - expected) < 0.02, "%.2f is heard at %s" % [expected, point])


## The share of the strength that the floor is coloured with there, or -1 where it is not drawn.
func share(point: Vector3) -> float:
	var mesh: Mesh = preview.get_node("Floor").mesh
	if not mesh:
		return -1
	var arrays := mesh.surface_get_arrays(0)
	var vertices: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
	var nearest := [0.8, -1.0]
	for number in vertices.size():
		var distance := vertices[number].distance_to(point + Vector3.UP * 0.4)
		if distance < nearest[0]:
			nearest = [distance, arrays[Mesh.ARRAY_TEX_UV][number].x]
	return nearest[1]
