class_name TrimmedCase
extends TestCase
## A test for an engine that lacks many classes. It names none that such an engine can be built without.

var microphone := AudioEffectCapture.new()


func _init():
	microphone.buffer_length = 5.0
	AudioServer.add_bus_effect(0, microphone)
	# With a second bus, emitters look for the areas that could send them there.
	AudioServer.add_bus()


func _exit_tree():
	AudioServer.remove_bus_effect(0, 0)
	AudioServer.remove_bus(1)


func after_each():
	await silence()


func add(node: Node, properties := {}) -> Node:
	for property in properties:
		check(property in node, property)
		node.set(property, properties[property])
	add_child(node)
	return node


func check_engine_lacks(classes: Array):
	check_eq(classes.filter(ClassDB.class_exists), [])


## What the player hears, once every glide has ended.
func listen() -> Recording:
	for seconds in [0.6, 0.25]:
		microphone.clear_buffer()
		while microphone.get_frames_available() < seconds * AudioServer.get_mix_rate():
			await get_tree().process_frame
	return Recording.new(microphone.get_buffer(microphone.get_frames_available()))


## Calls every method of every class that this engine can make, and changes each of its switches. Returns how many
## classes that was. [param known] has the objects to use, by class, and one is made of each class that it lacks.
func use_the_whole_api(known: Dictionary) -> int:
	allow_messages("Hammerite Audio: ")
	var objects := known.merged({&"Node": self, &"AudioStream": Tones.loop()})
	for name: StringName in Api.classes():
		if name not in objects and ClassDB.can_instantiate(name):
			objects[name] = ClassDB.instantiate(name)
			if objects[name] is Node:
				add_child(objects[name])
	var names := Api.classes().filter(func(name): return name in objects)
	for name in names:
		for property in Api.properties(name).filter(func(property): return property.type == TYPE_BOOL):
			for turn in 2:
				objects[name].set(property.name, not objects[name].get(property.name))
				await ticks(1)
	for name in names + ["HammeriteAudio", "HammeriteAudio2D"]:
		for method in Api.methods(name).filter(func(method): return not method.name.begins_with("set_")):
			var arguments: Array = method.args.map(WildValues.tame.bind(objects))
			if name in objects:
				objects[name].callv(method.name, arguments)
			else:
				ClassDB.callv("class_call_static", [name, method.name] + arguments)
			await ticks(1)
	return names.size()
