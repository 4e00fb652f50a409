@tool
extends EditorPlugin
## Saves vehicle files behind the editor's back, and prints what the editor makes of them.

var files := EditorInterface.get_resource_filesystem()


func _ready():
	if not "--design" in OS.get_cmdline_user_args():
		return
	await settle()
	var digger := FileAccess.get_file_as_string("res://digger.ini")
	await save("settings.ini", "[video]\nwidth = [")
	print("@types %s %s" % [files.get_file_type("res://digger.ini"), files.get_file_type("res://settings.ini")])
	print("@left alone ", not FileAccess.file_exists("res://settings.ini.uid"))

	var scene: Node = load("res://game.tscn").instantiate()
	var engine: HammeriteAudioEngineEmitter3D = scene.get_node("Engine")
	add_child(scene)
	engine.play()
	await save("digger.ini", digger.replace("1,5,1", "1,7,1"))
	print("@saved %s %s" % [engine.engine_sound.volume_high, engine.engine_sound.resource_path])
	print("@playing %s %d" % [engine.playing, engine.get_child_count(true)])
	await save("digger.ini", digger.replace("hum.wav", "late.wav"))
	DirAccess.copy_absolute("res://hum.wav", "res://late.wav")
	await save("notes.txt", "")
	print("@stream ", engine.engine_sound.stream.resource_path)
	scene.free()

	await save("settings.ini", digger.replace("0.12", "much"))
	print("@became ", files.get_file_type("res://settings.ini"))
	get_tree().quit()


func save(file: String, text: String):
	# File times count whole seconds.
	OS.delay_msec(1100)
	var output := FileAccess.open("res://" + file, FileAccess.WRITE)
	output.store_string(text)
	output.close()
	# What the editor does when its window gets the focus back.
	files.scan_sources()
	await settle()


func settle():
	var calm := 0
	while calm < 20:
		await get_tree().process_frame
		calm = 0 if files.is_scanning() else calm + 1
