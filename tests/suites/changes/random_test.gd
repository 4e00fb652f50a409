extends TestCase
## After random changes of every kind, routes are those of a fresh manager in a twin level, and pass no wall that
## Godot's own rays find.

const ROUNDS := 3
const PAIRS := 4


## A parent with worlds of its own.
func elsewhere() -> SubViewport:
	var viewport := SubViewport.new()
	viewport.own_world_3d = true
	viewport.world_2d = World2D.new()
	add_child(viewport)
	return viewport


## [param point] gives a random point in a level's own space, and [param tolerance] is a share of the distance.
func play(level: Node, twin: Node, point: Callable, tolerance: float):
	# Where a door shuts depends on where it was first seen.
	level.manager.find_doors = false
	var changes := []
	for _round in ROUNDS:
		changes.append_array(level.changes())
	changes.shuffle()
	var bent := 0
	var unequal := 0
	for step in changes.size():
		level.call(changes[step])
		twin.call(changes[step])
		# The twin stays where it is, so that its voxels lie as the level's do.
		if step % 10 == 9:
			var offset = point.call() * 20
			level.position += offset
			level.on_server.shapes.keys().map(level.on_server.shift.bind(offset))
		await ticks(2)
		twin.renew_manager()
		twin.manager.find_doors = false
		await ticks(2)
		for _pair in PAIRS:
			var ends := [open_point(twin, point), open_point(twin, point)]
			var what := "step %d, after %s, between %s" % [step, changes[step], ends]
			var route = level.manager.mixer.get_route(level.to_global(ends[0]), level.to_global(ends[1]))
			var fresh = twin.manager.mixer.get_route(ends[0], ends[1])
			if check_eq(route.reachable, fresh.reachable, what) and route.reachable:
				check_near(route.distance, fresh.distance, tolerance * fresh.distance, what)
				unequal += int(absf(route.distance - fresh.distance) > 0.005 * fresh.distance)
				check(is_clear(level, route.points), what + ": a leg passes a wall")
				bent += int(route.points.size() > 2)
	check(bent > changes.size(), "only %d routes met a wall" % bent)
	check(unequal <= 0.02 * changes.size() * PAIRS, "%d routes differ" % unequal)


## One that is in no wall.
func open_point(level: Node, point: Callable):
	var at = point.call()
	var hits
	if level is Node3D:
		hits = space_of(level).intersect_ray(PhysicsRayQueryParameters3D.create(at + Vector3.UP * 9, at))
	else:
		var query := PhysicsPointQueryParameters2D.new()
		query.position = at
		hits = space_of(level).intersect_point(query)
	return at if hits.is_empty() else open_point(level, point)


func is_clear(level: Node, points) -> bool:
	var rays = PhysicsRayQueryParameters3D if level is Node3D else PhysicsRayQueryParameters2D
	# A way may graze an edge.
	var margin := 0.05 if level is Node3D else 0.1
	for leg in points.size() - 1:
		var ends := [points[leg].move_toward(points[leg + 1], margin), points[leg + 1].move_toward(points[leg], margin)]
		if ends[0].distance_to(ends[1]) > 4 * margin and space_of(level).intersect_ray(rays.create(ends[0], ends[1])):
			return false
	return true


func space_of(level: Node):
	return (level.get_world_3d() if level is Node3D else level.get_world_2d()).direct_space_state


## Each manager has found other bodies on the server that are off the route. Those can tip the choice between two ways.
func test_a_3d_level_that_changes_is_heard_as_a_fresh_one():
	var point := func(): return Vector3(randf_range(-16, 16), 1.0, randf_range(-16, 16))
	for number in 2:
		seed(number)
		await play(ChangingLevel.new(elsewhere(), number), ChangingLevel.new(elsewhere(), number), point, 0.1)


func test_a_2d_level_that_changes_is_heard_as_a_fresh_one():
	var point := func(): return Vector2(randf_range(-1000, 1000), randf_range(-1000, 1000))
	for number in 3:
		seed(number)
		await play(ChangingTiles.new(elsewhere(), number), ChangingTiles.new(elsewhere(), number), point, 0.001)
