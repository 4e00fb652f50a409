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


## The editor's check of the help sees to the members.
func test_every_class_and_setting_is_named():
	var words := code_words("".join(pages.values()))
	var missing := Api.classes().filter(func(name): return name not in words)
	for setting in ProjectSettings.get_property_list():
		if setting.name.begins_with("hammerite_audio/") and "`%s`" % setting.name not in "".join(pages.values()):
			missing.append(setting.name)
	check(Api.classes().size() > 20, "reflection works")
	check_eq(missing, [], "no page names these in code type")


func test_every_class_that_it_names_exists():
	var theme_types := ["HammeriteAudioCaption", "HammeriteAudioCaptionPanel"]
	for path in pages:
		var named := code_words(pages[path]).filter(func(word): return word.begins_with("HammeriteAudio"))
		check_eq(named.filter(func(word): return word not in Api.classes() + theme_types), [], path.get_file())


func test_every_method_that_it_names_exists():
	var methods := ["_ready", "_tile_data_runtime_update", "_use_tile_data_runtime_update", "is_instance_valid"]
	for name in Api.classes() + ["CanvasItem", "AudioStreamPlaybackPolyphonic"]:
		methods.append_array(ClassDB.class_get_method_list(name).map(func(method): return method.name))
	for path in pages:
		var calls := RegEx.create_from_string("`(\\w+)\\(\\)`").search_all(pages[path])
		var named := calls.map(func(found): return found.get_string(1))
		check_eq(named.filter(func(method): return method not in methods), [], path.get_file())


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
