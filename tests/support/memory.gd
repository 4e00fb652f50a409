class_name Memory


## With the library's own heap on Linux; elsewhere, only what Godot has allocated.
static func megabytes() -> float:
	var pages := FileAccess.open("/proc/self/statm", FileAccess.READ)
	return (int(pages.get_line().get_slice(" ", 1)) * 4096 if pages else OS.get_static_memory_usage()) / 1e6
