class_name Sources
## Levels and nodes for sounds that are not points.

## The middle of the window of house().
const WINDOW := Vector3(5, 1.6, 0)


## A house of 10 m by 10 m round the origin, on open ground. Its east wall has a window, or a doorway.
static func house(parent: Node, opening := Vector2(1.0, 2.2)) -> TestLevel:
	var level := TestLevel.new(parent)
	level.slab(Rect2(-60, -60, 120, 120))
	level.slab(Rect2(-5.1, -5.1, 10.2, 10.2), TestLevel.STOREY)
	for side in [[-5, -5, 5, -5], [-5, 5, 5, 5], [-5, -5, -5, 5]]:
		level.wall(Vector2(side[0], side[1]), Vector2(side[2], side[3]))
	level.wall(Vector2(5, -5), Vector2(5, 5), [5.0], 0.0, opening)
	return level


## Returns the portal in the window of house().
static func glaze(level: TestLevel) -> HammeriteAudioPortal3D:
	var portal := level.portal(Vector2(5, 0))
	portal.size = Vector2(1.2, 1.2)
	portal.position = WINDOW
	return portal


static func add(parent: Node, node: Node, properties := {}) -> Node:
	for property in properties:
		node.set(property, properties[property])
	parent.add_child(node)
	return node


static func path(parent: Node, points: Array) -> Node:
	var is_flat: bool = points[0] is Vector2
	var curve: Resource = Curve2D.new() if is_flat else Curve3D.new()
	for point in points:
		curve.add_point(point)
	return add(parent, Path2D.new() if is_flat else Path3D.new(), {curve = curve})


static func markers(parent: Node, points: Array) -> Array:
	return points.map(func(at): return add(parent, Node2D.new() if at is Vector2 else Node3D.new(), {position = at}))


static func box(parent: Node, center: Vector3, size: Vector3) -> CollisionShape3D:
	var shape := BoxShape3D.new()
	shape.size = size
	return add(parent, CollisionShape3D.new(), {shape = shape, position = center})


## Pushes a note of this root mean square into a generator, until its buffer is full.
static func speak(playback: AudioStreamGeneratorPlayback, level: float):
	var cycle := PackedVector2Array()
	for index in 147:
		cycle.append(Vector2.ONE * level * sqrt(2.0) * sin(TAU * index / 147))
	while playback.can_push_buffer(cycle.size()):
		playback.push_buffer(cycle)
