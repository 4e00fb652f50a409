extends TestCase
## Runs one block from the manual as the script of a guard in a small level: see "Examples" in README.md.

const Source := preload("example_source.gd")
const Level2D := preload("example_level_2d.gd")
const Level3D := preload("example_level_3d.gd")
## A function of this name says whether the example has done what its page claims.
const CLAIM := "holds"

var level
var last_heard: RefCounted


func test_it_runs():
	var script := GDScript.new()
	var code := FileAccess.get_file_as_string("res://.godot/example.txt")
	script.source_code = Source.complete(code, FileAccess.get_file_as_string("res://.godot/example_given.txt"))
	if not check_eq(script.reload(), OK, "it does not compile:\n" + script.source_code):
		return
	var guard = script.new()
	level = Level2D.new() if guard is Node2D else Level3D.new()
	await level.build(self)
	_add_named_nodes(guard, script.source_code)
	_fill_exports(guard)
	guard.name = "Guard"
	guard.set("position", level.GUARD)
	add_child(guard)
	if guard.has_method(Source.LOOSE_LINES):
		await guard.call(Source.LOOSE_LINES)
	await _make_sounds()
	for method in script.get_script_method_list():
		if method.name == CLAIM or method.name.begins_with("@"):
			continue
		if is_instance_valid(guard) and not guard.has_meta("ran_" + method.name):
			var arguments: Array = method.args.slice(0, len(method.args) - len(method.default_args)).map(_sample)
			if check(null not in arguments, "nothing runs %s, and its arguments cannot be made up" % method.name):
				await guard.callv(method.name, arguments)
				await _make_sounds()
	if is_instance_valid(guard) and guard.has_method(CLAIM):
		check(guard.call(CLAIM), "it does not do what the page says")


func after_each():
	await silence()


func _add_named_nodes(guard: Node, source: String):
	for found in RegEx.create_from_string("(?:: (\\w+) = )?\\$(\\w+)(?: as (\\w+))?").search_all(source):
		var child_name := found.get_string(2)
		if guard.has_node(child_name):
			continue
		var by_name: String = level.RECEIVER if child_name == "Ears" else child_name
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
	for ears in find_children("*", level.RECEIVER, true, false):
		if not ears.heard.is_connected(_remember):
			ears.heard.connect(_remember)
		for type in ears.heard_types:
			level.make_sound(type)
	await ticks(3)


func _remember(sound: RefCounted):
	last_heard = sound


func _sample(parameter: Dictionary):
	if parameter.type != TYPE_OBJECT:
		var values := [true, 1, 0.5, "footstep", &"footstep", Vector2.ONE, Vector2i.ONE, level.player.position]
		return values.filter(func(value): return typeof(value) == parameter.type).pop_back()
	var tone := AudioStreamWAV.new()
	tone.data = PackedByteArray(range(4410))
	for object in [last_heard, level.player, level.manager, level.walls, tone, InputEventAction.new()]:
		if object and object.is_class(parameter.class_name):
			return object
	var made = ClassDB.instantiate(parameter.class_name) if ClassDB.can_instantiate(parameter.class_name) else null
	if made is Node:
		add_child(made)
	return made


func _is_node_class(text: String) -> bool:
	return ClassDB.class_exists(text) and ClassDB.is_parent_class(text, "Node")
