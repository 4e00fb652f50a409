class_name Comparison
extends Node
## Lets the player hear the house as plain audio players would play it: straight through every wall, and dry. The
## monster hears as before.

const SILENT_DB := -80.0

@export var manager: HammeriteAudioManager
@export var rain: HammeriteAudioAmbience3D

var is_plain := false

@onready var _plain_rain: AudioStreamPlayer = $PlainRain
@onready var _room_reverb := manager.room_reverb
@onready var _rain_db := rain.volume_db


func _ready() -> void:
	# One-shots are emitters too, which come and go.
	get_tree().node_added.connect(_apply_to)


func _unhandled_input(event: InputEvent) -> void:
	if not event.is_action_pressed(&"wait"):
		return
	is_plain = not is_plain
	manager.room_reverb = 0.0 if is_plain else _room_reverb
	rain.volume_db = SILENT_DB if is_plain else _rain_db
	_plain_rain.playing = is_plain
	for emitter: Node in owner.find_children("*", "HammeriteAudioEmitter3D", true, false):
		_apply_to(emitter)


func _apply_to(node: Node) -> void:
	if node is HammeriteAudioEmitter3D:
		(node as HammeriteAudioEmitter3D).occlusion = 0.0 if is_plain else 1.0
