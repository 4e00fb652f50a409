extends TestCase


func after_each():
	get_tree().unload_current_scene()
	await silence()


func test_each_button_opens_its_scene():
	var menu = load("res://menu/menu.tscn").instantiate()
	add_child(menu)
	for scene in ["heist", "house", "chase", "dungeon", "excavator"]:
		menu.get_node("Column/" + scene.capitalize()).pressed.emit()
		await ticks(30)
		check_eq(get_tree().current_scene.scene_file_path, "res://%s/%s.tscn" % [scene, scene])
