extends SceneTree
## A new process for the tests of saves: loads an Alert from the JSON file that is its first argument, plays it to its
## end, and writes the events to the second. The third is the path finder.


func _initialize():
	var arguments := OS.get_cmdline_user_args()
	TestCase.path_finder = int(arguments[2])
	await process_frame
	var game := Alert.new(root, true)
	await game.become_ready()
	game.add_radio()
	var result := game.manager.set_state(JSON.to_native(JSON.parse_string(FileAccess.get_file_as_string(arguments[0]))))
	await game.play(Alert.SAVED_AT, Alert.LAST_TICK)
	FileAccess.open(arguments[1], FileAccess.WRITE).store_var(game.events)
	game.free()
	quit(result)
