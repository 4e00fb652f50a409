extends TestCase
## Scripts that use the addon's nodes while those, or their hidden children, enter and leave the tree.

const HERE := Vector3(0, 1, 0)

var level: TestLevel
var squad := Node3D.new()


func before_each():
	level = TestLevel.open_ground(self)
	level.add_child(squad)
	await ticks(2)


func after_each():
	await silence()


func three_steps():
	for offset in [Vector3.LEFT, Vector3.RIGHT, Vector3.BACK]:
		HammeriteAudio.report_sound(&"step", HERE + offset)


func test_a_death_cry_is_heard_once_from_where_the_body_was():
	var ear := level.ear(HERE, [&"cry"])
	for kind in [HammeriteAudioEmitter3D, HammeriteAudioEngineEmitter3D]:
		for moment in ["tree_exiting", "child_exiting_tree", "node_removed"]:
			var voice: Node3D = kind.new()
			voice.sound_type = &"cry"
			voice.stream = Tones.loop()
			squad.add_child(voice)
			await ticks(2)
			squad.position.z += 1
			var owners := {tree_exiting = voice, child_exiting_tree = squad, node_removed = get_tree()}
			var on_voice := func(node = voice):
				if node == voice:
					voice.play()
			owners[moment].connect(moment, on_voice)
			squad.remove_child(voice)
			owners[moment].disconnect(moment, on_voice)
			voice.free()
			ear.sounds.clear()
			await ticks(70)
			check_eq(ear.sounds.map(func(sound): return sound.position), [squad.position], moment)
			check_eq(ear.get_noise_level(), 0.0, moment)


func test_an_emitter_that_is_played_while_it_is_being_freed_leaves_the_map():
	var ear := level.ear(HERE, [&"cry"])
	var voice := HammeriteAudioEmitter3D.new()
	voice.sound_type = &"cry"
	squad.add_child(voice)
	squad.child_exiting_tree.connect(func(node): node.play())
	voice.free()
	await ticks(100)
	check_eq([ear.sounds.size(), ear.get_noise_level()], [1, 0.0])


func test_receivers_and_portals_may_be_changed_while_they_are_being_freed():
	var ear := level.ear(HERE, [], {enabled = false})
	var portal := level.portal(Vector2(-5, 0))
	level.child_exiting_tree.connect(
		func(node):
			node.set("enabled", true)
			node.set("heard_types", [&"step"])
			node.set("size", Vector2(200, 20))
			node.set("openness", 0.0)
	)
	ear.free()
	portal.free()
	three_steps()
	await ticks(2)
	check(not HammeriteAudio.anyone_hears(&"step"))
	check_near(level.route(Vector3(-7, 1, 0), HERE).distance, 7.0, 0.01)


func test_a_guard_that_is_reparented_in_a_turn_hears_the_rest_of_it():
	var ears := [level.ear(HERE), level.ear(HERE)]
	ears[0].heard.connect(func(_sound): ears.map(func(ear): ear.reparent(squad)), CONNECT_ONE_SHOT)
	three_steps()
	await ticks(3)
	check_eq(ears.map(func(ear): return [ear.sounds.size(), ear.get_remembered().size()]), [[3, 3], [3, 3]])


func test_a_guard_that_is_reparented_keeps_the_sounds_that_wait_for_it():
	level.manager.speed_of_sound = 2
	var ears := [level.ear(HERE), level.ear(HERE, [&"step"], {listen_mode = HammeriteAudioReceiver3D.LISTEN_MANUAL})]
	three_steps()
	await ticks(5)
	ears.map(func(ear): ear.reparent(squad))
	await ticks(40)
	check_eq([ears[0].sounds.size(), ears[1].listen().size()], [3, 3])


func test_a_guard_that_stays_away_for_a_tick_or_changes_worlds_does_not():
	var pooled := level.ear(HERE, [&"step"], {listen_mode = HammeriteAudioReceiver3D.LISTEN_MANUAL})
	var traveller := level.ear(HERE)
	var viewport := SubViewport.new()
	viewport.own_world_3d = true
	add_child(viewport)
	var elsewhere := TestLevel.open_ground(viewport)
	traveller.heard.connect(func(_sound): traveller.reparent(elsewhere), CONNECT_ONE_SHOT)
	three_steps()
	level.remove_child(pooled)
	await ticks(2)
	level.add_child(pooled)
	check_eq([pooled.listen().size(), traveller.sounds.size()], [0, 1])


func test_a_handler_may_use_the_node_whose_hidden_child_comes_or_goes():
	var emitter := HammeriteAudioEmitter3D.new()
	var captions := HammeriteAudioCaptions.new()
	captions.receiver = level.ear(HERE)
	captions.line_seconds = 0.2
	for node in [emitter, captions, Camera3D.new()]:
		level.add_child(node)
	var seen := {}
	var read := func(node):
		seen[node.get_class()] = [emitter.playing, captions.get_lines(), level.manager.debug_draw]
		# Every node of the level gets a notification.
		level.propagate_notification(NOTIFICATION_WM_MOUSE_ENTER)
	for tree_signal in [get_tree().node_added, get_tree().node_removed]:
		tree_signal.connect(read)
	level.manager.debug_draw = true
	var variations := AudioStreamRandomizer.new()
	variations.add_stream(0, Tones.loop())
	emitter.stream = variations
	emitter.play()
	for pause in [130, 2]:
		three_steps()
		await ticks(pause)
	captions.clear()
	for tree_signal in [get_tree().node_added, get_tree().node_removed]:
		tree_signal.disconnect(read)
	for kind in ["AudioStreamPlayer2D", "Label", "Label3D"]:
		check(kind in seen, kind)
	check(emitter.playing)


func test_captions_outlive_the_freeing_of_their_hidden_nodes():
	var captions := HammeriteAudioCaptions.new()
	captions.receiver = level.ear(HERE)
	level.add_child(captions)
	for kind in ["Label", "PanelContainer", "VBoxContainer"]:
		three_steps()
		await ticks(2)
		check_eq(captions.get_lines().size(), 1)
		captions.find_children("", kind, true, false)[-1].free()
		await ticks(2)
		check_eq(captions.get_lines().size(), 0, kind)
