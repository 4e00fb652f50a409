extends RefCounted
## Makes a whole script of a block from the manual, in which each function notes that it ran.

const DECLARATION := "^(func|static|signal|enum|class|const|var|extends|class_name)\\b|^@"
const LOOSE_LINES := "example_lines"


static func complete(code: String, given: String) -> String:
	var declaration := RegEx.create_from_string(DECLARATION)
	var has_functions := RegEx.create_from_string("(?m)^func ").search(code) != null
	var members := ""
	var loose := ""
	for statement in _statements(given) + [""] + _statements(code):
		# With no function in the block, its variables are steps like its other lines.
		var is_step: bool = statement.begins_with("var ") and not has_functions and statement in code
		if is_step or declaration.search(statement) == null:
			loose += statement.replace("\n    ", "\n\t").indent("\t")
		elif statement.begins_with("extends "):
			members = statement + members
		elif not statement.begins_with("class_name "):
			members += statement
	if not members.begins_with("extends "):
		members = "extends CharacterBody3D\n" + members
	if not loose.strip_edges().is_empty():
		members += "\nfunc %s():\n%s\tpass\n" % [LOOSE_LINES, loose]
	var function := RegEx.create_from_string("(?ms)^(func (\\w+)\\(.*?:[ \\t]*(?:#[^\\n]*)?\\n+)([ \\t]+)")
	return function.sub(members, '$1$3set_meta(&"ran_$2", true)\n$3', true)


# Each line at the left margin, with the lines that belong to it.
static func _statements(code: String) -> Array:
	var statements := []
	for line in code.split("\n", false):
		if statements.is_empty() or line[0] not in " \t)]}#":
			statements.append("")
		statements[-1] += line + "\n"
	return statements
