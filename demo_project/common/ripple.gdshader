shader_type spatial;
render_mode unshaded;

uniform vec4 color : source_color;
// How much of its way the sound has gone. Past 1, what it has left behind fades.
uniform float front;

varying float behind;

void vertex() {
	behind = front - INSTANCE_CUSTOM.r;
}

void fragment() {
	float ring = smoothstep(-0.06, 0.0, behind) * mix(1.0, 0.35, smoothstep(0.0, 0.2, behind));
	float disc = 1.0 - smoothstep(0.28 * ring, 0.28 * ring + 0.04, distance(UV, vec2(0.5)));
	ALBEDO = color.rgb;
	ALPHA = color.a * ring * disc * (1.0 - smoothstep(1.0, 1.5, front));
}
