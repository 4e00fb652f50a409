extends Control
## Chooses a scene. With no display, it goes straight to the scripted one.

const NIGHT := Color(0.04, 0.05, 0.09)
const GOLD := Color(1.0, 0.76, 0.3)
const RINGS := 9

var _time := 0.0

@onready var _first_button: Button = $Column/Heist


func _ready() -> void:
	_first_button.grab_focus()
	if DisplayServer.get_name() == "headless" and get_tree().current_scene == self:
		_open.call_deferred("res://scripted/scripted.tscn")


func _process(delta: float) -> void:
	_time += delta
	queue_redraw()


func _draw() -> void:
	draw_rect(get_rect(), NIGHT)
	var source := size * Vector2(0.8, 0.5)
	draw_circle(source, 9.0, GOLD, true, -1.0, true)
	for ring: int in RINGS:
		var age := fposmod(_time * 0.07 + float(ring) / RINGS, 1.0)
		draw_circle(source, 9.0 + age * size.y, Color(GOLD, 0.7 * pow(1.0 - age, 3.0)), false, 2.0, true)


func _open(scene: String) -> void:
	get_tree().change_scene_to_file(scene)
