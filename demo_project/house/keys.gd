extends Usable
## The front door's key, on a ring that jangles through half of the house.

signal taken

const JANGLE := preload("res://sounds/keys.wav")


func prompt() -> String:
	return "Take the keys"


func use(user: Node3D) -> void:
	(user as Visitor).has_key = true
	HammeriteAudio.play_one_shot(JANGLE, &"keys", global_position, user).max_db = -6.0
	taken.emit()
	queue_free()
