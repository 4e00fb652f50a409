extends TestCase

const KEYS := {"a": Vector2i.LEFT, "d": Vector2i.RIGHT, "w": Vector2i.UP, "s": Vector2i.DOWN, ".": Vector2i.ZERO}
const STORY := 1

var chase: Node3D
var results := []
var captions := []


func before_each():
	chase = load("res://chase/chase.tscn").instantiate()
	chase.story = STORY
	chase.ended.connect(results.append)
	chase.get_node("Hud/Captions").captioned.connect(func(text, _sound): captions.append(text))
	add_child(chase)
	var mixer = HammeriteAudio.get_manager(chase).mixer
	while not mixer.get_route(chase.get_node("Billy").position, chase.get_node("Key").position).reachable:
		await ticks(1)


func after_each():
	await silence()


# A capital is a dash.
func play(moves: String):
	for move in moves:
		chase.play_turn(KEYS[move.to_lower()], move != move.to_lower())
		await ticks(1)


# Billy cheats, and knows where the killer is. He heads for his goal by squares that he can reach well before him.
func careful_move() -> String:
	var board: Board = chase.get_node("Board")
	var goal: Vector3 = chase.get_node("Gate" if chase.has_key else "Key").position
	var best := "."
	var least := INF
	for move in "wasd.WASD":
		var square: Vector2i = chase.get_node("Billy").square
		var is_dash: bool = move != move.to_lower()
		var cost := 2.5 if is_dash else 0.0
		for step in 0 if move == "." else 2 if is_dash else 1:
			if not board.can_step(square, KEYS[move.to_lower()]) or square == chase.get_node("Killer").square:
				cost = INF
				break
			square += KEYS[move.to_lower()]
			cost += 50.0 if is_dash and board.is_stairs(square) else 0.0
		var lead := board.path(square, chase.get_node("Killer").position).size() - 1
		cost += board.path(square, goal).size() + (1000.0 if lead < 2 else 4.0 * maxi(4 - lead, 0))
		if cost < least:
			best = move
			least = cost
	return best


func test_billy_can_fetch_the_key_and_get_away():
	while results.is_empty() and chase.turn < 200:
		await play(careful_move())
	check_eq(results, [true])
	check("Billy hears a chainsaw revving!" in captions, str(captions))


func test_a_fall_down_the_stairs_brings_the_killer():
	await play("dD")
	check(chase.get_node("Killer").is_hunting)
	await play(".".repeat(20))
	check_eq(results, [false])


func test_the_stairs_are_safe_at_a_walk():
	await play("ddd")
	check(not chase.get_node("Killer").is_hunting)


func test_the_spare_chainsaw_hides_a_fall():
	chase.get_node("SpareSaw").position = chase.get_node("Killer").position
	await play("dD")
	check(not chase.get_node("Killer").is_hunting)


func test_keys_play_turns_and_walls_do_not():
	for action in [&"move_up", &"move_up", &"wait"]:
		var press := InputEventAction.new()
		press.action = action
		press.pressed = true
		get_viewport().push_input(press)
	check_eq(chase.turn, 2)
	check_eq(chase.get_node("Billy").square, Vector2i(1, 0))
