class_name Destructor
extends RefCounted
## A value that makes a call when its last reference is dropped.

var _on_drop: Callable


func _init(on_drop: Callable):
	_on_drop = on_drop


func _notification(what: int):
	if what == NOTIFICATION_PREDELETE and _on_drop.is_valid():
		_on_drop.call()
