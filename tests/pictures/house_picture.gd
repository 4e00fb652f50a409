extends "picture.gd"
## In the kitchen's doorway, with the radio on its table.


func pose():
	var house = open("res://house/house.tscn")
	var visitor = house.get_node("Visitor")
	visitor.position = Vector3(13.3, 0, 4.5)
	visitor.rotation_degrees.y = 55
	visitor.get_node("Camera").rotation_degrees.x = -10
	house.get_node("KitchenDoor").use(visitor)
	await seconds(0.6)
