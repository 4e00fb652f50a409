class_name Api
## The addon's public API, as Godot's reflection shows it.

## The addon's other classes serve the editor, the loader or the mixer, and are no part of the API.
const PUBLIC_BASES := ["Object", "RefCounted", "Resource", "Node3D", "Area3D", "Node2D", "Area2D", "Control"]


static func classes() -> Array:
	var is_public := func(name):
		return name.begins_with("HammeriteAudio") and ClassDB.get_parent_class(name) in PUBLIC_BASES
	var names := Array(ClassDB.get_class_list()).filter(is_public)
	names.sort()
	return names


static func methods(name: String) -> Array:
	return ClassDB.class_get_method_list(name, true).filter(func(method): return not method.name.begins_with("_"))


static func properties(name: String) -> Array:
	var heading := PROPERTY_USAGE_GROUP | PROPERTY_USAGE_SUBGROUP | PROPERTY_USAGE_CATEGORY
	return ClassDB.class_get_property_list(name, true).filter(func(property): return not property.usage & heading)


## One line for each class, member and project setting.
static func describe() -> PackedStringArray:
	var lines := PackedStringArray()
	for name in classes():
		lines.append("%s extends %s" % [name, ClassDB.get_parent_class(name)])
		for constant in ClassDB.class_get_integer_constant_list(name, true):
			lines.append("%s const %s = %d" % [name, constant, ClassDB.class_get_integer_constant(name, constant)])
		for property in properties(name):
			var line := "%s var %s" % [name, _typed(property)]
			if property.usage & PROPERTY_USAGE_STORAGE:
				line += " = " + _literal(ClassDB.class_get_property_default_value(name, property.name))
			lines.append(line)
		for description in ClassDB.class_get_signal_list(name, true):
			lines.append("%s signal %s" % [name, _signature(description)])
		for method in methods(name):
			var kind := "static func" if method.flags & METHOD_FLAG_STATIC else "func"
			lines.append("%s %s %s -> %s" % [name, kind, _signature(method), _type(method["return"])])
	for setting in ProjectSettings.get_property_list():
		if setting.name.begins_with("hammerite_audio/"):
			lines.append("setting %s = %s" % [setting.name, _literal(ProjectSettings.property_get_revert(setting.name))])
	lines.sort()
	return lines


static func _signature(method: Dictionary) -> String:
	var arguments: Array = method.args.map(_typed)
	for at in method.default_args.size():
		arguments[-1 - at] += " = " + _literal(method.default_args[-1 - at])
	return "%s(%s)" % [method.name, ", ".join(arguments)]


static func _typed(value: Dictionary) -> String:
	return "%s: %s" % [value.name, _type(value)]


static func _type(value: Dictionary) -> String:
	if value.type == TYPE_NIL:
		return "Variant" if value.usage & PROPERTY_USAGE_NIL_IS_VARIANT else "void"
	if value.type == TYPE_ARRAY and value.hint_string:
		return "Array[%s]" % _element(value.hint_string)
	if value.type == TYPE_DICTIONARY and value.hint_string:
		return "Dictionary[%s]" % ", ".join(Array(value.hint_string.split(";")).map(_element))
	return value.class_name if value.type == TYPE_OBJECT else type_string(value.type)


## An exported array's hint is "type/hint:class", or "type:".
static func _element(hint: String) -> String:
	return hint.get_slice(":", 1) if not hint.ends_with(":") else type_string(int(hint))


static func _literal(value) -> String:
	return str(value) if value is Array or value is Dictionary else var_to_str(value)
