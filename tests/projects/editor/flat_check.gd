@tool
extends "check.gd"
## A 2D level has warnings, the preview, nodes that can be clicked, and handles on a portal.

const Level := preload("level.gd")
const Holder := preload("holder.gd")
const Flat := preload("flat_level.gd")

var round_the_jamb := Vector2(2.5, 5.5).length() * 2 + 1
var view := EditorInterface.get_editor_viewport_2d()

@onready var preview: Control = in_editor("FlatEarshotPreview")


func build_level() -> Node:
	return Flat.build(self)


func run():
	await save()
	var saved := FileAccess.get_file_as_string(LEVEL)
	await of_a_receiver()
	await save()
	check(FileAccess.get_file_as_string(LEVEL) == saved, "the scene is saved as it was")
	await with_a_changing_map()
	await of_a_noise_area()
	await handles()
	await icons()
	await tools()
	await warnings()


func of_a_receiver():
	await select("Guard")
	await shows("radio: 25.0 m")
	await has_share(Flat.middle(17, 2), 1 - 4.0 / 25)
	await has_share(Flat.middle(7, 2), 1 - round_the_jamb / 25)
	check(share(Flat.middle(10, 4)) < 0, "a wall is not coloured")
	await select("Portal")
	edit(at("Portal"), "openness", 0.0)
	await has_share(Flat.middle(7, 2), 0)
	await undo()
	await select("Manager")
	edit(at("Manager"), "pixels_per_meter", 16.0)
	await has_share(Flat.middle(17, 2), 1 - 8.0 / 25)
	await undo()
	edit(at("Manager"), "vertical_scale", 2.0)
	await has_share(Flat.middle(13, 6), 1 - 8.0 / 25)
	await undo()


func with_a_changing_map():
	await select("Guard")
	var tiles: PackedByteArray = at("Walls").tile_map_data
	at("Walls").erase_cell(Vector2i(10, 2))
	edit(at("Walls"), "tile_map_data", at("Walls").tile_map_data)
	await has_share(Flat.middle(7, 2), 1 - 6.0 / 25)
	edit(at("Walls"), "tile_map_data", tiles)
	await has_share(Flat.middle(7, 2), 1 - round_the_jamb / 25)
	EditorInterface.get_selection().clear()
	await eventually(func(): return not preview.visible, "it goes with the selection")


func of_a_noise_area():
	Flat.box(level, "Forge", Flat.middle(3, 5), Vector2(64, 64), HammeriteAudioNoiseArea2D.new())
	at("Forge").fade_distance = 4
	await eventually(func(): return dock_item("Forge") != null, "the area is in the dock")
	await select("Forge")
	await shows("noise of 100")
	await has_share(Flat.middle(3, 5), 1)
	await has_share(Flat.middle(6, 5), 0.5)
	at("Forge").free()


func handles():
	var portal: HammeriteAudioPortal2D = at("Portal")
	var home := portal.position
	portal.position = Flat.middle(3, 3)
	var pose := portal.transform
	await select("Portal")
	await drag(pose * Vector2(16, 0), pose * Vector2(64, 9))
	check(absf(portal.width - 80) <= 2, "it is wider: %s" % portal.width)
	check(portal.position.distance_to(pose * Vector2(24, 0)) <= 1, "its other end has stayed")
	await undo()
	check(portal.width == 32 and portal.transform == pose, "one undo puts it back")
	await redo()
	check(portal.width > 70, "it can be redone")
	await undo()
	await drag(pose * Vector2(-16, 0), pose * Vector2(60, 0))
	check(portal.width == 1, "it cannot be turned inside out: %s" % portal.width)
	await undo()
	await drag(pose * Vector2(-16, 0), pose * Vector2(-60, 0), true)
	check(portal.width == 32 and portal.transform == pose, "the right button cancels a drag")
	portal.position = home


func icons():
	at("Guard/Ears").global_position = Flat.middle(5, 2)
	await selects(Flat.middle(5, 2) + Vector2(3, 3), "Guard/Ears", "a click on its icon selects a receiver")

	var guard := CharacterBody2D.new()
	guard.name = "Sentry"
	Level.add(guard, HammeriteAudioReceiver2D.new(), "Lobes", {position = Vector2(0, -40), heard_types = [&"radio"]})
	var scene := save_as_scene(guard, "res://sentry.tscn")
	var place := Flat.middle(7, 5)
	var sentry := Level.add(level, scene.instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE), "Sentry", {position = place})
	var icon := place + Vector2(0, -40)
	await selects(icon + Vector2(10, 0), "Sentry", "the rim of an instanced receiver's icon selects the instance")
	var roof := Level.add(level, ColorRect.new(), "Roof", {position = icon - Vector2(90, 90), size = Vector2(200, 200)})
	await selects(icon + Vector2(30, 0), "Roof", "a click beside the icon is left to Godot")
	await selects(icon, "Sentry", "the icon wins over what is selected under it")
	await select("Manager")
	await selects(icon, "Sentry", "and over what lies on top of its node")

	await select("Manager")
	await click(icon, MOUSE_BUTTON_LEFT, true)
	for step in [20, 30]:
		var motion := InputEventMouseMotion.new()
		motion.button_mask = MOUSE_BUTTON_MASK_LEFT
		await send(motion, icon + Vector2(step, 0))
	await click(icon + Vector2(30, 0), MOUSE_BUTTON_LEFT, false)
	check(sentry.position.x > place.x + 25 and roof.position == icon - Vector2(90, 90), "a drag moves the instance")
	await undo()

	level.set_editable_instance(sentry, true)
	await selects(icon, "Sentry/Lobes", "with editable children it selects the receiver")
	at("Sentry/Lobes").set_meta(&"_edit_lock_", true)
	await selects(icon, "Roof", "a locked node takes no click")
	at("Sentry/Lobes").remove_meta(&"_edit_lock_")
	var line := Level.add(level, Line2D.new(), "Line")
	await select("Line")
	await selects(icon, "Line", "a click that draws is left alone")
	EditorInterface.get_selection().clear()
	await frames(3)
	for node in [sentry, roof, line]:
		node.free()


func selects(point: Vector2, path: String, what: String):
	for is_pressed in [true, false]:
		await click(point, MOUSE_BUTTON_LEFT, is_pressed)
	check(selected() == [at(path)], "%s: %s" % [what, selected()])


func tools():
	await finds(["Nothing was found"])
	Flat.box(level, "Fence", Flat.middle(16, 5), Vector2(8, 96))
	Flat.box(level, "CellarDoor", Flat.middle(5, 6), Vector2(6, 40))
	Level.add(level, HammeriteAudioReceiver2D.new(), "Outsider", {position = Flat.middle(23, 2)})
	var others := ["Outsider: This receiver is sealed off", "Fence: This large collider"]
	await finds(["CellarDoor: This door has no portal"] + others)
	await use_tool("Fit Portal to Door", ["CellarDoor"])
	var portal: HammeriteAudioPortal2D = at("CellarDoorPortal")
	check(portal.width == 40 and portal.position == Flat.middle(5, 6), "a portal is fitted to the door")
	check(absf(portal.transform.x.y) > 0.999 and portal.door == at("CellarDoor"), "it lies along the door")
	await finds(["CellarDoorPortal: Sound gets round"] + others)
	await undo()
	check(not level.has_node("CellarDoorPortal"), "one undo takes it away")
	for path in ["Fence", "CellarDoor", "Outsider"]:
		at(path).free()

	var settings := {position = Vector2(40, 50), volume_db = -7.0, max_distance = 500.0, attenuation = 2.0}
	var bell := Level.add(level, AudioStreamPlayer2D.new(), "Bell", settings)
	await use_tool("Convert Audio Players", ["Bell"])
	check(at("Bell") is HammeriteAudioEmitter2D and at("Bell").owner == level, "a 2D player becomes an emitter")
	for property in settings:
		check(at("Bell").get(property) == settings[property], property + " is kept")
	await undo()
	check(at("Bell") == bell, "one undo brings it back")
	await finds(["Bell: This plain audio player"])


func warnings():
	await mistake("Ears", "no heard_types", at("Guard/Ears"), "heard_types", [])
	await mistake("Ears", 'Did you mean "footstep"?', at("Guard/Ears"), "heard_types", [&"footsteps"])
	await mistake("Manager", "nothing stops a sound", at("Manager"), "occlusion_mask", 2)
	await walls_from_a_script()
	await mistake("Portal", "touches no navigation mesh", at("Portal"), "position", Vector2(3000, 0))
	var diamonds := TileSet.new()
	diamonds.tile_shape = TileSet.TILE_SHAPE_ISOMETRIC
	diamonds.tile_size = Vector2i(64, 32)
	var isometric := Level.add(level, TileMapLayer.new(), "Diamonds", {tile_set = diamonds})
	await warns("Manager", "Set vertical_scale to 2.")
	edit(at("Manager"), "vertical_scale", 2.0)
	await is_clear("Manager")
	isometric.free()
	var second := Level.add(level, HammeriteAudioManager2D.new(), "Second")
	await warns("Manager", "more than one HammeriteAudioManager2D")
	second.free()

	Level.add(at("Guard"), HammeriteAudioReceiver3D.new(), "DeepEars", {heard_types = [&"radio"]})
	Level.add(at("Guard"), HammeriteAudioEmitter3D.new(), "DeepVoice")
	await warns("DeepEars", "under the 2D node Guard")
	await warns("DeepVoice", "Use a HammeriteAudioEmitter2D")

	at("Manager").free()
	for node in ["Ears", "Portal"]:
		await warns(node, "no HammeriteAudioManager2D, so no sound")
	Level.add(level, HammeriteAudioManager.new(), "DeepManager")
	for node in ["Ears", "Portal"]:
		await warns(node, "serves only 3D nodes")
	Level.add(level, HammeriteAudioManager2D.new(), "Manager")
	for node in ["Ears", "Portal", "Manager"]:
		await is_clear(node)
	await warns("DeepEars", "under the 2D node Guard")


func walls_from_a_script():
	edit(at("Walls"), "tile_map_data", PackedByteArray([0, 0]))
	edit(at("Guard"), "script", Holder)
	await warns("Manager", "nothing stops a sound")
	edit(level, "script", Holder)
	await is_clear("Manager")
	await finds(["Bell", "Manager: Nothing in this scene stops a sound. Unless a script"])
	await undo()
	await warns("Manager", "nothing stops a sound")
	for _edit in 2:
		await undo()
	await is_clear("Manager")


func shows(text: String):
	var label: Label = in_editor("FlatEarshotToolbar").get_node("Status")
	await eventually(func(): return label.text == text and preview.is_visible_in_tree(), "the status is " + text)


func has_share(point: Vector2, expected: float):
	var is_near := func(): return absf(share(point) - expected) < 0.03
	await until(is_near)
	check(is_near.call(), "%.2f is heard at %s: %.2f" % [expected, point, share(point)])


## The share of the strength that the view is coloured with over that point of the level, or -1 where it is not.
func share(point: Vector2) -> float:
	var colours: MeshInstance2D = preview.get_node("Floor")
	if not colours.mesh:
		return -1
	var arrays := colours.mesh.surface_get_arrays(0)
	var vertices: PackedVector2Array = view.global_canvas_transform.affine_inverse() * colours.transform * arrays[0]
	var nearest := [12.0, -1.0]
	for number in vertices.size():
		if vertices[number].distance_to(point) < nearest[0]:
			nearest = [vertices[number].distance_to(point), arrays[Mesh.ARRAY_TEX_UV][number].x]
	return nearest[1]


func drag(from: Vector2, to: Vector2, cancels := false):
	await click(from, MOUSE_BUTTON_LEFT, true)
	var motion := InputEventMouseMotion.new()
	motion.button_mask = MOUSE_BUTTON_MASK_LEFT
	await send(motion, to)
	check(at("Portal").width != 32, "the portal follows the mouse")
	if cancels:
		await click(to, MOUSE_BUTTON_RIGHT, true)
		await click(to, MOUSE_BUTTON_RIGHT, false)
	await click(to, MOUSE_BUTTON_LEFT, false)


func click(point: Vector2, button: MouseButton, is_pressed: bool):
	var event := InputEventMouseButton.new()
	event.button_index = button
	event.pressed = is_pressed
	await send(event, point)


func send(event: InputEventMouse, point: Vector2):
	event.position = view.get_parent().global_position + view.global_canvas_transform * point
	event.global_position = event.position
	Input.parse_input_event(event)
	await frames(3)
