@tool
extends "check.gd"
## Each mistake brings its warning into the scene dock, and mending it takes the warning away.

const Level := preload("level.gd")


func run():
	await mistake("Ears", "no heard_types", at("Guard/Ears"), "heard_types", [])
	await mistake("Ears", 'Did you mean "footstep"?', at("Guard/Ears"), "heard_types", [&"footsteps"])
	await mistake("Radio", 'Did you mean "radio"?', at("Radio"), "sound_type", &"Raido")
	var radio: HammeriteAudioSoundType = at("Manager").sound_types[1]
	await mistake("Radio", 'Did you mean "radios"?', radio, "name", &"radios")
	await mistake("Manager", 'named "footstep", and only the later', radio, "name", &"footstep")
	await mistake("Manager", "has no name", radio, "name", &"")
	at("Manager").occlusion_mask = 2
	await mistake("Manager", "nothing stops a sound", at("Region"), "navigation_mesh", NavigationMesh.new())
	await mistake("Manager", "nothing stops a sound", at("Manager"), "navigation_layers", 2)
	edit(at("Manager"), "navigation_layers", 2)
	await warns("Manager", "nothing stops a sound")
	var builder := Level.add(level, Node.new(), "Builder", {script = preload("holder.gd")})
	await is_clear("Manager")
	builder.free()
	await warns("Manager", "nothing stops a sound")
	at("Manager").occlusion_mask = 1
	await is_clear("Manager")
	at("Manager").navigation_layers = 1
	await mistake("Portal", "touches no navigation mesh", at("Portal"), "position", Vector3(40, 1, 8))
	await mistake("Portal", "touches no navigation mesh", at("Region"), "position", Vector3(40, 0, 0))

	var second := Level.add(level, HammeriteAudioManager.new(), "Second")
	await warns("Manager", "more than one")
	await warns("Second", "more than one")
	second.free()
	await is_clear("Manager")

	var manager := at("Manager")
	level.remove_child(manager)
	for node in ["Ears", "Radio", "Portal"]:
		await warns(node, "no HammeriteAudioManager")
	Level.add(level, manager, "Manager")
	for node in ["Ears", "Radio", "Portal"]:
		await is_clear(node)

	var engine := Level.add(level, HammeriteAudioEngineEmitter3D.new(), "Engine")
	await warns("Engine", "no engine_sound")
	engine.engine_sound = HammeriteAudioEngineSound.new()
	await warns("Engine", "has no stream")
	engine.engine_sound.stream = AudioStreamWAV.new()
	await is_clear("Engine")
	await mistake("Engine", "rotor", engine, "tag", "rotor")
	engine.follows = [HammeriteAudioEngineFollow.new()]
	await is_clear("Engine")
	await mistake("Engine", "In follows, there is no engine", engine.follows[0], "engine_name", &"arm")
	await mistake("Engine", "not in decibels", engine.engine_sound, "volume_low", -14.0)
	await mistake("Engine", "out of order", engine.engine_sound, "gears", PackedFloat32Array([0.5, 0.25]))
	await mistake("Engine", "cannot change", engine.engine_sound, "stream", AudioStreamPlaylist.new())

	await in_another_tab()

	var list := HammeriteAudioSoundTypeList.new()
	list.sound_types = [Level.type(&"step_1"), Level.type(&"bottle"), Level.type(&"bottle")]
	ResourceSaver.save(list, "res://types.tres")
	at("Guard/Ears").heard_types = [&"step_2", &"thunder", &"botle"]
	ProjectSettings.set_setting("hammerite_audio/sound_types", "res://types.tres")
	await warns("Manager", "the project's list")
	await warns("Ears", '"bottle"')
	check(warning("Ears").count("Did you mean") == 1, "names of their own are no slips: " + warning("Ears"))


func in_another_tab():
	at("Radio").sound_type = &"radios"
	await select("Guard")
	var guard := Level.add(self, CharacterBody3D.new(), "LoneGuard")
	var ears := HammeriteAudioReceiver3D.new()
	ears.name = "LoneEars"
	guard.add_child(ears)
	ears.owner = guard
	save_as_scene(guard, "res://guard.tscn")
	EditorInterface.open_scene_from_path("res://guard.tscn")
	await warns("LoneEars", "no heard_types")
	check("Manager" not in warning("LoneEars"), "a guard's own scene needs no manager")
	check(not in_editor("EarshotPreview").visible, "the other scene's preview is gone")
	EditorInterface.open_scene_from_path(LEVEL)
	await warns("Radio", "Did you mean")
	await is_clear("Portal")
