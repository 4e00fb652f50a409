extends RefCounted
## The audio mixer runs in real time, however fast the frames go.

## One to fade a sound out, one to drop it, and one that may have begun before the sound was stopped.
const MIXES_TO_RELEASE := 3


## Godot frees a player's old volumes two frames after they change, even if a mix is still reading them. On a busy
## machine a mix can stall for that long, and Godot then crashes. So no frame goes on while a mix is under way.
static func wait_in_each_frame(tree: SceneTree) -> void:
	tree.process_frame.connect(func():
		AudioServer.lock()
		AudioServer.unlock())


## Returns when the mixer has let go of the sounds that were stopped or freed, which Godot would report as leaks.
static func wait_until_released(tree: SceneTree) -> void:
	for mix in MIXES_TO_RELEASE:
		await tree.process_frame
		var start := Time.get_ticks_usec()
		OS.delay_msec(10)
		while AudioServer.get_time_since_last_mix() > (Time.get_ticks_usec() - start) / 1e6 - 0.005:
			await tree.process_frame
			OS.delay_msec(10)
	# The main thread frees what the mixer has dropped, over the next frames.
	for frame in 3:
		await tree.process_frame
