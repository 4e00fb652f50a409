extends TestCase
## Each numbered folder in res://fixtures holds files as that version saved them, and the values that they hold.


## Every stored property of every object of the addon's under [param value], defaults included.
static func values_of(value):
	if value is Array:
		return value.map(func(held): return String(held.name) if held is Node else values_of(held))
	if value is Node or value is Object and value.get_class().begins_with("HammeriteAudio"):
		var values := {}
		for property in Api.properties(value.get_class()) if value.get_class() in Api.classes() else []:
			var held = value.get(property.name)
			if property.usage & PROPERTY_USAGE_STORAGE:
				values[property.name] = String(held.name) if held is Node else values_of(held)
		for child in value.get_children() if value is Node else []:
			values["/" + child.name] = values_of(child)
		return values
	return value.get_class() if value is Object else var_to_str(value)


## Later versions may have more properties.
func check_holds(actual, expected, path: String):
	if expected is Dictionary or expected is Array:
		check(expected is Dictionary or actual.size() == expected.size(), path)
		for key in expected if expected is Dictionary else range(expected.size()):
			check_holds(actual[key], expected[key], "%s %s" % [path, key])
	else:
		check_eq(actual, expected, path)


func versions() -> Array:
	return Array(DirAccess.get_directories_at("res://fixtures")).filter(func(name): return name[0].is_valid_int())


## Adds "Class.property" to [param found] for each property under [param value] that is not at its default.
func gather_changed(value, found: Dictionary):
	for part in value if value is Array else value.get_children() if value is Node else []:
		gather_changed(part, found)
	if value is Object and value.get_class() in Api.classes():
		for property in Api.properties(value.get_class()):
			var held = value.get(property.name)
			if property.usage & PROPERTY_USAGE_STORAGE:
				var default = ClassDB.class_get_property_default_value(value.get_class(), property.name)
				if values_of(held) is Dictionary or str(values_of(held)) != str(values_of(default)):
					found["%s.%s" % [value.get_class(), property.name]] = true
				gather_changed(null if held is Node else held, found)


func test_every_stored_property_is_in_some_fixture():
	var found := {}
	for version in versions():
		var folder := "res://fixtures".path_join(version)
		for file in JSON.parse_string(FileAccess.get_file_as_string(folder.path_join("values.json"))):
			var opened = load(folder.path_join(file))
			opened = opened.instantiate() if opened is PackedScene else opened
			gather_changed(opened, found)
			if opened is Node:
				opened.free()
	for type in Api.classes():
		for property in Api.properties(type).filter(func(it): return it.usage & PROPERTY_USAGE_STORAGE):
			check("%s.%s" % [type, property.name] in found, "%s.%s: see fixtures/save.gd" % [type, property.name])


func test_a_door_that_was_saved_half_open_loads_half_open():
	var nodes: Node = load("res://fixtures/0.2/nodes.tscn").instantiate()
	for node in nodes.get_children():
		if not node.name.begins_with("Portal") and not node.name.begins_with("Door"):
			node.free()
	add_child(nodes)
	await ticks(2)
	check_near(nodes.get_node("Portal3D").openness, 0.5)
	check_near(nodes.get_node("Portal2D").openness, 0.5)


func test_what_each_version_saved_opens_whole():
	for version in versions():
		var folder := "res://fixtures".path_join(version)
		var expected: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(folder.path_join("values.json")))
		for file in expected:
			var opened = load(folder.path_join(file))
			opened = opened.instantiate() if opened is PackedScene else opened
			check_holds(values_of(opened), expected[file], version.path_join(file))
			if opened is Node:
				opened.free()
