extends Node3D
## Paces up and down on the upper floor.

signal stepped(feet: HammeriteAudioEmitter3D)

const SPEED := 1.2
const STRIDE := 0.7
const WALK := 10.0

var _walked := 0.0

@onready var _start := position
@onready var _feet: HammeriteAudioEmitter3D = $Feet


func _physics_process(delta: float) -> void:
	if fmod(_walked, STRIDE) + SPEED * delta >= STRIDE:
		stepped.emit(_feet)
	_walked += SPEED * delta
	position.x = _start.x + pingpong(_walked, WALK)
