class_name TileLevel
extends Node2D
## A 2D level for one test: a TileMapLayer of 32 px, so that a tile is a metre, and a manager.
##
## Plans are rows of text, with "#" for a wall and "." for floor.

const TILE := 32
const WALL := Vector2i(0, 0)
const FLOOR := Vector2i(1, 0)

var layer := TileMapLayer.new()
var manager := HammeriteAudioManager2D.new()


## Walls have colliders and floor has navigation polygons, where these say so.
func _init(parent: Node, has_colliders := true, has_mesh := false, shape := TileSet.TILE_SHAPE_SQUARE):
	manager.path_finder = TestCase.path_finder
	layer.tile_set = new_tile_set(has_colliders, has_mesh, shape)
	add_child(layer)
	add_child(manager)
	parent.add_child(self)


static func outline_of(shape: int) -> PackedVector2Array:
	var corners: Array = {
		TileSet.TILE_SHAPE_SQUARE: [[-1, -1], [1, -1], [1, 1], [-1, 1]],
		TileSet.TILE_SHAPE_ISOMETRIC: [[0, -1], [1, 0], [0, 1], [-1, 0]],
		TileSet.TILE_SHAPE_HEXAGON: [[0, -1], [1, -0.5], [1, 0.5], [0, 1], [-1, 0.5], [-1, -0.5]],
	}[shape]
	return PackedVector2Array(corners.map(func(corner): return Vector2(corner[0], corner[1]) * TILE / 2))


static func new_tile_set(has_colliders: bool, has_mesh: bool, shape := TileSet.TILE_SHAPE_SQUARE) -> TileSet:
	var tile_set := TileSet.new()
	tile_set.tile_shape = shape
	tile_set.tile_layout = TileSet.TILE_LAYOUT_DIAMOND_DOWN if shape != 0 else TileSet.TILE_LAYOUT_STACKED
	tile_set.tile_size = Vector2i(TILE, TILE)
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(Image.create(2 * TILE, TILE, false, Image.FORMAT_L8))
	atlas.texture_region_size = tile_set.tile_size
	tile_set.add_source(atlas, 0)
	atlas.create_tile(WALL)
	atlas.create_tile(FLOOR)
	if has_colliders:
		tile_set.add_physics_layer()
		atlas.get_tile_data(WALL, 0).add_collision_polygon(0)
		atlas.get_tile_data(WALL, 0).set_collision_polygon_points(0, 0, outline_of(shape))
	if has_mesh:
		tile_set.add_navigation_layer()
		var mesh := NavigationPolygon.new()
		mesh.vertices = outline_of(shape)
		mesh.add_polygon(range(mesh.vertices.size()))
		atlas.get_tile_data(FLOOR, 0).set_navigation_polygon(0, mesh)
	return tile_set


func paint(plan: Array) -> TileLevel:
	for y in plan.size():
		for x in plan[y].length():
			put(Vector2i(x, y), plan[y][x] == "#")
	return self


func put(cell: Vector2i, is_wall: bool):
	layer.set_cell(cell, 0, WALL if is_wall else FLOOR)


## The middle of a cell, in the world.
func at(x: int, y: int) -> Vector2:
	return layer.to_global(layer.map_to_local(Vector2i(x, y)))


func body(shape: Shape2D, where: Vector2) -> StaticBody2D:
	var node := StaticBody2D.new()
	node.add_child(CollisionShape2D.new())
	node.get_child(0).shape = shape
	node.position = where
	add_child(node)
	return node


func distance(from: Vector2, to: Vector2) -> float:
	return manager.mixer.get_route(from, to).distance


func define(type: StringName, properties := {}) -> HammeriteAudioSoundType:
	var sound_type := HammeriteAudioSoundType.new()
	sound_type.name = type
	for property in properties:
		sound_type.set(property, properties[property])
	manager.add_sound_type(sound_type)
	return sound_type


## A receiver that is its own body. Its metadata "sounds" is all that it has heard.
func ear(where: Vector2, properties := {}) -> HammeriteAudioReceiver2D:
	var node := HammeriteAudioReceiver2D.new()
	node.position = where
	node.heard_types = [&"step"]
	for property in properties:
		node.set(property, properties[property])
	node.set_meta("sounds", [])
	node.heard.connect(node.get_meta("sounds").append)
	add_child(node)
	return node
