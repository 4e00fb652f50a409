extends RefCounted
## Holds an earshot against get_route(), for a type of strength 100 that falls evenly.

var count := 0
## Those that are off by more than the tolerance, as text.
var misses := []

var _tolerance: float


func _init(tolerance: float):
	_tolerance = tolerance


## At the earshot's own points and at [param others], or at one in [param stride] of them.
func add(manager: Node, type: HammeriteAudioSoundType, sound, others: Array, stride := 1):
	var earshot = manager.hearing.get_earshot(type.name, sound)
	var points := Array(earshot.points) + others
	var strengths := Array(earshot.strengths) + others.map(earshot.get_strength_at)
	for at in range(0, points.size(), stride):
		var truth := strength_by_route(manager, type, sound, points[at])
		count += int(truth > 0 or strengths[at] > 0)
		if absf(truth - strengths[at]) > _tolerance:
			misses.append("%s to %s: %.1f, not %.1f" % [sound, points[at], strengths[at], truth])


static func strength_by_route(manager: Node, type: HammeriteAudioSoundType, sound, ear) -> float:
	var route = manager.mixer.get_route(sound, ear, type.range)
	return 100 * (1 - route.distance / type.range) * (1 - type.muffling_loss * route.muffling) if route.reachable else 0.0


func summary() -> String:
	return "%d of %d are off, such as %s" % [misses.size(), count, misses.slice(0, 4)]
