extends TestCase
## The vehicle files of the game Life, by Jonas Byström. Their streams are not among the data.


func test_every_engine_sound_of_every_file_loads():
	expect_message("there is no stream at", 11)
	var folder := data_dir.path_join("vehicles")
	for file in DirAccess.get_files_at(folder):
		if file.ends_with(".ini"):
			var tags := HammeriteAudioEngineSound.list_tags(folder.path_join(file))
			check(not tags.is_empty(), file)
			for tag in tags:
				check(not HammeriteAudioEngineSound.load_ini(folder.path_join(file), tag).engines.is_empty(), file)


func test_both_layouts_of_the_excavator_give_its_three_sounds():
	expect_message("there is no stream at", 2)
	for file in ["excavator_2010.ini", "excavator_02.ini"]:
		var engine := HammeriteAudioEngineEmitter3D.new()
		engine.engine_sound = load(data_dir.path_join("vehicles").path_join(file))
		add_child(engine)
		for row in [[0.0, 0.0, Vector2(1, 1)], [1.0, 0.0, Vector2(2, 5)], [0.0, 1.0, Vector2(1.12, 1.48)]]:
			engine.set_throttle(&"acc", row[0])
			engine.set_intensity(&"acc", row[0])
			engine.set_intensity(&"arm", row[1])
			await ticks(60)
			check_near(Vector2(engine.get_engine_pitch(), engine.get_engine_volume()), row[2], 0.0001, file)
