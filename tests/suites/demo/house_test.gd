extends TestCase

var house: Node3D
var visitor: CharacterBody3D


func before_each():
	house = load("res://house/house.tscn").instantiate()
	add_child(house)
	visitor = house.get_node("Visitor")
	await ticks(3)


func after_each():
	Input.action_release(&"move_up")
	Input.action_release(&"sneak")
	await silence()


func walk_east_from(start: Vector3, seconds: float):
	visitor.position = start
	Input.action_press(&"move_up")
	await ticks(roundi(seconds * 60))


func press(action: StringName):
	var event := InputEventAction.new()
	event.action = action
	event.pressed = true
	Input.parse_input_event(event)
	await ticks(2)


func test_the_radio_comes_from_the_kitchen_door_and_clears_when_that_opens():
	var radio: HammeriteAudioEmitter3D = house.get_node("Radio")
	var shut := radio.get_route()
	check_near(shut.apparent_position, Vector3(12.3, 1.2, 3.6), 0.7)
	house.get_node("KitchenDoor").use(visitor)
	await ticks(30)
	check_near(shut.distance - radio.get_route().distance, 10.0, 0.1)


func test_the_use_key_opens_the_door_that_one_faces():
	visitor.position = Vector3(12.5, 0, 4.6)
	visitor.rotation = Vector3.ZERO
	await ticks(2)
	await press(&"use")
	await ticks(30)
	check_eq(house.get_node("KitchenDoor/Portal").openness, 1.0)


func test_the_mesh_is_a_default_bake_which_no_door_lets_through():
	var mesh: NavigationMesh = house.get_node("Rooms").navigation_mesh
	check_between(mesh.get_polygon_count(), 30, INF)
	check_eq(mesh.agent_radius, NavigationMesh.new().agent_radius)
	var manager := HammeriteAudio.get_manager(house)
	check(manager.mixer.get_route(Vector3(2.5, 1.5, 2), Vector3(7, 1.5, 2)).reachable)
	manager.through_air = false
	check(not manager.mixer.get_route(Vector3(2.5, 1.5, 2), Vector3(7, 1.5, 2)).reachable)


func test_the_lodger_steps_overhead_and_the_sound_comes_down_the_stairs():
	var feet: HammeriteAudioEmitter3D = house.get_node("Lodger/Feet")
	await house.get_node("Lodger").stepped
	check(feet.playing)
	check_between(feet.global_position.y - visitor.position.y, 2.5, 3)
	check_near(feet.get_route().apparent_position, Vector3(0.65, 1.5, 5.2), 0.7)


func test_the_clock_is_heard_through_the_vent_which_one_has_to_crawl_through():
	await walk_east_from(Vector3(10, 0, 8.4), 2)
	check_between(visitor.position.x, 10.5, 10.8, "standing")
	check_near(house.get_node("Clock").get_route().apparent_position, Vector3(11, 0.6, 8.3), 0.5)
	Input.action_press(&"sneak")
	await ticks(150)
	check_between(visitor.position.x, 13, 14)


func test_both_stairs_can_be_walked_and_the_cellar_rings():
	await walk_east_from(Vector3(0.6, 0, 8.35), 4)
	check_near(visitor.position.y, 2.8, 0.05)
	await walk_east_from(Vector3(0.6, 0, 7.05), 4)
	check_near(visitor.position.y, -3.0, 0.05)
	var mixer: HammeriteAudioMixer = HammeriteAudio.get_manager(house).mixer
	check_between(mixer.get_room(Vector3(7, -1.5, 4)).decay_seconds, 2, 10)
	check_between(mixer.get_room(Vector3(2.5, 1.5, 2)).decay_seconds, 0.1, 0.7)


func test_the_key_switches_every_emitter_to_its_plain_twin():
	await press(&"wait")
	var twin: AudioStreamPlayer3D = house.get_node("Radio").get_child(0)
	check_eq([house.get_node("Radio").volume_db, twin.volume_db, twin.playing], [-80.0, 0.0, true])
