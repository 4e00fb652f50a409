@tool
extends "check.gd"
## Reloads the library under an open scene and a running preview.

const Level := preload("level.gd")
const MANIFEST := "res://addons/hammerite_audio/hammerite_audio.gdextension"


func run():
	at("Portal").door = Level.add(level, Node3D.new(), "Hinge")
	at("Hinge").rotation_degrees.y = 67.5
	at("Guard/Ears").body = at("Guard")
	at("Manager").debug_draw = true
	at("Manager").sound_types[0].falloff = Curve.new()
	Level.add(level, HammeriteAudioEngineEmitter3D.new(), "Engine", {engine_sound = HammeriteAudioEngineSound.new()})
	await select("Radio")
	await eventually(func(): return status() == "radio: 25.0 m, heard by 1", "the preview runs")
	var before := values()
	var distance := route()
	check(distance > 15 and distance < 20, "the route goes through the door")
	for time in 2:
		check(GDExtensionManager.reload_extension(MANIFEST) == GDExtensionManager.LOAD_STATUS_OK, "it is reloaded")
		await frames(5)
		check(values() == before, "the values are kept:\n%s\n%s" % [before, values()])
		check(is_equal_approx(route(), distance), "the route is the same")
		await select("Radio")
		await eventually(func(): return status() == "radio: 25.0 m, heard by 1", "the preview runs again")
		await eventually(func(): return "no stream" in warning("Engine"), "warnings are given")
		await eventually(func(): return at("Portal").get_gizmos().size() == 1, "the portal has one gizmo")
		await eventually(func(): return at("Guard/Ears").get_gizmos().size() == 1, "the receiver has one icon")
		check(get_tree().root.find_children("FlatEarshot*", "", true, false).size() == 2, "the old 2D preview is gone")
		check(get_tree().root.find_children("Earshot?*", "", true, false).size() == 2, "the old preview is gone")
	edit(at("Hinge"), "rotation", Vector3.ZERO)
	await eventually(func(): return status() == "radio: 25.0 m, heard by 0", "the door still counts")
	at("Manager").sound_types[1].range = 40
	await eventually(func(): return status() == "radio: 40.0 m, heard by 1", "types can still be edited")


func route() -> float:
	return at("Manager").mixer.get_route(at("Radio").position, at("Guard/Ears").global_position).distance
