extends TestCase
## The manual keeps up with the API, and its links lead somewhere.

const MANUAL := "addons/hammerite_audio/docs"

## The checkout, which holds this project.
var root := ProjectSettings.globalize_path("res://").path_join("..").simplify_path()
## The text of each page of the manual, by its path.
var pages := {}


func before_each():
	for file in DirAccess.get_files_at(root.path_join(MANUAL)):
		if file.ends_with(".md"):
			var path := root.path_join(MANUAL).path_join(file)
			pages[path] = FileAccess.get_file_as_string(path)


func test_every_class_member_and_setting_is_named():
	var words_of_pages := pages.values().map(code_words)
	var is_named := func(owner_name: String, member: String):
		return words_of_pages.any(func(words): return owner_name in words and member in words)
	var missing := []
	for name in Api.classes():
		if not is_named.call(name, name):
			missing.append(name)
		var twin := twin_of(name)
		for member in members(name):
			var is_shared: bool = twin != name and member in members(twin)
			if not is_shared and not is_named.call(name, member):
				missing.append("%s.%s" % [name, member])
	for setting in ProjectSettings.get_property_list():
		if setting.name.begins_with("hammerite_audio/") and "`%s`" % setting.name not in "".join(pages.values()):
			missing.append(setting.name)
	check(Api.classes().size() > 20 and "mark_door_shut" in members("HammeriteAudioPortal3D"), "reflection works")
	check_eq(missing, [], "no page names these in code type, along with their class")


func test_every_class_that_it_names_exists():
	var theme_types := ["HammeriteAudioCaption", "HammeriteAudioCaptionPanel"]
	for path in pages:
		var named := code_words(pages[path]).filter(func(word): return word.begins_with("HammeriteAudio"))
		check_eq(named.filter(func(word): return word not in Api.classes() + theme_types), [], path.get_file())


func test_links_lead_to_pages_and_headings_and_the_readme_lists_every_page():
	var readme := root.path_join("README.md")
	for path in pages.keys() + [readme, root.path_join("rust/README.md"), root.path_join("tests/README.md")]:
		var text := FileAccess.get_file_as_string(path)
		for link in RegEx.create_from_string("(?<!!)\\[[^\\]]*\\]\\(([\\w./-]*)(?:#([\\w-]+))?\\)").search_all(text):
			var target: String = path.get_base_dir().path_join(link.strings[1]) if link.strings[1] else path
			var what: String = "%s: %s" % [path.get_file(), link.strings[0]]
			if check(FileAccess.file_exists(target), what) and link.get_string(2):
				check(link.get_string(2) in anchors(target), what)
	for path in pages:
		check("](%s/%s)" % [MANUAL, path.get_file()] in FileAccess.get_file_as_string(readme), path.get_file())


## The class whose description also serves this one, or else the class itself.
func twin_of(name: String) -> String:
	if name == "HammeriteAudioEngineEmitter3D":
		return "HammeriteAudioEmitter3D"
	var twins := [name.replace("2D", "3D"), name.trim_suffix("2D")]
	return twins.filter(ClassDB.class_exists)[0]


## Without the getters and setters of its properties.
func members(name: String) -> Array:
	var names := Array(ClassDB.class_get_integer_constant_list(name, true))
	for member in Api.properties(name) + ClassDB.class_get_signal_list(name, true) + Api.methods(name):
		names.append(member.name)
	for property in Api.properties(name):
		names.erase(String(ClassDB.class_get_property_getter(name, property.name)))
		names.erase(String(ClassDB.class_get_property_setter(name, property.name)))
	return names


## The words between backticks in the text itself. A name that only an example uses has not been explained.
func code_words(page: String) -> Array:
	var prose := RegEx.create_from_string("(?s)```.*?```|<!--.*?-->").sub(page, "", true)
	var spans := RegEx.create_from_string("`[^`]+`").search_all(prose).map(func(span): return span.get_string())
	return RegEx.create_from_string("\\w+").search_all(" ".join(spans)).map(func(word): return word.get_string())


## As GitHub makes them of a page's headings.
func anchors(path: String) -> Array:
	var headings := RegEx.create_from_string("(?m)^#+ (.*)$").search_all(FileAccess.get_file_as_string(path))
	var marks := RegEx.create_from_string("[^\\w -]")
	return headings.map(func(found): return marks.sub(found.get_string(1), "", true).to_lower().replace(" ", "-"))
