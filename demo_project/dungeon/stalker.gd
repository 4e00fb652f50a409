class_name Stalker
extends Node2D
## A killer who is never drawn. He goes to where he thinks that he heard something, and otherwise from room to room.

const STEP := preload("res://sounds/footstep.wav")

var cell: Vector2i

var _walk: Array[Vector2i] = []

@onready var ears: HammeriteAudioReceiver2D = $Ears


func take_turn(caves: Caves, random: RandomNumberGenerator) -> void:
	var sounds: Array[HammeriteAudioHeard2D] = ears.listen()
	if sounds:
		_walk = caves.walk(cell, caves.local_to_map(sounds[0].estimated_position))
	if _walk.is_empty():
		_walk = caves.walk(cell, caves.rooms[random.randi() % caves.rooms.size()].get_center())
	# He limps, so that one can outrun him.
	if _walk and random.randf() < 0.7:
		cell = _walk.pop_front()
	position = caves.map_to_local(cell)
	HammeriteAudio2D.play_at(STEP, &"limp", global_position, self)
