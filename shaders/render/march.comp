// A thread follows one pixel's ray through the voxels, front to back, until no light is left.
#include "rays.glsl"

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
    Ray ray = ray_of(pixel);

    // Take about one sample per voxel.
    int samples = ray.depth > 0.0 ? int(ray.depth * length(away)) + 1 : 0;
    float stride = ray.depth / float(max(samples, 1));
    vec3 color = vec3(0);
    float light = 1.0;
    for (int taken = 0; taken < samples && light > 0.002; ++taken) {
        float level = level_at(ray.origin + (ray.start + (float(taken) + 0.5) * stride) * away);
        float density = level < 0.0 ? 2.0 : density_of(level);
        if (abs(density) < 0.005) continue;
        float passes = exp(-density * density * opacity_per_cell * stride);
        vec3 own = level < 0.0 ? unpackUnorm4x8(not_finite_color).rgb : color_at(level);
        color += light * (1.0 - passes) * own;
        light *= passes;
    }
    finish_pixel(pixel, color, light);
}
