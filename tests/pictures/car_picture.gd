extends "picture.gd"
## The car pulls away past the excavator, in third gear.


func pose():
	var site := open("res://excavator/excavator.tscn")
	site.get_node("Car").position.z = 22.0
	site.get_into(site.get_node("Car"))
	Input.action_press(&"move_up")
	await seconds(2.6)
