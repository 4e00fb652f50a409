class_name Monster
extends CharacterBody3D
## A blind monster. It knows only what its ears tell it, so whatever hides a sound hides the player: a shut door, the
## rain, a louder noise.
##
## To use it in your game, copy this file. Give its node a collision shape, and at its head a HammeriteAudioReceiver3D
## named Ears, with the sounds that it hunts in Heard Types. It walks on the level's navigation mesh. Its looks and its
## voice hang on the signals.

signal mood_changed(mood: Mood)
signal stepped
## It is walking against [param body]. If that is a door, open it.
signal bumped(body: Node)
signal caught_prey

enum Mood {
	PROWLING, ## It walks from haunt to haunt.
	LISTENING, ## It has stopped, and turns to a sound. This is the player's warning.
	STALKING, ## It walks to where it thinks the sound was.
	CHARGING, ## It runs there.
	SEARCHING, ## It has found nothing there, and casts about.
}

## In metres a second. Any slower, it has arrived or something is in its way.
const STANDSTILL := 0.1

## Whom it catches on touch. It never looks up where he is in order to go there.
@export var prey: PhysicsBody3D
## The places that it prowls between. Put it at the first. With none, it waits where it is.
@export var haunts: Array[Node3D] = []

@export_group("Hearing")
## Each sound adds its strength to the suspicion. At this much, it comes to look.
@export var suspicion_to_stalk := 25.0
@export var suspicion_lost_per_second := 6.0
## It charges at a sound of these types that arrives at [member strength_to_charge].
@export var prey_sounds: Array[StringName] = [&"footstep", &"breath"]
@export var strength_to_charge := 20.0
## For so long, a sound keeps its mind off weaker ones of other types. That is what makes a decoy work.
@export var attention_seconds := 4.0

@export_group("Moving")
@export var prowling_speed := 1.1
@export var stalking_speed := 1.9
@export var charging_speed := 3.8
@export var stride := 0.9
@export var arm_length := 0.9
@export var resting_seconds := 3.0
@export var listening_seconds := 1.2
@export var searching_seconds := 7.0

var mood := Mood.PROWLING
var suspicion := 0.0
## The sound that it is after, or was last.
var lead: HammeriteAudioHeard

var _seconds_in_mood := 0.0
var _seconds_standing := 0.0
## The one that it is at, or is on its way to.
var _haunt := 0
## The corners that are still ahead.
var _path: PackedVector3Array
var _since_step := 0.0
var _random := RandomNumberGenerator.new()

@onready var _ears: HammeriteAudioReceiver3D = $Ears


func _ready() -> void:
	# The same play gets the same hunt, which lets you replay and test it.
	_random.seed = name.hash()
	_ears.heard.connect(_on_heard)


func _physics_process(delta: float) -> void:
	_seconds_in_mood += delta
	# While it listens, even the faintest sound adds up if it goes on.
	if mood != Mood.LISTENING:
		suspicion = maxf(suspicion - suspicion_lost_per_second * delta, 0.0)
	velocity = Vector3(0.0, velocity.y, 0.0) + get_gravity() * delta
	match mood:
		Mood.PROWLING:
			_prowl(delta)
		Mood.LISTENING:
			_listen(delta)
		Mood.STALKING, Mood.CHARGING:
			_hunt(delta)
		Mood.SEARCHING:
			_search(delta)
	move_and_slide()
	_seconds_standing = _seconds_standing + delta if get_real_velocity().length() < STANDSTILL else 0.0
	if is_on_wall():
		for index: int in get_slide_collision_count():
			bumped.emit(get_slide_collision(index).get_collider())
	if _can_grab_prey():
		set_physics_process(false)
		caught_prey.emit()


## This is all of its hearing. By now the addon has dealt with walls, doors, distance and noise.
func _on_heard(sound: HammeriteAudioHeard) -> void:
	if lead and lead.age < attention_seconds and lead.type != sound.type and lead.strength > sound.strength:
		return
	lead = sound
	suspicion = minf(suspicion + sound.strength, 2.0 * suspicion_to_stalk)
	if sound.type in prey_sounds and sound.strength >= strength_to_charge:
		_enter(Mood.CHARGING)
	elif mood == Mood.PROWLING:
		_enter(Mood.LISTENING)
	elif mood != Mood.LISTENING and not _is_at(sound.estimated_position):
		_enter(Mood.CHARGING if mood == Mood.CHARGING else Mood.STALKING)
	elif mood == Mood.SEARCHING:
		# It stays by a radio for as long as that plays.
		_seconds_in_mood = 0.0


func _prowl(delta: float) -> void:
	_walk(prowling_speed, delta)
	if _seconds_standing > resting_seconds:
		_haunt += 1
		_enter(Mood.PROWLING)


func _listen(delta: float) -> void:
	# The direction leads to the doorway that the sound came by, and not through the wall.
	_turn_to(lead.direction, delta)
	if _seconds_in_mood > listening_seconds and suspicion >= suspicion_to_stalk:
		_enter(Mood.STALKING)
	elif lead.age > 2.0 * listening_seconds:
		_enter(Mood.PROWLING)


func _hunt(delta: float) -> void:
	_walk(charging_speed if mood == Mood.CHARGING else stalking_speed, delta)
	if _path.is_empty() or _seconds_standing > resting_seconds:
		_enter(Mood.SEARCHING)


func _search(delta: float) -> void:
	_walk(prowling_speed, delta)
	if _seconds_in_mood > searching_seconds:
		_enter(Mood.PROWLING)
	elif _seconds_standing > listening_seconds:
		# The fainter the sound was, the less sure the guess is, and the wider the search.
		var spread := _random.randf() * (arm_length + lead.uncertainty)
		_go_to(lead.estimated_position + Vector3.FORWARD.rotated(Vector3.UP, _random.randf() * TAU) * spread)


func _enter(next: Mood) -> void:
	_seconds_in_mood = 0.0
	if next == Mood.PROWLING:
		_go_to(haunts[_haunt % haunts.size()].global_position if haunts else global_position)
	elif next in [Mood.STALKING, Mood.CHARGING]:
		# Its guess, and not the sound's true `position`: that would be cheating.
		_go_to(lead.estimated_position)
	if next != mood:
		mood = next
		mood_changed.emit(mood)


func _go_to(place: Vector3) -> void:
	_seconds_standing = 0.0
	var map := get_world_3d().navigation_map
	# Godot takes no query before it has built the map.
	if NavigationServer3D.map_get_iteration_id(map) > 0:
		_path = NavigationServer3D.map_get_path(map, global_position, place, true)


func _is_at(place: Vector3) -> bool:
	return global_position.distance_to(place) < 2.0 * arm_length


## Takes a step along the path, or stands at its end. Heights are left out, since a baked mesh floats over stairs.
func _walk(speed: float, delta: float) -> void:
	while _path and (_path[0] - global_position).slide(Vector3.UP).length() < 2.0 * speed * delta:
		_path.remove_at(0)
	if _path.is_empty():
		return
	var way := (_path[0] - global_position).slide(Vector3.UP).normalized()
	velocity += way * speed
	_turn_to(way, delta)
	_since_step += speed * delta
	if _since_step > stride:
		_since_step = 0.0
		stepped.emit()


func _turn_to(direction: Vector3, delta: float) -> void:
	if direction.x or direction.z:
		global_rotation.y = rotate_toward(global_rotation.y, atan2(-direction.x, -direction.z), TAU * delta)


## Within arm's length, with no wall or door in between.
func _can_grab_prey() -> bool:
	if not is_instance_valid(prey) or global_position.distance_to(prey.global_position) > arm_length:
		return false
	var knee := Vector3.UP * 0.4
	var arm := PhysicsRayQueryParameters3D.create(global_position + knee, prey.global_position + knee, collision_mask)
	arm.exclude = [get_rid(), prey.get_rid()]
	return get_world_3d().direct_space_state.intersect_ray(arm).is_empty()
