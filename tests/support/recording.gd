class_name Recording
extends RefCounted
## Samples from the master bus, and what can be measured on them.

var frames: PackedVector2Array
var rate := AudioServer.get_mix_rate()


func _init(samples: PackedVector2Array):
	frames = samples


## Between two neighbours.
static func largest_change(values: Array) -> float:
	return range(1, values.size()).map(func(at): return absf(values[at] - values[at - 1])).max()


## The root mean square of the left and the right channel.
func levels() -> Vector2:
	var sum := Vector2.ZERO
	for frame in frames:
		sum += frame * frame
	sum /= frames.size()
	return Vector2(sqrt(sum.x), sqrt(sum.y))


## Of both channels' power together, so that panning does not change it.
func level() -> float:
	return levels().length()


func decibels() -> float:
	return linear_to_db(level())


## Of each whole part of this length.
func decibels_over_time(length: float) -> Array:
	return range(int(seconds() / length)).map(func(at): return part(at * length, (at + 1) * length).decibels())


## How many decibels louder the right is than the left.
func balance() -> float:
	return linear_to_db(levels().y / levels().x)


func peak() -> float:
	var most := 0.0
	for frame in frames:
		most = maxf(most, frame.length())
	return most


## The amplitude of one frequency.
func amplitude(hertz: float) -> float:
	var sine := Vector2.ZERO
	var cosine := Vector2.ZERO
	for index in frames.size():
		var windowed := frames[index] * (1.0 - cos(TAU * index / frames.size()))
		sine += windowed * sin(TAU * hertz * index / rate)
		cosine += windowed * cos(TAU * hertz * index / rate)
	return 2.0 * sqrt(sine.length_squared() + cosine.length_squared()) / frames.size()


## For a chord of Tones: how many decibels the high note is above the low one.
func brightness() -> float:
	return linear_to_db(amplitude(Tones.HIGH) / amplitude(Tones.LOW))


## For a single note: its frequency, from the rising zero crossings.
func frequency() -> float:
	var crossings := []
	for index in range(1, frames.size()):
		if frames[index - 1].x < 0.0 and frames[index].x >= 0.0:
			crossings.append(index)
	return (crossings.size() - 1) * rate / (crossings[-1] - crossings[0]) if crossings.size() > 1 else 0.0


func largest_step() -> float:
	var most := 0.0
	for index in range(1, frames.size()):
		most = maxf(most, frames[index].distance_to(frames[index - 1]))
	return most


## The largest second difference. It finds a click in tones that are themselves too steep for largest_step().
func sharpest_bend() -> float:
	var sharpest := 0.0
	for index in range(2, frames.size()):
		sharpest = maxf(sharpest, (frames[index] - 2.0 * frames[index - 1] + frames[index - 2]).length())
	return sharpest


## The largest change of level between one cycle of a note and the next, as a share of the highest level.
func largest_jump(hertz: float) -> float:
	var cycle := roundi(rate / hertz)
	var cycles := []
	for start in range(0, frames.size() - cycle, cycle):
		cycles.append(Recording.new(frames.slice(start, start + cycle)).level())
	var most := 0.0
	for index in range(1, cycles.size()):
		most = maxf(most, absf(cycles[index] - cycles[index - 1]))
	return most / cycles.max()


## For a tail: the time to fall by 60 dB, from the slope of Schroeder's backward integral between -5 and -25 dB.
func decay_seconds() -> float:
	var left := frames.size() * level() ** 2
	var marks := [left * db_to_linear(-10.0), left * db_to_linear(-50.0)]
	var between := 0
	for frame in frames:
		left -= frame.length_squared()
		between += int(left < marks[0] and left > marks[1])
	return 3.0 * between / rate


## How many seconds the left channel is behind the right, by the shift at which they are most alike.
func lag_of_left() -> float:
	var best := [-INF, 0]
	for shift in range(-44, 45):
		var sum := 0.0
		for index in range(maxi(shift, 0), mini(frames.size() + mini(shift, 0), 8000)):
			sum += frames[index].x * frames[index - shift].y
		if sum > best[0]:
			best = [sum, shift]
	return best[1] / rate


## Through two band-passes in a row, which leave about an octave.
func octave(hertz: float) -> Recording:
	var angle := TAU * hertz / rate
	var alpha := sin(angle) / (2.0 * sqrt(2.0))
	var passed := frames.duplicate()
	passed.resize(frames.size() + roundi(8.0 * rate / hertz))
	for _pass in 2:
		var last := Vector2.ZERO
		var before := Vector2.ZERO
		for index in passed.size():
			var state := (passed[index] + 2.0 * cos(angle) * last - (1.0 - alpha) * before) / (1.0 + alpha)
			passed[index] = alpha * (state - before)
			before = last
			last = state
	return Recording.new(passed)


## The energy of a band from about 200 Hz to 2 kHz, with what the filter itself rings on.
func middle_energy() -> float:
	var sum := 0.0
	var below_top := Vector2.ZERO
	var smoother := Vector2.ZERO
	var below_bottom := Vector2.ZERO
	for index in frames.size() + 500:
		below_top += 0.3 * ((frames[index] if index < frames.size() else Vector2.ZERO) - below_top)
		smoother += 0.3 * (below_top - smoother)
		below_bottom += 0.03 * (smoother - below_bottom)
		sum += (smoother - below_bottom).length_squared()
	return sum


## For a tail with this decay: the geometric over the arithmetic mean of its spectrum from 200 Hz to 2 kHz.
## Noise has 0.56.
func flatness(decay: float) -> float:
	var even := PackedFloat32Array()
	for index in frames.size():
		even.append(frames[index].x * 1000.0 ** (index / rate / decay))
	var sum := 0.0
	var logs := 0.0
	for bin in 300:
		var twice_cosine := 2.0 * cos(TAU * (200 + 6 * bin) / rate)
		var last := 0.0
		var before := 0.0
		for sample in even:
			var state := sample + twice_cosine * last - before
			before = last
			last = state
		var power := last * last + before * before - twice_cosine * last * before
		sum += power / 300
		logs += log(power) / 300
	return exp(logs) / sum


## From the first sample that is not silent to the last.
func trimmed() -> Recording:
	var first := 0
	var last := frames.size()
	while first < last and frames[first].length() < 0.0001:
		first += 1
	while last > first and frames[last - 1].length() < 0.0001:
		last -= 1
	return Recording.new(frames.slice(first, last))


func part(from: float, to: float) -> Recording:
	return Recording.new(frames.slice(roundi(from * rate), roundi(to * rate)))


func seconds() -> float:
	return frames.size() / rate
