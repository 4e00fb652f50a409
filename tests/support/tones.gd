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
