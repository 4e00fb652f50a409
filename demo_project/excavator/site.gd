extends Node3D
## Bakes the building site's mesh, lets the player change vehicles, and shows what the engine does.

const EXCAVATOR_KEYS := "W S  drive      A D  turn      Shift + W S  boom      Shift + A D  swing"
const CAR_KEYS := "W S  drive      A D  steer      Shift  handbrake"
const EXCAVATOR_HINT := "The arm revs the engine a little,\nuntil it has swung to a stop."
const CAR_HINT := "Rev it against the handbrake,\nrun through the gears, coast, and back up."

var _engine: HammeriteAudioEngineEmitter3D

@onready var _ground: NavigationRegion3D = $Ground
@onready var _excavator: Node3D = $Excavator
@onready var _car: Node3D = $Car
@onready var _pitch: Label = %Pitch
@onready var _pitch_bar: ProgressBar = %PitchBar
@onready var _volume: Label = %Volume
@onready var _volume_bar: ProgressBar = %VolumeBar
@onready var _gear: Label = %Gear


func _ready() -> void:
	_ground.bake_navigation_mesh(false)
	get_into(_excavator)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"ui_select"):
		get_into(_excavator if _engine.get_parent() == _car else _car)


func _process(_delta: float) -> void:
	_pitch_bar.value = _engine.get_engine_pitch() if _engine.playing else 0.0
	_volume_bar.value = _engine.get_engine_volume() if _engine.playing else 0.0
	_pitch.text = "Pitch × %.2f" % _pitch_bar.value
	_volume.text = "Volume × %.2f" % _volume_bar.value
	_gear.text = "Reverse" if _engine.is_reversing() else "Gear %d" % _engine.get_gear()


func get_into(vehicle: Node3D) -> void:
	var is_car := vehicle == _car
	_car.set(&"is_driven", is_car)
	_excavator.set(&"is_driven", not is_car)
	(vehicle.get_node(^"Camera") as Camera3D).make_current()
	_engine = vehicle.get_node(^"Engine")

	var sound := _engine.engine_sound
	var full_drive := 0.0
	for engine: HammeriteAudioEngine in sound.engines:
		full_drive += engine.factor
	_pitch_bar.max_value = lerpf(sound.pitch_low, sound.pitch_high, full_drive)
	_volume_bar.max_value = lerpf(sound.volume_low, sound.volume_high, full_drive)
	_gear.visible = not sound.gears.is_empty()
	(%Heading as Label).text = sound.resource_path.get_file()
	(%Hint as Label).text = (CAR_HINT if is_car else EXCAVATOR_HINT) + "\nRev, and the watchman hears you."
	var common_keys := "      E  engine      Space  %s      Esc  menu" % ("excavator" if is_car else "car")
	(%Keys as Label).text = (CAR_KEYS if is_car else EXCAVATOR_KEYS) + common_keys
