extends TestCase
## From a file to the resource.

const DIGGER := "res://fixtures/engine/digger.ini"

var folder := DirAccess.create_temp("vehicles")


func write(file: String, text: String) -> String:
	var path := folder.get_current_dir().path_join(file)
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
	return path


func digger_with(from: String, to: String) -> String:
	return FileAccess.get_file_as_string(DIGGER).replace(from, to)


func test_load_ini_reads_the_first_tag_or_the_named_one():
	check_eq(HammeriteAudioEngineSound.list_tags(DIGGER), PackedStringArray(["main", "rotor"]))
	var sound := HammeriteAudioEngineSound.load_ini(DIGGER)
	check_eq(sound.get_engine_names(), PackedStringArray(["acc", "turn", "arm"]))
	check_eq([sound.pitch_high, sound.volume_high, sound.intensity_high], [2.0, 5.0, 0.5])
	check_eq(sound.engines[2].kind, HammeriteAudioEngine.KIND_AUTO_LOCK)
	check_eq(sound.stream.resource_path, "res://fixtures/engine/hum.wav")
	check_eq(HammeriteAudioEngineSound.load_ini(DIGGER, "rotor").engines[0].kind, HammeriteAudioEngine.KIND_GYRO)


func test_the_file_is_a_resource_also_on_a_thread():
	ResourceLoader.load_threaded_request(DIGGER)
	var sound: HammeriteAudioEngineSound = ResourceLoader.load_threaded_get(DIGGER)
	check_eq([sound.tag, sound.other_sounds[0].tag], ["main", "rotor"])
	check_eq(ResourceLoader.get_dependencies(DIGGER).size(), 2)


func test_other_ini_files_are_no_resources():
	check(not ResourceLoader.exists(write("settings.ini", "[video]\nengine_sound = loud\nwidth = [")))
	check(not "ini" in ResourceLoader.get_recognized_extensions_for_type(""))


func test_a_broken_file_gives_null_and_one_error_with_its_line():
	expect_message("broken.ini:17: float_values has 11 values, but needs 12")
	check_eq(HammeriteAudioEngineSound.load_ini(write("broken.ini", digger_with(",0.12", ""))), null)


func test_a_wrong_path_or_tag_and_a_huge_file_are_refused():
	expect_message("nothing.ini: the file cannot be opened")
	expect_message('no engine sound called "winch". Use one of: main, rotor.')
	expect_message("huge.ini:1: the file is over the limit of 1 MiB")
	check_eq(HammeriteAudioEngineSound.list_tags("res://nothing.ini"), PackedStringArray())
	check_eq(HammeriteAudioEngineSound.load_ini(DIGGER, "winch"), null)
	check_eq(HammeriteAudioEngineSound.load_ini(write("huge.ini", digger_with("\n", " ".repeat(99999) + "\n"))), null)


func test_a_missing_stream_is_a_warning_and_one_that_was_never_imported_loads():
	expect_message("mod.ini:18: there is no stream at")
	var path := write("mod.ini", digger_with("hum.wav", "mod.wav"))
	check_eq(HammeriteAudioEngineSound.load_ini(path).stream, null)
	Tones.wav([440], 0.5).save_to_wav(path.replace(".ini", ".wav"))
	check_near(HammeriteAudioEngineSound.load_ini(path).stream.get_length(), 0.5)


func test_a_sound_made_by_hand_survives_saving():
	var sound := HammeriteAudioEngineSound.new()
	sound.engines.append(HammeriteAudioEngine.new())
	sound.engines[0].engine_name = &"winch"
	sound.engines[0].factor = 0.5
	sound.pitch_high = 3.0
	var path := folder.get_current_dir().path_join("winch.tres")
	ResourceSaver.save(sound, path)
	var emitter := HammeriteAudioEngineEmitter3D.new()
	add_child(emitter)
	emitter.engine_sound = load(path)
	emitter.set_throttle(&"winch", 1.0)
	emitter.set_intensity(&"winch", 1.0)
	await ticks(60)
	check_eq([emitter.get_drive(), emitter.get_engine_pitch()], [0.5, 2.0])
	emitter.engine_sound.engines[0].factor = 1.0
	check_eq(emitter.get_engine_pitch(), 3.0, "an edit applies at once")


func test_each_named_key_is_a_field_that_survives_saving():
	for file in ["idle", "high", "coast", "start", "stop"]:
		Tones.wav([440], 0.1 * file.length()).save_to_wav(folder.get_current_dir().path_join(file + ".wav"))
	var keys := "volume = [0.25, 0.5, 2]\nfactors = [0.5]\nfree_rev = 0.75\nthrottle_seconds = [0.5, 2]\n"
	var path := write("car.ini", FileAccess.get_file_as_string("res://projects/vehicle_files/car.ini") + keys)
	ResourceSaver.save(HammeriteAudioEngineSound.load_ini(path), path + ".tres")
	var sound: HammeriteAudioEngineSound = load(path + ".tres")
	check_near(Vector3(sound.pitch_low, sound.pitch_high, sound.coast), Vector3(0.8, 2.4, 0.8))
	check_eq([sound.volume_low, sound.volume_high, sound.volume_exponent], [0.25, 0.5, 2.0])
	check_eq([sound.engines[0].factor, sound.free_rev, sound.throttle_seconds], [0.5, 0.75, Vector2(0.5, 2)])
	check_eq(sound.gears, PackedFloat32Array([0.5, 1]))
	check_eq(sound.layers.map(func(layer): return layer.drive), [0.0, 1.0])
	check_near(Vector2(sound.start_sound.get_length(), sound.stop_sound.get_length()), Vector2(0.5, 0.4))
	check_near(sound.layers[1].stream.get_length(), 0.4)


func test_the_keys_for_coasting_and_reverse_are_fields_that_survive_saving():
	var text := '[tag:a]\ntype = engine_sound\ncoast_layers = [("%s", 0.5)]\ncoast_volume = 0.25\nreverse_gear = 0.125'
	var path := write("van.ini", text % "res://fixtures/engine/hum.ogg")
	check_eq(ResourceLoader.get_dependencies(path), PackedStringArray(["res://fixtures/engine/hum.ogg"]))
	ResourceSaver.save(HammeriteAudioEngineSound.load_ini(path), path + ".tres")
	var sound: HammeriteAudioEngineSound = load(path + ".tres")
	check_eq([sound.coast_volume, sound.reverse_gear, sound.coast_layers[0].drive], [0.25, 0.125, 0.5])
	check(sound.coast_layers[0].stream is AudioStreamOggVorbis)
	check_eq([sound.engines[0].engine_name, sound.engines[0].kind], [&"acc", HammeriteAudioEngine.KIND_THROTTLED])


func test_decibels_and_rpm_are_named_and_left_out():
	expect_message("units.ini:3: volume is -14 to -8. Give it as a ratio, not in decibels")
	expect_message("units.ini:4: layers has a loop at a drive of 1000")
	var text := "[tag:a]\ntype = engine_sound\nvolume = [-14, -8]\nlayers = [(a.wav, 1000), (b.wav, 3000)]"
	var sound := HammeriteAudioEngineSound.load_ini(write("units.ini", text))
	check_eq([sound.volume_low, sound.volume_high, sound.layers.size()], [1.0, 1.0, 0])


func test_a_decimal_comma_is_named():
	allow_messages("there is no stream at")
	expect_message("comma.ini:17: float_values seems to have a decimal comma", 3)
	for slip in [["0.5", "0,5"], ["0.12", "0,12"], ["[1,2,1,", "[0,8,2,1,"]]:
		HammeriteAudioEngineSound.load_ini(write("comma.ini", digger_with(slip[0], slip[1])))


func test_a_missing_layer_or_a_playlist_is_named():
	expect_message("layers.ini:3: there is no stream at")
	expect_message("list.tres plays an AudioStreamPlaylist")
	ResourceSaver.save(AudioStreamPlaylist.new(), folder.get_current_dir().path_join("list.tres"))
	var text := "[tag:a]\ntype = engine_sound\nlayers = [(list.tres, 0), (gone.wav, 1)]\nengine_list = [acc]"
	check_eq(HammeriteAudioEngineSound.load_ini(write("layers.ini", text)).layers.size(), 2)
