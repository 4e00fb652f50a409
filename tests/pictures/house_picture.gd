extends "picture.gd"
## In the kitchen, with the window open to the rain, as the monster finds the radio.


func pose():
	var house = open("res://house/house.tscn")
	var visitor = house.get_node("Visitor")
	var monster = house.get_node("Monster")
	visitor.position = Vector3(12.1, 0, 3.0)
	visitor.rotation_degrees.y = 24
	visitor.get_node("Camera").rotation_degrees.x = -7
	house.get_node("Bottles/Kitchen").use(visitor)
	house.get_node("KitchenWindow").use(visitor)
	house.get_node("Radio").use(visitor)
	house.get_node("Keys").taken.emit()
	monster.position = Vector3(10.6, 0, 1.45)
	monster.rotation_degrees.y = -125
	monster.set_physics_process(false)
	await seconds(0.8)
