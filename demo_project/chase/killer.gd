class_name Killer
extends Piece
## Hunts by ear. His own chainsaw does not deafen him, but the other one does.

const EYESIGHT := 4.5

## Where he looks when he has heard nothing.
var haunts: Array[Vector3] = []
var is_hunting := false

var _goal: Vector3


func take_turn(prey: Piece) -> void:
	# All that was reported since his last turn, after masking, strongest first.
	var sounds := ears.listen()
	if board.in_sight(position, prey.position, EYESIGHT):
		_hunt(prey.position)
	elif sounds:
		_hunt(sounds[0].estimated_position)

	var way := board.path(square, _goal if is_hunting else haunts[0])
	if way.size() > 1:
		step_to(way[1])
	elif is_hunting:
		is_hunting = false
	else:
		haunts.push_back(haunts.pop_front())
	$Figure/Sign.text = "!" if is_hunting else ""


func _hunt(place: Vector3) -> void:
	is_hunting = true
	_goal = place
