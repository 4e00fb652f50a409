extends Node
## Large levels for the worst ticks, one at a time, with what stands in them.

const ROOM := 8.0
const FRAME_USEC := 16_667

var level: TestLevel
var portals: Array[HammeriteAudioPortal3D] = []

var _regions: Array[NavigationRegion3D] = []
var _hum := Tones.loop()


## Squares between the [param lines], along x and along z, where [param has_floor] accepts their two numbers.
static func grid_mesh(lines: Array, has_floor := Callable()) -> NavigationMesh:
	var mesh := NavigationMesh.new()
	var vertices: PackedVector3Array = []
	var side := lines.size()
	for z: int in side:
		for x: int in side:
			var at := vertices.size()
			vertices.append(Vector3(lines[x], 0, lines[z]))
			if maxi(x, z) < side - 1 and (has_floor.is_null() or has_floor.call(x, z)):
				mesh.add_polygon([at, at + 1, at + side + 1, at + side])
	mesh.vertices = vertices
	return mesh


## How long the main thread has run, in microseconds. Only Linux tells; elsewhere it is the clock.
static func thread_usec() -> int:
	# The figure is as of the thread's last sleep.
	OS.delay_usec(1)
	var file := FileAccess.open("/proc/thread-self/schedstat", FileAccess.READ)
	return int(int(file.get_line().get_slice(" ", 0)) / 1000.0) if file else Time.get_ticks_usec()


## How long each thread has run, in microseconds, by its id. Only on Linux.
static func usec_of_threads() -> Dictionary[String, float]:
	var times: Dictionary[String, float] = {}
	for thread: String in DirAccess.get_directories_at("/proc/self/task"):
		var file := FileAccess.open("/proc/self/task/%s/schedstat" % thread, FileAccess.READ)
		if file:
			times[thread] = file.get_line().get_slice(" ", 0).to_float() / 1000.0
	return times


func on_ground(mesh: NavigationMesh) -> TestLevel:
	if level:
		level.free()
	portals.clear()
	level = TestLevel.new(self)
	level.region.navigation_mesh = mesh
	_regions = [level.region]
	return level


## [param across] by [param across] copies of the mesh. With [param is_mirrored], so that their rims meet.
func tiled_ground(mesh: NavigationMesh, across: int, is_mirrored := true) -> TestLevel:
	on_ground(null)
	_regions.clear()
	var bounds := AABB(mesh.vertices[0], Vector3.ZERO)
	for vertex: Vector3 in mesh.vertices:
		bounds = bounds.expand(vertex)
	for number: int in across * across:
		var cell := Vector3(number % across, 0, floori(number / float(across)))
		var flip := Vector3.ONE - cell.posmod(2) * 2 if is_mirrored else Vector3.ONE
		var region := NavigationRegion3D.new()
		region.navigation_mesh = mesh.duplicate()
		var place := Transform3D(Basis.from_scale(flip), (cell + Vector3(0.5, 0, 0.5)) * bounds.size)
		region.navigation_mesh.vertices = place.translated_local(-bounds.get_center()) * mesh.vertices
		region.use_edge_connections = false
		level.add_child(region)
		_regions.append(region)
	return level


## [param across] by [param across] rooms with colliders, and a portal in each inner wall.
func building(across: int) -> TestLevel:
	var lines: Array[float] = []
	for room: int in across:
		for offset: float in [0.5, 3.7, 4.3, 7.5]:
			lines.append(room * ROOM + offset)
	var has_floor := func(x: int, z: int) -> bool: return (x % 4 < 3 or z % 4 == 1) and (z % 4 < 3 or x % 4 == 1)
	on_ground(grid_mesh(lines, has_floor))
	level.room(Rect2(0, 0, across * ROOM, across * ROOM))
	var doors := range(across).map(func(room: int) -> float: return (room + 0.5) * ROOM)
	for line: int in range(1, across):
		level.wall(Vector2(line * ROOM, 0), Vector2(line, across) * ROOM, doors)
		level.wall(Vector2(0, line * ROOM), Vector2(across, line) * ROOM, doors)
		for door: float in doors:
			portals.append(level.portal(Vector2(line * ROOM, door)))
			portals.append(level.portal(Vector2(door, line * ROOM), 1.0, 0.0, 0.0))
	return level


## Waits for the addon, and for the navigation server's own threads.
func settle() -> void:
	await get_tree().physics_frame
	while not level.manager.is_level_ready():
		OS.delay_msec(2)
		await get_tree().physics_frame
	for _tick: int in 30:
		OS.delay_msec(16)
		await get_tree().physics_frame


## Of [param action] and the tick that follows, in microseconds by the clock, so with any wait for other threads. Ticks
## come at a game's pace.
func time_tick(action: Callable) -> int:
	var started := Time.get_ticks_usec()
	action.call()
	await get_tree().physics_frame
	var time := Time.get_ticks_usec() - started
	OS.delay_usec(maxi(FRAME_USEC - time, 1))
	return time


## Whether the addon is still at work on sounds. Release 0.2 cannot tell.
func is_busy() -> bool:
	return level.manager.has_method(&"has_pending_sounds") and level.manager.call(&"has_pending_sounds")


func in_room(across: int) -> Vector3:
	return Vector3(randi() % across * ROOM + randf_range(1, 7), 0, randi() % across * ROOM + randf_range(1, 7))


func on_mesh() -> Vector3:
	var mesh: NavigationMesh = _regions.pick_random().navigation_mesh
	var corners := mesh.get_polygon(randi() % mesh.get_polygon_count())
	var vertices := mesh.vertices
	return (vertices[corners[0]] + vertices[corners[1]] + vertices[corners[2]]) / 3


## Returns its body.
func guard(at: Vector3, has_handler := true) -> Node3D:
	var body := Node3D.new()
	var ears := HammeriteAudioReceiver3D.new()
	ears.heard_types = [&"step"]
	if has_handler:
		ears.heard.connect(func(_sound: HammeriteAudioHeard) -> void: pass)
	body.position = at
	body.add_child(ears)
	level.add_child(body)
	return body


## With a type it is for the guards alone, and without one for the player.
func emitter(at: Vector3, type := &"", plays := true) -> HammeriteAudioEmitter3D:
	var node := HammeriteAudioEmitter3D.new()
	node.position = at
	node.sound_type = type
	node.stream = null if type else _hum
	node.autoplay = plays
	level.add_child(node)
	return node


func camera(at: Vector3) -> Camera3D:
	var node := Camera3D.new()
	node.position = at
	level.add_child(node)
	return node
