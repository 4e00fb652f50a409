extends TestCase
## Turns owe nothing to the clock.

const EAR := Vector3(0, 1.6, 0)
const MANUAL := {listen_mode = HammeriteAudioReceiver3D.LISTEN_MANUAL}
const CRATE := Vector3(2, 3, 2)
const TYPES := [&"step", &"saw", &"thunder"]
const PLAN := [
	"####################",
	"#......#...........#",
	"#......#.....#.....#",
	"#............#.....#",
	"#......#.....#.....#",
	"###.######.#########",
	"#..................#",
	"#..................#",
	"####################",
]


func saw_at(level: Node, at) -> Node:
	var saw: Node = HammeriteAudioEmitter2D.new() if at is Vector2 else HammeriteAudioEmitter3D.new()
	saw.sound_type = &"saw"
	saw.position = at
	level.add_child(saw)
	saw.play()
	return saw


func test_each_turn_brings_a_playing_emitter_once_from_where_it_is():
	var level := TestLevel.open_ground(self)
	var ear := level.ear(EAR, TYPES, MANUAL)
	var saw := saw_at(level, EAR + Vector3.RIGHT * 18)
	var turns := []
	for wait in [0, 0, 3, 100, 0]:
		await ticks(wait)
		saw.position.x -= 2
		turns.append(ear.listen().map(func(sound): return [roundi(sound.position.x), sound.is_repeat]))
	check_eq(turns, [[[16, false]], [[14, true]], [[12, true]], [[10, true]], [[8, true]]])
	await ticks(40)
	saw.stop()
	check_eq(ear.listen(), [])


func test_one_guard_s_turn_brings_another_nothing():
	var level := TestLevel.open_ground(self)
	var ears := [level.ear(EAR, TYPES, MANUAL), level.ear(EAR, TYPES, MANUAL), level.ear(EAR, TYPES)]
	saw_at(level, EAR + Vector3.RIGHT)
	for _turn in 3:
		ears[0].listen()
	ears[1].listen()
	await ticks(40)
	check_eq(ears.map(func(ear): return ear.sounds.size()), [3, 1, 2])


func test_an_emitter_that_has_stopped_or_does_not_repeat_is_heard_once_from_where_it_began():
	var level := TestLevel.open_ground(self)
	var ear := level.ear(EAR, TYPES, MANUAL)
	var saws := [saw_at(level, EAR + Vector3.RIGHT * 4), saw_at(level, EAR + Vector3.RIGHT * 5)]
	saws[1].report_interval = 0
	await ticks(70)
	saws[0].stop()
	saws[1].position.x = 6
	check_eq(ear.listen().map(func(sound): return roundi(sound.position.x)), [4, 5])
	check_eq(ear.listen(), [])


func test_a_sound_covers_for_one_turn_however_long_that_takes_and_also_in_a_saved_game():
	var level := TestLevel.open_ground(self)
	level.define(&"thunder", {strength = 400, range = 5, covers = true})
	var ear := level.ear(EAR + Vector3.RIGHT * 10, [&"step"], MANUAL)
	HammeriteAudio.report_sound(&"thunder", EAR)
	await ticks(60)
	check_eq(level.manager.set_state(JSON.parse_string(JSON.stringify(level.manager.get_state()))), OK)
	for expected in [0, 1]:
		HammeriteAudio.report_sound(&"step", EAR)
		check_eq(ear.listen().size(), expected)


func test_a_preview_errs_as_the_next_turn_does():
	var level := TestLevel.open_ground(self)
	var ear := level.ear(EAR, TYPES, MANUAL)
	var thief := Node.new()
	add_child(thief)
	for wait in [0, 0, 90, 0]:
		await ticks(wait)
		var guess: Vector3 = level.manager.hearing.preview(&"step", Vector3(18, 0, 0), thief)[0].direction
		HammeriteAudio.report_sound(&"step", Vector3(18, 0, 0), thief)
		check_eq(ear.listen()[0].direction, guess)


func test_a_wall_that_is_moved_counts_in_the_same_frame():
	var level := TestLevel.two_rooms(self)
	var slab := level.block(Rect2(9.8, 0.2, 0.4, 2), 0, 3)
	var ears := range(6).map(func(_number): return level.ear(Vector3(14, 1.6, 5), TYPES, MANUAL))
	for turn in 4:
		slab.position.z = 5.0 if turn % 2 else 1.2
		HammeriteAudio.report_sound(&"step", Vector3(6, 0, 5))
		check_eq(ears.map(func(ear): return ear.listen().size()).count(1), 0 if turn % 2 else 6)


func test_a_link_counts_in_the_frame_in_which_it_is_switched():
	var level := TestLevel.open_ground(self)
	var ear := level.ear(EAR, TYPES, MANUAL)
	var tube := HammeriteAudioLink3D.new()
	tube.start_position = EAR + Vector3.RIGHT
	tube.end_position = EAR + Vector3.RIGHT * 27
	tube.length = 1
	level.add_child(tube)
	for is_on in [true, false, true]:
		tube.enabled = is_on
		HammeriteAudio.report_sound(&"step", EAR + Vector3.RIGHT * 28)
		check_eq(ear.listen().size(), int(is_on))


func test_random_games_bring_the_same_events_at_any_speed():
	for is_flat in [false, true]:
		for game in 3:
			var quick := await play(is_flat, game, 0)
			var slow := await play(is_flat, game, 80)
			check_between(quick.size(), 100, INF)
			check_eq(quick.size(), slow.size())
			for at in mini(quick.size(), slow.size()):
				if not check_eq(slow[at], quick[at], "game %d, flat: %s, event %d" % [game, is_flat, at]):
					break


## All events of one game. Up to [param longest_wait] ticks pass before each move.
func play(is_flat: bool, game: int, longest_wait: int) -> Array:
	var moves := RandomNumberGenerator.new()
	var waits := RandomNumberGenerator.new()
	moves.seed = game
	waits.seed = game
	var level: Node = TileLevel.new(self).paint(PLAN) if is_flat else TestLevel.two_rooms(self, [2.0, 8.0])
	var place := func():
		var at := Vector2(moves.randf_range(1.2, 18.8), moves.randf_range(1.2, 7.8))
		return at * TileLevel.TILE if is_flat else Vector3(at.x, 1.6, at.y)
	var door: Node = HammeriteAudioPortal2D.new() if is_flat else level.portal(Vector2(10, 2))
	if is_flat:
		door.position = level.at(3, 5)
		level.add_child(door)
	var crate: Node = level.body(CircleShape2D.new(), place.call()) if is_flat else level.box(place.call(), CRATE)
	level.manager.seed = game
	level.manager.speed_of_sound = 20
	level.define(&"saw", {strength = 120, range = 12, covers = true})
	level.define(&"thunder", {strength = 300, range = 9, covers = true, background = true, duration = 0.5})
	var events := []
	var ears := []
	for number in 6:
		var settings := MANUAL.merged({memory_turns = 2, clear_strength = 150, heard_types = TYPES})
		ears.append(level.ear(place.call(), settings) if is_flat else level.ear(place.call(), TYPES, settings))
		for event in ["heard", "drowned"]:
			# The nodes' paths differ from game to game.
			var note := func(sound):
				events.append([number, event, sound.to_dictionary().merged({emitter = 0, receiver = 0}, true)])
			ears[-1].connect(event, note)
	var saws := [saw_at(level, place.call()), saw_at(level, place.call())]
	for _move in 150:
		if longest_wait and waits.randf() < 0.25:
			await ticks(waits.randi_range(1, longest_wait))
		var ear: Node = ears[moves.randi() % ears.size()]
		var saw: Node = saws[moves.randi() % 2]
		match moves.randi() % 12:
			0, 1, 2:
				level.manager.hearing.report_sound(&"step", place.call(), ear, moves.randf_range(0.5, 2))
			3:
				level.manager.hearing.report_sound(&"thunder", place.call())
			4:
				[ear, saw, crate][moves.randi() % 3].position = place.call()
			5:
				saw.loudness = moves.randf_range(0.3, 2)
			6:
				saw.playing = moves.randf() < 0.7
			7:
				door.openness = moves.randi() % 2
			_:
				events.append([ear.get_noise_level(), ear.listen().size(), ear.get_remembered().size()])
	level.free()
	return events
