@tool
extends "editor_plugin.gd"
## The editor on a tile map, with the earshot of a guard.


func pose() -> Node:
	var scene := PackedScene.new()
	var cellar: Node2D = preload("cellar.gd").build()
	scene.pack(cellar)
	cellar.free()
	ResourceSaver.save(scene, "res://cellar.tscn")
	return (await open("res://cellar.tscn", "2D")).get_node("Ears")
