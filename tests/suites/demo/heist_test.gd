extends TestCase
## One scripted player takes the same way through the house, with and without each trick.

const HeistPlayer := preload("heist_player.gd")

var player: HeistPlayer


func before_each():
	var heist = load("res://heist/heist.tscn").instantiate()
	add_child(heist)
	player = HeistPlayer.new(heist)
	add_child(player)
	await player.enter_by_the_kitchen()


func after_each():
	await silence()


func test_a_bottle_and_the_generator_win_the_heist():
	await player.lure_the_porter()
	await player.climb_the_stairs()
	await player.use()
	await player.crack_the_safe()
	check_eq(player.guard("Watchman").state, Guard.State.ON_DUTY)
	await player.get_away()
	check_eq(player.result, "won", str(player.thief.position))


func test_without_a_bottle_the_porter_catches_the_thief():
	await player.climb_the_stairs()
	check_eq(player.result, "caught")
	check_eq(player.guard("Porter").state, Guard.State.CHASING)


func test_without_the_generator_the_watchman_catches_the_thief():
	await player.lure_the_porter()
	await player.climb_the_stairs()
	await player.crack_the_safe()
	check_eq(player.result, "caught")
	check_eq(player.guard("Watchman").state, Guard.State.CHASING)


func test_a_lured_guard_gives_up_and_returns():
	var porter := player.guard("Porter")
	var post := porter.position
	await player.lure_the_porter()
	await player.until(func(): return porter.state == Guard.State.SEARCHING)
	check_near(porter.position, Vector3(0.5, 0, 3.5), 3.0)
	await player.until(func(): return porter.position.distance_to(post) < 1.0)
	check_eq(player.result, "")
	check_eq(porter.state, Guard.State.ON_DUTY)


func test_shutting_a_door_lengthens_the_route():
	var mixer = HammeriteAudio.get_manager(player.heist).mixer
	await player.go(&"sneak", [[-5, -2], [-5, 0], [-7, 4]])
	var open = mixer.get_route(Vector3(-7, 0, 3), Vector3(-7, 1.5, 7)).distance
	await player.use()
	check_near(mixer.get_route(Vector3(-7, 0, 3), Vector3(-7, 1.5, 7)).distance, open + 10.0, 0.1)


func test_the_noise_meter_names_who_would_hear():
	var meter: Label = player.heist.get_node("%Noise")
	await ticks(2)
	check_eq(meter.text, "Walking: nobody would hear")
	Input.action_press(&"run")
	await ticks(2)
	check_eq(meter.text, "Running: the porter would hear")
