extends TestCase

var level: TestLevel


func before_each():
	level = TestLevel.open_ground(self)


func area(at: Vector3, shape: Shape3D, properties := {}) -> HammeriteAudioNoiseArea3D:
	var node := HammeriteAudioNoiseArea3D.new()
	node.name = "River"
	node.position = at
	node.add_child(CollisionShape3D.new())
	node.get_child(0).shape = shape
	for property in properties:
		node.set(property, properties[property])
	level.add_child(node)
	return node


func box(size: Vector3) -> BoxShape3D:
	var shape := BoxShape3D.new()
	shape.size = size
	return shape


func noise(at: Vector3) -> float:
	return level.manager.hearing.get_noise_at(at)


func test_it_masks_inside_and_fades_in_a_straight_line_outside():
	area(Vector3(0, 2, 0), box(Vector3(4, 4, 4)), {strength = 240, covers = false})
	var ears := [0.0, 2.0, 2.5, 3.0, 4.1].map(func(x): return level.ear(Vector3(x, 1.6, 0)))
	for at in ears.size():
		var expected: float = [240, 240, 180, 120, 0][at]
		check_near(ears[at].get_noise_level(), expected, 0.1)
		check_near(noise(ears[at].position), expected, 0.1)
	HammeriteAudio.report_sound(&"step", Vector3(2.5, 1.6, 0))
	await ticks(1)
	check_eq(ears.map(func(ear): return ear.strengths()), [[], [], [55], [68], [92]])
	check("under half of the noise area River (240)" in level.manager.hearing.explain(&"step", Vector3.UP, ears[0]))


func test_it_covers_steps_on_its_floor_and_is_named():
	var river := area(Vector3(0, 1, 0), box(Vector3(4, 2, 40)), {strength = 300})
	var ear := level.ear(Vector3(12, 1.6, 0))
	level.manager.debug_draw = true
	HammeriteAudio.report_sound(&"step", Vector3.ZERO)
	await ticks(3)
	var labels := level.manager.find_children("*", "Label3D", true, false).map(func(label): return label.text)
	check_eq([labels, ear.sounds], [["step: 100 covered by the noise area River (300)"], []])
	var explain := func(x): return level.manager.hearing.explain(&"step", Vector3(x, 0.5, 0), ear).get_slice(":", 0)
	check_eq([2.6, 2.7].map(explain), ["covered", "heard"], "the fade is at 200 after 0.67 m")
	river.covers = false
	check_eq(explain.call(0), "heard")


func test_rain_is_in_the_yard_but_not_in_the_cellar():
	level.free()
	level = TestLevel.new(self)
	level.room(Rect2(-10, -10, 20, 20), -TestLevel.STOREY)
	level.bake()
	var rain := area(Vector3.ZERO, box(Vector3(16, 10, 16)), {fade_distance = 5})
	# Standing on the ground, and sunk into it nearly to the cellar's ceiling.
	for bottom in [0.0, -0.18]:
		rain.position.y = 5 + bottom
		check_eq([noise(Vector3(0, 0, 0)), noise(Vector3(0, -1.5, 0))], [100.0, 0.0], str(bottom))
		check_near(noise(Vector3(9, 1, 0)), 80.0, 0.1)


func test_a_boiler_room_fades_through_its_door_and_not_through_its_wall():
	level.free()
	level = TestLevel.two_rooms(self, [8.0]).bake()
	var door := level.portal(Vector2(10, 8))
	area(Vector3(5, 1.5, 5), box(Vector3(10, 3, 10)), {fade_distance = 4})
	check_near(noise(Vector3(11, 1.6, 8)), 75.0, 0.1)
	check_eq(noise(Vector3(11, 1.6, 2)), 0.0)
	door.openness = 0
	check_eq(noise(Vector3(11, 1.6, 8)), 0.0)


## The physics server is the truth about what is inside a shape.
func test_every_solid_shape_holds_the_points_that_physics_says():
	var hull := ConvexPolygonShape3D.new()
	hull.points = [Vector3(-1, -1, -1), Vector3(1, -1, -1), Vector3(0, -1, 1), Vector3(0, 1, 0), Vector3(1, 1, 1)]
	var rng := RandomNumberGenerator.new()
	rng.seed = 1
	for shape in [box(Vector3(1, 2, 0.7)), SphereShape3D.new(), CapsuleShape3D.new(), CylinderShape3D.new(), hull]:
		var node := area(Vector3(3, 6, 0), shape, {fade_distance = 0, rotation = Vector3(0.4, 1, 0.2)})
		node.get_child(0).position.x = 0.2
		await ticks(2)
		var query := PhysicsPointQueryParameters3D.new()
		query.collide_with_areas = true
		var counts := {inside = 0, differing = 0}
		for _point in 500:
			query.position = node.position + Vector3(rng.randfn(0, 0.6), rng.randfn(0, 0.6), rng.randfn(0, 0.6))
			var is_inside := not level.get_world_3d().direct_space_state.intersect_point(query).is_empty()
			counts.inside += int(is_inside)
			counts.differing += int(is_inside != (noise(query.position) == 100))
		# The addon counts the last centimetre as inside, and Jolt rounds corners.
		check(counts.inside > 30 and counts.differing < 15, "%s: %s" % [shape, counts])
		node.free()


func test_a_sheet_and_a_boundary_fade_from_their_surface():
	var sheet := ConcavePolygonShape3D.new()
	sheet.set_faces([Vector3(-5, 0, -5), Vector3(5, 0, -5), Vector3(0, 0, 5)])
	for shape in [sheet, WorldBoundaryShape3D.new()]:
		var node := area(Vector3(0, 1, 0), shape)
		check_near(noise(Vector3(0, 2.5, 0)), 25.0, 0.1)
		node.free()
	expect_message("SeparationRayShape3D, which holds no space")
	area(Vector3(0, 1, 0), SeparationRayShape3D.new())
	check_eq(noise(Vector3(0, 1, 0)), 0.0)


func test_a_collision_polygon_keeps_its_bend():
	var node := area(Vector3(0, 2, 0), null, {fade_distance = 0})
	var outline := CollisionPolygon3D.new()
	outline.polygon = [Vector2(0, 0), Vector2(6, 0), Vector2(6, 2), Vector2(2, 2), Vector2(2, 6), Vector2(0, 6)]
	node.add_child(outline)
	check_eq([Vector3(5, 3, 0), Vector3(1, 7, 0), Vector3(3, 5, 0)].map(noise), [100.0, 100.0, 0.0])


func test_it_follows_each_edit_at_once():
	var node := area(Vector3(0, 2, 0), box(Vector3(2, 2, 2)))
	var shape := node.get_child(0)
	var point := Vector3(5, 2, 0)
	var edits := [
		[func(): node.position.x = 5, 100.0],
		[func(): node.strength = 40, 40.0],
		[func(): shape.position.x = 2, 20.0],
		[func(): node.fade_distance = 4, 30.0],
		[func(): shape.shape.size.x = 6, 40.0],
		[func(): shape.disabled = true, 0.0],
		[func(): shape.disabled = false, 40.0],
		[func(): level.remove_child(node), 0.0],
		[func(): level.add_child(node), 40.0],
		[func(): node.free(), 0.0],
	]
	check_eq(noise(point), 0.0)
	for at in edits.size():
		edits[at][0].call()
		check_near(noise(point), edits[at][1], 0.1, "edit %d" % at)


func test_among_many_areas_an_edit_to_a_shape_is_noticed_soon():
	var nodes := range(30).map(func(x): return area(Vector3(x * 10, 2, 0), box(Vector3.ONE)))
	check_eq(noise(nodes[20].position), 100.0)
	nodes[20].get_child(0).disabled = true
	check_eq(range(4).map(func(_time): return noise(nodes[20].position))[-1], 0.0)


func test_it_moves_to_the_next_manager():
	area(Vector3(0, 2, 0), box(Vector3.ONE))
	var newer := HammeriteAudioManager.new()
	add_child(newer)
	check_eq([newer.hearing.get_noise_at(Vector3(0, 2, 0)), noise(Vector3(0, 2, 0))], [100.0, 0.0])
	newer.free()
	check_eq(noise(Vector3(0, 2, 0)), 100.0)
