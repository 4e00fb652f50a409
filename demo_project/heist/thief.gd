class_name Thief
extends CharacterBody3D
## The player. Each footstep is one call, which plays it for the player and reports it to the guards.

enum Gait { SNEAK, WALK, RUN }

const SPEEDS: Array[float] = [1.7, 3.2, 5.6]
const LOUDNESS: Array[float] = [0.22, 0.7, 1.5]
const STRIDE := 1.2
const REACH := 1.7
const LONGEST_THROW := 10.0
const FOOTSTEP := preload("res://sounds/footstep.wav")
const BOTTLE := preload("res://heist/bottle.tscn")

@export var bottles := 4

var gait := Gait.WALK

var _since_step := 0.0

@onready var _figure: Figure = $Figure


func _physics_process(delta: float) -> void:
	gait = Gait.WALK
	if Input.is_action_pressed(&"sneak"):
		gait = Gait.SNEAK
	elif Input.is_action_pressed(&"run"):
		gait = Gait.RUN
	var input := Input.get_vector(&"move_left", &"move_right", &"move_up", &"move_down") * SPEEDS[gait]
	velocity = Vector3(input.x, velocity.y, input.y) + get_gravity() * delta
	move_and_slide()
	_figure.face(velocity, 0.25)
	_figure.scale.y = lerpf(_figure.scale.y, 0.75 if gait == Gait.SNEAK else 1.0, 0.2)

	_since_step += get_real_velocity().length() * delta
	if _since_step > STRIDE:
		_since_step = 0.0
		HammeriteAudio.play_at(FOOTSTEP, &"footstep", global_position, self, LOUDNESS[gait])


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"use") and nearest_usable():
		nearest_usable().use(self)
	elif event.is_action_pressed(&"throw"):
		var camera := get_viewport().get_camera_3d()
		var mouse := get_viewport().get_mouse_position()
		var ground := Plane(Vector3.UP, global_position)
		var target: Variant = ground.intersects_ray(camera.project_ray_origin(mouse), camera.project_ray_normal(mouse))
		if target != null:
			throw_at(target)


func throw_at(target: Vector3) -> void:
	if bottles == 0:
		return
	bottles -= 1
	var bottle: Bottle = BOTTLE.instantiate()
	get_parent().add_child(bottle)
	bottle.fly(global_position, global_position + (target - global_position).limit_length(LONGEST_THROW))


func nearest_usable() -> Usable:
	var nearest: Usable = null
	var best := REACH
	for usable: Usable in get_tree().get_nodes_in_group(&"usable"):
		var distance := global_position.distance_to(usable.global_position)
		if distance < best and not usable.prompt().is_empty():
			nearest = usable
			best = distance
	return nearest


## The guards who would hear a step in the present gait. Asking makes no sound.
func who_would_hear_a_step() -> Array[HammeriteAudioReceiver3D]:
	return HammeriteAudio.get_manager(self).hearing.who_would_hear(&"footstep", global_position, self, LOUDNESS[gait])
