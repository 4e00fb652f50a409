extends TestCase
## A released line of api.txt never changes. To record additions, run this test with HAMMERITE_RECORD_API=1.

const LIST := "res://api.txt"


func test_the_api_is_the_committed_one():
	var actual := Api.describe()
	var committed := FileAccess.get_file_as_string(LIST).replace("\r", "").split("\n", false)
	var lost := Array(committed).filter(func(line): return line not in actual)
	check_eq(lost, [], "these are gone or changed, which breaks games")
	if OS.get_environment("HAMMERITE_RECORD_API") and not lost:
		FileAccess.open(LIST, FileAccess.WRITE).store_line("\n".join(actual))
	else:
		check_eq(Array(actual).filter(func(line): return line not in committed), [], "these are not recorded")
