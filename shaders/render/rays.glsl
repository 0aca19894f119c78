// One pixel's ray through the voxels, and the box that is drawn around them. Positions count voxels,
// whose centers lie at whole numbers.
#include "thread.glsl"
#include "canvas.glsl"

layout(std430) readonly buffer Voxels { uint voxels[]; };
uniform ivec3 counts;
uniform uint width;
uniform uint first_row;
// A point on the ray of the band's first pixel, and the steps to the next pixels' rays.
uniform vec3 corner;
uniform vec3 right;
uniform vec3 down;
// The step along the ray that is one cell long.
uniform vec3 away;
// Positions whose product with the normal is above the limit are cut away.
uniform vec3 clip_normal;
uniform float clip_limit;
uniform float opacity_per_cell;
uniform bool diverging;
uniform uint margin_color;
uniform uint not_finite_color;

// The two ends of each edge in pixels, and a bit for each edge that is in front of the voxels.
layout(std430) readonly buffer Edges { vec4 edges[]; };
uniform int edge_count;
uniform uint front_edges;
uniform float edge_width;

const vec3 edge_color = vec3(0.63, 0.65, 0.71);

struct Ray {
    vec3 origin;
    // The steps of `away` to where it enters, and from there to where it leaves; 0 if it misses.
    float start;
    float depth;
    // Across the face or the plane that it enters by.
    vec3 face;
};

Ray ray_of(uint pixel) {
    vec3 origin = corner + float(pixel % width) * right + float(pixel / width) * down;
    vec3 direction = mix(away, vec3(1e-9), lessThan(abs(away), vec3(1e-9)));
    vec3 to_low = (-0.5 - origin) / direction;
    vec3 to_high = (vec3(counts) - 0.5 - origin) / direction;
    vec3 enters = min(to_low, to_high);
    vec3 leaves = max(to_low, to_high);
    float start = max(max(enters.x, enters.y), enters.z);
    float end = min(min(leaves.x, leaves.y), leaves.z);
    vec3 face = step(start, enters);

    float slope = dot(clip_normal, away);
    float to_plane = (clip_limit - dot(clip_normal, origin)) / (abs(slope) < 1e-9 ? 1e-9 : slope);
    if (slope > -1e-9) {
        if (clip_normal != vec3(0)) end = min(end, to_plane);
    } else if (to_plane > start) {
        start = to_plane;
        face = clip_normal;
    }
    return Ray(origin, start, max(0.0, end - start), face);
}

// The fog's optical depth grows with the square of this.
float density_of(float level) {
    return diverging ? 2.0 * level - 1.0 : level;
}

// Stores what the ray has gathered, between the box's edges. `light` is the share that got through.
void finish_pixel(uint pixel, vec3 color, float light) {
    vec2 place = vec2(pixel % width, first_row + pixel / width);
    float in_front = 0.0;
    float behind = 0.0;
    for (int edge = 0; edge < edge_count; ++edge) {
        vec2 along = edges[edge].zw - edges[edge].xy;
        vec2 apart = place - edges[edge].xy;
        apart -= along * clamp(dot(apart, along) / max(dot(along, along), 1e-9), 0.0, 1.0);
        float cover = clamp(0.5 * edge_width + 0.5 - length(apart), 0.0, 1.0);
        behind = max(behind, cover);
        if ((front_edges >> edge & 1u) != 0u) in_front = max(in_front, cover);
    }
    color += light * mix(unpackUnorm4x8(margin_color).rgb, edge_color, 0.25 * behind);
    pixels[pixels_offset + pixel] = opaque(mix(color, edge_color, 0.45 * in_front));
}
