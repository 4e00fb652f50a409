extends TestCase
## Ends Godot, with success, in the middle of a test.


func test_quit():
	check(true)
	get_tree().quit()
	await renamed
