class_name Usable
extends Node3D
## Something that the player can walk up to and use.


func _enter_tree() -> void:
	add_to_group(&"usable")


## What using it would do. Empty while it cannot be used.
func prompt() -> String:
	return ""


func use(_user: Node3D) -> void:
	pass
