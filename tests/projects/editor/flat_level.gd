@tool
## The 2D level that is edited: two rooms of tiles, 32 px each, with a doorway at the cell (10, 8) in the wall between.

const Level := preload("level.gd")


static func build(parent: Node) -> Node2D:
	var root := Node2D.new()
	root.name = "Level"
	parent.add_child(root)
	var walls: TileMapLayer = Level.add(root, TileMapLayer.new(), "Walls", {tile_set = tile_set()})
	for x in 21:
		for y in 11:
			if x in [0, 10, 20] and Vector2i(x, y) != Vector2i(10, 8) or y in [0, 10]:
				walls.set_cell(Vector2i(x, y), 0, Vector2i.ZERO)
	var types := [Level.type(&"footstep", 12), Level.type(&"radio", 25)]
	Level.add(root, HammeriteAudioManager2D.new(), "Manager", {sound_types = types})
	var guard := Level.add(root, CharacterBody2D.new(), "Guard", {position = middle(13, 2)})
	Level.add(guard, HammeriteAudioReceiver2D.new(), "Ears", {heard_types = [&"radio"]})
	var door := {position = middle(10, 8), rotation = PI / 2, closed_loss = 15}
	Level.add(root, HammeriteAudioPortal2D.new(), "Portal", door)
	return root


static func middle(x: int, y: int) -> Vector2:
	return Vector2(x + 0.5, y + 0.5) * 32


static func tile_set() -> TileSet:
	var tiles := TileSet.new()
	tiles.tile_size = Vector2i(32, 32)
	tiles.add_physics_layer()
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(Image.create(32, 32, false, Image.FORMAT_L8))
	atlas.texture_region_size = tiles.tile_size
	tiles.add_source(atlas, 0)
	atlas.create_tile(Vector2i.ZERO)
	var square := [Vector2(-16, -16), Vector2(16, -16), Vector2(16, 16), Vector2(-16, 16)]
	atlas.get_tile_data(Vector2i.ZERO, 0).add_collision_polygon(0)
	atlas.get_tile_data(Vector2i.ZERO, 0).set_collision_polygon_points(0, 0, square)
	return tiles


static func box(parent: Node, name: String, center: Vector2, size: Vector2, body: Node = StaticBody2D.new()):
	var shape := RectangleShape2D.new()
	shape.size = size
	Level.add(Level.add(parent, body, name, {position = center}), CollisionShape2D.new(), "Shape", {shape = shape})
