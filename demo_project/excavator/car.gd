extends VehicleBody3D
## Drives the car. The Engine node needs no code but the ignition: it follows the car's force and speed by itself.

const TOP_SPEED := 18.0
const TOP_REVERSE_SPEED := 5.4
const FORCE := 1900.0
const HANDBRAKE := 60.0
const MAX_STEERING := 0.5

## Whether the keys work this vehicle. Getting in starts the engine, and getting out stops it.
var is_driven := false:
	set(value):
		is_driven = value
		_engine.playing = value
		# The camera trails behind, and would hear nothing from beyond the fence.
		if value:
			_listener.make_current()
		else:
			_listener.clear_current()

@onready var _engine: HammeriteAudioEngineEmitter3D = $Engine
@onready var _listener: AudioListener3D = $Listener


func _unhandled_input(event: InputEvent) -> void:
	if is_driven and event.is_action_pressed(&"use"):
		_engine.playing = not _engine.playing


func _physics_process(delta: float) -> void:
	var pedal := Input.get_axis(&"move_down", &"move_up") if _engine.playing else 0.0
	var wheel := Input.get_axis(&"move_right", &"move_left") if is_driven else 0.0
	var is_held := not is_driven or Input.is_action_pressed(&"run")
	var speed := linear_velocity.dot(global_basis.z)
	var speed_to_gain := TOP_SPEED - speed if pedal > 0.0 else TOP_REVERSE_SPEED + speed
	var force := pedal * FORCE * clampf(speed_to_gain, 0.1, 1.0)
	# A driven wheel ignores its brake. So under the handbrake the wheels get no force, and the engine only revs.
	engine_force = force
	brake = HANDBRAKE if is_held else 0.0
	for tyre: VehicleWheel3D in [$RearLeft, $RearRight]:
		tyre.engine_force = 0.0 if is_held else force
	steering = move_toward(steering, wheel * MAX_STEERING, 2.0 * delta)
