extends "picture.gd"
## A tile map with debug_draw on, just after a bottle and a step.


func pose():
	width = 1100
	var cellar: Node2D = preload("cellar.gd").build()
	var camera := Camera2D.new()
	camera.position = Vector2(11, 5) * 32
	camera.zoom = Vector2.ONE * root.get_visible_rect().size.x / (23 * 32)
	cellar.add_child(camera)
	root.add_child(cellar)
	current_scene = cellar
	await seconds(0.5)
	cellar.get_node("Manager").debug_draw = true
	HammeriteAudio2D.report_sound(&"bottle", Vector2(3.5, 7.5) * 32)
	HammeriteAudio2D.report_sound(&"footstep", Vector2(9, 3.5) * 32)
	await seconds(0.1)
