extends "picture.gd"
## A floor plan with the routes that the mixer finds on it.

const SCALE := 44.0
const SOUND := Vector3(3, 1.5, 4)
const WALLS := [
	Rect2(0, 0, 24, 0.3),
	Rect2(0, 12.7, 24, 0.3),
	Rect2(0, 0, 0.3, 13),
	Rect2(23.7, 0, 0.3, 13),
	Rect2(12, 0, 0.3, 1.6),
	Rect2(12, 3.2, 0.3, 9.8),
	Rect2(0, 8, 1.6, 0.3),
	Rect2(3.2, 8, 20.8, 0.3),
	Rect2(5.8, 4.1, 1, 1),
]
const DOORS := {Rect2(12, 1.6, 0.3, 1.6): 1.0, Rect2(1.6, 8, 1.6, 0.3): 0.0}
const EARS := {
	"straight": Vector3(5, 1.5, 1.6),
	"round a pillar": Vector3(9.3, 1.5, 5.2),
	"through an open door": Vector3(18, 1.5, 5.5),
	"through a shut door": Vector3(6.5, 1.5, 10.5),
	"through walls": Vector3(15, 1.5, 11.4),
}

var manager := HammeriteAudioManager.new()
var canvas := Control.new()


func pose():
	var region := NavigationRegion3D.new()
	root.add_child(region)
	root.add_child(manager)
	manager.through_walls = true
	add_box(region, Rect2(0, 0, 24, 13), -0.2, 0.2)
	add_box(region, Rect2(0, 0, 24, 13), 3, 0.2)
	for wall in WALLS:
		add_box(region, wall, 0, 3)
	for door in DOORS:
		var portal := HammeriteAudioPortal3D.new()
		portal.position = Vector3(door.get_center().x, 1.1, door.get_center().y)
		portal.rotation.y = PI / 2 if door.size.x < 1 else 0.0
		portal.size.x = 1.6
		portal.openness = DOORS[door]
		region.add_child(portal)
	region.navigation_mesh = NavigationMesh.new()
	region.navigation_mesh.agent_radius = 0.25
	region.bake_navigation_mesh(false)
	canvas.position = (root.get_visible_rect().size - Vector2(24, 13) * SCALE) / 2
	canvas.draw.connect(draw_plan)
	root.add_child(canvas)
	RenderingServer.set_default_clear_color(Color("20242c"))


func add_box(parent: Node, area: Rect2, low: float, height: float):
	var shape := CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = Vector3(area.size.x, height, area.size.y)
	shape.position = Vector3(area.get_center().x, low + height / 2, area.get_center().y)
	var body := StaticBody3D.new()
	body.add_child(shape)
	parent.add_child(body)


func draw_plan():
	for wall in WALLS:
		canvas.draw_rect(Rect2(wall.position * SCALE, wall.size * SCALE), Color("8a93a6"))
	for door in DOORS:
		canvas.draw_rect(Rect2(door.position * SCALE, door.size * SCALE), Color("e0894a"), DOORS[door] == 0.0)
	for title in EARS:
		var route := manager.mixer.get_route(SOUND, EARS[title])
		var color := Color("ffe27a").lerp(Color("6fb4ff"), route.muffling)
		canvas.draw_polyline(Array(route.points).map(on_plan), color, 4, true)
		canvas.draw_circle(on_plan(EARS[title]), 9, color)
		var below := Vector2(0, 38) if EARS[title].z > 2 else Vector2(0, -18)
		write(on_plan(EARS[title]) + below, "%s: %.0f m" % [title, route.distance])
	canvas.draw_circle(on_plan(SOUND), 14, Color.WHITE)
	write(on_plan(SOUND) + Vector2(-60, 8), "sound")


func write(middle: Vector2, text: String):
	canvas.draw_string(ThemeDB.fallback_font, middle - Vector2(200, 0), text, HORIZONTAL_ALIGNMENT_CENTER, 400, 23)


func on_plan(point: Vector3) -> Vector2:
	return Vector2(point.x, point.z) * SCALE
