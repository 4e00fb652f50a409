extends CanvasLayer
## Shows what the use key would do, and how the two switches for the sound stand.

@export var visitor: Visitor
@export var comparison: Comparison

@onready var _prompt: Label = $Prompt
@onready var _switches: Label = $Switches


func _process(_delta: float) -> void:
	var usable := visitor.usable()
	_prompt.text = usable.prompt() if usable else ""
	if usable is Throwable and visitor.held:
		_prompt.text = "You can carry only one"
	var headphones := "on" if HammeriteAudio.is_using_headphones() else "off"
	var sound := "through all walls" if comparison.is_plain else "Hammerite Audio"
	_switches.text = "H  headphones: %s\nSpace  sound: %s" % [headphones, sound]
