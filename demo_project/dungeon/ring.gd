class_name Ring
extends Node2D
## Shows how far the hero's last noise has carried: round corners, and through the holes that he has dug.

const COLOR := Color(0.4, 0.9, 1.0)

var earshot: HammeriteAudioEarshot2D:
	set(value):
		earshot = value
		queue_redraw()


func _draw() -> void:
	if not earshot:
		return
	for polygon: PackedVector2Array in earshot.polygons:
		draw_colored_polygon(polygon, Color(COLOR, 0.12))
	for outline: PackedVector2Array in earshot.outlines:
		draw_polyline(outline, Color(COLOR, 0.7), 2.0)
