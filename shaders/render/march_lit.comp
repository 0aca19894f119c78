// As march.comp, with shading and isosurfaces. A surface lies where the level passes its own between
// two samples. Where a face of the box or the clipping plane cuts one open, the cut shows the values.
#include "rays.glsl"

layout(std430) readonly buffer Normals { uint normals[]; };
// The cells from one voxel to the next. Normals and the lamp's direction count cells.
uniform vec3 strides;
uniform vec3 to_lamp;
uniform bool lights_fog;
// From low to high.
uniform int surface_count;
uniform vec4 surface_levels;
uniform vec4 surface_opacities;

// Beyond any level of voxel_levels.comp.
const float not_finite = -1e8;

// The voxels around a position: the indices of the four with the lower z, and the step to the others.
struct Corners {
    ivec4 near;
    int to_far;
    vec3 share;
};

Corners corners_at(vec3 position) {
    vec3 inside = clamp(position, vec3(0), vec3(counts - 1));
    ivec3 low = ivec3(inside);
    ivec3 steps = (min(low + 1, counts - 1) - low) * ivec3(1, counts.x, counts.x * counts.y);
    int index = (low.z * counts.y + low.y) * counts.x + low.x;
    return Corners(index + ivec4(0, steps.xy, steps.x + steps.y), steps.z, inside - vec3(low));
}

uvec4 words_at(ivec4 at) {
    return uvec4(voxels[at.x], voxels[at.y], voxels[at.z], voxels[at.w]);
}

float level_at(vec3 position) {
    Corners corners = corners_at(position);
    uvec4 near = words_at(corners.near);
    uvec4 far = words_at(corners.near + corners.to_far);
    vec4 plane = uintBitsToFloat(near) + corners.share.z * (uintBitsToFloat(far) - uintBitsToFloat(near));
    vec2 line = plane.xy + corners.share.y * (plane.zw - plane.xy);
    float level = line.x + corners.share.x * (line.y - line.x);
    return any(equal(max(near, far), uvec4(~0u))) ? not_finite : level;
}

vec4 normal_in_plane(ivec4 at, vec2 share) {
    return mix(mix(unpackSnorm4x8(normals[at.x]), unpackSnorm4x8(normals[at.y]), share.x),
               mix(unpackSnorm4x8(normals[at.z]), unpackSnorm4x8(normals[at.w]), share.x), share.y);
}

// The gradient's direction and steepness.
vec4 normal_at(vec3 position) {
    Corners corners = corners_at(position);
    return mix(normal_in_plane(corners.near, corners.share.xy),
               normal_in_plane(corners.near + corners.to_far, corners.share.xy), corners.share.z);
}

// Ambient light, the lamp, a weaker one at the camera, and Blinn and Phong's highlight.
vec3 shaded(vec3 color, vec3 across, float gloss) {
    vec3 to_eye = -away * strides;
    vec3 normal = normalize(across * (dot(across, to_eye) < 0.0 ? -1.0 : 1.0) + 1e-4 * to_eye);
    float diffuse = 0.22 + 0.62 * max(0.0, dot(normal, to_lamp)) + 0.28 * dot(normal, to_eye);
    float highlight = pow(max(1e-3, dot(normal, normalize(to_lamp + to_eye))), 48.0);
    return color * diffuse + gloss * highlight;
}

vec3 gathered = vec3(0);
float light = 1.0;

void add_layer(vec3 color, float opacity) {
    gathered += light * opacity * color;
    light *= 1.0 - opacity;
}

void add_fog(vec3 position, float level, float cells) {
    float density = density_of(clamp(level, 0.0, 1.0));
    float opacity = 1.0 - exp(-density * density * opacity_per_cell * cells);
    if (opacity < 1e-4) return;
    vec3 color = color_at(level);
    if (lights_fog) {
        vec4 normal = normal_at(position);
        color = mix(color, shaded(1.25 * color, normal.xyz, 0.25), normal.w);
    }
    add_layer(color, opacity);
}

// Adds the surfaces between two samples, the nearest first.
void add_surfaces(vec3 from, vec3 to, float before, float after) {
    for (int turn = 0; turn < surface_count; ++turn) {
        int surface = after > before ? turn : surface_count - 1 - turn;
        float own = surface_levels[surface];
        if ((before < own) == (after < own)) continue;
        // Two steps of the method of false position.
        vec3 position = mix(from, to, (own - before) / (after - before));
        float found = level_at(position);
        bool is_short = (found < own) == (before < own);
        float bound = is_short ? after : before;
        position = mix(position, is_short ? to : from, clamp((own - found) / (bound - found), 0.0, 1.0));
        add_layer(shaded(color_at(own), normal_at(position).xyz, 0.3), surface_opacities[surface]);
    }
}

bool is_solid(float level) {
    bool solid = false;
    for (int surface = 0; surface < surface_count; ++surface) {
        float own = surface_levels[surface];
        bool is_inside = diverging && own < 0.5 ? level < own : level >= own;
        solid = solid || (is_inside && surface_opacities[surface] == 1.0);
    }
    return solid;
}

void main() {
    uint pixel = thread_index();
    if (pixel >= pixel_count) return;
    Ray ray = ray_of(pixel);
    float samples_per_voxel = surface_count > 0 ? 1.5 : 1.0;
    int samples = ray.depth > 0.0 ? int(samples_per_voxel * ray.depth * length(away)) + 1 : 0;
    float stride = ray.depth / float(max(samples, 1));
    vec3 from = ray.origin + ray.start * away;
    float before = samples > 0 ? level_at(from) : not_finite;
    if (before != not_finite && is_solid(before))
        add_layer(shaded(color_at(before), ray.face / strides, 0.0), 1.0);
    for (int taken = 1; taken <= samples && light > 0.002; ++taken) {
        vec3 to = ray.origin + (ray.start + float(taken) * stride) * away;
        float after = level_at(to);
        if (min(before, after) == not_finite) {
            add_layer(unpackUnorm4x8(not_finite_color).rgb, 0.8);
        } else {
            add_fog(0.5 * (from + to), 0.5 * (before + after), stride);
            add_surfaces(from, to, before, after);
        }
        from = to;
        before = after;
    }
    finish_pixel(pixel, gathered, light);
}
