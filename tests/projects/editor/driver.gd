@tool
extends EditorPlugin
## Runs the check that the command line names, once the editor has come to rest, and then quits.


func _ready():
	if OS.get_cmdline_user_args().is_empty():
		return
	# Drawing in software is slow, and no check looks at pixels.
	RenderingServer.render_loop_enabled = false
	var calm := 0
	while calm < 20:
		await get_tree().process_frame
		calm = 0 if EditorInterface.get_resource_filesystem().is_scanning() else calm + 1
	var check: Node = load("res://%s_check.gd" % OS.get_cmdline_user_args()[0]).new()
	add_child(check)
	await check.open_level()
	await check.run()
	print("@checks ", check.count)
	get_tree().quit()
