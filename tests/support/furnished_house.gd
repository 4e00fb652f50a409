class_name FurnishedHouse
extends TestLevel
## A seeded house as a new user would make it: two storeys of uneven rooms with doors of 0.9 m, hatches, furniture and
## a stair, baked with Godot's defaults. It has no portals. Some walls have no opening, so a room may be sealed.

const SIZE := Vector2(13, 9)
const DOORWAY := Vector3(0.9, 2.0, 0)
## The width, the height and the sill of what a wall may have in it.
const OPENINGS := [DOORWAY, DOORWAY, DOORWAY, Vector3(0.7, 0.7, 1.4), Vector3.ZERO]
## Tables, wardrobes, sofas and screens: the size, and the clearance under it.
const FURNITURE := [
	[Vector3(1.6, 0.08, 0.9), 0.7],
	[Vector3(1.2, 2.1, 0.6), 0.0],
	[Vector3(0.9, 0.8, 2), 0.0],
	[Vector3(0.06, 1.8, 1.6), 0.0],
]

var boxes: Array[AABB] = []
var rng := RandomNumberGenerator.new()


func _init(parent: Node, house_seed: int):
	super(parent)
	rng.seed = house_seed
	room(Rect2(Vector2.ZERO, SIZE))
	region.get_child(-1).free()
	boxes.pop_back()
	outer_walls(Rect2(Vector2.ZERO, SIZE).grow(0.001), HEIGHT)
	slab(Rect2(Vector2.ZERO, SIZE), 2 * HEIGHT + WALL)
	# The upper floor leaves a well over the stair, with a rail.
	slab(Rect2(0, 1.4, SIZE.x, SIZE.y - 1.4), STOREY)
	slab(Rect2(4.2, 0, SIZE.x - 4.2, 1.4), STOREY)
	block(Rect2(0, 1.4, 4.2, 0.05), STOREY, STOREY + 0.9)
	for step in 16:
		block(Rect2(0.2 + step * 0.25, 0.1, 0.25, 1.1), 0, (step + 1) * 0.2)
	_add_rooms(0.0, HEIGHT)
	_add_rooms(STOREY, 2 * HEIGHT)
	bake(0.5)


func box(center: Vector3, size: Vector3, body: CollisionObject3D = null) -> CollisionObject3D:
	boxes.append(AABB(center - size / 2, size))
	return super(center, size, body)


func is_free(point: Vector3, clearance := 0.25) -> bool:
	return not boxes.any(func(other): return other.grow(clearance).has_point(point))


## At a random height, unless one is given.
func random_point(height := -1.0) -> Vector3:
	var y: float = rng.randi_range(0, 1) * STOREY + (height if height >= 0 else [0.3, 1.6, 2.4][rng.randi_range(0, 2)])
	var point := Vector3(rng.randf() * SIZE.x, y, rng.randf() * SIZE.y)
	return point if is_free(point) else random_point(height)


## Whether a leg gets more than a centimetre into a wall, a floor or a piece of furniture.
func is_cut_by(points: PackedVector3Array) -> bool:
	for leg in points.size() - 1:
		if boxes.any(func(other): return other.grow(-0.01).intersects_segment(points[leg], points[leg + 1]) != null):
			return true
	return false


func _add_rooms(low: float, high: float):
	var xs := [0.0, rng.randf_range(5.2, 6), rng.randf_range(8.5, 10), SIZE.x]
	var zs := [0.0, rng.randf_range(3.5, 5.5), SIZE.y]
	for column in 3:
		_add_wall(Vector2(xs[column], zs[1]), Vector2(xs[column + 1], zs[1]), low, high)
		for row in 2:
			if column > 0:
				_add_wall(Vector2(xs[column], zs[row]), Vector2(xs[column], zs[row + 1]), low, high)
			for _piece in 2 if column + row > 0 else 0:
				_add_furniture(Rect2(xs[column], zs[row], xs[column + 1] - xs[column], zs[row + 1] - zs[row]), low)


func _add_wall(from: Vector2, to: Vector2, low: float, high: float):
	var along := from.direction_to(to)
	var across := Vector2(along.y, along.x) * 0.12
	var stretch := func(start, end): return Rect2(from + along * start - across / 2, along * (end - start) + across)
	var opening: Vector3 = OPENINGS[rng.randi_range(0, OPENINGS.size() - 1)]
	var start := rng.randf_range(0.3, from.distance_to(to) - 1.2)
	block(stretch.call(0, start), low, high)
	block(stretch.call(start + opening.x, from.distance_to(to)), low, high)
	if opening.x > 0:
		block(stretch.call(start, start + opening.x), low + opening.z + opening.y, high)
	if opening.z > 0:
		block(stretch.call(start, start + opening.x), low, low + opening.z)


func _add_furniture(area: Rect2, y: float):
	var piece: Array = FURNITURE[rng.randi_range(0, FURNITURE.size() - 1)]
	var size := Vector2(piece[0].x, piece[0].z) if rng.randf() < 0.5 else Vector2(piece[0].z, piece[0].x)
	var corner := area.position + (area.size - size) * Vector2(rng.randf(), rng.randf())
	block(Rect2(corner, size), y + piece[1], y + piece[1] + piece[0].y)
