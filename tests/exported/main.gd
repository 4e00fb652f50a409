extends Node
## The main scene of the exported demo. A release template takes no --script, so this stands in for the runner.


func _ready():
	var test: TestCase = preload("exported_game.gd").new()
	add_child(test)
	test.check(OS.has_feature("template_release"))
	for part in [test.hearing, test.playback, test.engine_sound]:
		var before := test.assertions
		await part.call()
		# A release build logs no script error: it only leaves the function.
		test.check(test.assertions > before, "%s was cut short" % part.get_method())
		await test.silence()
	print("@@done")
	get_tree().quit()
