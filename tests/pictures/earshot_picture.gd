@tool
extends EditorPlugin
## The editor on the heist, with the earshot of a bottle.

const WIDTH := 1100


func _ready():
	RenderingServer.render_loop_enabled = false
	await frames(30)
	while EditorInterface.get_resource_filesystem().is_scanning():
		await frames(30)
	EditorInterface.open_scene_from_path("res://heist/heist.tscn")
	EditorInterface.set_main_screen_editor("3D")
	await frames(10)
	await pose(EditorInterface.get_edited_scene_root())
	var status: Label = get_tree().root.find_child("EarshotToolbar", true, false).get_node("Status")
	await frames(10)
	while not status.text.right(1) in "0123456789m":
		await frames(1)
	RenderingServer.render_loop_enabled = true
	for frame in 3:
		RenderingServer.force_draw()
		await frames(1)
	var image := get_tree().root.get_texture().get_image()
	image.resize(WIDTH, WIDTH * image.get_height() / image.get_width(), Image.INTERPOLATE_LANCZOS)
	get_tree().quit(image.save_webp(OS.get_cmdline_user_args()[0], true, 0.85))


func pose(heist: Node3D):
	heist.get_node("House/Upstairs").hide()
	heist.get_node("Guards/Watchman").hide()
	for portal in heist.find_children("*", "HammeriteAudioPortal3D"):
		portal.openness = 0.0 if portal.door else 1.0
	var bottle := HammeriteAudioEmitter3D.new()
	bottle.name = "Bottle"
	bottle.sound_type = &"bottle"
	bottle.position = Vector3(-2, 0.5, 2.5)
	heist.add_child(bottle)
	heist.move_child(bottle, 1)
	bottle.owner = heist
	EditorInterface.get_editor_viewport_3d().get_camera_3d().look_at_from_position(Vector3(1, 15, 7), Vector3(1, 0, 0))
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(bottle)
	await frames(10)
	for section in EditorInterface.get_inspector().find_children("*", "EditorInspectorSection", true, false).slice(0, 2):
		section.unfold()


func frames(count: int):
	for frame in count:
		await get_tree().process_frame
