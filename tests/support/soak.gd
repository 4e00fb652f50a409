class_name Soak
extends Node
## Seeded random use of the whole API, also from handlers, destructors, tree signals and threads, on levels that keep
## changing.

const TYPES := [&"step", &"shout", &"hum", &"rain", &"nobody"]
const OPERATIONS_IN_A_TICK := 40
const MOST_NODES := 60

## A hash of every event so far, and their number.
var digest := 0
var events := 0
## How many times a destructor and a tree signal have used the addon.
var destructor_calls := 0
var tree_signal_calls := 0

var _rng := RandomNumberGenerator.new()
var _level: TestLevel
var _nodes: Array = []
var _hum := AudioStreamWAV.new()
var _blip := AudioStreamWAV.new()
var _variations := AudioStreamRandomizer.new()
var _engine_sound := HammeriteAudioEngineSound.new()
var _left := 0
var _depth := 0
var _is_listening := false
var _state := {}


func _init(soak_seed: int):
	_rng.seed = soak_seed
	_blip.data = PackedByteArray(range(200))
	# It loops, so that nothing depends on the mixer's real time.
	_hum.data = _blip.data
	_hum.loop_mode = AudioStreamWAV.LOOP_FORWARD
	_hum.loop_end = 200
	_variations.add_stream(0, _hum)
	_engine_sound.engines = [HammeriteAudioEngine.new()]
	_engine_sound.engines[0].engine_name = &"acc"
	_engine_sound.stream = _hum
	_engine_sound.start_sound = _hum
	_engine_sound.stop_sound = _hum
	_engine_sound.gears = [0.3, 0.6, 1]


func run(operations: int):
	if not _level:
		add_child(Camera3D.new())
		get_tree().node_added.connect(_on_tree_signal)
		get_tree().node_removed.connect(_on_tree_signal)
		child_exiting_tree.connect(_on_tree_signal)
		_swap_level()
	_left = operations
	while _left > 0:
		await [get_tree().physics_frame, get_tree().process_frame][_rng.randi() % 2]
		for _operation in OPERATIONS_IN_A_TICK:
			_operate()
	get_tree().paused = false


func _operate():
	_left -= 1
	var kinds := [_report, _ask, _use_node, _tune, _add_node, _move_node, _free_node, _on_thread, _pause, _save_or_load]
	kinds += [_move_collider, _rebake, _swap_level]
	# Godot forbids taking a node out of the tree during its own signal, so a handler does not.
	var weights := [30, 10, 25, 8, 6, 10, 4, 0.5, 0.3, 0.5] + ([0.5, 0.03, 0.03] if _depth == 0 else [0, 0, 0])
	kinds[_rng.rand_weighted(weights)].call()


func _pick(options: Array):
	return options[_rng.randi() % options.size()] if options else null


func _node(kind := "Node") -> Node:
	_nodes = _nodes.filter(func(node): return is_instance_valid(node) and not node.is_queued_for_deletion())
	return _pick(_nodes.filter(func(node): return node.is_class(kind)))


func _point() -> Vector3:
	return Vector3(_rng.randf_range(-2, 22), _rng.randf_range(-0.5, 4), _rng.randf_range(-2, 12))


func _note(event: Array):
	digest = hash([digest, event])
	events += 1


func _on_sound(sound: HammeriteAudioHeard):
	_note([sound.type, sound.strength, sound.direction, sound.estimated_position, sound.route.points, sound.is_repeat])
	if _depth < 2 and _left > 0 and _rng.randf() < 0.05:
		_depth += 1
		_operate()
		_depth -= 1


## Godot forbids freeing a node during one of its own calls, so inside listen() a destructor only queues that.
func _on_destructor():
	if _depth < 2 and _left > 0 and is_instance_valid(_level):
		destructor_calls += 1
		var nested := int(_is_listening)
		_depth += nested
		_pick([_free_node, _free_node, _use_node, _move_node, _add_node, _ask]).call()
		_depth -= nested


func _on_tree_signal(node: Node):
	if _left <= 0:
		return
	if not node.has_meta(&"soaked"):
		_read_ancestors(node)
	elif _rng.randf() < 0.5:
		tree_signal_calls += 1
		_pick(_uses_in_passing(node)).call()


## The addon's hidden nodes come and go in real time, so this takes nothing from the seeded numbers.
func _read_ancestors(node: Node):
	while node:
		for property in [&"playing", &"max_lines", &"debug_draw"]:
			node.get(property)
		node = node.get_parent()


## What a node allows while it enters or leaves the tree, when there may be no manager.
func _uses_in_passing(node: Node) -> Array:
	if node is HammeriteAudioReceiver3D:
		var switch := node.set.bind("enabled", _rng.randf() < 0.8)
		return [node.add_heard_type.bind(&"step"), switch, node.get_remembered, node.forget]
	if node is HammeriteAudioPortal3D:
		return [node.set.bind("openness", _rng.randf()), node.mark_door_shut, node.get_openness]
	if node is HammeriteAudioCaptions:
		return [node.get_lines]
	if node is HammeriteAudioNoiseArea3D:
		return [node.set.bind("strength", _rng.randf() * 200)]
	var uses := [node.stop, node.set.bind("stream_paused", _rng.randf() < 0.3), node.set.bind("sound_type", &"hum")]
	return uses + ([node.play, node.play] if node.is_inside_tree() else [])


func _listen(ear: HammeriteAudioReceiver3D):
	_is_listening = true
	ear.listen()
	_is_listening = false


func _report():
	var arguments := [_pick(TYPES), _point(), _node(), _rng.randf() * 2]
	if _rng.randf() < 0.02:
		HammeriteAudio.play_at.callv([_blip] + arguments)
	elif _rng.randf() < 0.02:
		var shot: HammeriteAudioEmitter3D = HammeriteAudio.play_one_shot.callv([_blip] + arguments + [_left])
		var uses := [shot.get_route, shot.stop, shot.set_pitch_scale.bind(2.0), shot.set_stream.bind(null)]
		_pick(uses + [shot.reparent.bind(self)]).call()
	else:
		var data = Destructor.new(_on_destructor) if _rng.randf() < 0.1 else _left
		_pick([HammeriteAudio.report_sound, _level.manager.hearing.report_sound]).callv(arguments + [[data]])


func _on_thread():
	var sounds := range(5).map(func(_sound): return [_pick(TYPES), _point(), _node()])
	var report := func(): sounds.map(HammeriteAudio.report_sound.callv)
	if OS.has_feature("nothreads"):
		report.call()
		return
	var thread := Thread.new()
	thread.start(report)
	thread.wait_to_finish()


func _ask():
	var hearing := _level.manager.hearing
	var ear := _node("HammeriteAudioReceiver3D")
	_note([_level.route(_point(), _point(), _pick([10.0, INF])).distance, HammeriteAudio.anyone_hears(_pick(TYPES))])
	# Playback asks the server too, and one-shots end in real time.
	var stats := _level.manager.get_stats().merged({server_queries = 0}, true)
	_note([hearing.who_would_hear(_pick(TYPES), _point(), _node()).size(), stats])
	for sound in hearing.preview(_pick(TYPES), _point(), _node()):
		_note([HammeriteAudioHeard.from_dictionary(sound.to_dictionary()).direction, sound.strength])
	_note([hearing.get_noise_at(_point())])
	if _rng.randf() < 0.03:
		_note([hearing.get_quietest_path(_pick(TYPES), _point(), _point(), _node())])
		_note([_level.manager.mixer.get_room(_point()).volume])
	if ear:
		# The path of what is in the way holds names that Godot has made up, and so does the name of an area.
		var answer := hearing.explain(_pick(TYPES), _point(), ear).get_slice("; /", 0).get_slice("@", 0)
		_note([answer, ear.get_noise_level(), ear.get_remembered().size()])


func _save_or_load():
	if _state and _rng.randf() < 0.5:
		_note([_level.manager.set_state(_state)])
	else:
		_state = _level.manager.get_state()


func _use_node():
	var node := _node()
	var uses := [func(): pass]
	if node is HammeriteAudioReceiver3D:
		uses = [node.add_heard_type.bind(_pick(TYPES.slice(0, 4))), node.remove_heard_type.bind(_pick(TYPES))]
		uses += [_level.manager.hearing.register_listener.bind(node), _level.manager.hearing.unregister_listener.bind(node)]
		uses += [node.set.bind("enabled", _rng.randf() < 0.8), node.set.bind("listen_mode", _pick([0, 1]))]
		uses += [node.set.bind("sensitivity", _rng.randf() * 2), node.set.bind("body", _node())]
		uses += [node.set.bind("ignored_groups", _pick([[], [&"guards"]]))] + ([] if _depth else [_listen.bind(node)])
		uses += [node.set.bind("never_ignored_types", [_pick(TYPES)]), node.set.bind("memory_turns", _pick([0, 2]))]
		uses += [node.set.bind("type_sensitivity", {_pick(TYPES): _rng.randf() * 2}), node.forget]
	elif node is HammeriteAudioNoiseArea3D:
		uses = [node.set.bind("strength", _rng.randf() * 200), node.set.bind("fade_distance", _rng.randf() * 5)]
		uses += [node.set.bind("covers", _rng.randf() < 0.5), node.get_child(0).set.bind("disabled", _rng.randf() < 0.3)]
	elif node is HammeriteAudioPortal3D:
		uses = [node.set.bind("openness", _rng.randf()), node.set.bind("door", _node("Node3D")), node.mark_door_shut]
		uses += [node.set.bind("size", Vector2(0.1 + _rng.randf() * 4, 2.2))]
		uses += [node.set.bind("open_angle_degrees", _rng.randf_range(1, 180)), _level.manager.is_level_ready]
	elif node is HammeriteAudioCaptions:
		uses = [node.set.bind("receiver", _node("HammeriteAudioReceiver3D")), node.clear, node.get_lines]
	elif node and node.has_method("play"):
		uses = [node.play, node.stop, node.get_route, node.set.bind("stream_paused", _rng.randf() < 0.3)]
		uses += [node.set.bind("sound_type", _pick(TYPES)), node.set.bind("stream", _pick([null, _hum, _variations]))]
		if node is HammeriteAudioEngineEmitter3D:
			uses += [node.set_throttle.bind(&"acc", _rng.randf()), node.set_intensity.bind(&"acc", _rng.randf())]
	_pick(uses).call()


func _tune():
	var settings := {
		path_finder = _pick([0, 1]),
		through_walls = _pick([false, true]),
		wall_loss = _rng.randf() * 20,
		wall_loss_per_meter = _pick([0.0, 5.0]),
		through_air = _rng.randf() < 0.8,
		ambient_noise = _pick([0.0, 40.0]),
		speed_of_sound = _pick([0.0, 0.0, 100.0]),
		seed = _rng.randi(),
		# Under these two, the slices do not depend on the clock.
		tick_budget_ms = _pick([0.0, 0.0, 0.0, 0.000001]),
		debug_draw = _rng.randf() < 0.1,
		room_reverb = _pick([0.0, 1.0]),
		absorption = _rng.randf_range(0.05, 1),
		wall_bleed = _pick([0.0, 0.5]),
	}
	# A change to either builds all of the air again.
	if _rng.randf() < 0.05:
		settings = {smallest_opening = _pick([0.6, 1.5]), open_sky_climb = _pick([1.5, 0.0, INF])}
	var setting = _pick(settings.keys())
	_level.manager.set(setting, settings[setting])
	var type = _pick(TYPES.slice(0, 4))
	var properties := {strength = _rng.randf() * 300, background = type == &"rain", masks = _rng.randf() < 0.8}
	_level.define(type, properties.merged({covers = _rng.randf() < 0.1, muffling_loss = _pick([0.0, _rng.randf()])}))


func _add_node():
	if _nodes.size() >= MOST_NODES:
		return
	var kinds := ["Receiver3D", "Receiver3D", "Receiver3D", "Portal3D", "Emitter3D", "EngineEmitter3D", "Captions"]
	var node: Node = ClassDB.instantiate("HammeriteAudio" + _pick(kinds + ["NoiseArea3D"]))
	if node is HammeriteAudioNoiseArea3D:
		node.add_child(CollisionShape3D.new())
		node.get_child(0).shape = _pick([BoxShape3D, SphereShape3D, CylinderShape3D]).new()
	if node is Node3D:
		node.position = _point()
		node.add_to_group(_pick([&"guards", &"thieves"]))
	if node is HammeriteAudioReceiver3D:
		node.heard_types = TYPES.slice(0, 3)
		node.heard.connect(_on_sound)
		node.drowned.connect(_on_sound)
	node.set_meta(&"soaked", true)
	for tree_signal in [node.tree_entered, node.tree_exiting, node.tree_exited]:
		tree_signal.connect(_on_tree_signal.bind(node))
	node.set("engine_sound", _engine_sound)
	_pick([self, _level]).add_child(node)
	_nodes.append(node)


func _move_node():
	var node := _node("Node3D")
	var parent: Node = _pick([self, _level, _node("Node3D")])
	if node and _depth == 0 and _rng.randf() < 0.3 and parent != node and not node.is_ancestor_of(parent):
		node.reparent(parent)
	elif node:
		node.global_position = _point()


func _free_node():
	var node := _node()
	if node and (_depth > 0 or _rng.randf() < 0.5):
		node.queue_free()
	elif node:
		node.free()


func _pause():
	get_tree().paused = _rng.randf() < 0.3


func _move_collider():
	var body: StaticBody3D = _pick(_level.region.get_children())
	body.position += Vector3(_rng.randf(), _rng.randf(), _rng.randf()) * 0.2
	body.get_child(0).disabled = _rng.randf() < 0.1


func _rebake():
	_level.block(Rect2(_rng.randf() * 19, _rng.randf() * 9, 1, 1), 0, _pick([0.8, 3.0]))
	_level.region.bake_navigation_mesh(false)


func _swap_level():
	var old := _level
	if old and _rng.randf() < 0.5:
		old.free()
	_level = TestLevel.two_rooms(self, [_rng.randf_range(1, 9)]).bake()
	if is_instance_valid(old):
		old.free()
