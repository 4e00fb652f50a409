extends SceneTree
## Compiles the scripts that are named on the command line. Godot logs what is wrong with them.


func _initialize() -> void:
	for path: String in OS.get_cmdline_user_args():
		load("res://" + path)
	quit()
