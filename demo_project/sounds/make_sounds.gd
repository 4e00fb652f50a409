extends SceneTree
## Synthesises the sounds in this folder: godot --headless --script res://sounds/make_sounds.gd
##
## Each voice gives the sample at a time in seconds. A loop has whole cycles of all its tones, so that it has no seam.

const RATE := 22050
## How often the car's engine fires at idle. Its layers fire at this times the pitch that car.ini has at their drive.
const IDLE_HERTZ := 36.0

var _random := RandomNumberGenerator.new()
var _rumble := 0.0
## Of the latest raindrop.
var _drop_time := 0.0
var _drop_pitch := 0.0


func _initialize() -> void:
	_save("footstep", 0.16, _footstep)
	_save("bottle", 0.6, _bottle)
	_save("door", 0.4, _door)
	_save("fall", 1.0, _fall)
	_save("loot", 0.7, _loot)
	_save("whistle", 0.6, _whistle)
	_save("generator", 1.0, _generator)
	_save("chainsaw", 2.0, _chainsaw)
	_save("diesel", 2.0, _diesel)
	_save("car_idle", 1.0, _car.bind(1.0))
	_save("car_mid", 1.0, _car.bind(2.0))
	_save("car_high", 1.0, _car.bind(3.0))
	_save("car_mid_off", 1.0, _car_coasting.bind(2.0))
	_save("car_high_off", 1.0, _car_coasting.bind(3.0))
	_save("car_start", 1.4, _car_start)
	_save("car_stop", 0.9, _car_stop)
	_save("radio", 8.0, _radio)
	_save("clock", 2.0, _clock)
	_save("drip", 2.5, _drip)
	_save("rain", 5.0, _rain)
	_save("breath", 3.0, _breath)
	_save("growl", 1.3, _growl)
	_save("sniff", 0.7, _sniff)
	_save("keys", 0.9, _keys)
	quit()


func _footstep(time: float) -> float:
	return _thud(time, 95.0, 38.0) + 0.6 * _noise(0.25) * _decay(time, 45.0)


func _bottle(time: float) -> float:
	var sample := _noise(0.9) * _decay(time, 22.0)
	for shard: int in 7:
		var since := time - shard * shard * 0.007
		sample += 0.3 * sin(TAU * (2300.0 + shard * 1931 % 3700) * since) * _decay(since, 24.0)
	return sample


func _door(time: float) -> float:
	var creak := 0.2 * _saw(time * (260.0 + 500.0 * time)) * sin(PI * minf(time / 0.22, 1.0))
	return creak + _thud(time - 0.2, 75.0, 28.0)


func _fall(time: float) -> float:
	var sample := 0.0
	var noise := _noise(0.12)
	for start: float in [0.0, 0.17, 0.3, 0.46, 0.66]:
		sample += _thud(time - start, 90.0 - 45.0 * start, 20.0) + noise * _decay(time - start, 30.0)
	return sample


func _loot(time: float) -> float:
	var sample := 0.0
	for note: int in 3:
		var since := time - note * 0.08
		sample += sin(TAU * 440.0 * (note + 2) * since) * _decay(since, 9.0)
	return sample


func _whistle(time: float) -> float:
	return sin(TAU * 2300.0 * time + 4.0 * sin(TAU * 34.0 * time)) * sin(PI * time / 0.6)


## A waltz on a reedy organ, with some hiss.
func _radio(time: float) -> float:
	const TUNE: Array[int] = [0, 4, 7, 12, 11, 7, 9, 5, 2, 7, 4, 0, 0, 4, 7, 9, 12, 9, 7, 5, 2, 0, 0, 0]
	var beat := int(time * 3.0)
	var since := time - beat / 3.0
	var melody := 330.0 * pow(2.0, TUNE[beat] / 12.0) * since
	var bass := 165.0 * (1.0 if beat % 3 == 0 else 1.5) * (1.125 if beat % 12 in [6, 7, 8] else 1.0) * since
	var notes := sin(TAU * melody) + 0.5 * sin(TAU * 3.0 * melody) + 0.25 * sin(TAU * 7.0 * melody) + 0.6 * _saw(bass)
	return notes * _decay(since, 5.0) * minf((1.0 / 3.0 - since) * 60.0, 1.0) + 0.03 * _noise(0.8)


func _clock(time: float) -> float:
	var since := fmod(time, 0.5)
	return (sin(TAU * (1900.0 if fmod(time, 1.0) < 0.5 else 1400.0) * since) + _noise(0.7)) * _decay(since, 90.0)


func _drip(time: float) -> float:
	return sin(TAU * (700.0 + 9000.0 * time) * time) * _decay(time, 45.0)


## A wash of noise, in which single drops strike at random.
func _rain(time: float) -> float:
	if _random.randf() < 45.0 / RATE:
		_drop_time = time
		_drop_pitch = _random.randf_range(900.0, 4200.0)
	var since := time - _drop_time
	return _noise(0.35) * (0.5 + 0.04 * sin(TAU * time / 5.0)) + 0.9 * _thud(since, _drop_pitch, 420.0)


## In, then out and duller.
func _breath(time: float) -> float:
	var swell := pow(sin(TAU * time / 3.0), 2.0)
	return swell * (0.5 * _noise(0.3) if time < 1.5 else _noise(0.1))


func _growl(time: float) -> float:
	var phase := 62.0 * time + 14.0 * sin(PI * time / 1.3)
	var throat := _saw(phase) + 0.6 * _saw(2.51 * phase) + 0.7 * _noise(0.3)
	return tanh(2.0 * throat) * (0.65 + 0.35 * sin(TAU * 23.0 * time)) * sqrt(sin(PI * time / 1.3))


## Three short breaths through the nose.
func _sniff(time: float) -> float:
	return _noise(0.3 + 0.5 * time) * pow(sin(3.0 * PI * time / 0.7), 4.0)


func _keys(time: float) -> float:
	var sample := 0.0
	for clink: int in 9:
		var since := time - clink * 0.06 - clink * clink % 5 * 0.012
		var pitch := 2600.0 + clink * 1277 % 2900
		sample += _thud(since, pitch, 20.0) + 0.5 * _thud(since, pitch * 1.47, 30.0)
	return sample


func _generator(time: float) -> float:
	var stroke := exp(-5.0 * fmod(time * 14.0, 1.0))
	return (_saw(56.0 * time) * 0.5 + _noise(0.15)) * (0.3 + stroke) + 0.3 * sin(TAU * 112.0 * time)


func _chainsaw(time: float) -> float:
	var phase := 115.0 * time + 9.0 * sin(PI * time)
	return tanh(2.0 * _saw(phase) + _saw(3.0 * phase) + _noise(0.6)) * (0.75 + 0.25 * cos(PI * time))


func _diesel(time: float) -> float:
	var firing := time * 27.0
	var knock := exp(-6.0 * fmod(firing, 1.0)) * (1.0 - 0.2 * (int(firing) % 3))
	return tanh(1.5 * sin(TAU * 54.0 * time) * knock + 0.4 * _saw(81.0 * time)) + 0.5 * _noise(0.3) * knock


func _car(time: float, pitch: float) -> float:
	return _petrol(time * IDLE_HERTZ * pitch, (pitch - 1.0) / 2.0)


## With the throttle shut it has no rasp, and the exhaust burbles.
func _car_coasting(time: float, pitch: float) -> float:
	var firings := time * IDLE_HERTZ * pitch
	return _petrol(firings, 0.0) * (0.8 + 0.2 * sin(TAU * firings / 6.0))


## The starter turns it over, it catches with a flare, and it settles at idle.
func _car_start(time: float) -> float:
	var since := time - 0.6
	var starter := _saw(190.0 * time + 2.0 * sin(TAU * 8.0 * time)) * (0.6 + 0.4 * sin(TAU * 8.0 * time))
	var flare := _decay(since, 5.0)
	var running := _petrol(IDLE_HERTZ * (since + 0.25 * (1.0 - flare)), 0.5 * flare) * (0.4 + 0.6 * flare)
	return lerpf(0.2 * starter, running, smoothstep(0.6, 0.66, time))


## The firings slow from idle to a halt.
func _car_stop(time: float) -> float:
	var left := 1.0 - time / 0.9
	return _petrol(IDLE_HERTZ * 0.45 * (1.0 - left * left), 0.0) * left * left + 0.5 * _thud(time - 0.6, 50.0, 20.0)


## Four cylinders after so many firings. From 0 to 1, [param strain] makes them rasp.
func _petrol(firings: float, strain: float) -> float:
	var sample := 0.25 * sin(PI * firings)
	for harmonic: int in range(1, 13):
		sample += sin(TAU * harmonic * firings + harmonic * harmonic * strain) / pow(harmonic, 1.3 - 0.6 * strain)
	var pulse := exp(-4.0 * fposmod(firings, 1.0))
	return tanh((0.6 + strain) * sample) + 0.3 * _noise(0.15 + 0.3 * strain) * pulse


func _thud(time: float, pitch: float, damping: float) -> float:
	return sin(TAU * pitch * time) * _decay(time, damping)


func _decay(time: float, damping: float) -> float:
	return exp(-damping * time) * minf(time * 1000.0, 1.0) if time > 0.0 else 0.0


func _saw(phase: float) -> float:
	return 2.0 * fposmod(phase, 1.0) - 1.0


## From a dull rumble, near 0, to a hiss at 1.
func _noise(brightness: float) -> float:
	_rumble = lerpf(_rumble, _random.randf_range(-1.0, 1.0), brightness)
	return _rumble / sqrt(brightness)


func _save(sound: String, seconds: float, voice: Callable) -> void:
	_random.seed = sound.hash()
	var samples: Array[float] = []
	for index: int in roundi(seconds * RATE):
		samples.append(voice.call(float(index) / RATE))
	var peak := maxf(samples.max(), -samples.min())
	var data := StreamPeerBuffer.new()
	for sample: float in samples:
		data.put_16(roundi(sample / peak * 24000.0))
	var stream := AudioStreamWAV.new()
	stream.format = AudioStreamWAV.FORMAT_16_BITS
	stream.mix_rate = RATE
	stream.data = data.data_array
	stream.save_to_wav("res://sounds/%s.wav" % sound)
