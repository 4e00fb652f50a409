class_name WildValues
## For each type, what a game should never pass.


static func of(value: Dictionary) -> Array:
	var wild := {
		TYPE_BOOL: [false, true],
		TYPE_INT: [-1, 0, 7, 1 << 31, -(1 << 63), (1 << 63) - 1],
		TYPE_FLOAT: [NAN, INF, -INF, -1.0, 0.0, 1e-40, 1e9, 1e30, 1e300],
		TYPE_STRING: ["", "[b]{sound}%s\n", "x".repeat(100_000)],
		TYPE_STRING_NAME: [&"", &"[b]{sound}%s\n", StringName("x".repeat(100_000))],
		TYPE_NODE_PATH: [^"", ^"/nowhere", ^"..:position"],
		TYPE_VECTOR2: [Vector2(NAN, 1), Vector2.INF, -Vector2.ONE, Vector2.ZERO, Vector2.ONE * 1e-30, Vector2.ONE * 1e30],
		TYPE_VECTOR2I: [Vector2i.MIN, Vector2i.MAX, Vector2i(-32767, 32767)],
		TYPE_VECTOR3: [Vector3(NAN, 0, 0), Vector3.INF, -Vector3.INF, Vector3.ONE * 1e30, Vector3.ONE * -9e6],
		TYPE_PACKED_FLOAT32_ARRAY: [[NAN], [INF], [-1, 0], [1, 0.5], [1e-40, 1], range(100_000)].map(
			func(numbers): return PackedFloat32Array(numbers)
		),
		TYPE_PACKED_STRING_ARRAY: [PackedStringArray(), PackedStringArray(["", "(", "a**"])],
		TYPE_ARRAY: [[], [{"StringName": &"", "21:": &"", "Vector2i": Vector2i.MAX}.get(value.hint_string)]],
		TYPE_DICTIONARY:
		[{}, {&"step": NAN}, {&"step": 1e9, &"": 0}, {1: null, null: []}, {version = 1, data = []}, {type = "x", age = INF}],
		TYPE_OBJECT: [null, freed(value.class_name)],
		TYPE_NIL: [null, NAN, freed(&"Node")],
	}
	return wild[value.type]


## What an ordinary call would pass.
static func tame(value: Dictionary, objects: Dictionary):
	var by_type := {TYPE_FLOAT: 1.0, TYPE_STRING_NAME: &"step", TYPE_VECTOR3: Vector3(7, 1, 2), TYPE_STRING: "a.ini"}
	by_type[TYPE_VECTOR2] = Vector2(48, 48)
	if value.type == TYPE_OBJECT:
		return objects.get(value.class_name)
	return type_convert(by_type.get(value.type), value.type)


## Null for a class that counts its references, since a script cannot hold one of those freed.
static func freed(name: StringName):
	if not ClassDB.is_parent_class(name, &"Node"):
		return null
	var node = ClassDB.instantiate(name)
	node.free()
	return node
