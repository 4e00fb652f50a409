class_name Trinket
extends Usable
## Loot that the heist can do without.

signal taken


func _process(delta: float) -> void:
	rotate_y(2.0 * delta)


func prompt() -> String:
	return "Pocket the gold"


func use(_user: Node3D) -> void:
	taken.emit()
	queue_free()
