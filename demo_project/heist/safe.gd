class_name Safe
extends Usable
## Drilling it takes a while and is loud. The drill is an emitter, so guards go on hearing it while it plays.

signal cracked

const SECONDS := 6.0

var progress := 0.0

var _driller: Node3D

@onready var _drill: HammeriteAudioEmitter3D = $Drill
@onready var _sign: Label3D = $Sign


func _physics_process(delta: float) -> void:
	if _driller == null:
		return
	progress = minf(progress + delta / SECONDS, 1.0)
	_sign.text = "%d%%" % (progress * 100.0) if progress < 1.0 else "Empty"
	if progress == 1.0 or _driller.global_position.distance_to(global_position) > Thief.REACH:
		_driller = null
		_drill.stop()
	if progress == 1.0:
		cracked.emit()


func prompt() -> String:
	return "Drill the safe (loud)" if _driller == null and progress < 1.0 else ""


func use(user: Node3D) -> void:
	_driller = user
	_drill.play()
