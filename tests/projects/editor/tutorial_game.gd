extends SceneTree
## Runs the scene that a tutorial has built, and taps an arrow key.


func _initialize():
	change_scene_to_file("res://level.tscn")
	for is_pressed in [true, false]:
		await create_timer(0.2).timeout
		var key := InputEventKey.new()
		key.keycode = KEY_DOWN
		key.pressed = is_pressed
		Input.parse_input_event(key)
	await create_timer(1.0).timeout
	quit()
