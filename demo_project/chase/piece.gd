class_name Piece
extends Node3D
## Someone on the board. The node is on its square at once, for the rules, and the figure glides after it.

@export var board: Board

var square: Vector2i:
	get:
		return board.square_at(position)

@onready var ears: HammeriteAudioReceiver3D = $Ears
@onready var figure: Figure = $Figure


func _process(delta: float) -> void:
	figure.position = figure.position.lerp(Vector3.ZERO, minf(12.0 * delta, 1.0))


func step_to(place: Vector3) -> void:
	figure.face(place - position)
	figure.position += position - place
	position = place
