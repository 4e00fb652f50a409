class_name Generator
extends Usable
## Its sound type is `background`: guards take no notice of it, but while it plays it drowns what is weaker.

@onready var _motor: HammeriteAudioEmitter3D = $Motor
@onready var _fuel: Timer = $Fuel
@onready var _sign: Label3D = $Sign


func _process(_delta: float) -> void:
	_sign.text = "%d s" % ceili(seconds_left()) if _motor.playing else "Generator"
	$Housing.position.y = 0.02 * sin(seconds_left() * 60.0)


func seconds_left() -> float:
	return _fuel.time_left


func prompt() -> String:
	return "" if _motor.playing else "Start the generator"


func use(_user: Node3D) -> void:
	_motor.play()
	_fuel.start()


func _on_fuel_timeout() -> void:
	_motor.stop()
