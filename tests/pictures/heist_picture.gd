extends "picture.gd"
## The porter walks over to a bottle, as a second one smashes.


func pose():
	var thief = open("res://heist/heist.tscn").get_node("Thief")
	thief.position = Vector3(-2, 0, 2.5)
	for wait in [2.6, 0.85]:
		await seconds(0.3)
		thief.position = Vector3(-2, 0, 2.5)
		thief.throw_at(Vector3(1, 0, 3))
		thief.position = Vector3(-4.2, 0, -2.5)
		await seconds(wait)
