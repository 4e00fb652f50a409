extends TestCase

const PLAN := ["###########", "#....#....#", "#....#....#", "#.........#", "###########"]
const HEARD := Color(0.3, 1, 0.45)

var level: TileLevel
var camera := Camera2D.new()


func before_each():
	# Without a display the window is 64 pixels wide.
	get_window().size = Vector2i(1152, 648)
	level = TileLevel.new(self).paint(PLAN)
	level.manager.debug_draw = true
	camera.position = level.at(5, 2)
	add_child(camera)


func ear(where: Vector2, type := &"step") -> HammeriteAudioReceiver2D:
	var receiver := HammeriteAudioReceiver2D.new()
	receiver.heard_types = [type]
	receiver.position = where
	level.add_child(receiver)
	return receiver


func labels() -> Array:
	return level.manager.find_children("*", "Label", true, false).filter(func(label): return label.visible)


## Whether a line of that colour ends over this point of the level.
func is_drawn(color: Color, point: Vector2) -> bool:
	var lines: MeshInstance2D = level.manager.get_node("DebugDraw/Layer/Lines")
	var arrays := lines.mesh.surface_get_arrays(0)
	for at in arrays[Mesh.ARRAY_VERTEX].size():
		var on_screen: Vector2 = lines.get_global_transform_with_canvas() * arrays[Mesh.ARRAY_VERTEX][at]
		var off: Color = arrays[Mesh.ARRAY_COLOR][at] - color
		if on_screen.distance_to(level.get_canvas_transform() * point) < 3 and Vector3(off.r, off.g, off.b).length() < 0.05:
			return true
	return false


func test_it_draws_the_route_over_the_level_wherever_the_camera_goes():
	var receiver := ear(level.at(7, 1))
	HammeriteAudio2D.report_sound(&"step", level.at(3, 1))
	await ticks(3)
	for zoom in [1.0, 2.5]:
		camera.zoom = Vector2.ONE * zoom
		camera.position.x += 20
		await ticks(3)
		for point in [level.at(3, 1), Vector2(5, 3) * 32, Vector2(6, 3) * 32, level.at(7, 1)]:
			check(is_drawn(HEARD, point), "%s is on the route" % point)
		check_eq(labels().size(), 1)
		check(labels()[0].text.begins_with("step: heard at"))
		var above: Vector2 = receiver.get_global_transform_with_canvas().origin - labels()[0].get_rect().get_center()
		check_near(above, Vector2(0, 30), 15, "the label is above the ear")
	await ticks(125)
	check_eq(labels(), [], "it goes after two seconds")
	level.manager.debug_draw = false
	await ticks(2)
	check_eq(level.manager.get_child_count(true), 0)


func test_the_labels_of_a_crowd_cover_no_other_and_stay_in_view():
	for number in 10:
		ear(level.at(1, 1) + Vector2(6, 3) * number, &"step" if number % 2 else &"other")
	HammeriteAudio2D.report_sound(&"step", level.at(3, 1))
	var view := get_viewport().get_visible_rect()
	for x in [0.0, view.size.x / 2 - 5]:
		camera.position = level.at(1, 1) + Vector2(x, 0)
		await ticks(3)
		check_eq(labels().size(), 10)
		for label in labels():
			check(view.encloses(label.get_rect()))
			check_eq(labels().filter(func(other): return other.get_rect().intersects(label.get_rect())), [label])


func test_the_labels_in_3d_part_again_when_the_camera_turns():
	var rooms := TestLevel.two_rooms(self, [8.0]).bake()
	rooms.manager.debug_draw = true
	var eye := Camera3D.new()
	add_child(eye)
	for z in [2, 5, 8]:
		rooms.ear(Vector3(5, 1.6, z))
	HammeriteAudio.report_sound(&"step", Vector3(4, 1.6, 5))
	# From the side the ears are far apart, and from the end they are behind each other.
	for place in [Vector3(-1, 1.6, 5), Vector3(5, 1.6, 14)]:
		eye.look_at_from_position(place, Vector3(5, 1.6, 5))
		await ticks(3)
		var boxes := []
		for label in rooms.manager.find_children("*", "Label3D", true, false).filter(func(it): return it.visible):
			var size: Vector2 = label.font.get_string_size(label.text, HORIZONTAL_ALIGNMENT_LEFT, -1, label.font_size)
			var box := Rect2(eye.unproject_position(label.position) + label.offset * Vector2(1, -1) - size / 2, size)
			check(not boxes.any(box.intersects), "from %s" % place)
			boxes.append(box)
		check_eq(boxes.size(), 3)
