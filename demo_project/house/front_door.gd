extends Door
## The way out. It opens only for the one who has the key.

@export var visitor: Visitor


func prompt() -> String:
	return super() if visitor.has_key else "Locked"


func use(user: Node3D) -> void:
	if user == visitor and visitor.has_key:
		super(user)
