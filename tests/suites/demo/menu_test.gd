extends TestCase

var menu: Control


func before_each():
	menu = load("res://menu/menu.tscn").instantiate()
	add_child(menu)


func after_each():
	get_tree().unload_current_scene()
	await silence()


func test_it_fits_the_window():
	await ticks(2)
	var height: int = ProjectSettings.get_setting("display/window/size/viewport_height")
	check_between(menu.get_node("Column").get_combined_minimum_size().y, 1, height - 30)


func test_each_button_opens_its_scene():
	for scene in ["heist", "house", "chase", "dungeon", "excavator"]:
		menu.get_node("Column/" + scene.capitalize()).pressed.emit()
		await ticks(30)
		check_eq(get_tree().current_scene.scene_file_path, "res://%s/%s.tscn" % [scene, scene])
