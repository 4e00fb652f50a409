extends Usable
## A decoy. While it plays it draws the monster, and drowns the player's steps for it. In the end the monster stops it.

@onready var _music: HammeriteAudioEmitter3D = $Music
@onready var _dial: Node3D = $Dial
@onready var _within_reach: Area3D = $WithinReach
@onready var _patience: Timer = $Patience


func _physics_process(_delta: float) -> void:
	_dial.visible = _music.playing
	if _music.playing and _patience.is_stopped() and _within_reach.has_overlapping_bodies():
		_patience.start()


func prompt() -> String:
	return "Switch the radio off" if _music.playing else "Switch the radio on"


func use(_user: Node3D) -> void:
	_music.playing = not _music.playing
	_patience.stop()


func _on_patience_timeout() -> void:
	_music.stop()
