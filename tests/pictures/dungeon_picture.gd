extends "picture.gd"
## Part of the way to the stairs, with the killer within earshot.


func pose():
	var dungeon = open("res://dungeon/dungeon.tscn", {dungeon_seed = 3})
	for cell in dungeon.caves.walk(dungeon.cell, dungeon.caves.rooms[-1].get_center()):
		dungeon.take_turn(cell - dungeon.cell)
		if cell.x > 16 and dungeon.get_node("Hunch").visible:
			break
	await seconds(0.5)
