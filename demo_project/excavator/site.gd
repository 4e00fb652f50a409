extends Node3D
## Bakes the building site's mesh, and shows what the engine does.

@onready var _ground: NavigationRegion3D = $Ground
@onready var _engine: HammeriteAudioEngineEmitter3D = $Excavator/Engine
@onready var _pitch: Label = %Pitch
@onready var _pitch_bar: ProgressBar = %PitchBar
@onready var _volume: Label = %Volume
@onready var _volume_bar: ProgressBar = %VolumeBar


func _ready() -> void:
	_ground.bake_navigation_mesh(false)


func _process(_delta: float) -> void:
	_pitch_bar.value = _engine.get_engine_pitch() if _engine.playing else 0.0
	_volume_bar.value = _engine.get_engine_volume() if _engine.playing else 0.0
	_pitch.text = "Pitch × %.2f" % _pitch_bar.value
	_volume.text = "Volume × %.2f" % _volume_bar.value
