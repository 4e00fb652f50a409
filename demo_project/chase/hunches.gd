extends Node3D
## An arrow on the floor for each sound that Billy heard this turn: along its direction, and larger when stronger.


func point_at(sounds: Array[HammeriteAudioHeard]) -> void:
	for index: int in get_child_count():
		var arrow: Node3D = get_child(index)
		arrow.visible = index < sounds.size()
		if arrow.visible:
			arrow.rotation.y = atan2(-sounds[index].direction.x, -sounds[index].direction.z)
			(arrow.get_child(0) as Node3D).scale = Vector3.ONE * (0.6 + sounds[index].strength / 300.0)
