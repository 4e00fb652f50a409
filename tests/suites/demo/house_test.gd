extends TestCase

const Player := preload("house_player.gd")

var house: Node3D
var visitor: Visitor
var monster: Monster
var player: Player
var manager: HammeriteAudioManager
## The types of the sounds that the monster has heard, in their order.
var heard := []


func before_each():
	house = load("res://house/house.tscn").instantiate()
	# Godot builds the navigation map on another thread. Each game starts from the same state, however long that takes.
	get_tree().paused = true
	add_child(house)
	player = Player.new(house)
	add_child(player)
	visitor = player.visitor
	monster = player.monster
	manager = HammeriteAudio.get_manager(house)
	monster.get_node("Ears").heard.connect(func(sound): heard.append(sound.type))
	var map := house.get_world_3d().navigation_map
	var region: RID = house.get_node("Rooms").get_rid()
	var is_mapped := func(): return NavigationServer3D.map_get_closest_point_owner(map, Vector3.ZERO) == region
	while not (NavigationServer3D.map_get_iteration_id(map) and is_mapped.call()):
		await ticks(1)
	get_tree().paused = false
	await ticks(3)


func after_each():
	HammeriteAudio.set_headphones(false)
	get_tree().paused = false
	await silence()


## It stands there, and still hears.
func hold_monster_at(place: Vector3):
	monster.set_physics_process(false)
	monster.position = place


## What the doors add to the route between two points.
func loss(from: Vector3, to: Vector3) -> float:
	var route := manager.mixer.get_route(from, to)
	return route.distance - route.length


func hide_in_the_study():
	await player.go(&"", [[7, 4.4], [7, 3], [6.3, 1.7]])
	await player.use("Rooms/Downstairs/Locker")


func test_one_who_lures_it_with_the_radio_and_hides_wins():
	await player.use("BedroomDoor")
	await player.go(&"", [[2, 3], [2, 4.4], [12.5, 4.4]])
	await player.use("KitchenDoor")
	await player.go(&"", [[12.5, 3], [11.6, 1.8]])
	await player.use("Radio", 0.15)
	await player.go(&"", [[12.5, 3], [12.5, 4.4]])
	await hide_in_the_study()
	await player.until(func(): return monster.position.x > 10 and monster.position.y < 1 and monster.position.z < 3)
	check_eq([monster.lead.type, house.get_node("StairDoor").is_open], [&"radio", true], "the radio has drawn it down")

	heard.clear()
	await player.come_out()
	await player.go(&"run", [[7, 3], [7, 4.4], [1, 4.4], [1, 6], [7.5, 6], [11.8, 2.4]])
	await player.use("Keys", 0.0)
	await player.go(&"run", [[7.5, 6], [1, 6], [1, 4.4]])
	await hide_in_the_study()
	check(visitor.has_key and heard.all(func(type): return type == &"radio"), "the radio drowns all else: %s" % [heard])

	await player.until(func(): return monster.position.x < 3)
	check(not house.get_node("Radio/Music").playing, "it has stopped the radio, and gone by")
	await player.until(func(): return monster.position.z > 7)
	await player.come_out()
	await player.go(&"", [[7, 3], [7, 4.4], [13, 4.4]])
	await player.use("FrontDoor")
	await player.go(&"run", [[16, 4.4]])
	check_eq([player.result, house.get_node("Hud/Ending").visible], ["won", true])


func test_one_who_runs_for_the_keys_and_back_is_caught():
	await player.go(&"run", [[2, 2.8]])
	await player.use("BedroomDoor")
	await player.go(&"run", [[2, 4.4], [1, 4.4]])
	await player.use("StairDoor")
	await player.go(&"run", [[1, 6], [7.5, 6], [11.8, 2.4]])
	await player.use("Keys", 0.0)
	await player.go(&"run", [[7.5, 6], [1, 6], [1, 4.4], [13, 4.4]])
	await player.use("FrontDoor")
	await player.go(&"run", [[16, 4.4]])
	check_eq([player.result, monster.mood], ["caught", Monster.Mood.CHARGING])
	check(house.get_node("Hud/Ending").visible)


func test_a_bottle_is_carried_one_at_a_time():
	visitor.position = Vector3(1.4, 0, 2)
	await player.use("Bottles/Bedroom", 0.15)
	var first := visitor.held
	visitor.position = Vector3(7, 0, 1.7)
	await player.use("Bottles/Study", 0.15)
	check(first != null and visitor.held == first)
	check_eq(house.get_node("Hud/Prompt").text, "You can carry only one")


func test_the_front_door_opens_only_with_the_key():
	visitor.position = Vector3(13, 0, 4.4)
	await player.use("FrontDoor")
	house.get_node("FrontDoor").use(monster)
	check_eq([house.get_node("FrontDoor").is_open, house.get_node("Hud/Prompt").text], [false, "Locked"])
	visitor.has_key = true
	await player.use("FrontDoor")
	check(house.get_node("FrontDoor").is_open)


func test_the_monster_prowls_through_every_storey_and_passes_one_who_hides():
	visitor.position = Vector3(6.3, 0, 1.7)
	await player.use("Rooms/Downstairs/Locker")
	monster.prowling_speed = monster.charging_speed
	monster.resting_seconds = 0.5
	for haunt in monster.haunts:
		await player.until(func(): return monster.position.distance_to(haunt.position) < 0.5)
	monster.position = visitor.position + Vector3.BACK * 0.7
	await player.wait(0.6)
	check_eq([player.result, heard], ["", []], "also when it stands at the locker's door")


func test_it_hears_the_breath_of_one_who_only_stands_still():
	visitor.position = Vector3(6.3, 0, 1.7)
	monster.position = Vector3(7, 0, 3.2)
	await player.wait(10)
	check_eq([player.result, heard[0]], ["caught", &"breath"])


func test_a_faint_sound_makes_it_listen_and_a_bottle_draws_it_to_where_that_broke():
	monster.position = Vector3(3, 0, 4.4)
	var moods := []
	monster.mood_changed.connect(moods.append)
	HammeriteAudio.report_sound(&"footstep", Vector3(11, 0, 4.4))
	await player.until(func(): return moods.size() == 2)
	check_eq(moods, [Monster.Mood.LISTENING, Monster.Mood.PROWLING])

	moods.clear()
	monster.position = Vector3(3, 0, 4.4)
	visitor.position = Vector3(7, 0, 1.7)
	await player.use("Bottles/Study", 0.15)
	visitor.position = Vector3(7, 0, 4.4)
	player.throw_at(Vector3(14, 1.6, 4.4))
	visitor.position = Vector3(2.5, 0, 2)
	await player.until(func(): return monster.mood == Monster.Mood.SEARCHING)
	check_eq(moods, [Monster.Mood.LISTENING, Monster.Mood.STALKING, Monster.Mood.SEARCHING])
	check_eq(monster.lead.type, &"bottle")
	check_between(monster.position.x, 11.5, 14)


func test_each_door_and_window_muffles_with_no_portal():
	hold_monster_at(monster.position)
	check_eq(house.find_children("*", "HammeriteAudioPortal3D"), [])
	visitor.has_key = true
	var doors := house.get_children().filter(func(node): return node is Door)
	check_eq(doors.size(), 12)
	for _swing in 2:
		for door in doors:
			var sides = [Vector3(0, 0.8, 0.4), Vector3(0, 0.8, -0.4)].map(door.to_global)
			check_near(loss(sides[0], sides[1]), 0.0 if door.is_open else 10.0, 0.01, door.name)
			door.use(visitor)
		await ticks(30)


func test_the_radio_comes_from_the_kitchen_door_and_clears_when_that_opens():
	visitor.position = Vector3(8, 0, 4.4)
	var music: HammeriteAudioEmitter3D = house.get_node("Radio/Music")
	house.get_node("Radio").use(visitor)
	await ticks(2)
	var shut := music.get_route()
	check_near(shut.apparent_position, Vector3(12.3, 1.2, 3.6), 0.7)
	house.get_node("KitchenDoor").use(visitor)
	await ticks(30)
	check_near(shut.distance - music.get_route().distance, 10.0, 0.1)


func test_the_rain_hides_steps_by_a_window_while_that_is_open():
	hold_monster_at(Vector3(7, 0, 4.4))
	var steps := func(): return manager.hearing.explain(&"footstep", Vector3(8.9, 0, 0.5), monster.get_node("Ears"))
	check(steps.call().begins_with("heard"), steps.call())
	house.get_node("StudyWindow").use(visitor)
	await ticks(30)
	check(steps.call().begins_with("covered") and "Rain" in steps.call(), steps.call())
	check_eq(manager.hearing.get_noise_at(Vector3(12, -2, 2)), 0.0, "none of it gets to the cellar")


func test_its_steps_overhead_come_down_the_stairs_and_get_a_caption():
	visitor.position = Vector3(3, 0, 4.4)
	house.get_node("StairDoor").use(visitor)
	var captions: HammeriteAudioCaptions = house.get_node("Hud/Captions")
	await monster.stepped
	await ticks(2)
	check_between(monster.position.y, 2.5, 3)
	check_near(monster.get_node("Figure/Feet").get_route().apparent_position, Vector3(1.2, 1.5, 5.2), 0.7)
	check("You hear heavy steps" in "".join(captions.get_lines()), str(captions.get_lines()))


func test_the_clock_is_heard_through_the_vent_which_one_has_to_crawl_through():
	visitor.position = Vector3(10, 0, 8.4)
	player.look_at(Vector3(14, 1.6, 8.4))
	Input.action_press(&"move_up")
	await ticks(60)
	check_between(visitor.position.x, 10.5, 10.8, "standing")
	check_near(house.get_node("Clock").get_route().apparent_position, Vector3(11, 0.6, 8.3), 0.5)
	Input.action_press(&"sneak")
	await ticks(150)
	check_between(visitor.position.x, 13, 14)


func test_the_cellar_rings_and_the_bedroom_does_not():
	check_between(manager.mixer.get_room(Vector3(7, -1.5, 4)).decay_seconds, 2, 10)
	check_between(manager.mixer.get_room(Vector3(2.5, 1.5, 2)).decay_seconds, 0.1, 0.7)


func test_a_key_switches_to_headphones_and_back():
	for is_on in [true, false]:
		player.press(&"headphones")
		await ticks(2)
		check_eq([HammeriteAudio.is_using_headphones(), ": on" in house.get_node("Hud/Switches").text], [is_on, is_on])


func test_a_key_lets_every_sound_through_the_walls_and_back():
	for is_plain in [true, false]:
		player.press(&"wait")
		var shot := HammeriteAudio.play_one_shot(Door.CREAK, &"", Vector3.ONE)
		var share := 0.0 if is_plain else 1.0
		check_eq([house.get_node("Clock").occlusion, shot.occlusion, manager.room_reverb], [share, share, share])
		check_eq(house.get_node("Comparison/PlainRain").playing, is_plain)
		check_eq(house.get_node("Rain").volume_db == Comparison.SILENT_DB, is_plain)
