class_name Ripple
extends MeshInstance3D
## A ring that spreads over the floor and fades: a sound, made visible.


static func spawn(level: Node, at: Vector3, radius: float, color := Color.WHITE) -> void:
	var ring := TorusMesh.new()
	ring.inner_radius = maxf(radius - 0.12, radius * 0.8)
	ring.outer_radius = radius
	ring.ring_segments = 4
	var material := StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	material.albedo_color = color
	var ripple := Ripple.new()
	ripple.mesh = ring
	ripple.material_override = material
	ripple.cast_shadow = SHADOW_CASTING_SETTING_OFF
	level.add_child(ripple)
	ripple.global_position = at + Vector3.UP * 0.1
	var tween := ripple.create_tween().set_parallel()
	tween.tween_property(ripple, ^"scale", Vector3.ONE, 0.7).from(Vector3(0.1, 1.0, 0.1)).set_ease(Tween.EASE_OUT)
	tween.tween_property(material, ^"albedo_color:a", 0.0, 0.7)
	tween.finished.connect(ripple.queue_free)
