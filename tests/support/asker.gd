extends Node
## Asks the same questions from _input, _process and _physics_process, on two rooms with a doorway at z = 8.

const SOUND := Vector3(7, 0, 2)

## For each callback: the route's distance, how many would hear, and how many sounds listen() returned.
var answers := {}

var _level: TestLevel
var _ear: TestEar


func _init(level: TestLevel):
	_level = level
	_ear = level.ear(Vector3(13, 1.6, 2), [&"step"], {listen_mode = HammeriteAudioReceiver3D.LISTEN_MANUAL})
	process_mode = PROCESS_MODE_ALWAYS
	level.add_child(self)


func ask_everywhere():
	Input.parse_input_event(InputEventAction.new())
	while answers.size() < 3:
		await get_tree().process_frame


func _input(_event):
	_ask("input")


func _process(_delta):
	_ask("process")


func _physics_process(_delta):
	_ask("physics")


func _ask(callback: StringName):
	var hearers := _level.manager.hearing.who_would_hear(&"step", SOUND)
	HammeriteAudio.report_sound(&"step", SOUND)
	answers[callback] = [roundi(_level.route(SOUND, _ear.position).distance), hearers.size(), _ear.listen().size()]
