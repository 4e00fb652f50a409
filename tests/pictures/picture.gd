extends SceneTree
## Saves the window, made small, to the file that is named on the command line, once pose() has returned.

const Mixer := preload("../harness/mixer.gd")

var width := 640


func _initialize():
	# Drawing in software is slow, and only the last frames matter.
	RenderingServer.render_loop_enabled = false
	await process_frame
	await pose()
	RenderingServer.render_loop_enabled = true
	for frame in 3:
		await RenderingServer.frame_post_draw
	var image := root.get_texture().get_image()
	image.resize(width, width * image.get_height() / image.get_width(), Image.INTERPOLATE_LANCZOS)
	var path := OS.get_cmdline_user_args()[0]
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	var result := image.save_webp(path, true, 0.85)
	unload_current_scene()
	RenderingServer.render_loop_enabled = false
	await Mixer.wait_until_released(self)
	quit(result)


func pose():
	push_error("A picture's script must override pose().")


func open(scene: String, properties := {}) -> Node:
	var node: Node = load(scene).instantiate()
	for property in properties:
		node.set(property, properties[property])
	root.add_child(node)
	current_scene = node
	return node


func seconds(time: float):
	await create_timer(time).timeout
