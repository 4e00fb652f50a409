@tool
extends "tutorial.gd"


func _init():
	page = "getting-started.md"
