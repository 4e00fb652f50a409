class_name Ending
extends CenterContainer
## The card that ends a game.

@onready var _title: Label = $Card/Lines/Title
@onready var _text: Label = $Card/Lines/Text


func announce(title: String, text: String) -> void:
	_title.text = title
	_text.text = text
	show()
	get_tree().paused = true
