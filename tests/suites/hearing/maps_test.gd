extends TestCase

const SOUND := Vector3(7, 0, 2)
const NEXT_ROOM := Vector3(13, 1.6, 2)


class Stamper:
	extends Node3D

	func _ready():
		HammeriteAudio.report_sound(&"step", SOUND, self)


## Baked and out of the tree, as a loaded scene is.
func loaded_level(doors := [8.0]) -> TestLevel:
	var level := TestLevel.two_rooms(self, doors).bake()
	remove_child(level)
	return level


func player_ear() -> TestEar:
	var ear := TestEar.new()
	ear.heard_types = [&"step"]
	ear.position = NEXT_ROOM
	add_child(ear)
	return ear


func test_a_sound_made_in_ready_is_heard_once_by_the_right_way():
	var level := loaded_level()
	var ears := [level.ear(NEXT_ROOM), level.ear(NEXT_ROOM, [&"step"], {listen_mode = 1})]
	level.add_child(Stamper.new())
	level.move_child(level.get_child(-1), 0)
	level.move_child(level.region, -1)
	add_child(level)
	await ticks(30)
	ears[1].listen()
	for ear in ears:
		check_eq(ear.sounds.size(), 1)
		check_between(ear.sounds[0].distance, 12.4, 13.6)


func test_a_sound_waits_for_a_bake_on_a_thread():
	var level := TestLevel.two_rooms(self, [8.0])
	var ear := level.ear(NEXT_ROOM)
	level.region.navigation_mesh = TestLevel.new_mesh()
	level.region.bake_navigation_mesh(true)
	HammeriteAudio.report_sound(&"step", SOUND)
	await level.region.bake_finished
	await ticks(2)
	check_eq(ear.sounds.size(), 1)
	check_between(ear.sounds[0].distance, 12.4, 13.6)


func test_a_sound_does_not_wait_for_a_further_chunk_to_bake():
	var level := TestLevel.two_rooms(self, [8.0]).bake()
	var ear := level.ear(NEXT_ROOM)
	await ticks(1)
	var chunk := NavigationRegion3D.new()
	chunk.navigation_mesh = TestLevel.new_mesh()
	level.add_child(chunk)
	level.slab(Rect2(100, 0, 10, 10)).reparent(chunk)
	chunk.bake_navigation_mesh(true)
	HammeriteAudio.report_sound(&"step", SOUND)
	check_eq([chunk.is_baking(), ear.listen().size()], [true, 1])
	await chunk.bake_finished


func test_a_player_who_stays_hears_each_level_in_turn():
	var ear := player_ear()
	var old: TestLevel
	for door in [8.0, 2.0, 8.0]:
		var level := loaded_level([door])
		add_child(level)
		check_eq(HammeriteAudio.get_manager(ear), level.manager, "the newest")
		if old:
			old.free()
		old = level
		HammeriteAudio.report_sound(&"step", SOUND, level)
		await ticks(1)
	check_eq(ear.sounds.map(func(sound): return roundi(sound.distance)), [13, 6, 13])


func test_the_older_manager_takes_over_when_the_newer_leaves():
	var level := TestLevel.two_rooms(self, [2.0]).bake()
	level.portal(Vector2(10, 2), 0.0)
	var ear := level.ear(NEXT_ROOM)
	var newer := HammeriteAudioManager.new()
	add_child(newer)
	check(newer.hearing.anyone_hears(&"step") and not level.manager.hearing.anyone_hears(&"step"))
	check_near(newer.mixer.get_route(SOUND, NEXT_ROOM).distance, 16.2, 0.1)
	newer.free()
	HammeriteAudio.report_sound(&"step", SOUND)
	await ticks(1)
	check_near(ear.sounds[0].distance, 16.2, 0.1)


func test_two_worlds_never_hear_each_other():
	var viewport := SubViewport.new()
	viewport.own_world_3d = true
	add_child(viewport)
	var levels := [TestLevel.open_ground(self), TestLevel.open_ground(viewport)]
	var ears := levels.map(func(level): return level.ear(NEXT_ROOM))
	HammeriteAudio.report_sound(&"step", SOUND, levels[1], 1.0, "inner")
	HammeriteAudio.report_sound(&"step", SOUND, null, 1.0, "root")
	await ticks(1)
	check_eq(ears.map(func(ear): return ear.sounds.map(func(sound): return sound.data)), [["root"], ["inner"]])
	levels[0].free()
	HammeriteAudio.report_sound(&"step", SOUND)
	await ticks(1)
	check_eq(ears[1].sounds.size(), 2, "the only map")
	expect_message("no HammeriteAudioManager")
	HammeriteAudio.report_sound(&"step", SOUND, self)
	await ticks(1)
	check_eq(ears[1].sounds.size(), 2, "the emitter is in the other world")


func test_hearing_and_mixer_are_valid_from_construction():
	var manager := HammeriteAudioManager.new()
	var mixer := manager.mixer
	check(not manager.hearing.anyone_hears(&"step"))
	manager.free()
	expect_message("not in the scene tree")
	check(not mixer.get_route(SOUND, NEXT_ROOM).reachable)


func test_a_scene_loads_and_instantiates_on_threads():
	var level := loaded_level()
	level.define(&"step", {strength = 200, falloff = Curve.new()}).falloff.add_point(Vector2(0, 1))
	level.portal(Vector2(10, 8), 0.5)
	var receiver := HammeriteAudioReceiver3D.new()
	receiver.name = "Ears"
	receiver.heard_types = [&"step"]
	receiver.position = NEXT_ROOM
	level.add_child(receiver)
	level.set_script(null)
	for node in level.find_children("*", "", true, false):
		node.owner = level
	var scene := PackedScene.new()
	scene.pack(level)
	ResourceSaver.save(scene, "user://threaded_level.tscn")
	level.free()
	ResourceLoader.load_threaded_request("user://threaded_level.tscn", "", true)
	var thread := Thread.new()
	scene = ResourceLoader.load_threaded_get("user://threaded_level.tscn")
	thread.start(scene.instantiate)
	var loaded: Node = thread.wait_to_finish()
	add_child(loaded)
	HammeriteAudio.report_sound(&"step", SOUND)
	var sounds: Array = loaded.get_node("Ears").listen()
	check_near(sounds[0].strength, 200.0)
	check_between(sounds[0].distance, 17.4, 18.6)
