extends CanvasLayer
## The noise meter, which asks who would hear the thief's next step, and the prompt for what is within reach.

const GAITS: Array[String] = ["Sneaking", "Walking", "Running"]

@export var thief: Thief
@export var generator: Generator

@onready var _meter: ProgressBar = %Meter
@onready var _noise: Label = %Noise
@onready var _pockets: Label = %Pockets
@onready var _prompt: Label = %Prompt


func _physics_process(_delta: float) -> void:
	var is_moving := thief.get_real_velocity().length() > 0.1
	_meter.value = lerpf(_meter.value, Thief.LOUDNESS[thief.gait] if is_moving else 0.0, 0.15)
	var names: PackedStringArray = []
	for ears: HammeriteAudioReceiver3D in thief.who_would_hear_a_step():
		names.append("the " + ears.get_parent().name.to_lower())
	_noise.text = "%s: %s would hear" % [GAITS[thief.gait], " and ".join(names) if names else "nobody"]
	_meter.modulate = Color.TOMATO if names else Color.MEDIUM_SPRING_GREEN

	_pockets.text = "Bottles: %d" % thief.bottles
	if generator.seconds_left() > 0.0:
		_pockets.text += "     Generator: %d s" % ceili(generator.seconds_left())
	var usable := thief.nearest_usable()
	_prompt.text = "E   " + usable.prompt() if usable else ""
