extends SceneTree
## The benchmark. Arguments after "--": a .mesh file, and the names of the parts to run.

const Air := preload("air.gd")
const Arena := preload("arena.gd")
const Budget := preload("budget.gd")
const Changes := preload("changes.gd")
const Doors := preload("doors.gd")
const Earshot := preload("earshot.gd")
const Flat := preload("flat.gd")
const Frames := preload("frames.gd")
const Load := preload("load.gd")
const Outdoors := preload("outdoors.gd")
const Playback := preload("playback.gd")
const Race := preload("race.gd")
const PARTS: PackedStringArray = [
	"ground", "building", "trimesh", "mesh", "air", "outdoors", "frames", "budget", "playback", "flat", "large",
	"doors", "voices", "sources", "unheard", "idle", "load", "memory", "earshot", "changes"
]
const FRAME_USEC := 1e6 / 60.0
## Below this share of sound-listener pairs in common, the two sides are not doing the same job.
const LEAST_AGREEMENT := 0.8

var _mesh_path := ""
var _has_failed := false


func _initialize() -> void:
	OS.low_processor_usage_mode_sleep_usec = 1
	seed(1)
	var parts: PackedStringArray = []
	for argument: String in OS.get_cmdline_user_args():
		if argument in PARTS:
			parts.append(argument)
		elif FileAccess.file_exists(argument) and FileAccess.get_file_as_string(argument).begins_with("mesh"):
			_mesh_path = argument
		else:
			printerr("%s is neither a .mesh file nor one of %s" % [argument, ", ".join(PARTS)])
			quit(1)
			return
	await process_frame
	# Real maps have edges of a few millimetres, which Godot would merge and warn of.
	NavigationServer3D.map_set_merge_rasterizer_cell_scale(root.world_3d.navigation_map, 0.01)
	print("Godot %s, %s, %d cores" % [Engine.get_version_info().string, OS.get_processor_name(), OS.get_processor_count()])
	for part: String in parts if parts else PARTS:
		await call("_bench_" + part)
	quit(int(_has_failed))


func _bench_ground() -> void:
	var arena := Arena.new()
	arena.lay_out(root, "open ground", Arena.open_ground())
	await _compare(arena)


func _bench_building() -> void:
	var arena := Arena.new()
	arena.build(root)
	await _compare(arena, 100)


func _bench_trimesh() -> void:
	var arena := Arena.new()
	arena.furnish(root)
	await _compare(arena, 100)


func _bench_mesh() -> void:
	if _mesh_path:
		await _compare(_main_arena())


func _bench_air() -> void:
	await _run_part(Air.new())


func _bench_outdoors() -> void:
	await _run_part(Outdoors.new())


func _bench_frames() -> void:
	var frames := Frames.new()
	frames.ground = _main_mesh()
	await _run_part(frames)


func _bench_budget() -> void:
	await _run_part(Budget.new())


func _bench_playback() -> void:
	await _run_part(Playback.new())


func _bench_voices() -> void:
	# Loaded only now, since it needs members that an older library lacks.
	var voices: GDScript = load("res://bench/voices.gd")
	await _run_part(voices.new())


func _bench_sources() -> void:
	var sources: GDScript = load("res://bench/sources.gd")
	await _run_part(sources.new())


func _bench_changes() -> void:
	await _run_part(Changes.new())


func _bench_doors() -> void:
	await _run_part(Doors.new())


func _bench_flat() -> void:
	await _run_part(Flat.new())


func _bench_earshot() -> void:
	await _run_part(Earshot.new())


func _bench_large() -> void:
	var medians: Array[float] = []
	var streaming := 0.0
	for copies: int in [1, 10]:
		var arena := _main_arena(copies)
		var race := Race.new(arena)
		# Godot's own thread would slow the sounds down while it builds its map.
		await arena.level.served_map(arena.sounds[0])
		await race.use_addon(HammeriteAudioManager.PATH_FINDER_WAVEFRONT)
		medians.append((await race.run(3 * Arena.SOUNDS, 1, true)).median())
		if copies > 1:
			streaming = await _stream_a_region(arena, race)
		await _clear(arena.level)
	var figures := [medians[1], medians[0], medians[1] / medians[0]]
	print("\na map ten times as large: %d µs against %d µs, %.2f times the cost" % figures)
	print("the worst tick while one more region is streamed into it: %d µs" % streaming)


func _stream_a_region(arena: Arena, race: Race) -> float:
	var region := NavigationRegion3D.new()
	region.navigation_mesh = arena.level.region.navigation_mesh.duplicate()
	region.position.z = 1000.0
	arena.level.add_child(region)
	# At the pace of a game, which is what the copy's thread has to keep up with.
	var result := Race.Result.new()
	for _tick: int in 60:
		result.times.append_array((await race.run(1, 1, true)).times)
		OS.delay_msec(16)
	return result.worst()


func _bench_unheard() -> void:
	const CALLS := 1_000_000
	var level := TestLevel.open_ground(root)
	level.ear(Vector3.ZERO)
	await physics_frame
	await physics_frame
	var emitter: Node = level
	var best := Vector2.INF
	for _round: int in 5:
		var start := Time.get_ticks_usec()
		for _call: int in CALLS:
			_empty(&"cough", Vector3.ONE, emitter)
		var middle := Time.get_ticks_usec()
		for _call: int in CALLS:
			HammeriteAudio.report_sound(&"cough", Vector3.ONE, emitter)
		best = best.min(Vector2(middle - start, Time.get_ticks_usec() - middle) * 1000.0 / CALLS)
	var figures := [best.y, best.x, best.y / best.x]
	print("\na sound with no subscriber: %d ns against %d ns for an empty call, %.1f times" % figures)
	await _clear(level)


func _bench_idle() -> void:
	var arena := _main_arena()
	var camera := Camera3D.new()
	camera.position = arena.ears[0]
	arena.level.add_child(camera)
	arena.level.remove_child(arena.level.manager)
	var bare := await _frame_time()
	var players := _play_hums(arena, AudioStreamPlayer3D.new)
	var plain := await _frame_time() - bare
	for player: Node in players:
		player.free()
	arena.level.add_child(arena.level.manager)
	for number: int in 1000:
		arena.level.ear(arena.ears[number % Arena.LISTENERS])
	_play_hums(arena, HammeriteAudioEmitter3D.new)
	var ours := await _frame_time() - bare
	var figures := [ours, 100 * ours / FRAME_USEC]
	print("\n1,000 idle receivers and 200 still, playing emitters: %d µs a frame, %.2f%% at 60 Hz" % figures)
	print("200 plain AudioStreamPlayer3D alone: %d µs a frame" % plain)
	await _clear(arena.level)


func _bench_load() -> void:
	await _run_part(Load.new())


func _bench_memory() -> void:
	var arena := _main_arena()
	var race := Race.new(arena)
	await race.use_addon(HammeriteAudioManager.PATH_FINDER_WAVEFRONT)
	var sizes: PackedStringArray = []
	for _tenth: int in 10:
		for _lap: int in 100:
			await race.run(10, 100, true)
		sizes.append("%.1f" % Memory.megabytes())
	print("\nthe process after each 100,000 of a million sounds, in MB: ", " ".join(sizes))
	await _clear(arena.level)


func _run_part(part: Node) -> void:
	root.add_child(part)
	await part.call("run")
	await _clear(part)


func _compare(arena: Arena, laps := Arena.SOUNDS) -> void:
	var race := Race.new(arena)
	await race.use_baseline()
	var baseline := await race.run(laps, 1, true)
	var mesh := arena.level.manager.get_mesh_stats()
	print("\n%s: %d polygons, %.1f ears hear a sound" % [arena.title, mesh.polygons, float(baseline.heard.size()) / laps])
	print("%-34s %10s %10s %9s %10s" % ["", "median µs", "worst µs", "as fast", "same ears"])
	_print_row("GDScript", baseline, baseline)
	for finder: int in 2:
		var title: String = ["navigation server", "wavefront"][finder]
		await race.use_addon(finder)
		_print_row(title, await race.run(laps, 1, true), baseline)
		_print_row(title + ", ears stand still", await race.run(laps, 1, false), baseline)
	var burst := await race.run(laps / 20, 100, true)
	print("%-34s %10.0f %10.0f" % ["wavefront, each of 100 in a tick", burst.median() / 100, burst.worst() / 100])
	mesh = arena.level.manager.get_mesh_stats()
	print("the copy: %d bytes a polygon; the process: %.0f MB" % [mesh.bytes / mesh.polygons, Memory.megabytes()])
	await _clear(arena.level)


func _print_row(title: String, result: Race.Result, baseline: Race.Result) -> void:
	var agreement := result.agreement(baseline)
	var speed := baseline.median() / result.median()
	print("%-34s %10d %10d %8.1f× %9.0f%%" % [title, result.median(), result.worst(), speed, 100 * agreement])
	if agreement < LEAST_AGREEMENT:
		push_error("%s does not hear what the baseline does" % title)
		_has_failed = true


## The given mesh, else open ground.
func _main_mesh() -> NavigationMesh:
	return LevelFiles.read_mesh(_mesh_path) if _mesh_path else Arena.open_ground()


func _main_arena(copies := 1) -> Arena:
	var arena := Arena.new()
	arena.lay_out(root, _mesh_path.get_file(), _main_mesh(), copies)
	return arena


func _play_hums(arena: Arena, make: Callable) -> Array[Node]:
	var hum := AudioStreamWAV.new()
	var samples: PackedByteArray = []
	for sample: int in 4410:
		samples.append(int(40.0 * sin(sample * TAU / 441.0)))
	hum.data = samples
	hum.loop_mode = AudioStreamWAV.LOOP_FORWARD
	hum.loop_end = samples.size()
	var players: Array[Node] = []
	for number: int in 200:
		var player: Node3D = make.call()
		player.position = arena.sounds[number]
		player.set("stream", hum)
		player.set("sound_type", &"hum")
		player.set("max_distance", Race.REACH)
		arena.level.add_child(player)
		player.call("play")
		players.append(player)
	return players


## The median over three seconds, after one to settle.
func _frame_time() -> float:
	var result := Race.Result.new()
	var start := Time.get_ticks_usec()
	var last := start
	while last - start < 4_000_000:
		await process_frame
		var now := Time.get_ticks_usec()
		if now - start > 1_000_000:
			result.times.append(now - last)
		last = now
	return result.median()


func _clear(level: Node) -> void:
	await process_frame
	level.free()
	# The audio and navigation threads let go of it in their own time.
	var until := Time.get_ticks_msec() + 400
	while Time.get_ticks_msec() < until:
		await process_frame


func _empty(_type: StringName, _at: Vector3, _emitter: Node = null, _loudness := 1.0, _data: Variant = null) -> void:
	pass
