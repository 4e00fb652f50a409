extends TestCase
## An error about a bad value begins with the path of its node.

var level: Node


func before_each():
	name = "Game"
	level = TestLevel.open_ground(self)
	level.name = "Level"


func after_each():
	await silence()


func add(parent: Node, node: Node, node_name: String) -> Node:
	node.name = node_name
	parent.add_child(node)
	return node


## Found by reflection, so a new property is held to this too.
func test_each_refused_number_names_its_node():
	var refusals := 0
	for type in Api.classes():
		if not ClassDB.is_parent_class(type, "Node") or not ClassDB.can_instantiate(type):
			continue
		for property in Api.properties(type).filter(func(it): return it.type == TYPE_FLOAT):
			var node: Node = ClassDB.instantiate(type)
			node.name = "%s_%s" % [type, property.name]
			# Each manager that enters the tree lets the same mistakes be logged again.
			add(self, HammeriteAudioManager.new(), "Fresh").free()
			node.set(property.name, NAN)
			expect_message("Hammerite Audio: %s: " % node.name)
			refusals += 1
			node.free()
	check_between(refusals, 60, INF)


func test_two_guards_are_told_apart_and_each_is_named_once():
	for guard in ["Ada", "Bert"]:
		expect_message("Audio: Game/Level/%s/Ears: a receiver's sensitivity was negative" % guard)
		var ears := add(add(level, Node3D.new(), guard), HammeriteAudioReceiver3D.new(), "Ears")
		for _time in 3:
			ears.sensitivity = -1


func test_a_value_in_a_scene_file_names_the_node_that_it_was_for():
	var file := FileAccess.open("user://messages_guard.tscn", FileAccess.WRITE)
	file.store_line('[gd_scene format=3]\n[node name="Guard" type="Node3D"]')
	file.store_line('[node name="Ears" type="HammeriteAudioReceiver3D" parent="."]\nmin_strength = -5.0')
	file.close()
	expect_message("Audio: Game/Level/Guard/Ears: a receiver's min_strength was negative")
	level.add_child(load("user://messages_guard.tscn").instantiate())
	await ticks(1)


func test_a_node_that_never_gets_a_name_still_gets_its_message():
	expect_message("Audio: HammeriteAudioPortal3D: a portal's closed_loss was negative")
	expect_message("Audio: a link's muffling is refused")
	var nameless := HammeriteAudioPortal3D.new()
	nameless.closed_loss = -1
	var gone := HammeriteAudioLink3D.new()
	gone.muffling = 2
	gone.free()
	await ticks(1)
	nameless.free()


func test_a_bad_sound_names_its_emitter():
	expect_message("Audio: Game/Level/Thief: the loudness of a sound was negative")
	HammeriteAudio.report_sound(&"step", Vector3.ZERO, add(level, Node3D.new(), "Thief"), -1.0)


func test_a_bad_sound_names_its_emitter_on_a_thread():
	var thief := add(level, Node3D.new(), "Thief")
	expect_message("Audio: Thief: the position of a sound was not finite")
	var thread := Thread.new()
	thread.start(func(): HammeriteAudio.report_sound(&"step", Vector3.INF, thief))
	thread.wait_to_finish()


func test_a_value_in_a_resource_names_the_type_or_the_node_that_uses_it():
	expect_message("Audio: \"bell\": a sound type's range was negative")
	level.define(&"bell").range = -1
	expect_message("Audio: Game/Level/Dog: a receiver's type_sensitivity was negative")
	var dog := add(level, HammeriteAudioReceiver3D.new(), "Dog")
	dog.heard_types = [&"bell"]
	dog.type_sensitivity[&"bell"] = -1.0
	HammeriteAudio.report_sound(&"bell", Vector3.ZERO)
	expect_message("Audio: Game/Level/Motor: Each exponent")
	var motor := add(level, HammeriteAudioEngineEmitter3D.new(), "Motor")
	motor.engine_sound = HammeriteAudioEngineSound.new()
	motor.engine_sound.pitch_exponent = -1
	await ticks(2)
