extends TestCase
## The addon can be unloaded and loaded again, and leaves nothing of its own in the engine meanwhile.
##
## A script that names one of the addon's classes would not outlive it, so this one makes them all by name.

signal ticked

const MANIFEST := "res://addons/hammerite_audio/hammerite_audio.gdextension"
const SOUND := Vector3(3, 1, 0)

var hum := Tones.loop()


func _physics_process(_delta):
	ticked.emit()


func test_it_can_be_unloaded_after_a_level_and_works_again():
	await check_nothing_is_left_after(func():
		(await playing_level()).free()
		await Mixer.wait_until_released(get_tree()))


func test_it_can_be_unloaded_in_the_frame_that_frees_a_sounding_level():
	await check_nothing_is_left_after(func(): (await playing_level()).free())


func test_it_can_be_unloaded_while_calls_to_it_are_deferred():
	# This node's tick comes after the manager has deferred the end of its own, and before that call is made.
	process_physics_priority = 1
	await check_nothing_is_left_after(func():
		var level := await playing_level()
		await ticked
		call_static("play_at", [hum, &"step", SOUND])
		call_static("report_sound", [&"hum", SOUND, null, 1.0, RefCounted.new()])
		level.free()
		check(call_static("play_one_shot", [hum, &"", SOUND]).get_parent() == null, "it waits for a parent"))


func test_a_one_shot_that_belongs_to_no_level_goes_with_the_addon():
	add_child(Camera3D.new())
	var long := Tones.wav([Tones.LOW], 2.0)
	await check_nothing_is_left_after(func():
		var shot: Node = call_static("play_one_shot", [long, &"", SOUND])
		await ticks(3)
		check(shot.playing and shot.get_parent() == get_tree().root))


## A room that rings, with a wall between a playing emitter and a guard who has heard it.
func playing_level() -> Node3D:
	var level := Node3D.new()
	for wall in [AABB(Vector3(-6, -1, -6), Vector3(12, 1, 12)), AABB(Vector3(1, 0, -1), Vector3(0.2, 3, 2))]:
		var shape := CollisionShape3D.new()
		shape.shape = BoxShape3D.new()
		shape.shape.size = wall.size
		shape.position = wall.get_center()
		level.add_child(StaticBody3D.new())
		level.get_child(-1).add_child(shape)
	var manager := made("HammeriteAudioManager", {debug_draw = true, room_reverb = 1.0})
	var ear := made("HammeriteAudioReceiver3D", {position = Vector3.UP})
	var emitter := made("HammeriteAudioEmitter3D", {stream = hum, sound_type = &"hum", position = SOUND})
	for node in [manager, ear, emitter, Camera3D.new()]:
		level.add_child(node)
	ear.add_heard_type(&"hum")
	add_child(level)
	emitter.play()
	var distance: float = (await ear.heard).distance
	check_between(distance, 3.3, 5.0, "the sound goes round the wall")
	await ticks(5)
	check(emitter.playing)
	return level


## The engine keeps what it makes at the first use of a world or a font. What the addon leaves comes with each use.
func check_nothing_is_left_after(use: Callable):
	var counts := []
	for turn in 3:
		await use.call()
		counts.append(await census_while_unloaded())
	check_eq(counts[2], counts[1])
	check_eq([counts[2].physics_frame, counts[2].node_added, counts[2].monitors], [0, 0, 0])
	check(not counts[2].loads_vehicles)


func census_while_unloaded() -> Dictionary:
	check_eq(GDExtensionManager.unload_extension(MANIFEST), GDExtensionManager.LOAD_STATUS_OK)
	check(not ClassDB.class_exists("HammeriteAudioManager"))
	await Mixer.wait_until_released(get_tree())
	await ticks(2)
	var counts := {
		objects = Performance.get_monitor(Performance.OBJECT_COUNT),
		monitors = Performance.get_custom_monitor_names().size(),
		loads_vehicles = "ini" in ResourceLoader.get_recognized_extensions_for_type(""),
	}
	for description in get_tree().get_signal_list():
		counts[description.name] = get_tree().get_signal_connection_list(description.name).size()
	check_eq(GDExtensionManager.load_extension(MANIFEST), GDExtensionManager.LOAD_STATUS_OK)
	return counts


func made(name_of_class: StringName, properties: Dictionary) -> Node:
	var node: Node = ClassDB.instantiate(name_of_class)
	for property in properties:
		check(property in node, property)
		node.set(property, properties[property])
	return node


func call_static(method: StringName, arguments: Array):
	return ClassDB.callv("class_call_static", ["HammeriteAudio", method] + arguments)
