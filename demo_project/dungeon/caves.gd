class_name Caves
extends TileMapLayer
## A generated dungeon: rooms, joined by corridors. Its wall tile has a collider, which is all that sound needs.

const SIZE := Vector2i(40, 19)
const WALL := Vector2i(0, 0)
const FLOOR := Vector2i(1, 0)
const STAIRS := Vector2i(2, 0)

## From west to east.
var rooms: Array[Rect2i] = []

var _ways := AStarGrid2D.new()


func generate(random: RandomNumberGenerator) -> void:
	_ways.region = Rect2i(Vector2i.ZERO, SIZE)
	_ways.diagonal_mode = AStarGrid2D.DIAGONAL_MODE_NEVER
	_ways.update()
	_fill(_ways.region, WALL)
	for _attempt: int in 200:
		var size := Vector2i(random.randi_range(3, 7), random.randi_range(3, 5))
		var corner := Vector2i(random.randi_range(1, SIZE.x - size.x - 1), random.randi_range(1, SIZE.y - size.y - 1))
		var room := Rect2i(corner, size)
		if not rooms.any(room.grow(2).intersects):
			rooms.append(room)
	rooms.sort_custom(func(a: Rect2i, b: Rect2i) -> bool: return a.position < b.position)
	for number: int in rooms.size():
		_fill(rooms[number], FLOOR)
		# Two corridors from each room make loops, so that there is a way round the killer.
		for other: Rect2i in rooms.slice(number + 1, number + 3):
			var bend := Rect2i(Vector2i(rooms[number].get_center().x, other.get_center().y), Vector2i.ZERO)
			_fill(bend.expand(rooms[number].get_center()).grow_individual(0, 0, 1, 1), FLOOR)
			_fill(bend.expand(other.get_center()).grow_individual(0, 0, 1, 1), FLOOR)
	put(rooms[-1].get_center(), STAIRS)


func put(cell: Vector2i, tile: Vector2i) -> void:
	set_cell(cell, 0, tile)
	_ways.set_point_solid(cell, tile == WALL)


func tile_at(cell: Vector2i) -> Vector2i:
	return get_cell_atlas_coords(cell)


func can_dig(cell: Vector2i) -> bool:
	return _ways.region.grow(-1).has_point(cell)


## The cells of the shortest walk, without the first. Empty if there is none.
func walk(from: Vector2i, to: Vector2i) -> Array[Vector2i]:
	var cells: Array[Vector2i] = []
	if _ways.is_in_boundsv(to):
		cells.assign(_ways.get_id_path(from, to).slice(1))
	return cells


func is_in_sight(from: Vector2i, to: Vector2i) -> bool:
	var line := Geometry2D.bresenham_line(from, to)
	return line.slice(0, -1).all(func(cell: Vector2i) -> bool: return tile_at(cell) != WALL)


func _fill(area: Rect2i, tile: Vector2i) -> void:
	for y: int in range(area.position.y, area.end.y):
		for x: int in range(area.position.x, area.end.x):
			put(Vector2i(x, y), tile)
