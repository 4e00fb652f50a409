extends AudioCase
## What corners, pillars and shut doors take from a sound.

const NOTES := [250.0, 500.0, 1000.0, 2000.0, 4000.0]
## The uniform theory of diffraction at 250 Hz, 1 kHz and 4 kHz: the loss in dB by the bend.
## Both ends are 5 m from the edge.
const THEORY := {
	10: [7.7, 10.6, 15.1], 30: [11.6, 17.0, 22.9], 60: [15.1, 21.1, 27.1], 90: [17.0, 23.0, 29.0], 120: [17.9, 23.9, 30.0]
}

var level: TestLevel
var radio: HammeriteAudioEmitter3D
## The amplitude of each note with nothing in the way.
var plain := []


func before_each():
	level = TestLevel.new(self)
	level.room(Rect2(-12, -12, 24, 24))
	await silence()
	camera.position = Vector3(0, 1.5, -5)
	var properties := {stream = Tones.loop(NOTES), attenuation_model = 3, autoplay = true}
	radio = place(HammeriteAudioEmitter3D.new(), Vector3(1, 1.5, -5), properties)
	plain = NOTES.map((await steady()).amplitude)


## In dB, of each note.
func losses(from: Vector3, to: Vector3) -> Array:
	radio.position = from + Vector3.UP * 1.5
	camera.position = to + Vector3.UP * 1.5
	var heard := await steady(0.25, 30)
	return range(NOTES.size()).map(func(note): return linear_to_db(plain[note] / heard.amplitude(NOTES[note])))


func test_behind_an_edge_each_octave_loses_the_set_share_of_what_theory_says():
	level.block(Rect2(-0.01, 0, 0.02, 12), 0, 3)
	for case in [[10, 1.0], [30, 1.0], [60, 1.0], [90, 1.0], [120, 1.0], [90, 0.5]]:
		level.manager.corner_loss = case[1]
		var half := deg_to_rad(case[0] / 2.0)
		var found := await losses(5 * Vector3(-cos(half), 0, sin(half)), 5 * Vector3(cos(half), 0, sin(half)))
		for note in NOTES.size():
			var theory: float = (THEORY[case[0]][note / 2] + THEORY[case[0]][(note + 1) / 2]) / 2
			check_near(found[note], theory * case[1], 2.0, "%s at %d Hz" % [case, NOTES[note]])
	level.manager.corner_loss = 0.0
	check_near((await losses(Vector3(-3.5, 0, 3.5), Vector3(3.5, 0, 3.5)))[2], 0.0, 0.1)


func test_a_pillar_takes_next_to_nothing_from_near_or_far():
	level.manager.corner_loss = 1.0
	level.block(Rect2(-0.15, -0.15, 0.3, 0.3), 0, 3)
	for ends in [[5, 5, Vector3.RIGHT], [8, 0.6, Vector3.RIGHT], [1, 1, Vector3.RIGHT], [3, 3, Vector3(0.7, 0, 0.7)]]:
		var found := await losses(-ends[0] * ends[2], ends[1] * ends[2])
		check(radio.get_route().points.size() > 2)
		check(found.max() < 2.0, "%s: %s" % [radio.get_route().points, found.max()])


func test_a_shut_door_takes_its_volume_at_any_attenuation_and_nothing_from_guards():
	level.wall(Vector2(0, -12), Vector2(0, 12), [12.0])
	var door := level.portal(Vector2.ZERO, 0.0)
	for case in [[0.0, -15.0, 15.0], [0.5, -15.0, 7.5], [0.0, -30.0, 30.0], [0.0, 0.0, 0.0], [1.0, -INF, 0.0]]:
		door.openness = case[0]
		door.closed_volume_db = case[1]
		check_near((await losses(Vector3.LEFT * 2, Vector3.RIGHT * 2))[0], case[2], 0.3, str(case))
		check_near(radio.get_route().distance, 14.0 - 10.0 * case[0], 0.01)
	expect_message("a portal's closed_volume_db")
	door.closed_volume_db = 3.0
	check_eq(door.closed_volume_db, -INF)
