extends AudioCase
## By default a web game hands its sounds to the browser as samples, past Godot's mixer. The other suites turn that off.

const SETTINGS := ["audio/general/default_playback_type", "audio/general/default_playback_type.web"]
const STREAM := 0
const SAMPLE := 1


func before_each():
	for setting in SETTINGS:
		ProjectSettings.set_setting(setting, SAMPLE)


func after_each():
	for setting in SETTINGS:
		ProjectSettings.set_setting(setting, STREAM)
	await Mixer.wait_until_released(get_tree())


func level_of(player: Node3D) -> float:
	player.play()
	var level := (await steady()).level()
	player.free()
	return level


func test_an_emitter_goes_through_the_mixer_all_the_same():
	var varied := AudioStreamRandomizer.new()
	varied.add_stream(0, Tones.loop())
	for stream in [Tones.loop(), varied]:
		check_between(await level_of(place(HammeriteAudioEmitter3D.new(), Vector3.FORWARD, {stream = stream})), 0.01, 1.0)
	# Only the web can play a sample.
	if OS.has_feature("web"):
		check_near(await level_of(place(AudioStreamPlayer3D.new(), Vector3.FORWARD, {stream = Tones.loop()})), 0.0)
