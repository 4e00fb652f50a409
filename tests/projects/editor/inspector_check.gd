@tool
extends "check.gd"
## Icons, help, suggested names, and values that can be undone, saved and opened again.

const Level := preload("level.gd")
const ADDON := "res://addons/hammerite_audio/"
const INTERNAL := [
	"DebugView", "EngineSoundExport", "EngineSoundLoader", "EngineSoundPlugin",
	"Handover", "IconClicks", "IconGizmo", "LinkGizmo", "Muffler", "Plugin", "PortalGizmo", "Tools", "WidthHandles",
]


func run():
	var manifest := ConfigFile.new()
	manifest.load(ADDON + "hammerite_audio.gdextension")
	var classes := Array(ClassDB.get_class_list()).filter(func(it): return it.begins_with("HammeriteAudio"))
	classes = classes.filter(func(it): return it.trim_prefix("HammeriteAudio") not in INTERNAL)
	check(classes.size() >= 26, "the classes are there")
	await suggestions()
	await saving()
	for type in classes:
		var icon: Texture2D = load(ADDON + manifest.get_value("icons", type))
		check(icon.get_size() == Vector2(16, 16) and not icon.get_image().is_invisible(), type + " has an icon")
		await help(type)
	check(dock_item("Portal").get_icon(0).resource_path.ends_with("Portal3D.svg"), "the dock shows the icons")


func help(type: String):
	var scripts := EditorInterface.get_script_editor()
	scripts.goto_help("class_name:" + type)
	var page := func() -> String:
		var found := scripts.find_children(type, "EditorHelp", true, false)
		return found[0].find_children("*", "RichTextLabel", false, false)[0].get_parsed_text() if found else ""
	await eventually(func(): return "Description" in page.call(), type + " has a page")
	var text: String = page.call()
	var gap := text.find("currently no description")
	check(gap < 0, "%s has help for each member: %s" % [type, text.substr(maxi(gap - 200, 0), 200)])
	for markup in ["[member", "[method", "[param", "[code", "`"]:
		check(markup not in text, "%s shows no raw %s" % [type, markup])
	var members := ClassDB.class_get_property_list(type, true).filter(func(it): return it.type != TYPE_NIL)
	for member in members + ClassDB.class_get_signal_list(type, true) + ClassDB.class_get_method_list(type, true):
		check(member.name.begins_with("_") or member.name in text, "the help names %s.%s" % [type, member.name])


func suggestions():
	# Godot 4.6 leaks the buttons of the rows that an array's page does not use.
	EditorInterface.get_editor_settings().set("interface/inspector/max_array_dictionary_items_per_page", 2)
	await select("Radio")
	await eventually(func(): return offered("sound_type") == ["footstep", "radio"], "an emitter offers the types")
	var field := field_of("sound_type")
	field.find_children("*", "LineEdit", true, false)[0].text_submitted.emit("bell")
	await frames(3)
	check(at("Radio").sound_type == &"bell", "it takes a new name")
	await select("Guard/Ears")
	await frames(30)
	var unfold: Button = field_of("heard_types").find_children("*", "Button", true, false)[0]
	unfold.button_pressed = true
	unfold.pressed.emit()
	await eventually(func(): return offered("indices/0") == ["bell", "footstep", "radio"], "a receiver offers it too")
	await undo()
	check(at("Radio").sound_type == &"radio", "the name can be undone")


func saving():
	var sound := HammeriteAudioEngineSound.new()
	sound.engines = [HammeriteAudioEngine.new()]
	sound.layers = [HammeriteAudioEngineLayer.new()]
	var engine := {engine_sound = sound, follows = [HammeriteAudioEngineFollow.new()]}
	Level.add(level, HammeriteAudioEngineEmitter3D.new(), "Engine", engine)
	var objects := [sound, sound.engines[0], sound.layers[0], engine.follows[0], at("Manager").sound_types[0]]
	objects.append_array(["Manager", "Radio", "Guard/Ears", "Portal", "Engine"].map(at))
	var before := values()
	var history := EditorInterface.get_editor_undo_redo()
	history.create_action("Change everything", UndoRedo.MERGE_DISABLE, level)
	var wanted := [[at("Portal"), "door", at("Region/Jamb")], [at("Guard/Ears"), "body", at("Guard")]]
	wanted.append([sound, "gears", PackedFloat32Array([0.5, 1.0])])
	for object in objects:
		for property in ClassDB.class_get_property_list(object.get_class(), true):
			if property.usage & PROPERTY_USAGE_STORAGE and other(object, property) != null:
				wanted.append([object, property.name, other(object, property)])
	# With a door, it is only shown.
	wanted = wanted.filter(func(change): return change[1] != "openness")
	for change in wanted:
		history.add_do_property(change[0], change[1], change[2])
		history.add_undo_property(change[0], change[1], change[0].get(change[1]))
	history.commit_action()
	check(wanted.size() > 80, "there are %d properties" % wanted.size())
	for change in wanted:
		check(str(_values_of(change[0].get(change[1]))) == str(_values_of(change[2])), change[1] + " takes its value")
	var after := values()
	await undo()
	check(values() == before and before != after, "all of it can be undone")
	await redo()
	await save()
	var old_root := level.get_instance_id()
	EditorInterface.reload_scene_from_path(LEVEL)
	await frames(5)
	check(level.get_instance_id() != old_root, "the scene was opened again")
	check(values() == after, "the values are kept:\n%s\n%s" % [after, values()])


## A value that the property does not have, or null.
func other(object: Object, property: Dictionary):
	var value = object.get(property.name)
	match property.type:
		TYPE_BOOL:
			return not value
		TYPE_INT:
			return 2 if value == 1 else 1
		TYPE_FLOAT:
			return value / 2 if value else 0.5
		TYPE_STRING, TYPE_STRING_NAME:
			return str(value) + "_other"
		TYPE_VECTOR2:
			return value * 2
	return null


func field_of(property: String) -> EditorProperty:
	for field in EditorInterface.get_inspector().find_children("*", "EditorProperty", true, false):
		if field.get_edited_property() == property:
			return field
	return null


func offered(property: String) -> Array:
	var field := field_of(property)
	var lists: Array = field.find_children("*", "OptionButton", true, false) if field else []
	return range(lists[0].item_count).map(lists[0].get_item_text).filter(func(it): return it != "") if lists else []
