class_name TestCase
extends Node
## The base of every suite. Each test gets a new one in the tree, which is freed with its children afterwards.
##
## Assertions return whether they held, so that a test can stop where going on makes no sense.

const Mixer := preload("mixer.gd")

## The HammeriteAudioManager.path_finder of this configuration.
static var path_finder := 0
## The folder given with --data, for the suites in suites/data.
static var data_dir := ""

var assertions := 0


func before_each():
	pass


func after_each():
	pass


func check(condition, message := "") -> bool:
	return _judge(true if condition else false, "the check failed", message)


func check_eq(actual, expected, message := "") -> bool:
	var text := "got %s, expected %s" % [_show(actual), _show(expected)]
	return _judge(_comparable(actual, expected) and actual == expected, text, message)


## For numbers and vectors.
func check_near(actual, expected, tolerance := 0.001, message := "") -> bool:
	var near := false
	if _comparable(actual, expected):
		var gap = actual - expected
		near = actual == expected or (absf(gap) if _is_number(gap) else gap.length()) <= tolerance
	return _judge(near, "got %s, expected %s ± %s" % [actual, expected, tolerance], message)


## Both ends count as between.
func check_between(actual: float, low: float, high: float, message := "") -> bool:
	return _judge(low <= actual and actual <= high, "got %s, expected %s to %s" % [actual, low, high], message)


## Declares that exactly [param times] errors or warnings of this test have [param text] in their first line.
func expect_message(text: String, times := 1) -> void:
	assertions += 1
	print("@@expect %d %s" % [times, text])


## Lets any number of errors or warnings with [param text] in their first line pass, for tests that make random calls.
func allow_messages(text: String) -> void:
	print("@@allow ", text)


## Returns when [param count] more physics ticks have run to their end.
func ticks(count := 1) -> void:
	var last := Engine.get_physics_frames() + count
	while Engine.get_physics_frames() < last:
		await get_tree().process_frame


## Frees the test's nodes and gives the mixer time to let go of their sounds, which Godot would report as leaks.
func silence() -> void:
	for child in get_children():
		child.queue_free()
	await Mixer.wait_until_released(get_tree())


func _judge(held: bool, what: String, message: String) -> bool:
	assertions += 1
	if not held:
		var text := what if message.is_empty() else "%s: %s" % [message, what]
		print("@@fail %s: %s" % [_callers(), text.replace("\n", "\\n")])
	return held


func _callers() -> String:
	var places: PackedStringArray = []
	for frame in get_stack():
		if frame.source.get_base_dir() != "res://harness":
			places.append("%s:%d" % [frame.source.trim_prefix("res://"), frame.line])
	return " < ".join(places)


# GDScript makes an error of == between unlike types.
func _comparable(a, b) -> bool:
	if typeof(a) == typeof(b) or a == null or b == null:
		return true
	var both_text: bool = (a is String or a is StringName) and (b is String or b is StringName)
	return both_text or (_is_number(a) and _is_number(b))


func _is_number(value) -> bool:
	return value is int or value is float


func _show(value) -> String:
	return '"%s"' % value if typeof(value) in [TYPE_STRING, TYPE_STRING_NAME] else str(value)
