extends RefCounted
## The level of a 3D example: two rooms with a doorway between them, a baked mesh, a manager and a player.

const GUARD := Vector3(2, 0, 2)
const RECEIVER := "HammeriteAudioReceiver3D"

var manager := HammeriteAudioManager.new()
var player := CharacterBody3D.new()
var walls := NavigationRegion3D.new()


func build(test: TestCase):
	for box in [AABB(Vector3(-6, -1, -4), Vector3(12, 1, 8)), AABB(Vector3(-0.1, 0, -1), Vector3(0.2, 3, 5))]:
		var shape := CollisionShape3D.new()
		shape.shape = BoxShape3D.new()
		shape.shape.size = box.size
		shape.position = box.get_center()
		walls.add_child(StaticBody3D.new())
		walls.get_child(-1).add_child(shape)
	walls.navigation_mesh = NavigationMesh.new()
	walls.navigation_mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	player.name = "Player"
	player.position = Vector3(-2, 0, 1)
	player.add_child(Camera3D.new())
	for node in [walls, manager, player]:
		test.add_child(node, true)
	walls.bake_navigation_mesh(false)
	while not manager.mixer.get_route(player.position, GUARD).reachable:
		await test.ticks(1)


func make_sound(type: StringName):
	HammeriteAudio.report_sound(type, player.global_position, player)
