extends TestCase
## Runs one block from the manual as the script of a guard in a small baked level: see "Examples" in README.md.

const Source := preload("example_source.gd")

var manager: HammeriteAudioManager
var player: CharacterBody3D
var last_heard: HammeriteAudioHeard


func test_it_runs():
	var script := GDScript.new()
	var code := FileAccess.get_file_as_string("res://.godot/example.txt")
	script.source_code = Source.complete(code, FileAccess.get_file_as_string("res://.godot/example_given.txt"))
	if not check_eq(script.reload(), OK, "it does not compile:\n" + script.source_code):
		return
	await _build_level()
	var guard = script.new()
	_add_named_nodes(guard, script.source_code)
	_fill_exports(guard)
	guard.name = "Guard"
	guard.set("position", Vector3(2, 0, 2))
	add_child(guard)
	if guard.has_method(Source.LOOSE_LINES):
		await guard.call(Source.LOOSE_LINES)
	await _make_sounds()
	for method in script.get_script_method_list():
		if is_instance_valid(guard) and not method.name.begins_with("@") and not guard.has_meta("ran_" + method.name):
			var arguments: Array = method.args.slice(0, len(method.args) - len(method.default_args)).map(_sample)
			if check(null not in arguments, "nothing runs %s, and its arguments cannot be made up" % method.name):
				await guard.callv(method.name, arguments)
				await _make_sounds()


func after_each():
	await silence()


# Two rooms, with a doorway between them.
func _build_level():
	var region := NavigationRegion3D.new()
	for box in [AABB(Vector3(-6, -1, -4), Vector3(12, 1, 8)), AABB(Vector3(-0.1, 0, -1), Vector3(0.2, 3, 5))]:
		var shape := CollisionShape3D.new()
		shape.shape = BoxShape3D.new()
		shape.shape.size = box.size
		shape.position = box.get_center()
		region.add_child(StaticBody3D.new())
		region.get_child(-1).add_child(shape)
	region.navigation_mesh = NavigationMesh.new()
	region.navigation_mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	manager = HammeriteAudioManager.new()
	player = CharacterBody3D.new()
	player.name = "Player"
	player.position = Vector3(-2, 0, 1)
	player.add_child(Camera3D.new())
	for node in [region, manager, player]:
		add_child(node, true)
	region.bake_navigation_mesh(false)
	while not manager.mixer.get_route(player.position, Vector3(2, 0, 2)).reachable:
		await ticks(1)


func _add_named_nodes(guard: Node, source: String):
	for found in RegEx.create_from_string("(?:: (\\w+) = )?\\$(\\w+)(?: as (\\w+))?").search_all(source):
		var child_name := found.get_string(2)
		if guard.has_node(child_name):
			continue
		var by_name := "HammeriteAudioReceiver3D" if child_name == "Ears" else child_name
		var classes := [found.get_string(1), found.get_string(3), by_name].filter(_is_node_class)
		if check(classes, "say what $%s is, in the block or in its given" % child_name):
			guard.add_child(ClassDB.instantiate(classes[0]))
			guard.get_child(-1).name = child_name


func _fill_exports(guard: Node):
	for property in guard.get_script().get_script_property_list():
		if property.type == TYPE_OBJECT and property.usage & PROPERTY_USAGE_EDITOR and not guard.get(property.name):
			guard.set(property.name, _sample(property))


# The player makes each type of sound that anyone listens for.
func _make_sounds():
	await ticks(2)
	for ears in find_children("*", "HammeriteAudioReceiver3D", true, false):
		if not ears.heard.is_connected(_remember):
			ears.heard.connect(_remember)
		for type in ears.heard_types:
			HammeriteAudio.report_sound(type, player.global_position, player)
	await ticks(3)


func _remember(sound: HammeriteAudioHeard):
	last_heard = sound


func _sample(parameter: Dictionary):
	if parameter.type != TYPE_OBJECT:
		var values := [true, 1, 0.5, "footstep", &"footstep", Vector2.ONE, player.position]
		return values.filter(func(value): return typeof(value) == parameter.type).pop_back()
	var tone := AudioStreamWAV.new()
	tone.data = PackedByteArray(range(4410))
	for object in [last_heard, player, manager, tone, InputEventAction.new()]:
		if object and object.is_class(parameter.class_name):
			return object
	var made = ClassDB.instantiate(parameter.class_name) if ClassDB.can_instantiate(parameter.class_name) else null
	if made is Node:
		add_child(made)
	return made


func _is_node_class(text: String) -> bool:
	return ClassDB.class_exists(text) and ClassDB.is_parent_class(text, "Node")
