class_name Alert
extends TestLevel
## A scripted game for the tests of saves. All that happens in a tick follows from its number, so that it can go on
## from any tick, in any process.

const SAVED_AT := 47
const LAST_TICK := 130

## What the guards have heard, and what they remember now and then.
var events := []

var _guards := []
var _thief := Node3D.new()
var _door: HammeriteAudioPortal3D


## A game that is loaded need not add its nodes in the order of the one that was saved.
func _init(parent: Node, is_reversed := false):
	super(parent)
	room(Rect2(0, 0, 20, 10))
	wall(Vector2(10, 0), Vector2(10, 10), [8.0])
	bake()
	_door = portal(Vector2(10, 8))
	manager.speed_of_sound = 25
	manager.seed = -(1 << 62) - 12345
	define(&"step", {range = 30, duration = 0.25})
	define(&"crash", {strength = 260, range = 14, covers = true, background = true, duration = 0.3})
	define(&"radio", {strength = 70, range = 18})
	_thief.name = "Thief"
	add_child(_thief)
	_guards.resize(3)
	for number in [2, 1, 0] if is_reversed else [0, 1, 2]:
		_guards[number] = _add_guard(number)


## Plays from one tick up to another.
func play(from: int, to: int):
	for tick in range(from, to):
		_door.openness = 0.4 if tick % 50 > 30 else 1.0
		for number in 3:
			_guards[number].position = Vector3(3 + 7.5 * number + tick * 0.01, 1.6, 2 + number)
		if tick % 5 == 0:
			HammeriteAudio.report_sound(&"step", Vector3(1 + tick * 0.13, 0, 6), _thief, 1.0, {tick = tick, at = Vector2.ONE})
		if tick % 43 == 0:
			HammeriteAudio.report_sound(&"crash", Vector3(7, 1, 6))
		if tick % 18 == 0:
			_guards[1].listen()
		if tick % 12 == 0:
			for guard in _guards:
				events.append([tick, "remembers", guard.get_remembered().map(_describe), guard.get_noise_level()])
		await get_tree().physics_frame
		events.append(tick)


## It starts by itself, in the next tick.
func add_radio():
	var radio := HammeriteAudioEmitter3D.new()
	radio.name = "Radio"
	radio.sound_type = &"radio"
	radio.autoplay = true
	radio.position = Vector3(14, 1, 9)
	add_child(radio)


func become_ready():
	while not manager.is_level_ready():
		await get_tree().physics_frame
	await get_tree().physics_frame


func _add_guard(number: int) -> HammeriteAudioReceiver3D:
	var guard := HammeriteAudioReceiver3D.new()
	guard.name = "Guard%d" % number
	guard.heard_types = [&"step", &"radio"]
	guard.clear_strength = 150
	guard.memory_seconds = 0.7
	guard.memory_turns = 2
	guard.listen_mode = number % 2
	guard.heard.connect(func(sound): events.append(["heard", _describe(sound)]))
	guard.drowned.connect(func(sound): events.append(["drowned", _describe(sound)]))
	add_child(guard)
	return guard


func _describe(sound: HammeriteAudioHeard) -> Array:
	var who := [sound.receiver.name, sound.emitter.name if sound.emitter else &"", sound.type, sound.is_repeat, sound.data]
	return who + [sound.strength, sound.direction, sound.estimated_position, sound.route.points, sound.age]
