@tool
## A small 2D level of tiles, with three guards and a shut door.

const PLAN := [
	"######################",
	"#......#......#......#",
	"#......#..g...#...g..#",
	"#......#......#......#",
	"#.............D......#",
	"#......#......#......#",
	"#......###.####......#",
	"#......#......#......#",
	"#......#....g.#......#",
	"######################",
]


static func build() -> Node2D:
	var root := Node2D.new()
	root.name = "Cellar"
	var layer: TileMapLayer = add(root, TileMapLayer.new(), "Tiles", Vector2.ZERO)
	layer.tile_set = tile_set()
	var bottle := HammeriteAudioSoundType.new()
	bottle.name = &"bottle"
	bottle.range = 18
	add(root, HammeriteAudioManager2D.new(), "Manager", Vector2.ZERO).sound_types = [bottle]
	for y in PLAN.size():
		for x in PLAN[y].length():
			var middle := Vector2(x + 0.5, y + 0.5) * 32
			layer.set_cell(Vector2i(x, y), 0, Vector2i(int(PLAN[y][x] != "#"), 0))
			if PLAN[y][x] == "g":
				add(root, HammeriteAudioReceiver2D.new(), "Ears", middle).heard_types = [&"bottle"]
			elif PLAN[y][x] == "D":
				var portal := add(root, HammeriteAudioPortal2D.new(), "Door", middle)
				portal.rotation = PI / 2
				portal.openness = 0
				portal.closed_loss = 6
	return root


static func add(root: Node, node: Node2D, name: String, position: Vector2) -> Node2D:
	node.name = name
	node.position = position
	root.add_child(node, true)
	node.owner = root
	return node


static func tile_set() -> TileSet:
	var image := Image.create(64, 32, false, Image.FORMAT_RGB8)
	image.fill(Color(0.13, 0.13, 0.15))
	image.fill_rect(Rect2i(1, 1, 30, 30), Color(0.5, 0.47, 0.43))
	image.fill_rect(Rect2i(33, 1, 30, 30), Color(0.18, 0.18, 0.2))
	var tiles := TileSet.new()
	tiles.tile_size = Vector2i(32, 32)
	tiles.add_physics_layer()
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(image)
	atlas.texture_region_size = tiles.tile_size
	tiles.add_source(atlas, 0)
	atlas.create_tile(Vector2i(0, 0))
	atlas.create_tile(Vector2i(1, 0))
	var square := [Vector2(-16, -16), Vector2(16, -16), Vector2(16, 16), Vector2(-16, 16)]
	atlas.get_tile_data(Vector2i.ZERO, 0).add_collision_polygon(0)
	atlas.get_tile_data(Vector2i.ZERO, 0).set_collision_polygon_points(0, 0, square)
	return tiles
