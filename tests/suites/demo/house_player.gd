extends Node
## Plays the house with the mouse and the keys, as a person would.

const PATIENCE := 90 * 60

var house: Node3D
var visitor: Visitor
var monster: Monster
## "won", "caught", "stuck", or empty while the game goes on.
var result := ""


func _init(scene: Node3D):
	house = scene
	visitor = house.get_node("Visitor")
	monster = house.get_node("Monster")
	house.ended.connect(func(won): result = "won" if won else "caught")


func _exit_tree():
	stand()


func until(condition: Callable):
	for tick in PATIENCE:
		if result or condition.call():
			return
		await get_tree().physics_frame
	result = "stuck at %s, with the monster at %s" % [visitor.position, monster.position]


func wait(seconds: float):
	var end := Engine.get_physics_frames() + roundi(seconds * 60)
	await until(func(): return Engine.get_physics_frames() >= end)


## Each stop is x and z. The gait is an input action, or empty for a walk.
func go(gait: StringName, stops: Array):
	Input.action_press(&"move_up")
	if gait:
		Input.action_press(gait)
	for stop in stops:
		await until(_approach.bind(Vector3(stop[0], 0, stop[1])))
	stand()


func stand():
	for action in [&"move_up", &"run", &"sneak"]:
		Input.action_release(action)


func look_at(point: Vector3):
	var camera: Camera3D = visitor.get_node("Camera")
	var way := point - camera.global_position
	var turn := angle_difference(visitor.rotation.y, atan2(-way.x, -way.z))
	var tilt := asin(way.normalized().y) - camera.rotation.x
	var motion := InputEventMouseMotion.new()
	motion.relative = -Vector2(turn, tilt) / Visitor.TURN
	get_viewport().push_input(motion, true)


## Looks at the thing, so many metres above its origin, and presses the use key.
func use(path: String, height := 1.0):
	look_at(house.get_node(path).global_position + Vector3.UP * height)
	await wait(0.05)
	press(&"use")
	await wait(0.8 if visitor.locker else 0.35)


func come_out():
	press(&"use")
	await wait(0.8)


func throw_at(point: Vector3):
	look_at(point)
	press(&"throw")


func press(action: StringName):
	var event := InputEventAction.new()
	event.action = action
	event.pressed = true
	get_viewport().push_input(event)


func _approach(target: Vector3) -> bool:
	var way := (target - visitor.position).slide(Vector3.UP)
	look_at(visitor.get_node("Camera").global_position + way)
	return way.length() < 0.15
