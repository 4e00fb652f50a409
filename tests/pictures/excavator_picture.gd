extends "picture.gd"
## The excavator drives off, and revs.


func pose():
	open("res://excavator/excavator.tscn")
	Input.action_press(&"move_up")
	await seconds(1.5)
