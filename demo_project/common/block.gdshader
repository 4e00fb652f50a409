// Flat colour, with boards or tiles on the faces that look up.
shader_type spatial;

uniform vec3 color : source_color;
uniform vec2 tile;

varying vec3 place;
varying float up;

void vertex() {
	place = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	up = (MODEL_MATRIX * vec4(NORMAL, 0.0)).y;
}

void fragment() {
	ALBEDO = color;
	ROUGHNESS = 0.9;
	if (up > 0.5 && tile.x > 0.0) {
		vec2 cell = (place.xz + 1.0) / tile;
		if (tile.x > tile.y) {
			cell.x += floor(cell.y) * 0.37;
		}
		vec2 to_edge = (0.5 - abs(fract(cell) - 0.5)) * tile;
		float shade = fract(sin(dot(floor(cell), vec2(12.9, 78.2))) * 437.5);
		ALBEDO *= (0.9 + 0.14 * shade) * mix(0.72, 1.0, smoothstep(0.0, 0.04, min(to_edge.x, to_edge.y)));
	}
}
