extends Node
## A game's script that holds players.

@export var any: Node3D
@export var player: AudioStreamPlayer3D
