extends TestCase

const HERE := Vector3(0, 1.6, 0)
const FIXTURES := "res://fixtures/saved_state/"


func check_same(events: Array, expected: Array):
	for at in mini(events.size(), expected.size()):
		if not check_eq(events[at], expected[at], "event %d" % at):
			return
	check_eq(events.size(), expected.size())


## Returns the game, which has played to its end, and the state that it had on the way.
func play_through() -> Array:
	var game := Alert.new(self)
	await game.become_ready()
	game.add_radio()
	await game.play(0, Alert.SAVED_AT)
	var state := game.manager.get_state()
	game.events = []
	await game.play(Alert.SAVED_AT, Alert.LAST_TICK)
	var kinds := game.events.filter(func(event): return event is Array).map(func(event): return event[0])
	check(kinds.count("heard") > 20 and kinds.count("drowned") > 3, str(kinds))
	return [game, state]


## A guard who remembers one step, is masked by it, and has a second on its way and a third in the queue.
func small_game(is_played := true) -> TestLevel:
	var level := TestLevel.open_ground(self)
	level.manager.speed_of_sound = 10
	level.ear(HERE).name = "Guard"
	level.region.name = "Thief"
	if is_played:
		level.manager.seed = 7
		HammeriteAudio.report_sound(&"step", HERE + Vector3(12, 0, 0), level.region, 1.0, "travelling")
		HammeriteAudio.report_sound(&"step", HERE, level.region, 2.0, {floor = &"gravel", at = Vector2i(1, 2)})
		await ticks(3)
		HammeriteAudio.report_sound(&"step", HERE + Vector3(0, 0, 16), null, 1.0, "queued")
	return level


func test_a_game_goes_on_in_a_new_process_as_if_it_had_never_stopped():
	var played := await play_through()
	var files := ["state.json", "events.bin"].map(
		func(file): return ProjectSettings.globalize_path("user://%d_%s" % [OS.get_process_id(), file])
	)
	FileAccess.open(files[0], FileAccess.WRITE).store_string(JSON.stringify(JSON.from_native(played[1])))
	var arguments := ["--headless", "--fixed-fps", "60", "--quit-after", "100000"]
	arguments += ["--path", ProjectSettings.globalize_path("res://"), "-s", "res://support/load_alert.gd", "--"]
	var output := []
	check_eq(OS.execute(OS.get_executable_path(), arguments + files + [str(path_finder)], output, true), OK)
	check("ERROR" not in output[0] and "WARNING" not in output[0], output[0])
	check_same(FileAccess.open(files[1], FileAccess.READ).get_var(), played[0].events)
	files.map(DirAccess.remove_absolute)


func test_a_quick_load_in_the_same_level_plays_the_same_again():
	var played := await play_through()
	var game: Alert = played[0]
	var expected := game.events
	game.events = []
	game.manager.seed = 1
	HammeriteAudio.report_sound(&"crash", HERE)
	check_eq(game.manager.set_state(bytes_to_var(var_to_bytes(played[1]))), OK)
	await game.play(Alert.SAVED_AT, Alert.LAST_TICK)
	check_same(game.events, expected)
	check_eq(game.manager.seed, -(1 << 62) - 12345)


func test_the_state_that_release_0_2_saved_still_loads():
	await check_loads("version_1.json")


func test_the_state_that_release_0_3_saved_still_loads():
	await check_loads("version_1_of_0.3.json")


## The file holds the state of [method small_game].
func check_loads(file: String):
	var saved := FileAccess.get_file_as_string(FIXTURES + file)
	var level := await small_game(false)
	var guard: TestEar = level.get_node("Guard")
	check_eq(level.manager.set_state(JSON.to_native(JSON.parse_string(saved))), OK)
	var remembered := guard.get_remembered()[0]
	check_eq([remembered.strength, remembered.emitter, remembered.receiver], [200.0, level.region, guard])
	check_eq([remembered.data, guard.get_noise_level()], [{floor = &"gravel", at = Vector2i(1, 2)}, 200.0])
	await ticks(100)
	check_eq([guard.strengths(), guard.sounds.map(func(sound): return sound.data)], [[40, 20], ["travelling", "queued"]])
	check_near(guard.sounds[1].direction, Vector3(0.532826, 0, 0.846224), 0.0001, "as in the game that was saved")


func test_a_save_in_a_handler_or_behind_a_budget_keeps_the_sounds_that_are_still_to_come():
	for budget in [0.0, 0.000001]:
		var level := TestLevel.open_ground(self)
		level.manager.tick_budget_ms = budget
		var ears := range(3).map(func(_number): return level.ear(HERE))
		var states := []
		ears[0].heard.connect(func(_sound): states.append(level.manager.get_state()))
		for loudness in [1.0, 1.5]:
			HammeriteAudio.report_sound(&"step", HERE, null, loudness)
		await level.until_worked_out()
		ears.map(func(ear): ear.sounds.clear())
		check_eq(level.manager.set_state(states[0]), OK)
		await level.until_worked_out()
		check_eq(ears.map(func(ear): return ear.strengths()), [[63], [150, 63], [150, 63]])
		level.free()


func test_a_handler_may_load():
	var level := await small_game()
	var state := level.manager.get_state()
	var guard: TestEar = level.get_node("Guard")
	guard.heard.connect(func(_sound): check_eq(level.manager.set_state(state), OK), CONNECT_ONE_SHOT)
	await ticks(200)
	check_eq(guard.sounds.slice(1).map(func(sound): return sound.data), ["travelling", "travelling", "queued"])


func test_nodes_that_are_gone_cost_only_themselves_and_one_message():
	expect_message("set_state() loaded all but 2 of the saved nodes")
	var level := await small_game()
	var others := [level.ear(HERE), HammeriteAudioEmitter3D.new(), Node.new()]
	others[1].sound_type = &"hum"
	others.slice(1).map(level.add_child)
	others[1].play()
	HammeriteAudio.report_sound(&"step", HERE, others[1], 3.0)
	HammeriteAudio.report_sound(&"step", HERE, others[2], 3.0)
	others.pop_back().free()
	var state := level.manager.get_state()
	others.map(func(node): node.free())
	var newcomer := level.ear(HERE)
	HammeriteAudio.report_sound(&"step", HERE)
	await ticks(1)
	check_eq(level.manager.set_state(state), OK)
	check_eq(newcomer.get_remembered(), [])
	await ticks(100)
	var emitters: Array = level.get_node("Guard").get_remembered().map(func(sound): return sound.emitter)
	check_eq(emitters, [null, level.region, null, null, level.region])


func test_data_that_cannot_be_stored_costs_only_itself_and_no_object_comes_from_a_state():
	expect_message("get_state() saved the data of some sounds as null")
	expect_message("set_state() loaded all but the data")
	var level := TestLevel.open_ground(self)
	var ear := level.ear(HERE)
	var circle := []
	circle.append(circle)
	var no_nodes: Array[Node] = []
	var kept := [PackedByteArray([1])]
	for data in [self, [{a = RefCounted.new()}], check, circle, no_nodes, kept]:
		HammeriteAudio.report_sound(&"step", HERE, null, 1.0, data)
	await ticks(1)
	var state := level.manager.get_state()
	circle.clear()
	kept[0].append(2)
	var remembered := func(): return ear.get_remembered().map(func(sound): return sound.data)
	check_eq(level.manager.set_state(state), OK)
	check_eq(remembered.call(), [null, null, null, null, null, [PackedByteArray([1])]])
	state.data[0] = [RefCounted.new()]
	check_eq(level.manager.set_state(state), OK)
	check_eq(remembered.call(), [null, null, null, null, null, null])


func test_a_newer_state_and_a_manager_out_of_the_tree_are_refused():
	expect_message("from a newer version")
	expect_message("not in the scene tree")
	var level := await small_game()
	var state := level.manager.get_state()
	check_eq(level.manager.set_state(state.merged({version = 2}, true)), ERR_FILE_UNRECOGNIZED)
	remove_child(level)
	check_eq([level.manager.set_state(state), level.manager.get_state()], [ERR_UNCONFIGURED, {}])
	level.free()


## Each container in the value, with each of its keys.
func places_in(value) -> Array:
	var places := []
	for key in value.keys() if value is Dictionary else range(value.size()) if value is Array else []:
		places += [[value, key]] + places_in(value[key])
	return places


func test_a_state_with_any_value_broken_is_refused_whole_or_is_safe():
	allow_messages("Hammerite Audio: set_state()")
	var level := await small_game()
	var guard: TestEar = level.get_node("Guard")
	var good := level.manager.get_state()
	check_eq(level.manager.set_state(good), OK)
	var broken := good.duplicate(true)
	var counts := {refused = 0, taken = 0}
	for place in places_in(broken):
		var before = place[0][place[1]]
		for value in [null, -1, 1 << 40, (1 << 63) - 1, NAN, 1e30, 1e300, "", "NaN", "inf", "a::b", [], {}, Vector3.ONE]:
			place[0][place[1]] = value
			var state := level.manager.get_state()
			if level.manager.set_state(broken) == OK:
				counts.taken += 1
				guard.listen()
				check(guard.get_remembered().all(func(sound): return is_finite(sound.strength + sound.distance)))
				await ticks(1)
				level.manager.set_state(good)
			else:
				counts.refused += 1
				check_eq(level.manager.get_state(), state)
		place[0][place[1]] = before
	check(counts.refused > 4 * counts.taken and counts.taken > 0, str(counts))
