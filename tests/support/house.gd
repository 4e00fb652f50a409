class_name TestHouse
extends TestLevel
## A seeded house of square rooms with doors, furniture and an outside ramp to each storey. One room has no door.

const ROOM := 6.0

var rooms_across: int
var storeys: int
## The room with no door, inside its walls.
var vault := AABB(Vector3(0.15, 0, 0.15), Vector3(ROOM - 0.3, HEIGHT - 0.05, ROOM - 0.3))
var rng := RandomNumberGenerator.new()


func _init(parent: Node, house_seed: int, across := 3, storey_count := 2):
	super(parent)
	rng.seed = house_seed
	rooms_across = across
	storeys = storey_count
	var side := across * ROOM
	for storey in storeys:
		var y := storey * STOREY
		slab(Rect2(-0.1, -0.1, side + 0.2, side + 0.2), y)
		_add_rooms(y)
		# A gallery along the south side, and a ramp from it to the next one.
		slab(Rect2(0, side + 0.1, side, 2.4), y)
		if storey > 0:
			slab(Rect2(10, side + 2.5, 2, 2), y)
			slab(Rect2(0, side + 2.5, 2, 2), y - STOREY)
			ramp(Vector3(2, y - STOREY, side + 3.6), Vector3(10, y, side + 3.6), 1.8)
	slab(Rect2(-0.1, -0.1, side + 0.2, side + 0.2), storeys * STOREY)
	bake()


## In a room and clear of its walls, from the floor to just under the ceiling.
func random_point(height := -1.0) -> Vector3:
	var along := func(): return rng.randi_range(0, rooms_across - 1) * ROOM + rng.randf_range(0.2, ROOM - 0.2)
	height = height if height >= 0 else [0.0, 1.6, 1.6, 2.9][rng.randi_range(0, 3)]
	return Vector3(along.call(), rng.randi_range(0, storeys - 1) * STOREY + height, along.call())


func _add_rooms(y: float):
	for line in rooms_across + 1:
		for room_number in rooms_across:
			for is_along_x in [false, true]:
				var is_vault_wall := y == 0 and line <= 1 and room_number == 0
				var is_outer: bool = line == 0 or line == rooms_across and not is_along_x
				_add_wall(Vector2(line, room_number) * ROOM, is_along_x, y, not (is_vault_wall or is_outer))
	for _table in rooms_across * rooms_across / 2:
		var corner := Vector2(rng.randi_range(0, rooms_across - 1), rng.randi_range(0, rooms_across - 1)) * ROOM
		block(Rect2(corner + Vector2(2, 2), Vector2(rng.randf_range(0.6, 2), rng.randf_range(0.6, 2))), y + 0.7, y + 0.8)


func _add_wall(start: Vector2, is_along_x: bool, y: float, has_door: bool):
	var along := Vector2.RIGHT if is_along_x else Vector2.DOWN
	start = Vector2(start.y, start.x) if is_along_x else start
	var door := rng.randf_range(1.2, ROOM - 1.2)
	wall(start, start + along * ROOM, [door] if has_door else [], y)
	if has_door and rng.randf() < 0.6:
		portal(start + along * door, [0.0, 0.5, 1.0][rng.randi_range(0, 2)], y, 0.0 if is_along_x else PI / 2)
