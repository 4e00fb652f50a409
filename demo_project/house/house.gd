extends Node3D
## The house's rules: fetch the keys from the cellar, and get out by the front door.
##
## The sound takes no code here. The manager has `room_reverb` and `wall_bleed` on, the rain is one ambience, and no
## door or window has a portal.

signal ended(won: bool)

@onready var _manager: HammeriteAudioManager = $HammeriteAudioManager
@onready var _monster: Monster = $Monster
@onready var _goal: Label = $Hud/Goal
@onready var _ending: Ending = $Hud/Ending


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"headphones"):
		HammeriteAudio.set_headphones(not HammeriteAudio.is_using_headphones())
	elif event.is_action_pressed(&"show_routes"):
		_manager.debug_draw = not _manager.debug_draw


func _on_keys_taken() -> void:
	_goal.text = "Get out by the front door"


func _on_monster_bumped(body: Node) -> void:
	var door := body.owner as Door
	if door and not door.is_open:
		door.use(_monster)


func _on_monster_caught_prey() -> void:
	_ending.announce("Caught", "It is blind. Crawl, shut doors, and give it something else to listen to.")
	ended.emit(false)


func _on_porch_reached(_body: Node3D) -> void:
	_ending.announce("Out in the rain", "It is still in there, listening.")
	ended.emit(true)
