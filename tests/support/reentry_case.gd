class_name ReentryCase
extends TestCase
## A test in which a script frees nodes while the addon is at work.

const HERE := Vector3(0, 1, 0)

var level: TestLevel
var witness: TestEar


func before_each():
	level = TestLevel.open_ground(self)
	witness = level.ear(HERE, [&"step", &"hum"])
	await ticks(2)


func hum() -> HammeriteAudioEmitter3D:
	var emitter := HammeriteAudioEmitter3D.new()
	emitter.sound_type = &"hum"
	emitter.position = Vector3(0, 1, 3)
	level.add_child(emitter)
	emitter.play()
	return emitter


func shut_door() -> HammeriteAudioPortal3D:
	var portal := level.portal(Vector2(-5, 0), 0.0)
	portal.size = Vector2(200, 20)
	return portal


func check_the_game_goes_on():
	await ticks(30)
	witness.sounds.clear()
	for _tick in 40:
		HammeriteAudio.report_sound(&"step", HERE)
		await ticks(1)
	check_eq([witness.types().count(&"step"), witness.types().count(&"hum")], [40, 0])
	check_near(level.route(Vector3(-7, 1, 0), HERE).distance, 7.0, 0.01, "there is no door")
