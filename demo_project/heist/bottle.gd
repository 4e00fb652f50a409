class_name Bottle
extends Node3D
## Flies in an arc, as far as the first wall, and makes its noise where it lands.

const SMASH := preload("res://sounds/bottle.wav")
const SECONDS := 0.6
const HAND := Vector3.UP * 1.4


func fly(from: Vector3, to: Vector3) -> void:
	var wall := _ray(from + HAND, to + HAND)
	if wall:
		to = (wall.position - HAND).move_toward(from, 0.4)
	var ground := _ray(to + HAND, to + Vector3.DOWN * 4.0)
	if ground:
		to = ground.position
	global_position = from + HAND
	var tween := create_tween()
	tween.tween_method(_move.bind(from + HAND, to), 0.0, 1.0, SECONDS)
	tween.tween_callback(_smash)


func _move(part: float, from: Vector3, to: Vector3) -> void:
	global_position = from.lerp(to, part) + Vector3.UP * sin(part * PI)
	rotation.x = part * 9.0


func _smash() -> void:
	HammeriteAudio.play_at(SMASH, &"bottle", global_position, get_parent())
	queue_free()


func _ray(from: Vector3, to: Vector3) -> Dictionary:
	var query := PhysicsRayQueryParameters3D.create(from, to, Sight.WALLS_AND_DOORS)
	return get_world_3d().direct_space_state.intersect_ray(query)
