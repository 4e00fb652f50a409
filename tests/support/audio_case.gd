class_name AudioCase
extends TestCase
## A test with a camera, and a microphone on the master bus. Waits count mixed samples, not seconds.

var camera := Camera3D.new()

var _capture := AudioEffectCapture.new()


func _init():
	add_child(camera)
	_capture.buffer_length = 30.0
	AudioServer.add_bus_effect(0, _capture)


func _exit_tree():
	AudioServer.remove_bus_effect(0, 0)


## Adds [param node] at [param where], with [param properties] set first.
func place(node: Node3D, where: Vector3, properties := {}) -> Node3D:
	for property in properties:
		node.set(property, properties[property])
	node.position = where
	add_child(node)
	return node


func start_recording():
	_capture.clear_buffer()


## All that was mixed since start_recording(), once [param ticks_first] ticks and then [param seconds] have passed.
func end_recording(seconds: float, ticks_first := 3) -> Recording:
	return Recording.new(_capture.get_buffer(await wait_for_mixer(seconds, ticks_first)))


## Waits as end_recording() does, but the recording goes on. Returns its length up to the end of the wait, in frames.
func wait_for_mixer(seconds: float, ticks_first := 2) -> int:
	await ticks(ticks_first)
	var wanted := _capture.get_frames_available() + roundi(seconds * AudioServer.get_mix_rate())
	while _capture.get_frames_available() < wanted:
		await get_tree().process_frame
	return wanted


## What is heard once every glide has ended.
func steady(seconds := 0.25, ticks_first := 3) -> Recording:
	await end_recording(0.6, ticks_first)
	start_recording()
	return await end_recording(seconds, 0)


## All that is heard while the camera walks through [param points], at [param speed] metres a second.
func record_walk(points: Array, speed: float) -> Recording:
	camera.position = points[0]
	start_recording()
	for goal in points.slice(1):
		while camera.position != goal:
			await get_tree().physics_frame
			camera.position = camera.position.move_toward(goal, speed / Engine.physics_ticks_per_second)
	return await end_recording(0.2)


## Waits until the sounds of earlier tests have faded out.
func silence():
	await end_recording(0.1, 1)
	start_recording()
