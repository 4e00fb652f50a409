extends Node3D
## Needs no display: makes a few sounds in a small house, and prints what each guard hears of them.

## What happened to a sound at each guard, by the guard's name.
var _fates: Dictionary[StringName, PackedStringArray] = {}

@onready var _hearing: HammeriteAudioHearing = $HammeriteAudioManager.hearing


func _ready() -> void:
	for ears: HammeriteAudioReceiver3D in $Guards.get_children():
		ears.heard.connect(_on_heard.bind(ears))
		ears.drowned.connect(_on_drowned.bind(ears))
	while not $HammeriteAudioManager.mixer.get_route($Corridor.position, $Guards/Ada.position).reachable:
		await get_tree().physics_frame

	await _play("A footstep in the corridor, round the corner from Ada", &"footstep", $Corridor, 1.0)
	await _play("A footstep in the store room, 2 m from Ada but behind a wall", &"footstep", $StoreRoom, 1.0)
	HammeriteAudio.report_sound(&"chainsaw", $Chainsaw.position)
	await _play("A chainsaw at 400, and a fall down the stairs at 155", &"fall", $Stairs, 155.0 / 255.0)
	HammeriteAudio.report_sound(&"chainsaw", $Chainsaw.position)
	await _play("A chainsaw at 400, and a fall down the stairs at 255", &"fall", $Stairs, 1.0)
	get_tree().quit()


func _play(title: String, type: StringName, place: Node3D, loudness: float) -> void:
	_fates.clear()
	HammeriteAudio.report_sound(type, place.position, place, loudness)
	await get_tree().create_timer(0.4, true, true).timeout
	print("\n", title)
	for ears: HammeriteAudioReceiver3D in $Guards.get_children():
		for fate: String in _fates.get(ears.name, []):
			print("  %s %s" % [ears.name, fate])
		if ears.name not in _fates:
			print("  %s hears nothing (%s)" % [ears.name, _hearing.explain(type, place.position, ears, place, loudness)])


func _on_heard(sound: HammeriteAudioHeard, ears: Node3D) -> void:
	var way := "%.1f m away by the route, from the %s" % [sound.distance, _compass(sound.direction)]
	_note(ears, "hears the %s at %.0f: %s" % [sound.type, sound.strength, way])


func _on_drowned(sound: HammeriteAudioHeard, ears: Node3D) -> void:
	_note(ears, "misses the %s: it arrives at %.0f, and is drowned" % [sound.type, sound.arrival_strength])


func _note(ears: Node3D, fate: String) -> void:
	_fates[ears.name] = _fates.get(ears.name, PackedStringArray()) + PackedStringArray([fate])


func _compass(direction: Vector3) -> String:
	var points := ["north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west"]
	return points[posmod(roundi(atan2(direction.x, -direction.z) / (TAU / 8.0)), 8)]
