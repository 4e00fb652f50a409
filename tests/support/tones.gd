class_name Tones
## Generated streams for tests.

const LOW := 220.0
const HIGH := 4400.0
const AMPLITUDE := 0.1
const RATE := 44100


static func wav(notes: Array, seconds: float) -> AudioStreamWAV:
	var data := StreamPeerBuffer.new()
	for index in roundi(seconds * RATE) + 1:
		var sample := 0.0
		for hertz in notes:
			sample += AMPLITUDE * sin(TAU * hertz * index / RATE)
		data.put_16(roundi(sample * 32767.0))
	var stream := AudioStreamWAV.new()
	stream.format = AudioStreamWAV.FORMAT_16_BITS
	stream.mix_rate = RATE
	stream.data = data.data_array
	return stream


## Seamless, for notes that are multiples of 10 Hz.
static func loop(notes := [LOW]) -> AudioStreamWAV:
	var stream := wav(notes, 0.1)
	stream.loop_mode = AudioStreamWAV.LOOP_FORWARD
	stream.loop_end = RATE / 10
	return stream


static func chord() -> AudioStreamWAV:
	return loop([LOW, HIGH])


## One loud sample, after a little silence.
static func click() -> AudioStreamWAV:
	var stream := wav([], 0.02)
	var data := stream.data
	data.encode_s16(2 * 600, 30000)
	stream.data = data
	return stream


## Seeded noise below about 1 kHz. A room rings alike at all of it, while a single note may hit a resonance.
static func noise(seconds: float, loops := false) -> AudioStreamWAV:
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var data := StreamPeerBuffer.new()
	var stages := Vector2.ZERO
	for index in roundi(seconds * RATE) + 1:
		stages.x += 0.2 * (random.randf_range(-0.6, 0.6) - stages.x)
		stages.y += 0.2 * (stages.x - stages.y)
		data.put_16(roundi(stages.y * 32767.0))
	var stream := wav([], 0.0)
	stream.data = data.data_array
	if loops:
		stream.loop_mode = AudioStreamWAV.LOOP_FORWARD
		stream.loop_end = roundi(seconds * RATE)
	return stream
