extends Node
## Plays the heist through the input actions, as a person would.

const MOVES := {
	&"move_left": Vector3.LEFT, &"move_right": Vector3.RIGHT, &"move_up": Vector3.FORWARD, &"move_down": Vector3.BACK
}
const PATIENCE := 40 * 60

var heist: Node3D
var thief: Thief
## "won", "caught", "stuck", or empty while the game goes on.
var result := ""


func _init(scene: Node3D):
	heist = scene
	thief = heist.get_node("Thief")
	heist.ended.connect(func(won): result = "won" if won else "caught")


func _exit_tree():
	_steer(Vector3.ZERO, &"")


func guard(guard_name: String) -> Guard:
	return heist.get_node("Guards/" + guard_name)


func until(condition: Callable):
	for tick in PATIENCE:
		if result or condition.call():
			return
		await get_tree().physics_frame
	result = "stuck at %s" % thief.position


## Each stop is x and z. The gait is an input action, or empty for a walk.
func go(gait: StringName, stops: Array):
	for stop in stops:
		await until(_approach.bind(Vector3(stop[0], 0, stop[1]), gait))
	_steer(Vector3.ZERO, &"")


func use():
	var press := InputEventAction.new()
	press.action = &"use"
	press.pressed = true
	get_viewport().push_input(press)
	await get_tree().create_timer(0.4, true, true).timeout


func enter_by_the_kitchen():
	var mixer = HammeriteAudio.get_manager(heist).mixer
	while not mixer.get_route(thief.position, guard("Porter").position).reachable:
		await get_tree().physics_frame
	await go(&"", [[-7, 6]])
	await use()
	await go(&"", [[-7, 3], [-5, 0]])
	await go(&"sneak", [[-5, -2], [-4.3, -3]])


## Bottles are thrown while the butler is too far off to hear them.
func lure_the_porter():
	await go(&"sneak", [[-5, -2], [-5, 0.5], [-4, 3]])
	await use()
	await until(func(): return guard("Butler").position.distance_to(Vector3(8.5, 0, -3)) < 0.8)
	thief.throw_at(Vector3(0.5, 0, 3.5))
	await use()
	await go(&"sneak", [[-5, 0], [-5, -2], [-4, -4.3]])
	await until(func(): return guard("Porter").position.z > 0.0)


func climb_the_stairs():
	await go(&"sneak", [[-3.8, -5.5], [-2, -5.7], [3, -6]])
	await go(&"", [[9, -6]])
	await go(&"sneak", [[9, -3.5], [6.5, -3.2]])


func crack_the_safe():
	await go(&"run", [[7, -2], [7, 0], [4, 2.5], [-2, 2.5]])
	await use()
	await go(&"run", [[-8.2, 2.5]])
	await use()
	await until(func(): return heist.has_jewels)


func get_away():
	await go(&"run", [[4, 2.5], [7, 0], [7, -2], [9, -3.5], [9, -6]])
	await until(func(): return heist.get_node("House/Upstairs/Generator").seconds_left() == 0.0)
	await until(func(): return guard("Porter").position.z < -5.0 and guard("Porter").state == Guard.State.ON_DUTY)
	await go(&"sneak", [[4.2, -6.3]])
	await until(func(): return guard("Butler").position.distance_to(Vector3(8.5, 0, 2.5)) < 0.8)
	thief.throw_at(Vector3(-6, 0, -5))
	await until(func(): return guard("Porter").position.x < -3.5)
	await go(&"sneak", [[2, -6], [1, -3]])
	await go(&"", [[0, 4]])
	await use()
	await go(&"run", [[0, 9]])


func _approach(target: Vector3, gait: StringName) -> bool:
	var way := (target - thief.position).slide(Vector3.UP)
	_steer(way.normalized(), gait)
	return way.length() < 0.15


func _steer(way: Vector3, gait: StringName):
	for action in [&"run", &"sneak"] + MOVES.keys():
		var strength: float = way.dot(MOVES[action]) if action in MOVES else float(action == gait)
		if strength > 0.0:
			Input.action_press(action, strength)
		else:
			Input.action_release(action)
