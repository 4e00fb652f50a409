@tool
extends "tutorial.gd"


func _init():
	page = "2d.md"
