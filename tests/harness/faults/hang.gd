extends TestCase
## Never ends.


func test_hang():
	check(true)
	await renamed
