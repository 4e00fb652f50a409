extends RefCounted
## The level of a 2D example: a tile map with a wall in the cells (0, 0) to (0, 4), a manager and a player.

const TILE := 32
const GUARD := Vector2(2.5, 2.5) * TILE
const RECEIVER := "HammeriteAudioReceiver2D"

var manager := HammeriteAudioManager2D.new()
var player := CharacterBody2D.new()
var walls := TileMapLayer.new()


func build(test: TestCase):
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(Image.create(TILE, TILE, false, Image.FORMAT_L8))
	atlas.texture_region_size = Vector2i(TILE, TILE)
	atlas.create_tile(Vector2i.ZERO)
	walls.tile_set = TileSet.new()
	walls.tile_set.tile_size = atlas.texture_region_size
	walls.tile_set.add_physics_layer()
	walls.tile_set.add_source(atlas, 0)
	var corners := [Vector2(-1, -1), Vector2(1, -1), Vector2(1, 1), Vector2(-1, 1)]
	var tile := atlas.get_tile_data(Vector2i.ZERO, 0)
	tile.add_collision_polygon(0)
	tile.set_collision_polygon_points(0, 0, corners.map(func(corner): return corner * TILE / 2))
	for y in 5:
		walls.set_cell(Vector2i(0, y), 0, Vector2i.ZERO)
	player.name = "Player"
	player.position = Vector2(-1.5, 1.5) * TILE
	for node in [walls, manager, player]:
		test.add_child(node, true)
	while not manager.is_level_ready():
		await test.ticks(1)


func make_sound(type: StringName):
	HammeriteAudio2D.report_sound(type, player.global_position, player)
