extends "picture.gd"
## Billy has taken the key, and hears the killer coming.


func pose():
	var chase := open("res://chase/chase.tscn", {"story": 2})
	await seconds(1.0)
	chase.get_node("Billy").position = Vector3(20, 0, 0)
	for way in [Vector2i.RIGHT, Vector2i.LEFT, Vector2i.LEFT, Vector2i.LEFT, Vector2i.DOWN]:
		chase.play_turn(way)
		await seconds(0.4)
