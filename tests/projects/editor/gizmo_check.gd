@tool
extends "check.gd"
## The mouse drags a portal's handles, and each drag is one step to undo. It also picks emitters and receivers.

var view := EditorInterface.get_editor_viewport_3d()


func run():
	var portal: HammeriteAudioPortal3D = at("Portal")
	portal.transform = Transform3D(Basis(Vector3.UP, 0.3), Vector3.ZERO)
	var pose := portal.transform
	await select("Portal")
	await drag(pose * Vector3(0.6, 0, 0), pose * Vector3(1.4, 0, 0))
	check(portal.size.distance_to(Vector2(2, 2.2)) < 0.03, "it is wider: %s" % portal.size)
	check(portal.position.distance_to(pose * Vector3(0.4, 0, 0)) < 0.03, "its other side has stayed")
	await undo()
	check(portal.size == Vector2(1.2, 2.2) and portal.position == Vector3.ZERO, "one undo puts it back")
	await redo()
	check(portal.size.x > 1.9, "it can be redone")
	await undo()

	await drag(pose * Vector3(0, -1.1, 0), pose * Vector3(0, 1.5, 0))
	check(is_equal_approx(portal.size.y, 0.05), "it cannot be turned inside out: %s" % portal.size)
	await undo()
	await drag(pose * Vector3(-0.6, 0, 0), pose * Vector3(-1.5, 0, 0), true)
	check(portal.size == Vector2(1.2, 2.2) and portal.position == Vector3.ZERO, "the right button cancels a drag")

	for path in ["Radio", "Guard/Ears"]:
		at(path).global_position = Vector3(-1, 1, 1)
		EditorInterface.get_selection().clear()
		await frames(3)
		for is_pressed in [true, false]:
			await click(Vector3(-1, 1.03, 1), MOUSE_BUTTON_LEFT, is_pressed)
		check(selected() == [at(path)], "a click on its icon selects %s: %s" % [path, selected()])
		at(path).global_position = Vector3(5, 1, 5)


func drag(from: Vector3, to: Vector3, cancels := false):
	await click(from, MOUSE_BUTTON_LEFT, true)
	var motion := InputEventMouseMotion.new()
	motion.button_mask = MOUSE_BUTTON_MASK_LEFT
	await send(motion, to)
	check(at("Portal").size != Vector2(1.2, 2.2), "the portal follows the mouse")
	if cancels:
		await click(to, MOUSE_BUTTON_RIGHT, true)
		await click(to, MOUSE_BUTTON_RIGHT, false)
	await click(to, MOUSE_BUTTON_LEFT, false)


func click(point: Vector3, button: MouseButton, is_pressed: bool):
	var event := InputEventMouseButton.new()
	event.button_index = button
	event.pressed = is_pressed
	await send(event, point)


func send(event: InputEventMouse, point: Vector3):
	event.position = view.get_parent().global_position + view.get_camera_3d().unproject_position(point)
	event.global_position = event.position
	Input.parse_input_event(event)
	await frames(3)
