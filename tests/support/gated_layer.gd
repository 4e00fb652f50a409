class_name GatedLayer
extends TileMapLayer
## A layer whose script opens some walls, and makes walls of some other cells, as Godot's run-time tile data allows.

## By cell: whether it is a wall, whatever its tile.
var overrides := {}


func _use_tile_data_runtime_update(cell: Vector2i) -> bool:
	return cell in overrides


func _tile_data_runtime_update(cell: Vector2i, data: TileData):
	data.set_collision_polygons_count(0, int(overrides[cell]))
	if overrides[cell]:
		data.set_collision_polygon_points(0, 0, TileLevel.outline_of(TileSet.TILE_SHAPE_SQUARE))


func override(cell: Vector2i, is_wall: bool):
	overrides[cell] = is_wall
	notify_runtime_tile_data_update()
