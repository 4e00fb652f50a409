@tool
extends "check.gd"
## Does what a page of the manual tells a newcomer to do, and holds the result against what the page promises.

const MANUAL := "res://addons/hammerite_audio/docs/"

var page := ""


## Makes the nodes of the page's table, and attaches its scripts.
func build_level() -> Node:
	var root: Node
	var table := _text().get_slice("| set in the inspector |", 1).get_slice("\n\n", 0)
	for row in _matches("(?m)^\\| `([\\w/]+)`[^|]*\\| `(\\w+)` \\|(.*)\\|$", table):
		var node: Node = ClassDB.instantiate(row[2])
		node.name = row[1].get_file()
		for setting in _matches("([A-Z][\\w >]*) `([^`]*)`", row[3]):
			_set_field(node, setting[1], setting[2])
		if root:
			root.get_node("./" + row[1].get_base_dir()).add_child(node)
			node.owner = root
		else:
			root = node
	for step in _matches("(?s)Attach this script to `(\\w+)`.*?```gdscript\\n(.*?)```", _text()):
		var path: String = "res://%s.gd" % step[1].to_snake_case()
		FileAccess.open(path, FileAccess.WRITE).store_string(step[2])
		root.get_node(step[1]).set_script(load(path))
	return root


func run():
	var ears := at("Guard/Ears")
	# The dock shows warnings a little late, so one is brought on first: when it has gone, the dock is up to date.
	await mistake("Ears", "no heard_types", ears, "heard_types", [])
	for item in _items_under(dock_item("Level")):
		var signs := range(item.get_button_count(0)).map(func(button): return item.get_button_tooltip_text(0, button))
		check("onfiguration warning" not in str(signs), "%s has no warning: %s" % [item.get_text(0), signs])
	await save()

	var output := []
	var arguments := ["--headless", "--no-header", "--fixed-fps", "60", "--script", "res://tutorial_game.gd"]
	OS.execute(OS.get_executable_path(), arguments + ["--path", ProjectSettings.globalize_path("res://")], output, true)
	var printed := Array(output[0].split("\n", false)).filter(func(line): return "godot-rust" not in line)
	var promised := _text().get_slice("```text\n", 1).get_slice("\n", 0)
	check(printed == [promised], "the game prints '%s' and nothing else: %s" % [promised, printed])


func _text() -> String:
	return FileAccess.get_file_as_string(MANUAL + page)


## `label` and `text` are as the inspector shows them, such as "Shape > Size" and "32, 400".
func _set_field(object: Object, label: String, text: String):
	var names := Array(label.split(" > ")).map(func(part): return part.to_snake_case())
	var field: String = names.pop_back()
	for outer in names:
		# The inspector shows a resource's fields and a group's alike.
		if outer in object:
			object = object.get(outer)
		else:
			field = outer + "_" + field
	var is_shown := func(property): return property.name == field and property.usage & PROPERTY_USAGE_EDITOR
	check(object.get_property_list().any(is_shown), "the inspector of %s has %s" % [object.get_class(), label])
	var old = object.get(field)
	if text.begins_with("New "):
		object.set(field, ClassDB.instantiate(text.trim_prefix("New ")))
	elif old is bool:
		object.set(field, text == "on")
	elif old is Array:
		object.set(field, [StringName(text)])
	else:
		var vector = str_to_var("%s(%s)" % [type_string(typeof(old)), text])
		object.set("rotation_degrees" if field == "rotation" else field, vector)


func _items_under(item: TreeItem) -> Array:
	var items := [item]
	for child in item.get_children():
		items += _items_under(child)
	return items


func _matches(pattern: String, text: String) -> Array:
	return RegEx.create_from_string(pattern).search_all(text).map(func(found): return found.strings)
