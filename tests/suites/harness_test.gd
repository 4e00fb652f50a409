extends TestCase
## What the other suites rely on.

var ticks_seen := 0


func _physics_process(_delta):
	ticks_seen += 1


func test_the_extension_is_loaded():
	check(GDExtensionManager.is_extension_loaded("res://addons/hammerite_audio/hammerite_audio.gdextension"))


func test_ticks_waits_for_whole_ticks():
	await ticks(3)
	check_eq(ticks_seen, 3)


func test_an_expected_message_passes():
	expect_message("twice", 2)
	push_error("said twice")
	push_warning("said twice")
