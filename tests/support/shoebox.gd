class_name Shoebox
## Rooms that are plain boxes, and what the textbook says of them.

## A closet, a bedroom, a living room and a hall.
const SIZES := [Vector3(1.5, 2.4, 1.5), Vector3(4, 2.6, 3.5), Vector3(10, 3, 8), Vector3(30, 10, 20)]


## Its inside runs from the origin to [param size]. Returns the floor, then the other five bodies.
static func build(level: TestLevel, size: Vector3) -> Array:
	var bodies := []
	for axis in [Vector3.UP, Vector3.RIGHT, Vector3.BACK]:
		for side in [-0.5, 0.5]:
			var across: Vector3 = (size + Vector3.ONE * 2 * TestLevel.WALL) * (Vector3.ONE - axis)
			var center: Vector3 = size / 2 + axis * side * (size.dot(axis) + TestLevel.WALL)
			bodies.append(level.box(center, across + axis * TestLevel.WALL))
	return bodies


static func sabine(size: Vector3, absorption: float) -> float:
	var area := 2.0 * (size.x * size.y + size.y * size.z + size.z * size.x)
	return 0.161 * size.x * size.y * size.z / (area * absorption)


## [param air] is what the air takes, in dB for each kilometre.
static func eyring(size: Vector3, absorption: float, air := 0.0) -> float:
	return 60.0 / (60.0 / sabine(size, -log(1.0 - absorption)) + 0.343 * air)
