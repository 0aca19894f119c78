// A thread follows one pixel's ray through the voxels, front to back, until no light is left.
// Positions count voxels, whose centers lie at whole numbers.
#include "thread.glsl"
#include "canvas.glsl"

layout(std430) readonly buffer Voxels { uint voxels[]; };
uniform ivec3 counts;
uniform uint width;
// A point on the ray of the band's first pixel, and the steps to the next pixels' rays.
uniform vec3 corner;
uniform vec3 right;
uniform vec3 down;
// The step along the ray that is one cell long.
uniform vec3 away;
uniform float opacity_per_cell;
uniform bool diverging;
uniform uint margin_color;
uniform uint not_finite_color;

// The interpolated level at a position; negative next to a voxel that is not finite.
float level_at(vec3 position) {
    vec3 inside = clamp(position, vec3(0), vec3(counts - 1));
    ivec3 low = ivec3(inside);
    vec3 share = inside - vec3(low);
    int index = (low.z * counts.y + low.y) * counts.x + low.x;
    vec4 near = unpackUnorm4x8(voxels[index]);
    vec4 far = unpackUnorm4x8(voxels[low.z + 1 < counts.z ? index + counts.x * counts.y : index]);
    if (any(greaterThan(max(near, far), vec4(254.5 / 255.0)))) return -1.0;
    vec4 plane = mix(near, far, share.z);
    vec2 line = mix(plane.xy, plane.zw, share.y);
    return mix(line.x, line.y, share.x) * (255.0 / 254.0);
}

void main() {
    uint pixel = thread_index();
    if (pixel >= pixel_count) return;
    vec3 origin = corner + float(pixel % width) * right + float(pixel / width) * down;
    vec3 direction = mix(away, vec3(1e-9), lessThan(abs(away), vec3(1e-9)));
    vec3 to_low = (-0.5 - origin) / direction;
    vec3 to_high = (vec3(counts) - 0.5 - origin) / direction;
    vec3 enters = min(to_low, to_high);
    vec3 leaves = max(to_low, to_high);
    float start = max(max(enters.x, enters.y), enters.z);
    float depth = min(min(leaves.x, leaves.y), leaves.z) - start;

    // Take about one sample per voxel.
    int samples = depth > 0.0 ? int(depth * length(away)) + 1 : 0;
    float stride = depth / float(max(samples, 1));
    vec3 color = vec3(0);
    float light = 1.0;
    for (int taken = 0; taken < samples && light > 0.002; ++taken) {
        float level = level_at(origin + (start + (float(taken) + 0.5) * stride) * away);
        float density = level < 0.0 ? 2.0 : diverging ? 2.0 * level - 1.0 : level;
        if (abs(density) < 0.005) continue;
        float passes = exp(-density * density * opacity_per_cell * stride);
        vec3 own = level < 0.0 ? unpackUnorm4x8(not_finite_color).rgb : color_at(level);
        color += light * (1.0 - passes) * own;
        light *= passes;
    }
    pixels[pixels_offset + pixel] = opaque(color + light * unpackUnorm4x8(margin_color).rgb);
}
