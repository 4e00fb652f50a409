@tool
extends Node
## What the editor's checks share. A check that does not hold logs an error, which fails the run.

const LEVEL := "res://level.tscn"
## Only a failure waits this long.
const PATIENCE_MSEC := 20_000

var count := 0
var level: Node:
	get:
		return EditorInterface.get_edited_scene_root()


func check(holds: bool, what: String):
	count += 1
	if not holds:
		push_error("Not so: " + what)


func eventually(holds: Callable, what: String):
	await until(holds)
	check(holds.call(), what)


func until(holds: Callable):
	var deadline := Time.get_ticks_msec() + PATIENCE_MSEC
	while not holds.call() and Time.get_ticks_msec() < deadline:
		await frames(1)


func frames(number: int):
	for frame in number:
		await get_tree().process_frame


func build_level() -> Node:
	return load("res://level.gd").build(self)


func open_level():
	var scene := PackedScene.new()
	var root := build_level()
	var screen := "2D" if root is Node2D else "3D"
	scene.pack(root)
	root.free()
	ResourceSaver.save(scene, LEVEL)
	EditorInterface.open_scene_from_path(LEVEL)
	EditorInterface.set_main_screen_editor(screen)
	await frames(5)


func at(path: String) -> Node:
	return level.get_node(path)


func select(path: String):
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(at(path))
	await frames(3)


## As the inspector does it.
func edit(object: Object, property: String, value):
	var history := EditorInterface.get_editor_undo_redo()
	history.create_action("Set " + property, UndoRedo.MERGE_DISABLE, level)
	history.add_do_property(object, property, value)
	history.add_undo_property(object, property, object.get(property))
	history.commit_action()


func undo():
	await press(KEY_Z)


func redo():
	await press(KEY_Z, true)


## By Ctrl+S. Saving runs frames of its own, which upsets the engine when it is called from a timer or a signal.
func save():
	var file := level.scene_file_path
	var saved := []
	get_parent().scene_saved.connect(func(path): saved.append(path), CONNECT_ONE_SHOT)
	await press(KEY_S)
	await eventually(func(): return saved == [file], "the scene is saved")
	await frames(5)


func press(key: Key, shift := false):
	for is_pressed in [true, false]:
		var event := InputEventKey.new()
		event.keycode = key
		event.ctrl_pressed = true
		event.shift_pressed = shift
		event.pressed = is_pressed
		Input.parse_input_event(event)
	await frames(5)


func in_editor(pattern: String, type := "") -> Node:
	return get_tree().root.find_children(pattern, type, true, false).front()


func status() -> String:
	return in_editor("EarshotToolbar").get_node("Status").text


func warns(node: String, text: String):
	await eventually(func(): return text in warning(node), "%s warns of %s" % [node, text])


func is_clear(node: String):
	await until(func(): return warning(node) == "")
	check(warning(node) == "", "%s has no warning: %s" % [node, warning(node)])


func mistake(node: String, text: String, object: Object, property: String, value):
	await is_clear(node)
	edit(object, property, value)
	await warns(node, text)
	await undo()
	await is_clear(node)


## Chooses it in Project > Tools > Hammerite Audio, with these nodes selected.
func use_tool(item: String, paths := []):
	EditorInterface.get_selection().clear()
	for path in paths:
		EditorInterface.get_selection().add_node(at(path))
	await frames(5)
	var menu: PopupMenu = in_editor("HammeriteAudioMenu")
	menu.index_pressed.emit(range(menu.item_count).map(menu.get_item_text).find(item))
	await frames(5)


func was_told(text: String):
	var is_it := func(label): return text in label.text
	var labels := func(): return get_tree().root.find_children("*", "Label", true, false)
	await eventually(func(): return labels.call().any(is_it), "the user is told: " + text)


## Holds the rows of Check Level against how each should begin.
func finds(beginnings: Array):
	await use_tool("Check Level")
	check(_is_listed(beginnings), "the check finds %s: %s" % [beginnings, _rows()])


## The same, with no new call of the tool.
func comes_to_list(beginnings: Array):
	await until(_is_listed.bind(beginnings))
	check(_is_listed(beginnings), "the panel comes to list %s: %s" % [beginnings, _rows()])


## Saves the node as a scene of its own, and frees it.
func save_as_scene(root: Node, path: String) -> PackedScene:
	var scene := PackedScene.new()
	scene.pack(root)
	root.free()
	ResourceSaver.save(scene, path)
	return load(path)


func selected() -> Array:
	return EditorInterface.get_selection().get_selected_nodes()


func dock_item(node_name: String) -> TreeItem:
	var tree: Tree = in_editor("*", "SceneTreeDock").find_children("*", "SceneTreeEditor", true, false)[0].get_child(0)
	var item := tree.get_root()
	while item and item.get_text(0) != node_name:
		item = item.get_next_in_tree()
	return item


## The text of the node's warning sign in the scene dock.
func warning(node_name: String) -> String:
	var item := dock_item(node_name)
	for button in item.get_button_count(0) if item else 0:
		if "onfiguration warning" in item.get_button_tooltip_text(0, button):
			return " ".join(item.get_button_tooltip_text(0, button).replace("\n", " ").split(" ", false))
	return "" if item else "(not in the dock)"


## Every stored value of every node.
func values() -> String:
	var found := []
	for node in level.find_children("*", "Node3D").filter(func(it): return it.get_class().begins_with("Hammerite")):
		found.append([node.name, _values_of(node)])
	return var_to_str(found)


func _rows() -> Array:
	var list: ItemList = in_editor("LevelCheck")
	return range(list.item_count).map(list.get_item_text) if list.is_visible_in_tree() else []


func _is_listed(beginnings: Array) -> bool:
	var rows := _rows()
	var begins_so := func(row): return rows[row].begins_with(beginnings[row])
	return rows.size() == beginnings.size() and range(rows.size()).all(begins_so)


func _values_of(value):
	if value is Array:
		return value.map(_values_of)
	if not value is Object:
		return snappedf(value, 0.0001) if value is float else value
	var found := {}
	for property in value.get_property_list():
		if property.usage & PROPERTY_USAGE_STORAGE:
			var held = value.get(property.name)
			found[property.name] = held.name if held is Node else _values_of(held)
	return found
