extends TestCase
## An engine that follows a VehicleBody3D on its wheels. The revs are held against how far the body has really moved.

const FULL_SPEED := 20.0
const GEARS := [0.2, 0.45, 0.7, 1.0]
const REVERSE_GEAR := 0.25
const FORCE := 100.0
const FILE := """[tag:van]
type = "engine_sound"
pitch = [1, 3]
free_rev = 0.7
coast_volume = 0.5
gears = %s
reverse_gear = %s
"""

var van := VehicleBody3D.new()
var engine := HammeriteAudioEngineEmitter3D.new()
var follow := HammeriteAudioEngineFollow.new()
var changes := []
## In m/s, along the van's +Z, over the last tick.
var speed := 0.0


func before_each():
	var folder := DirAccess.create_temp("van")
	var path := folder.get_current_dir().path_join("van.ini")
	FileAccess.open(path, FileAccess.WRITE).store_string(FILE % [GEARS, REVERSE_GEAR])
	engine.engine_sound = HammeriteAudioEngineSound.load_ini(path)
	follow.full_speed = FULL_SPEED
	engine.follows = [follow]
	engine.gear_changed.connect(func(gear): changes.append(gear))
	van.add_child(engine)
	add_ground(WorldBoundaryShape3D.new())


func add_ground(shape: Shape3D) -> StaticBody3D:
	var ground := StaticBody3D.new()
	ground.add_child(CollisionShape3D.new())
	ground.get_child(0).shape = shape
	add_child(ground)
	return ground


## A small van of Godot's default mass, driven at the rear. Its wheels are turned about Y by [param wheel_turn].
func park(wheel_turn := 0.0):
	van.position.y = 0.4
	van.center_of_mass_mode = RigidBody3D.CENTER_OF_MASS_MODE_CUSTOM
	van.add_child(CollisionShape3D.new())
	van.get_child(-1).shape = BoxShape3D.new()
	van.get_child(-1).shape.size = Vector3(1.4, 1, 3)
	van.get_child(-1).position.y = 0.6
	for corner in [Vector3(-0.7, 0, -1.2), Vector3(0.7, 0, -1.2), Vector3(-0.7, 0, 1.2), Vector3(0.7, 0, 1.2)]:
		var wheel := VehicleWheel3D.new()
		wheel.position = corner
		wheel.rotation.y = wheel_turn
		wheel.use_as_traction = corner.z < 0.0
		wheel.use_as_steering = corner.z > 0.0
		wheel.wheel_radius = 0.3
		wheel.wheel_friction_slip = 1.5
		wheel.suspension_stiffness = 40.0
		van.add_child(wheel)
	add_child(van)
	await ticks(60)


## Drives until [param is_done], and returns the drive of each tick.
func drive(force: float, is_done: Callable) -> Array:
	van.engine_force = force
	var drives := []
	while not is_done.call():
		var before := van.position
		await ticks(1)
		speed = (van.position - before).dot(van.basis.z) * Engine.physics_ticks_per_second
		drives.append(engine.get_drive())
		if drives.size() > 1200:
			check(false, "it is still at %.1f m/s" % speed)
			break
	return drives


func drive_for(force: float, count: int) -> Array:
	var end := Engine.get_physics_frames() + count
	return await drive(force, func(): return Engine.get_physics_frames() >= end)


func wheels_on_the_ground() -> int:
	return van.get_children().filter(func(node): return node is VehicleWheel3D and node.is_in_contact()).size()


## With the clutch in, the revs are the speed over the gear's top speed.
func check_in_gear(gear: int, message: String):
	check_eq([engine.get_gear(), engine.is_reversing()], [absi(gear), gear < 0], message)
	var top: float = -REVERSE_GEAR if gear < 0 else GEARS[gear - 1]
	check_near(engine.get_drive(), speed / (top * FULL_SPEED), 0.03, message)


func test_it_starts_brakes_backs_up_and_sets_off_again():
	await park()
	check_eq([wheels_on_the_ground(), engine.get_gear()], [4, 1])
	check_near(engine.get_drive(), 0.0, 0.01, "idling")
	await drive_for(FORCE, 25)
	check_eq(engine.get_gear(), 1)
	check_between(engine.get_drive(), 0.7, 0.9, "starting, with the clutch slipping")
	await drive(FORCE, func(): return speed > 18.0)
	check_in_gear(4, "at speed")
	check_eq([changes, engine.get_engine_volume()], [[2, 3, 4], 1.0])

	var braking := await drive(-FORCE, func(): return speed < 13.0)
	check_in_gear(4, "braking")
	check_near(engine.get_engine_volume(), 0.5, 0.02, "the throttle is shut")
	braking += await drive(-FORCE, func(): return speed < 0.5)
	check_in_gear(1, "all but stopped")
	check_between(braking.max(), 0.0, 0.91, "braking never raises the revs above those that it began at")
	check_eq(changes, [2, 3, 4, 3, 2, 1])

	await drive(-FORCE, func(): return speed < -4.5)
	check_eq([engine.is_reversing(), engine.get_engine_volume() > 0.98], [true, true], "backing up")
	check_between(engine.get_drive(), 0.9, 1.0)
	await drive_for(0.0, 60)
	check_in_gear(-1, "coasting backward")
	await drive(-FORCE, func(): return speed < -15.0)
	check_between(engine.get_drive(), 1.0, 1.25, "backing up far too fast")
	await drive(FORCE, func(): return speed > -2.0)
	check_in_gear(-1, "braking in reverse")
	check_near(engine.get_engine_volume(), 0.5, 0.01)
	check_eq(changes.size(), 6, "reverse has one gear")

	await drive(FORCE, func(): return speed > 8.0)
	check_in_gear(2, "ahead again")


## Over a ramp in third gear, with [param force] from the take-off. Returns the drives from then to the landing.
func jump(force: float) -> Array:
	var ramp := add_ground(BoxShape3D.new())
	ramp.get_child(0).shape.size = Vector3(6, 1, 12)
	ramp.rotation_degrees.x = -10.0
	ramp.position = Vector3(0, -0.5, 30)
	await park()
	while wheels_on_the_ground() > 0 or van.position.z < 35.0:
		await drive_for(FORCE if speed < 11.0 else 0.3 * FORCE, 1)
	check_in_gear(3, "taking off")
	changes.clear()
	var drives := await drive(force, func(): return wheels_on_the_ground() > 0)
	check_between(drives.size(), 20, 90, "ticks in the air")
	check_eq(changes, [], "no change of gear in the air")
	# It bounces before it has all four wheels on the ground for good.
	var steady_ticks := 0
	while steady_ticks < 20:
		await drive_for(force, 1)
		steady_ticks = steady_ticks + 1 if wheels_on_the_ground() == 4 else 0
	check_in_gear(3, "landed")
	return drives


func test_a_jump_with_the_throttle_open_revs_it_until_it_lands():
	var drives := await jump(0.3 * FORCE)
	check_between(drives[0], 0.6, 0.85)
	check_between(drives[-1], 0.93, 1.0)


func test_in_a_jump_with_the_throttle_shut_the_revs_only_fall():
	var drives := await jump(0.0)
	check(range(1, drives.size() - 1).all(func(tick): return drives[tick] < drives[tick - 1]))
	check_between(drives[-2] / drives[0], 0.6, 0.85)


func test_a_fall_nose_first_leaves_it_at_idle():
	await park()
	van.position.y = 200.0
	van.rotation_degrees.x = 90.0
	var drives := await drive(0.0, func(): return speed > 25.0)
	check_near(drives.max(), 0.0, 0.01)
	check_eq(changes, [])


func test_the_speed_of_a_fall_does_not_turn_the_wheels_as_they_touch_down():
	await park()
	van.position.y = 20.0
	van.rotation_degrees.x = 20.0
	# They touch before the nose does.
	for wheel in van.find_children("", "VehicleWheel3D", false, false):
		wheel.use_as_traction = true
		wheel.wheel_rest_length = 1.0
	await ticks(2)
	var drives := await drive(0.0, func(): return wheels_on_the_ground() > 0)
	check_between(speed, 4.0, 8.0, "along the van")
	drives += await drive_for(0.0, 1)
	check_near(drives.max(), 0.0, 0.1)
	check_eq(changes, [])


func test_a_skid_sideways_leaves_it_at_idle():
	await park()
	for wheel in van.find_children("", "VehicleWheel3D", false, false):
		wheel.wheel_friction_slip = 0.1
	van.steering = 0.4
	van.apply_central_impulse(Vector3.RIGHT * 15.0 * van.mass)
	var drives := await drive_for(0.0, 20)
	check_between(van.position.x, 4.0, 5.0)
	check_near(drives.max(), 0.0, 0.05)
	check_eq(changes, [])


func test_a_boost_raises_the_pitch_a_little_further():
	await park()
	await drive(FORCE, func(): return speed > FULL_SPEED)
	check_near(engine.get_engine_pitch(), 3.0, 0.03)
	await drive(2.0 * FORCE, func(): return speed > 1.25 * FULL_SPEED)
	var boosted := engine.get_engine_pitch()
	check_between(boosted, 3.15, 3.35)
	await drive(2.0 * FORCE, func(): return speed > 1.75 * FULL_SPEED)
	check_between(engine.get_engine_pitch(), boosted + 0.05, 3.5)


func check_drives_along_minus_z(force: float):
	await drive(force, func(): return speed < -18.0)
	check_eq([changes, engine.is_reversing()], [[2, 3, 4], false])
	check_near(engine.get_drive(), -speed / FULL_SPEED, 0.03)
	await drive(-force, func(): return speed > 2.0)
	check(engine.is_reversing())


func test_wheels_that_are_turned_round_drive_it_ahead_along_minus_z():
	await park(PI)
	await check_drives_along_minus_z(FORCE)


func test_a_negative_force_can_be_forward():
	follow.negative_force_is_forward = true
	await park()
	await check_drives_along_minus_z(-FORCE)


func test_a_force_on_single_wheels_counts():
	await park()
	for wheel in van.find_children("", "VehicleWheel3D", false, false):
		wheel.use_as_traction = false
		wheel.engine_force = 0.5 * FORCE if wheel.use_as_steering else 0.0
	follow.full_force = FORCE
	await drive(0.0, func(): return speed > 8.0)
	check_in_gear(2, "pulled by the front wheels")
	check_near(engine.get_engine_volume(), 0.75, 0.01, "at half throttle")


func test_a_frozen_copy_follows_the_velocity_that_it_is_given():
	van.freeze = true
	await park()
	van.linear_velocity = Vector3(0, 0, 18)
	await ticks(60)
	check_eq(engine.get_gear(), 4)
	check_near(engine.get_drive(), 0.9)


func test_on_a_ferry_it_idles_and_outlasts_the_deck():
	var deck := RigidBody3D.new()
	deck.mass = 100_000.0
	deck.gravity_scale = 0.0
	deck.add_child(CollisionShape3D.new())
	deck.get_child(0).shape = BoxShape3D.new()
	deck.get_child(0).shape.size = Vector3(10, 1, 60)
	deck.position.y = -0.5
	get_child(0).position.y = -5.0
	add_child(deck)
	van.can_sleep = false
	await park()
	van.brake = 1.0
	var drives := []
	for tick in 360:
		deck.linear_velocity.z = minf(tick / 30.0, 8.0)
		drives += await drive_for(0.0, 1)
	check_near(speed, 8.0, 0.3, "carried along")
	check_near(drives.max(), 0.0, 0.1)
	check_eq(changes, [])
	deck.free()
	await ticks(3)
