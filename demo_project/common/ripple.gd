class_name Ripple
extends MultiMeshInstance3D
## A sound, made visible: a ring that spreads over the floor, round corners and through doors, as far as it is heard.

const SECONDS := 0.9
const SHADER := preload("res://common/ripple.gdshader")
## The camera shows one storey, so the floors that are further over or under the sound are left out.
const STOREY := 2.0


static func spawn(level: Node, earshot: HammeriteAudioEarshot, height: float, color := Color.WHITE) -> void:
	var material := ShaderMaterial.new()
	material.shader = SHADER
	material.set_shader_parameter(&"color", color)
	var ripple := Ripple.new()
	ripple.multimesh = _dots_of(earshot, height)
	ripple.material_override = material
	ripple.cast_shadow = SHADOW_CASTING_SETTING_OFF
	ripple.top_level = true
	level.add_child(ripple)
	var tween := ripple.create_tween()
	tween.tween_method(func(front: float) -> void: material.set_shader_parameter(&"front", front), 0.0, 1.5, SECONDS)
	tween.finished.connect(ripple.queue_free)


## One for each place, which knows how much of its way the sound has gone by there.
static func _dots_of(earshot: HammeriteAudioEarshot, height: float) -> MultiMesh:
	var points := earshot.floor_points
	var strengths := earshot.strengths
	var shown := range(points.size()).filter(func(at: int) -> bool: return absf(points[at].y - height) < STOREY)
	var dot := PlaneMesh.new()
	dot.size = Vector2.ONE
	var dots := MultiMesh.new()
	dots.mesh = dot
	dots.transform_format = MultiMesh.TRANSFORM_3D
	dots.use_custom_data = true
	dots.instance_count = shown.size()
	for number: int in shown.size():
		var at: int = shown[number]
		dots.set_instance_transform(number, Transform3D(Basis(), points[at] + Vector3.UP * 0.05))
		dots.set_instance_custom_data(number, Color(1.0 - strengths[at] / earshot.strength, 0.0, 0.0))
	return dots
