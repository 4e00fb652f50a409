@tool
extends EditorPlugin
## Saves the editor's window to the file that is named on the command line, once the preview of pose() is whole.

const WIDTH := 1100


func _ready():
	RenderingServer.render_loop_enabled = false
	await frames(30)
	while EditorInterface.get_resource_filesystem().is_scanning():
		await frames(30)
	var subject: Node = await pose()
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(subject)
	await frames(10)
	for section in EditorInterface.get_inspector().find_children("*", "EditorInspectorSection", true, false).slice(0, 2):
		section.unfold()
	var toolbar := "FlatEarshotToolbar" if subject is Node2D else "EarshotToolbar"
	var status: Label = get_tree().root.find_child(toolbar, true, false).get_node("Status")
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


## Returns the node to select.
func pose() -> Node:
	push_error("A picture's script must override pose().")
	return null


func open(scene: String, screen: String) -> Node:
	EditorInterface.open_scene_from_path(scene)
	EditorInterface.set_main_screen_editor(screen)
	await frames(10)
	return EditorInterface.get_edited_scene_root()


func frames(count: int):
	for frame in count:
		await get_tree().process_frame
