// Evenly spaced colors, from low to high.

layout(std430) readonly buffer Stops { uint stops[]; };
uniform int stop_count;

// `level` runs from 0 to 1.
vec3 color_at(float level) {
    float place = clamp(level, 0.0, 1.0) * float(stop_count - 1);
    int below = min(int(place), stop_count - 2);
    return mix(unpackUnorm4x8(stops[below]).rgb, unpackUnorm4x8(stops[below + 1]).rgb,
               place - float(below));
}
